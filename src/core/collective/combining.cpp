#include "core/collective/combining.hpp"

#include "core/base/text.hpp"

#include <set>

namespace radixrank {
namespace {

using Mail = Post::Mail;

constexpr int rounds = 3;
constexpr int proposals = 8;
constexpr int least_saving = 4; // a friendship costs two messages

template <class Item>
std::vector<int> keys_of(const std::map<int, Item> &items) {
    std::vector<int> keys;
    for (const auto &entry : items)
        keys.push_back(entry.first);
    return keys;
}

Mail letters_of(const Deliveries &deliveries) {
    Mail mail;
    for (const auto &[peer, parcels] : deliveries) {
        auto &letter = mail[peer];
        for (const Parcel &parcel : parcels)
            letter.insert(letter.end(), {parcel.source, parcel.destination, parcel.ordinal});
    }
    return mail;
}

Deliveries deliveries_in(const Mail &mail) {
    Deliveries deliveries;
    for (const auto &[peer, letter] : mail)
        for (std::size_t i = 0; i + 2 < letter.size(); i += 3)
            deliveries[peer].push_back({letter[i], letter[i + 1], letter[i + 2]});
    return deliveries;
}

class Planner {
public:
    Planner(const std::vector<int> &sources, const std::vector<int> &destinations, const Post &post)
        : post_(post) {
        for (const int rank : destinations)
            if (rank >= 0 && rank != post.rank)
                held_[rank].push_back({post.rank, rank, count_of(held_[rank])});
        const std::set<int> distinct(sources.begin(), sources.end());
        for (const int rank : distinct)
            if (rank >= 0 && rank != post.rank)
                holders_.push_back(rank);
    }

    std::vector<Stage> run() {
        std::vector<Stage> stages;
        for (int round = 0; round < rounds; round++) {
            Mail mail;
            for (const int holder : holders_)
                mail[holder] = holders_;
            const Mail common = post_.exchange(mail, keys_of(held_));
            const auto destinations = keys_of(held_);
            if (const int partner = find_friend(common); partner >= 0)
                stages.push_back(share_with(partner, common));
            tell_destinations(destinations);
        }
        stages.push_back({held_, deliveries_in(post_.exchange(letters_of(held_), holders_))});
        return stages;
    }

private:
    // `common` has, for each destination, all who hold parcels for it. Each side works out the same
    // merit for a friendship, so the best that is left is always mutual, and proposals settle fast.
    int find_friend(const Mail &common) const {
        std::map<int, int> savings;
        for (const auto &[destination, holders] : common) {
            savings[destination]++; // its parcels ride along
            for (const int holder : holders)
                savings[holder]++;
        }
        for (const int holder : holders_)
            savings[holder]++;
        std::map<int, std::pair<int, int>> merits;
        for (const auto &[rank, saving] : savings)
            if (rank != post_.rank && saving >= least_saving)
                merits[rank] = {saving * (post_.is_near(rank) ? 2 : 1), -(rank ^ post_.rank)};

        constexpr int taken = -1;
        int partner = -1;
        for (int attempt = 0; attempt <= proposals && !merits.empty(); attempt++) {
            const bool done = partner >= 0 || attempt == proposals;
            const int choice = done ? taken
                                    : std::max_element(merits.begin(), merits.end(),
                                                       [](const auto &a, const auto &b) {
                                                           return a.second < b.second;
                                                       })
                                          ->first;
            Mail mail;
            for (const auto &entry : merits)
                mail[entry.first] = {choice};
            for (const auto &[rank, letter] : post_.exchange(mail, keys_of(merits))) {
                if (rank == choice && letter.front() == post_.rank)
                    partner = rank;
                if (done || letter.front() == taken)
                    merits.erase(rank);
            }
        }
        return partner;
    }

    Stage share_with(int partner, const Mail &common) {
        std::vector<int> shared;
        for (const auto &[destination, holders] : common)
            if (std::binary_search(holders.begin(), holders.end(), partner))
                shared.push_back(destination);
        const auto half = shared.begin() + count_of(shared) / 2;
        shared.erase(post_.rank < partner ? shared.begin() : half,
                     post_.rank < partner ? half : shared.end());
        shared.push_back(partner);
        Stage stage;
        auto &given = stage.sends[partner];
        for (const int destination : shared)
            if (const auto entry = held_.extract(destination))
                given.insert(given.end(), entry.mapped().begin(), entry.mapped().end());
        stage.receives = deliveries_in(post_.exchange(letters_of(stage.sends), {partner}));
        for (const auto &entry : stage.receives)
            for (const Parcel &parcel : entry.second)
                if (parcel.destination != post_.rank)
                    held_[parcel.destination].push_back(parcel);
        if (given.empty())
            stage.sends.clear();
        return stage;
    }

    void tell_destinations(const std::vector<int> &destinations) {
        Mail mail;
        for (const int rank : destinations)
            mail[rank] = {static_cast<int>(held_.count(rank))};
        const Mail answers = post_.exchange(mail, holders_);
        holders_.clear();
        for (const auto &[rank, letter] : answers)
            if (letter.front() != 0)
                holders_.push_back(rank);
    }

    const Post &post_;
    Deliveries held_;          // by destination
    std::vector<int> holders_; // of parcels for this process, ascending
};

} // namespace

std::vector<Stage> plan_combining(const std::vector<int> &sources,
                                  const std::vector<int> &destinations, const Post &post) {
    return Planner(sources, destinations, post).run();
}

} // namespace radixrank
