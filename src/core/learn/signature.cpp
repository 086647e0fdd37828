#include "core/learn/signature.hpp"

#include "core/base/random.hpp"
#include "core/timeline/timeline.hpp"

#include <cmath>

namespace radixrank {
namespace {

constexpr double work_of_a_message = 1024;

// Calls visit(key, bytes, messages) for each pair of ranks, and for each collective of each
// communicator.
template <class Visit>
void each_part_of_work(const Recording &recording, Visit visit) {
    std::uint64_t kind = 0;
    for (const Traffic *traffic : {&recording.traffic, &recording.collective_traffic}) {
        kind++;
        for (const Flow &flow : traffic->flows)
            visit(scrambled(scrambled(kind << 32 | flow.from) + flow.to), flow.bytes,
                  flow.messages);
    }
    for (const Communicator &communicator : recording.communicators) {
        std::uint64_t members = communicator.sequence;
        for (const int member : communicator.members)
            members = scrambled(members + member + 1);
        const auto size = static_cast<double>(communicator.members.size());
        for (const CollectiveUse &use : communicator.collectives) {
            const auto has = [&](const char *word) {
                return use.name.find(word) != std::string::npos;
            };
            // The recording has one rank's bytes for these, and all ranks' for the others.
            const bool is_per_rank = has("bcast") || has("reduce") || has("scan");
            visit(scrambled(members + activity_of_call(0, use.name)),
                  use.bytes() * (is_per_rank ? size : 1), size * use.calls());
        }
    }
}

} // namespace

double work_of(const Recording &recording) {
    double total = 0;
    each_part_of_work(recording, [&](std::uint64_t, double bytes, double messages) {
        total += bytes + work_of_a_message * messages;
    });
    return total;
}

Signature Signature::of(const Recording &recording) {
    Signature signature;
    const double total = std::max(work_of(recording), 1.0);
    double all_messages = 0;
    each_part_of_work(recording, [&](std::uint64_t key, double bytes, double messages) {
        const double work = bytes + work_of_a_message * messages;
        all_messages += messages;
        signature.sums[key % length] += (key >> 63 ? -1 : 1) * std::sqrt(work / total);
    });
    signature.message_size = all_messages > 0 ? std::round(total / all_messages) : 0;
    for (double &sum : signature.sums)
        sum = std::round(1e3 * sum) / 1e3;
    return signature;
}

bool Signature::differs_from(const Signature &other) const {
    double squares = 0;
    for (std::size_t i = 0; i < length; i++)
        squares += std::pow(sums[i] - other.sums[i], 2);
    const auto [smaller, larger] = std::minmax(message_size, other.message_size);
    return squares / 2 > 0.1 || (smaller > 0 && larger > 2 * smaller);
}

} // namespace radixrank
