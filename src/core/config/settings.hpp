// The settings in force, checked and typed.
#pragma once

#include "core/config/features.hpp"
#include "core/config/settings_table.hpp"
#include "core/mapping/rank_list.hpp"
#include "core/order/hierarchy.hpp"
#include "core/order/order_spec.hpp"

namespace radixrank {

enum class Base { slots, launcher };
enum class OnError { abort, warn };

struct Settings {
    // Reads `environment`, and under it the config file that it names. If that throws, on_error
    // already holds what could be learnt of it.
    void load(const Values &environment);

    // Where a setting came from, for messages.
    std::string source(const std::string &key) const;

    std::string order_text() const;

    OrderSpec order;
    std::optional<Hierarchy> hierarchy;
    std::string select; // the text of an order that permutes levels, or empty
    int cores_per_rank = 1;
    Base base = Base::slots;
    OnError on_error = OnError::abort;
    bool verbose = false;
    std::string report;
    std::string record;
    std::string launch_line;
    std::string profile;
    std::string costs;
    RankList apart;
    std::string network; // a path, "none", or empty to ask Slurm
    std::string routes;
    bool gpu = false;
    Features features;
    std::string rules; // as Rule::parse_all reads them
    Values values;
};

} // namespace radixrank
