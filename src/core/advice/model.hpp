// Predicts a workload's time under a map: a phase lasts about as long as its busiest link or
// memory. docs/model.md states the model.
#pragma once

#include "core/advice/resources.hpp"

namespace radixrank {

struct PhasePrediction {
    double seconds = 0;
    double message_seconds = 0; // the part that goes by the number of messages

    // The busiest resource.
    int level = -1;
    bool is_memory = true;
    bool is_rank = false; // one rank's limit towards other nodes; `level` is then the node's
    int slot = 0;         // the first that it serves
    double bytes = 0;
};

struct Prediction {
    double seconds = 0;
    std::vector<PhasePrediction> phases;
};

// It keeps references to its arguments.
class Model {
public:
    Model(const Workload &workload, const Resources &resources);

    Prediction predict(const Map &map) const { return predict(map.slots_by_rank()); }
    Prediction predict(const std::vector<int> &slots_by_rank) const;

    // Of one prediction, in flows.
    double work() const;

private:
    // Where a rank sits, in few enough bytes for a large job's to stay in the cache.
    struct Place {
        LevelIndex::Code code;
        int slot;
        int innermost_member; // counted from the first of its level
    };

    // It returns the seconds for the messages.
    double add_pairs(const Traffic &pairs, const std::vector<Place> &places,
                     std::vector<double> &loads) const;

    PhasePrediction prediction_from(const std::vector<double> &loads, double message_seconds) const;

    const Workload &workload_;
    const Resources &resources_;
    std::vector<int> senders_; // by phase
};

} // namespace radixrank
