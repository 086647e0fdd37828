// The facts are from MPICH 4.0 and 5.0 (maint/tuning/coll), and from Open MPI 4.1 and 5.0 (the
// components tuned, libnbc, basic and han). Reductions are taken to be commutative, of 8-byte
// items.
#include "core/recording/collective_rules.hpp"

#include "core/base/text.hpp"

#include <cmath>

namespace radixrank {
namespace {

using Needs = NodeRule::Needs;

// A row has collectives, numbers of ranks, whether its sizes are of the whole buffer or of one
// rank's block, and then steps, with the size at which the next take over. The first row that fits
// counts. A collective without one goes by its blocking form, and then by that without "_block".
// For Ireduce_scatter_block, MPICH counts items where it means bytes.
constexpr std::string_view mpich_table = R"(
barrier              any   whole  dissemination
bcast                <8    whole  binomial
bcast                2^n   whole  binomial 12K scatter.binomial+doubling 512K scatter.binomial+ring
bcast                any   whole  binomial 12K scatter.binomial+ring
reduce               <256  whole  binomial 2049 pieces
reduce               any   block  binomial 8 pieces
allreduce            any   block  exchange 8 pieces
iallreduce           <256  whole  exchange 2049 pieces
scan,exscan          any   whole  partial_exchange
gather,scatter       any   whole  binomial
allgather,allgatherv 2^n   whole  doubling 512K ring
allgather,allgatherv any   whole  doubling 80K ring
reduce_scatter       any   whole  halving 512K pairs
ireduce_scatter_block any  whole  halving 4M pairs
alltoall             <8    block  pairs
alltoall             any   block  bruck 257 pairs
ialltoall            <8    block  pairs
ialltoall            any   block  bruck 2049 pairs
)";

// Some choices that hold for one power of two in size are left out.
constexpr std::string_view open_mpi_table = R"(
barrier              <4    whole  exchange
barrier              <8    whole  reduce.star+bcast.star
barrier              <64   whole  exchange
barrier              <256  whole  dissemination
barrier              <512  whole  reduce.binomial+bcast.binomial
barrier              <1K   whole  dissemination
barrier              <4K   whole  reduce.binomial+bcast.binomial
barrier              any   whole  dissemination
bcast                <4    whole  chain 32 star 256 chain 512 star 128K chain 256K star
bcast                <8    whole  binary 64 wide 128 binary 2K wide 8K star 1M chain
bcast                <16   whole  radix4 8 binary 64 radix4 4K binary 16K wide 32K star
bcast                <32   whole  radix4 4K wide 1M scatter.binomial+doubling
bcast                <64   whole  wide 2K radix4
bcast                <128  whole  radix4
bcast                <256  whole  binary 16K star 32K binary 64K radix4
bcast                <1K   whole  radix4
bcast                <2K   whole  radix4 512K scatter.binomial+doubling
bcast                any   whole  radix4 256K scatter.binomial+doubling
reduce               <4    whole  star 16 chain 32 star 256K chain
reduce               <8    whole  binary 4K chain 64K binomial 256K star 512K binomial 1M star
reduce               <16   whole  binary 8K binomial
reduce               <32   whole  binary 4K binomial
reduce               any   whole  binomial
allreduce            <4    whole  exchange 4K ring+ring 8K exchange 16K ring+ring 256K split_pieces
allreduce            <16   whole  exchange 8K split_pieces
allreduce            <32   whole  exchange 4K split_pieces
allreduce            <64   whole  exchange 128 reduce.star+bcast.star 256 split_pieces
allreduce            <128  whole  exchange 256K split_pieces
allreduce            <256  whole  reduce+bcast 128K exchange 256K split_pieces
allreduce            <512  whole  reduce+bcast 4K split_pieces
allreduce            <4K   whole  reduce+bcast 2K exchange 16K split_pieces
allreduce            any   whole  reduce+bcast 2K exchange 32K split_pieces
scan,exscan          any   whole  chain
gather               <4    block  star
gather               <8    block  binomial 1K star 8K binomial 32K star
gather               any   block  binomial
scatter              <4    block  star
scatter              <8    block  binomial 2K star 4K binomial 8K star
scatter              <32   block  binomial 16K star
scatter              <64   block  binomial 512 star 8K binomial 16K star
scatter              any   block  binomial 512 star
allgather            <32   block  doubling
allgather            <64   block  doubling 1K ring
allgather            <256  block  doubling 512 ring
allgather            <512  block  doubling 32 shifts 128 doubling 1K ring
allgather            <1K   block  doubling 64 shifts 256 doubling 2K ring
allgather            any   block  shifts 512 doubling 4K ring
allgatherv           <3    block  ring
allgatherv           <8    block  gather.star+bcast 256 ring 16K shifts 256K ring
allgatherv           <16   block  gather.star+bcast 1K shifts
allgatherv           <32   block  gather.star+bcast 128 shifts 256K ring
allgatherv           <64   block  gather.star+bcast 256 shifts 8K ring
allgatherv           <128  block  gather.star+bcast 256 shifts 4K ring
allgatherv           <512  block  shifts 1K ring
allgatherv           any   block  shifts 4K ring
reduce_scatter       <4    whole  ring
reduce_scatter       <32   whole  halving 256K ring
reduce_scatter       <64   whole  halving 2K butterfly 512K ring
reduce_scatter       <128  whole  halving 512 butterfly 2K halving 4K butterfly
reduce_scatter       any   whole  butterfly
reduce_scatter_block <4    block  butterfly 128K reduce+scatter
reduce_scatter_block <8    block  halving 32 butterfly 256 halving 1M reduce+scatter
reduce_scatter_block <16   block  halving 32 butterfly 128 halving 512K reduce+scatter 4M butterfly
reduce_scatter_block <32   block  reduce+scatter 32 halving 512K reduce+scatter 2M halving 4M butterfly
reduce_scatter_block any   block  reduce+scatter 16 butterfly 64K reduce+scatter 256K butterfly
alltoall             <16   block  pairs
alltoall             <64   block  bruck 512 pairs
alltoall             <512  block  bruck 1K pairs
alltoall             <2K   block  bruck 512 pairs
alltoall             <4K   block  bruck 1K pairs
alltoall             any   block  bruck 2K pairs
ibarrier             any   whole  dissemination
ibcast               <5    whole  star
ibcast               any   whole  wide
ireduce              <3    whole  binomial
ireduce              any   block  binomial 8 split_pieces
iallreduce           <4    whole  reduce.binomial+bcast.wide
iallreduce           any   whole  reduce.binomial+bcast.wide 64K split_pieces
igather,iscatter     any   whole  star
iallgather,iallgatherv,ialltoall      any whole pairs
ireduce_scatter,ireduce_scatter_block any whole reduce.binomial+scatter.star
)";

