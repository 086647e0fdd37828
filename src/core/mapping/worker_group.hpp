// Workers who each run the same search on their own copy, and share out its trials.
#pragma once

#include <cmath>
#include <functional>

namespace radixrank {

// Laid out as MPI_DOUBLE_INT.
struct Choice {
    double value = HUGE_VAL;
    int index = -1;
};

struct WorkerGroup {
    // The trial below `count` with the lowest value, and the first of equals. It does not depend on
    // the number of workers. Every worker must call this alike.
    template <class Value>
    Choice lowest(int count, Value value) const {
        Choice mine;
        for (int index = worker; index < count; index += size)
            if (const double tried = value(index); tried < mine.value)
                mine = {tried, index};
        return size > 1 ? agree(mine) : mine;
    }

    int worker = 0;
    int size = 1;
    std::function<Choice(Choice)> agree;
};

// Runs `work` on that many threads, of which worker 0 is the caller's.
void run_on_threads(int threads, const std::function<void(const WorkerGroup &)> &work);

} // namespace radixrank
