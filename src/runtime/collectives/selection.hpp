// RADIXRANK_COLLECTIVES: decides for each call whether ours or MPI's own runs.
//
// Every member must decide alike. So a decision rests only on what MPI requires to be equal on all
// of them, such as a message's bytes, or on what they have agreed. The exception is an erroneous
// call: it goes to MPI before any communication, so that the rank may correct it and call again.
#pragma once

#include "core/config/features.hpp"
#include "runtime/collectives/neighbourhood.hpp"
#include "runtime/mpi/hooks.hpp"

namespace radixrank {

void hook_collectives(const Features &features);

// Each file of calls/ defines one, with the function that hooks a row of collective_kinds.
struct CollectiveHooks {
    CollectiveHooks(std::size_t row, void (*install)()) noexcept;
};

std::int64_t switch_over_size(std::size_t row);

// Of one communicator. It changes only by agreement, so it is alike on all members.
struct CollectiveState {
    Situation situation;
    bool has_tried_context = false;
    std::unique_ptr<CollectiveContext> context;

    bool has_tried_neighbourhood = false;
    std::unique_ptr<Neighbourhood> neighbourhood;
    unsigned neighbourhood_calls = 0;
    bool is_combining = false;
};

// One call of a collective.
class CollectiveCall {
public:
    // Local. `bytes` is what the switch-over size is compared with.
    CollectiveCall(std::size_t row, MPI_Comm comm, MPI_Count bytes);

    // The same for a collective whose members do not know each other's sizes.
    CollectiveCall(std::size_t row, MPI_Comm comm);

    // If true, the communicator is valid, and the other arguments are worth checking.
    bool may_be_ours() const { return may_be_ours_; }

    // Null before the members have first agreed on anything.
    CollectiveState *state() const { return state_.get(); }

    // Collective. Null if MPI's own call is to run.
    CollectiveContext *context();

private:
    void examine_communicator();
    bool suits(const Situation &situation) const;
    void set_up();

    std::size_t row_;
    MPI_Comm comm_;
    MPI_Count bytes_ = 0;
    bool may_be_ours_ = false;
    std::shared_ptr<CollectiveState> state_;
};

} // namespace radixrank
