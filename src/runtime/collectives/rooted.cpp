// Bcast, Reduce and Allreduce, level by level and in segments, so that all levels work at once.
#include "runtime/collectives/context.hpp"

#include <array>

namespace radixrank {
namespace {

// How many segments may be under way on one link.
constexpr int window = 2;

// A request for each link of each segment under way.
class Requests {
public:
    explicit Requests(int links) : links_(links) {
        std::fill_n(requests_.begin(), window * links, MPI_REQUEST_NULL);
    }

    MPI_Request &of(int segment, int link) { return requests_[segment % window * links_ + link]; }
    void wait(Channel &channel, int segment) { channel.wait_all(&of(segment, 0), links_); }
    void wait_all(Channel &channel) { channel.wait_all(requests_.data(), window * links_); }

private:
    int links_;
    std::array<MPI_Request, window * Tree::most_children> requests_{};
};

// Segments stay below the size at which a network waits for a handshake, unless they would be very
// many. It goes by counts and sizes alone, so all ranks cut alike.
struct Segments {
    explicit Segments(const Buffer &data) : items(data.count) {
        constexpr MPI_Count least = 32 * 1024;
        const MPI_Count bytes = std::max(least, data.bytes() / 512);
        length = std::clamp<MPI_Count>(bytes / data.type.size, 1, items);
        count = static_cast<int>((items - 1) / length + 1);
    }

    Buffer of(const Buffer &data, int segment) const {
        return data.part(segment * length, std::min(length, items - segment * length));
    }

    MPI_Count items;
    MPI_Count length;
    int count;
};

// The last segment is where ranks that disagree on the count differ, so it has no request.
void finish_receive(Channel &channel, MPI_Request &request, const Buffer &part, int from,
                    MPI_Status *status = MPI_STATUS_IGNORE) {
    if (request == MPI_REQUEST_NULL)
        channel.receive_now(part, from, Channel::data_stream, status);
    else
        channel.wait(request, status);
}

void receive_whole(Channel &channel, MPI_Request &request, const Buffer &part, int from) {
    MPI_Status status{};
    int received = 0;
    finish_receive(channel, request, part, from, &status);
    if (RR_SHORT_BROADCAST_IS_ERROR && !channel.has_failed() &&
        RR_MPI(Get_count)(&status, part.type.handle, &received) == MPI_SUCCESS &&
        received != part.count)
        channel.note(MPI_ERR_OTHER);
}

// A rank that has failed passes on empty segments, which is how those below it learn of that.
void pass_down(CollectiveContext &context, const Buffer &data, int root_slot) {
    Channel &channel = context.channel;
    const Segments segments(data);
    const Tree::Links links = context.tree.links(root_slot, segments.count);
    Requests receives(1);
    Requests sends(links.child_count);
    for (int next = 0; next < segments.count + window; next++) {
        if (const int segment = next - window; segment >= 0) {
            const Buffer part = segments.of(data, segment);
            if (links.parent >= 0)
                receive_whole(channel, receives.of(segment, 0), part, links.parent);
            sends.wait(channel, segment);
            for (int child = 0; child < links.child_count; child++)
                sends.of(segment, child) = channel.send(
                    channel.has_failed() ? part.part(0, 0) : part, links.children[child]);
        }
        if (next + 1 < segments.count && links.parent >= 0)
            receives.of(next, 0) = channel.receive(segments.of(data, next), links.parent);
    }
    sends.wait_all(channel);
}

// One rank's part in a reduction. The sum grows in `out` where that may be written, and otherwise
// in a few blocks of the workspace. So do the children's terms.
class Reduction {
public:
    Reduction(CollectiveContext &context, const Buffer &own, const Buffer *out, int root_slot)
        : context_(context), own_(own), out_(out), segments_(own),
          links_(context.tree.links(root_slot, segments_.count)),
          block_bytes_((segments_.length * own.type.extent + 63) & -64) {
        // The nearest are ready first.
        std::reverse(links_.children.begin(), links_.children.begin() + links_.child_count);
    }

    Workspace::Need need() const {
        return {.own = bytes_for(links_.child_count),
                .most = bytes_for(context_.tree.widest(segments_.count))};
    }

