// Neighbourhood collectives with combined messages.
#pragma once

#include "core/collective/combining.hpp"
#include "runtime/collectives/context.hpp"

namespace radixrank {

// The pattern of one communicator, and a schedule of it for each kind of call.
class Neighbourhood {
public:
    // Collective. The lists are of the program's ranks. Larger blocks than `limit` go direct.
    Neighbourhood(CollectiveContext &context, std::vector<int> sources,
                  std::vector<int> destinations, int limit);

    // Collective. Whether it saves enough messages to pay for its extra steps.
    bool is_worthwhile() const;

    // For each destination, how many earlier edges go to it.
    const std::vector<int> &ordinals() const { return ordinals_; }

    // A block for each destination and each source. `matches` has, for each source, the ordinal of
    // the edge that fills its block; it is null if all destinations get the same data.
    void run(const std::vector<Buffer> &out, const std::vector<Buffer> &in,
             const std::vector<int> *matches);

private:
    // A message is its items, each as a length and then that many bytes.
    struct Message {
        int peer;
        std::vector<int> items = {};
        std::vector<char> bytes = {};
    };
    struct Step {
        std::vector<Message> sends;
        std::vector<Message> receives;
    };
    struct Schedule {
        int item_of(const Block &block);

        bool by_source = false; // one item serves all of a source's edges
        std::map<Block, int> items;
        std::vector<Step> steps;
        std::vector<int> own; // by destination, its item
    };
    struct Item {
        const Buffer *own = nullptr; // if it has not left this process yet
        const char *packed = nullptr;
        int length = 0;
    };

    void build(Schedule &schedule, bool by_source, const std::vector<Stage> &stages);
    void fill(Message &message);
    void open(const Message &message);

    CollectiveContext &context_;
    std::vector<int> sources_;
    std::vector<int> destinations_;
    std::vector<int> ordinals_;
    int limit_;
    Schedule by_edge_;
    Schedule by_source_;
    std::vector<Item> items_;
};

} // namespace radixrank
