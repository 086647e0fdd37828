// Bcast, Reduce and Allreduce, level by level and in segments, so that all levels work at once.
#include "core/base/text.hpp"
#include "runtime/collectives/context.hpp"

#include <array>

namespace radixrank {
namespace {

// How many segments may be under way on one link.
constexpr int window = 2;
using Requests = std::array<std::vector<MPI_Request>, window>;

// Segments stay below the size at which a network waits for a handshake, unless they would be very
// many. It goes by counts and sizes alone, so all ranks cut alike.
struct Segments {
    explicit Segments(const Buffer &data) : items(data.count) {
        constexpr MPI_Count least = 32 * 1024;
        const MPI_Count bytes = std::max(least, data.bytes() / 512);
        length = static_cast<int>(std::clamp<MPI_Count>(bytes / data.type.size, 1, items));
        count = (items - 1) / length + 1;
    }

    Buffer of(const Buffer &data, int segment) const {
        return data.part(MPI_Aint{segment} * length, std::min(length, items - segment * length));
    }

    int items;
    int length;
    int count;
};

void pass_down(const CollectiveContext &context, const Buffer &data, int root_slot) {
    const Segments segments(data);
    const Tree::Links links = context.tree.links(root_slot, segments.count);
    Requests receives;
    Requests sends;
    for (int next = 0; next < segments.count + window; next++) {
        if (const int segment = next - window; segment >= 0) {
            CollectiveContext::wait(receives[next % window]);
            CollectiveContext::wait(sends[next % window]);
            for (const int child : links.children)
                sends[next % window].push_back(context.send(segments.of(data, segment), child));
        }
        if (next < segments.count && links.parent >= 0)
            receives[next % window].push_back(
                context.receive(segments.of(data, next), links.parent));
    }
    std::for_each(sends.begin(), sends.end(), CollectiveContext::wait);
}

// Room for blocks of a datatype, whose data may lie before its origin or run backwards.
class Blocks {
public:
    Blocks(const Datatype &type, int items) : type_(type), items_(items) {
        constexpr MPI_Aint alignment = 64;
        MPI_Aint lowest = 0;
        MPI_Aint span = 0;
        check(RR_MPI(Type_get_true_extent)(type.handle, &lowest, &span));
        const MPI_Aint reach = type.extent * (items - 1);
        origin_ = (alignment - lowest - std::min<MPI_Aint>(reach, 0)) & -alignment;
        size_ = (span + std::abs(reach) + std::abs(type.extent) + 2 * alignment) & -alignment;
    }

    std::size_t bytes(int blocks) const { return size_ * blocks; }
    Buffer at(char *memory, int block) const {
        return {
            reinterpret_cast<char *>(reinterpret_cast<MPI_Aint>(memory) + size_ * block + origin_),
            items_, type_};
    }

private:
    const Datatype &type_;
    int items_;
    MPI_Aint origin_;
    MPI_Aint size_;
};

// The sum grows in `out` where that may be written, and otherwise in a few blocks of our own.
void pass_up(CollectiveContext &context, const Buffer &own, const Buffer *out, MPI_Op op,
             int root_slot) {
    constexpr int sums = 2 * window;
    const Segments segments(own);
    Tree::Links links = context.tree.links(root_slot, segments.count);
    std::reverse(links.children.begin(), links.children.end()); // the nearest are ready first
    const int children = count_of(links.children);
    const bool in_place = out && out->base == own.base;
    const Blocks blocks(own.type, segments.length);
    char *memory = children > 0 ? context.scratch(blocks.bytes(sums + window * children)) : nullptr;
    const auto sum_of = [&](int segment) {
        const Buffer part = segments.of(children > 0 && out ? *out : own, segment);
        return children == 0 || out ? part : blocks.at(memory, segment % sums).part(0, part.count);
    };
    // The first child's data is the start of the sum, which saves a copy.
    const auto landing = [&](int segment, int child) {
        const Buffer sum = sum_of(segment);
        return child == 0 && !in_place
                   ? sum
                   : blocks.at(memory, sums + segment % window * children + child)
                         .part(0, sum.count);
    };

    Requests receives;
    Requests sends;
    for (int next = 0; next < segments.count + window; next++) {
        if (const int segment = next - window; segment >= 0) {
            const Buffer sum = sum_of(segment);
            for (int child = 0; child < children; child++) {
                check(RR_MPI(Wait)(&receives[next % window][child], MPI_STATUS_IGNORE));
                const Buffer term =
                    child == 0 && !in_place ? segments.of(own, segment) : landing(segment, child);
                check(RR_MPI(Reduce_local)(term.base, sum.base, sum.count, sum.type.handle, op));
            }
            receives[next % window].clear();
            CollectiveContext::wait(sends[next % window]);
            if (links.parent >= 0)
                sends[next % window].push_back(context.send(sum, links.parent));
        }
        for (int child = 0; next < segments.count && child < children; child++)
            receives[next % window].push_back(
                context.receive(landing(next, child), links.children[child]));
    }
    std::for_each(sends.begin(), sends.end(), CollectiveContext::wait);
}

} // namespace

void broadcast(CollectiveContext &context, const Buffer &data, int root) {
    const bool is_root = context.slot_of(root) == context.slot;
    const Buffer bytes(data.type.plain ? data.base : context.scratch(data.bytes()),
                       static_cast<int>(data.bytes()), context.bytes);
    if (!data.type.plain && is_root)
        data.pack(bytes.base, context.private_comm.comm);
    pass_down(context, bytes, context.slot_of(root));
    if (!data.type.plain && !is_root)
        data.unpack(bytes.base, bytes.count, context.private_comm.comm);
}

void reduce(CollectiveContext &context, const void *in, const Buffer &out, MPI_Op op, int root) {
    const int root_slot = context.slot_of(root);
    pass_up(context, {in == MPI_IN_PLACE ? out.base : in, out.count, out.type},
            root_slot == context.slot ? &out : nullptr, op, root_slot);
}

// One rank sums and the others copy, so all get the same bits.
void allreduce(CollectiveContext &context, const void *in, const Buffer &out, MPI_Op op) {
    pass_up(context, {in == MPI_IN_PLACE ? out.base : in, out.count, out.type}, &out, op, 0);
    pass_down(context, out, 0);
}

} // namespace radixrank