bool is_small_bcast(int ranks, double bytes) {
    return ranks < 8 || bytes < (is_power_of_two(ranks) ? 512 : 12) * 1024;
}

std::vector<NodeRule> mpich_node_rules() {
    return {{.collective = "barrier", .steps = "barrier"},
            {.collective = "bcast", .steps = "bcast", .applies = is_small_bcast},
            {.collective = "ibcast", .steps = "bcast"},
            {.collective = "reduce",
             .steps = "reduce",
             .applies = [](int, double bytes) { return bytes <= 2048; }},
            {.collective = "reduce", .steps = "reduce", .is_via_first = true},
            {.collective = "ireduce", .steps = "reduce"},
            {.collective = "allreduce", .steps = "allreduce"},
            {.collective = "scan", .steps = "scan+scan.chain", .needs = Needs::consecutive_ranks},
            {.collective = "iscan", .steps = "scan+scan.chain", .needs = Needs::consecutive_ranks}};
}

// HAN broadcasts the first 64 KiB with a blocking call, and all else with non-blocking ones.
std::vector<NodeRule> han_node_rules() {
    return {{.collective = "barrier", .steps = "barrier"},
            {.collective = "allreduce", .steps = "ireduce+ibcast"},
            {.collective = "bcast",
             .steps = "bcast",
             .needs = Needs::equal_shares,
             .applies = [](int, double bytes) { return bytes <= 65536; }},
            {.collective = "bcast", .steps = "ibcast", .needs = Needs::equal_shares},
            {.collective = "reduce", .steps = "ireduce", .needs = Needs::equal_shares},
            {.collective = "gather", .steps = "gather", .needs = Needs::equal_shares},
            {.collective = "scatter", .steps = "scatter", .needs = Needs::equal_shares},
            {.collective = "allgather", .steps = "allgather", .needs = Needs::equal_shares}};
}

// "12K" is 12288.
double amount_in(std::string_view word) {
    return std::stod(std::string(word)) * (word.back() == 'K'   ? 1 << 10
                                           : word.back() == 'M' ? 1 << 20
                                                                : 1);
}

} // namespace

const CollectiveRules &CollectiveRules::of(const std::optional<RecordedJob> &job) {
    static const CollectiveRules unknown(mpich_table, {});
    static const CollectiveRules mpich(mpich_table, mpich_node_rules());
    static const CollectiveRules open_mpi_4(open_mpi_table, {});
    static const CollectiveRules open_mpi_5(open_mpi_table, han_node_rules());
    if (!job)
        return unknown;
    if (std::string_view name = job->mpi_library; starts_with(name, "Open MPI ")) {
        name.remove_prefix(std::string_view("Open MPI ").size());
        return parse_unsigned(take(name, "."), 4) ? open_mpi_4 : open_mpi_5;
    }
    return job->mpi == "openmpi" ? open_mpi_4 : mpich;
}

CollectiveRules::CollectiveRules(std::string_view table, std::vector<NodeRule> node_rules)
    : node_rules_(std::move(node_rules)) {
    for (const std::string_view line : split(trim(table), "\n")) {
        const auto words = words_of(line);
        rows_.push_back(
            {.collectives = split(words[0], ","),
             .ranks_below = words[1][0] == '<' ? amount_in(words[1].substr(1)) : HUGE_VAL,
             .is_for_powers_of_two = words[1] == "2^n",
             .is_by_block = words[2] == "block",
             .steps_from_size = {{0, words[3]}}});
        for (std::size_t i = 4; i + 1 < words.size(); i += 2)
            rows_.back().steps_from_size.emplace_back(amount_in(words[i]), words[i + 1]);
    }
}

std::string_view CollectiveRules::steps(std::string_view collective, int ranks,
                                        double bytes) const {
    const std::string blocking(collective.substr(starts_with(collective, "i") ? 1 : 0));
    for (const auto &name : {std::string(collective), blocking, replaced(blocking, "_block", "")}) {
        for (const Row &row : rows_) {
            if (!contains(row.collectives, name) || ranks >= row.ranks_below ||
                (row.is_for_powers_of_two && !is_power_of_two(ranks)))
                continue;
            std::string_view chosen;
            for (const auto &[size, steps] : row.steps_from_size)
                if (bytes >= size * (row.is_by_block ? ranks : 1))
                    chosen = steps;
            return chosen;
        }
    }
    return {};
}

const NodeRule *CollectiveRules::node_rule(std::string_view collective, int ranks,
                                           double bytes) const {
    for (const NodeRule &rule : node_rules_)
        if (rule.collective == collective && (!rule.applies || rule.applies(ranks, bytes)))
            return &rule;
    return nullptr;
}

} // namespace radixrank
