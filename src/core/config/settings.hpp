// The settings in force, checked and typed.
#pragma once

#include "abi/requests.h"
#include "core/config/config_file.hpp"
#include "core/config/features.hpp"
#include "core/learn/run.hpp"
#include "core/mapping/rank_list.hpp"
#include "core/order/hierarchy.hpp"
#include "core/order/order_spec.hpp"

namespace radixrank {

enum class Base { slots, launcher };

// A job reads the site config only if that may switch LEARN on, or if its user has asked for
// something that the file bears on.
enum class ReadSite { always, if_needed };

// A job that the site would watch, but for some reason. The site's folder is told only that it ran.
struct Unwatched {
    std::string folder;
    std::string reason;
};

struct Settings {
    // Reads `environment`, under it the config file that it names, and under that the site config.
    // If that throws, `values` already holds what could be read. A mistake in the site config is
    // only noted in `site`.
    void load(const Values &environment, ReadSite read_site = ReadSite::always);

    // By rr_ends_job.
    bool ends_job(rr_trouble trouble) const;

    // Whether an order, a feature or any output is switched on.
    bool asks_for_anything() const;

    bool is_from_site(const std::string &key) const;

    // Where a setting came from, for messages.
    std::string source(const std::string &key) const;

    std::string order_text() const;

    OrderSpec order;
    std::optional<Hierarchy> hierarchy;
    std::string select; // the text of an order that permutes levels, or empty
    int cores_per_rank = 1;
    Base base = Base::slots;
    bool verbose = false;
    bool summary = false;
    std::string report;
    std::string record;
    int snapshot_after = 10; // seconds; 0 for none
    std::string learn;       // empty also if an order is stated
    bool is_learn_folder_sites = false;
    MoveLimit limit;
    std::optional<Unwatched> unwatched;
    std::string launch_line;
    std::string inspection;
    std::string placed; // a report; the launcher has then applied the order, and `order` is none
    std::string profile;
    std::string costs;
    RankList apart;
    std::string network; // a path, a pattern, "none", or empty to go by the addresses
    std::string routes;
    bool gpu = false;
    Features features;
    std::string rules; // as Rule::parse_all reads them
    Values values;
    ConfigFile site;
};

Move parse_move(const std::string &text);

// The values that Settings::load would take from all three sources, without checking the user's.
Values values_in_force(const Values &environment);

} // namespace radixrank
