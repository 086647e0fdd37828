#include "core/mapping/worker_group.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace radixrank {
namespace {

class ThreadAgreement {
public:
    explicit ThreadAgreement(int size) : size_(size) {}

    Choice agree(Choice offer) {
        std::unique_lock lock(mutex_);
        if (std::pair(offer.value, offer.index) < std::pair(lowest_.value, lowest_.index))
            lowest_ = offer;
        const long round = arrivals_++ / size_;
        if (arrivals_ % size_ == 0) {
            agreed_ = std::exchange(lowest_, {});
            complete_.notify_all();
        }
        complete_.wait(lock, [&] { return arrivals_ / size_ > round; });
        return agreed_;
    }

private:
    int size_;
    std::mutex mutex_;
    std::condition_variable complete_;
    long arrivals_ = 0;
    Choice lowest_;
    Choice agreed_;
};

} // namespace

void run_on_threads(int threads, const std::function<void(const WorkerGroup &)> &work) {
    ThreadAgreement agreement(threads);
    const auto agree = [&](Choice offer) { return agreement.agree(offer); };
    std::vector<std::thread> others;
    for (int worker = 1; worker < threads; worker++)
        others.emplace_back(work, WorkerGroup{.worker = worker, .size = threads, .agree = agree});
    work({.worker = 0, .size = threads, .agree = agree});
    for (auto &thread : others)
        thread.join();
}

} // namespace radixrank
