#include "core/topology/cpu_set.hpp"

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/text.hpp"

#include <array>
#include <climits>

#include <dirent.h>
#include <hwloc.h>
#include <sched.h>

namespace radixrank {
namespace {

constexpr int most_cpus = 16 * CPU_SETSIZE;

// hwloc's bitmaps fail only for lack of memory.
void check_memory(int result) {
    if (result < 0)
        throw std::bad_alloc();
}

} // namespace

CpuSet::CpuSet() : bitmap_(hwloc_bitmap_alloc(), hwloc_bitmap_free) {
    if (!bitmap_)
        throw std::bad_alloc();
}

CpuSet::CpuSet(const std::vector<int> &ids) : CpuSet() {
    for (const int id : ids)
        check_memory(hwloc_bitmap_set(bitmap_.get(), id));
}

CpuSet CpuSet::of_bitmap(const hwloc_bitmap_s *bitmap) {
    const CpuSet cpus;
    check_memory(hwloc_bitmap_copy(cpus.bitmap_.get(), bitmap));
    return cpus;
}

// Not hwloc_bitmap_list_sscanf, which takes 010 for 8, and "3-" for a set with no end.
CpuSet CpuSet::parse(std::string_view text) {
    const CpuSet cpus;
    for (const auto &item : list_items(text, ",")) {
        const auto ends = split(item, "-");
        const auto first = parse_unsigned(ends.front(), most_cpus - 1);
        const auto last = parse_unsigned(ends.back(), most_cpus - 1);
        if (ends.size() > 2 || !first || !last || *first > *last)
            throw Error(quote(item) + " is not a core number or a range of them.",
                        "Write a list such as 0-3,8, with numbers below " +
                            std::to_string(most_cpus) + ".");
        check_memory(hwloc_bitmap_set_range(cpus.bitmap_.get(), *first, static_cast<int>(*last)));
    }
    return cpus;
}

std::string CpuSet::text() const {
    std::string list(hwloc_bitmap_list_snprintf(nullptr, 0, bitmap()), ' ');
    hwloc_bitmap_list_snprintf(list.data(), list.size() + 1, bitmap());
    return list;
}

std::vector<int> CpuSet::ids() const {
    std::vector<int> ids;
    for (int id = hwloc_bitmap_first(bitmap()); id >= 0; id = hwloc_bitmap_next(bitmap(), id))
        ids.push_back(id);
    return ids;
}

int CpuSet::size() const { return hwloc_bitmap_weight(bitmap()); }

bool CpuSet::includes(const CpuSet &other) const {
    return hwloc_bitmap_isincluded(other.bitmap(), bitmap());
}

bool CpuSet::intersects(const CpuSet &other) const {
    return hwloc_bitmap_intersects(bitmap(), other.bitmap());
}

bool CpuSet::operator==(const CpuSet &other) const {
    return hwloc_bitmap_isequal(bitmap(), other.bitmap());
}

CpuSet CpuSet::operator&(const CpuSet &other) const {
    const CpuSet both;
    check_memory(hwloc_bitmap_and(both.bitmap_.get(), bitmap(), other.bitmap()));
    return both;
}

CpuSet &CpuSet::operator|=(const CpuSet &other) {
    const CpuSet either;
    check_memory(hwloc_bitmap_or(either.bitmap_.get(), bitmap(), other.bitmap()));
    return *this = either;
}

// Bindings are not read or set through hwloc, which needs this host's real topology for that.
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
    for (int id = hwloc_bitmap_first(bitmap()); id >= 0; id = hwloc_bitmap_next(bitmap(), id))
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
