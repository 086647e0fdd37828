// A set of hardware threads, by the operating system's numbers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace radixrank {

class CpuSet {
public:
    CpuSet() = default;
    explicit CpuSet(std::vector<int> ids);

    // "0-3,8"
    static CpuSet parse(std::string_view text);
    std::string text() const;

    // Where the calling thread may run; empty if the system does not say.
    static CpuSet of_this_thread() { return of_thread(0); }
    static CpuSet of_thread(int thread);
    // Where any thread of this process may run.
    static CpuSet of_this_process();

    // Binds every thread of this process. False if the system grants anything but this set.
    bool bind_this_process() const noexcept;

    const std::vector<int> &ids() const { return ids_; }
    int size() const { return static_cast<int>(ids_.size()); }
    bool empty() const { return ids_.empty(); }
    bool includes(const CpuSet &other) const;
    bool intersects(const CpuSet &other) const;
    CpuSet operator&(const CpuSet &other) const;
    CpuSet &operator|=(const CpuSet &other);
    bool operator==(const CpuSet &other) const { return ids_ == other.ids_; }
    bool operator<(const CpuSet &other) const { return ids_ < other.ids_; }

private:
    std::vector<int> ids_; // ascending
};

} // namespace radixrank