    void pass_up(MPI_Op op, char *memory) {
        memory_ = memory;
        Channel &channel = context_.channel;
        Requests receives(links_.child_count);
        Requests sends(1);
        for (int next = 0; next < segments_.count + window; next++) {
            if (const int segment = next - window; segment >= 0) {
                const Buffer sum = sum_of(segment);
                for (int child = 0; child < links_.child_count; child++) {
                    finish_receive(channel, receives.of(segment, child), landing(segment, child),
                                   links_.children[child]);
                    const Buffer term =
                        starts_sum(child) ? segments_.of(own_, segment) : landing(segment, child);
                    channel.note(RR_MPI(Reduce_local)(
                        term.base, sum.base, static_cast<int>(sum.count), sum.type.handle, op));
                }
                sends.wait(channel, segment);
                if (links_.parent >= 0)
                    sends.of(segment, 0) = channel.send(sum, links_.parent);
            }
            for (int child = 0; next + 1 < segments_.count && child < links_.child_count; child++)
                receives.of(next, child) =
                    channel.receive(landing(next, child), links_.children[child]);
        }
        sends.wait_all(channel);
    }

private:
    static constexpr int sums = 2 * window;

    MPI_Count bytes_for(int children) const {
        return children == 0 ? 0 : block_bytes_ * (sums + window * children);
    }

    Buffer block(int index, int segment) const {
        return {memory_ + index * block_bytes_, segments_.of(own_, segment).count, own_.type};
    }

    Buffer sum_of(int segment) const {
        if (links_.child_count == 0)
            return segments_.of(own_, segment);
        return out_ ? segments_.of(*out_, segment) : block(segment % sums, segment);
    }

    // The first child's data is the start of the sum, which saves a copy.
    bool starts_sum(int child) const { return child == 0 && !(out_ && out_->base == own_.base); }

    Buffer landing(int segment, int child) const {
        return starts_sum(child)
                   ? sum_of(segment)
                   : block(sums + segment % window * links_.child_count + child, segment);
    }

    CollectiveContext &context_;
    Buffer own_;
    const Buffer *out_;
    Segments segments_;
    Tree::Links links_;
    MPI_Count block_bytes_;
    char *memory_ = nullptr;
};

// Returns false if MPI's own call must run.
bool reduce_to(CollectiveContext &context, const void *in, const Buffer &out, bool writes_out,
               MPI_Op op, int root_slot) {
    const Buffer own(in == MPI_IN_PLACE ? out.base : in, out.count, out.type);
    Reduction reduction(context, own, writes_out ? &out : nullptr, root_slot);
    const Workspace workspace(context, reduction.need(),
                              {own.base, writes_out ? out.base : own.base});
    if (workspace)
        reduction.pass_up(op, workspace.memory());
    return static_cast<bool>(workspace);
}

} // namespace

std::optional<int> broadcast(CollectiveContext &context, const Buffer &data, int root) {
    const Workspace workspace(
        context, {.own = data.type.plain ? 0 : data.bytes(), .most = data.bytes()}, {data.base});
    if (!workspace)
        return std::nullopt;
    Channel &channel = context.channel;
    const bool is_root = context.slot_of(root) == context.slot;
    const Buffer bytes =
        channel.bytes(data.type.plain ? data.base : workspace.memory(), data.bytes());
    if (!data.type.plain && is_root)
        channel.pack(data, bytes.base);
    pass_down(context, bytes, context.slot_of(root));
    if (!data.type.plain && !is_root && !channel.has_failed())
        channel.unpack(bytes.base, bytes.count, data);
    return channel.take_status();
}

std::optional<int> reduce(CollectiveContext &context, const void *in, const Buffer &out, MPI_Op op,
                          int root) {
    const int root_slot = context.slot_of(root);
    if (!reduce_to(context, in, out, root_slot == context.slot, op, root_slot))
        return std::nullopt;
    return context.channel.take_status();
}

// One rank sums and the others copy, so all get the same bits.
std::optional<int> allreduce(CollectiveContext &context, const void *in, const Buffer &out,
                             MPI_Op op) {
    if (!reduce_to(context, in, out, true, op, 0))
        return std::nullopt;
    pass_down(context, out, 0);
    return context.channel.take_status();
}

} // namespace radixrank
