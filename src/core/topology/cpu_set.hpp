// A set of hardware threads, by the operating system's numbers.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct hwloc_bitmap_s;

namespace radixrank {

class CpuSet {
public:
    CpuSet();
    explicit CpuSet(const std::vector<int> &ids);
    static CpuSet of_bitmap(const hwloc_bitmap_s *bitmap);
    // In place of moves, which would leave a set with no bitmap.
    CpuSet(const CpuSet &) = default;
    CpuSet &operator=(const CpuSet &) = default;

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

    const hwloc_bitmap_s *bitmap() const { return bitmap_.get(); }
    std::vector<int> ids() const; // ascending
    int size() const;
    bool empty() const { return size() == 0; }
    bool includes(const CpuSet &other) const;
    bool intersects(const CpuSet &other) const;
    CpuSet operator&(const CpuSet &other) const;
    CpuSet &operator|=(const CpuSet &other);
    bool operator==(const CpuSet &other) const;
    bool operator<(const CpuSet &other) const { return ids() < other.ids(); }

private:
    std::shared_ptr<hwloc_bitmap_s> bitmap_; // shared by copies, so changed only while new
};

} // namespace radixrank
