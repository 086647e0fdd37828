#include "core/order/tiling.hpp"

#include "core/base/random.hpp"
#include "core/base/text.hpp"

#include <map>

namespace radixrank {
namespace {

using Pieces = std::vector<Piece>;

Pieces primes_of(const std::vector<Level> &levels, const Order &order) {
    Pieces pieces;
    for (const int level : order.levels()) {
        int rest = levels[level].count;
        for (int factor = 2; factor <= rest / factor; factor++)
            for (; rest % factor == 0; rest /= factor)
                pieces.push_back({level, factor});
        if (rest > 1)
            pieces.push_back({level, rest});
    }
    return pieces;
}

double arrangements(const Pieces &pieces) {
    std::map<Piece, int> seen;
    double count = 1;
    for (int i = 0; i < count_of(pieces); i++)
        count *= (i + 1.0) / ++seen[pieces[i]];
    return count;
}

Pieces joined(const Pieces &pieces) {
    Pieces result;
    for (const Piece &piece : pieces) {
        if (!result.empty() && result.back().level == piece.level)
            result.back().count *= piece.count;
        else
            result.push_back(piece);
    }
    return result;
}

class Search {
public:
    Search(const std::vector<Level> &levels, const SlotScore &score, int tries)
        : levels_(levels), score_(score), tries_(tries), slots_(size_of(levels)) {}

    double judge(const Pieces &pieces) {
        const auto [entry, fresh] = scores.try_emplace(joined(pieces));
        if (!fresh)
            return entry->second;
        std::vector<int> strides(levels_.size(), 1);
        for (int level = count_of(levels_) - 1; level > 0; level--)
            strides[level - 1] = strides[level] * levels_[level].count;
        int filled = 1;
        for (const Piece &piece : entry->first) {
            for (int rank = filled; rank < filled * piece.count; rank++)
                slots_[rank] = slots_[rank - filled] + strides[piece.level];
            filled *= piece.count;
            strides[piece.level] *= piece.count;
        }
        return entry->second = score_(slots_);
    }

    bool spent() const { return count_of(scores) >= tries_; }

    // Swaps two pieces, or moves one, while that helps.
    void climb(Pieces pieces) {
        double best = judge(pieces);
        const int size = count_of(pieces);
        const int moves = 2 * size * size;
        for (int move = 0, idle = 0; idle < moves && !spent(); move = (move + 1) % moves, idle++) {
            const int from = move / 2 / size;
            const int to = move / 2 % size;
            Pieces next = pieces;
            if (move % 2 == 0) {
                std::swap(next[from], next[to]);
            } else {
                next.erase(next.begin() + from);
                next.insert(next.begin() + to, pieces[from]);
            }
            if (const double score = judge(next); score < best) {
                best = score;
                pieces = next;
                idle = 0;
            }
        }
    }

    std::map<Pieces, double> scores;

private:
    const std::vector<Level> &levels_;
    const SlotScore &score_;
    int tries_;
    std::vector<int> slots_;
};

} // namespace

Tiling::Tiling(const std::vector<Level> &levels, const std::vector<Piece> &pieces)
    : order_(pieces.size()) {
    for (int level = 0; level < count_of(levels); level++) {
        const int first = count_of(levels_);
        for (int i = count_of(pieces) - 1; i >= 0; i--) {
            if (pieces[i].level != level)
                continue;
            // The innermost piece keeps the name, since its members are the real ones.
            std::string name = levels[level].name;
            if (!name.empty())
                name += "_" + std::to_string(count_of(levels_));
            order_[i] = count_of(levels_);
            levels_.push_back({.count = pieces[i].count, .name = name, .aliases = {name}});
        }
        if (count_of(levels_) == first) {
            order_.push_back(first);
            levels_.emplace_back();
        }
        levels_.back() = {.count = levels_.back().count,
                          .name = levels[level].name,
                          .aliases = levels[level].aliases};
    }
}

std::vector<Tiling> find_tilings(const std::vector<Level> &levels, const Order &start,
                                 const SlotScore &score, int tries, int wanted) {
    Search search(levels, score, tries);
    Pieces pieces = primes_of(levels, start);
    if (arrangements(pieces) <= tries) {
        std::sort(pieces.begin(), pieces.end());
        do
            search.judge(pieces);
        while (std::next_permutation(pieces.begin(), pieces.end()));
    } else {
        Random random(1);
        for (int climbs = 0; climbs < 100 && !search.spent(); climbs++) {
            search.climb(pieces);
            random.shuffle(pieces);
        }
    }
    std::map<double, Pieces> ranking; // of equals, the one with the fewest levels
    for (const auto &[found, value] : search.scores)
        if (auto &held = ranking[value]; held.empty() || found.size() < held.size())
            held = found;
    std::vector<Tiling> tilings;
    for (const auto &[value, found] : ranking)
        if (count_of(tilings) < wanted)
            tilings.emplace_back(levels, found);
    return tilings;
}

} // namespace radixrank
