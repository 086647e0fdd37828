#include "core/topology/cpu_set.hpp"

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/text.hpp"

#include <array>
#include <climits>

#include <utility>

#include <dirent.h>
#include <sched.h>

namespace radixrank {
namespace {

constexpr int most_cpus = 16 * CPU_SETSIZE;

} // namespace

CpuSet::CpuSet(std::vector<int> ids) : ids_(std::move(ids)) {
    std::sort(ids_.begin(), ids_.end());
    ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
}

CpuSet CpuSet::parse(std::string_view text) {
    std::vector<bool> listed;
    for (const auto &item : list_items(text, ",")) {
        const auto ends = split(item, "-");
        const auto first = parse_unsigned(ends.front(), most_cpus - 1);
        const auto last = parse_unsigned(ends.back(), most_cpus - 1);
        if (ends.size() > 2 || !first || !last || *first > *last)
            throw Error(quote(item) + " is not a core number or a range of them.",
                        "Write a list such as 0-3,8, with numbers below " +
                            std::to_string(most_cpus) + ".");
        listed.resize(std::max<std::size_t>(listed.size(), *last + 1));
        std::fill_n(listed.begin() + static_cast<int>(*first), *last - *first + 1, true);
    }
    std::vector<int> ids;
    for (int id = 0; id < count_of(listed); id++)
        if (listed[id])
            ids.push_back(id);
    return CpuSet(ids);
}

std::string CpuSet::text() const {
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < ids_.size(); first = ++last) {
        while (last + 1 < ids_.size() && ids_[last + 1] == ids_[last] + 1)
            last++;
        ranges.push_back(std::to_string(ids_[first]) +
                         (last > first ? "-" + std::to_string(ids_[last]) : ""));
    }
    return join(ranges, ",");
}

bool CpuSet::includes(const CpuSet &other) const {
    return std::includes(ids_.begin(), ids_.end(), other.ids_.begin(), other.ids_.end());
}

bool CpuSet::intersects(const CpuSet &other) const {
    const auto &fewer = size() < other.size() ? ids_ : other.ids_;
    const auto &more = size() < other.size() ? other.ids_ : ids_;
    return std::any_of(fewer.begin(), fewer.end(),
                       [&](int id) { return std::binary_search(more.begin(), more.end(), id); });
}

CpuSet CpuSet::operator&(const CpuSet &other) const {
    CpuSet both;
    std::set_intersection(ids_.begin(), ids_.end(), other.ids_.begin(), other.ids_.end(),
                          std::back_inserter(both.ids_));
    return both;
}

CpuSet &CpuSet::operator|=(const CpuSet &other) {
    std::vector<int> either;
    std::set_union(ids_.begin(), ids_.end(), other.ids_.begin(), other.ids_.end(),
                   std::back_inserter(either));
    ids_ = std::move(either);
    return *this;
}

CpuSet CpuSet::of_this_process() {
    CpuSet cpus = of_this_thread();
    for (const auto &name : names_starting_with("/proc/self/task", ""))
        cpus |= of_thread(static_cast<int>(parse_unsigned(name, INT_MAX).value_or(0)));
    return cpus;
}

CpuSet CpuSet::of_thread(int thread) {
    std::vector<cpu_set_t> mask(most_cpus / CPU_SETSIZE);
    const std::size_t bytes = mask.size() * sizeof(cpu_set_t);
    std::vector<int> ids;
    if (sched_getaffinity(thread, bytes, mask.data()) == 0)
        for (int id = 0; id < most_cpus; id++)
            if (CPU_ISSET_S(id, bytes, mask.data()))
                ids.push_back(id);
    return CpuSet(ids);
}

bool CpuSet::bind_this_process() const noexcept {
    using Mask = std::array<cpu_set_t, most_cpus / CPU_SETSIZE>;
    Mask wanted{};
    for (const int id : ids_)
        CPU_SET_S(id, sizeof wanted, wanted.data());
    // MPI has started threads of its own by now. One that has just ended is no failure.
    if (DIR *tasks = opendir("/proc/self/task")) {
        while (const dirent *task = readdir(tasks))
            if (const auto id = parse_unsigned(task->d_name, INT_MAX))
                sched_setaffinity(static_cast<pid_t>(*id), sizeof wanted, wanted.data());
        closedir(tasks);
    }
    Mask granted{};
    return sched_setaffinity(0, sizeof wanted, wanted.data()) == 0 &&
           sched_getaffinity(0, sizeof granted, granted.data()) == 0 &&
           CPU_EQUAL_S(sizeof wanted, wanted.data(), granted.data());
}

} // namespace radixrank
