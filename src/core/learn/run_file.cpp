#include "core/learn/run_file.hpp"

namespace radixrank {
namespace {

Error senseless(const std::string &field) { return {field + " makes no sense.", ""}; }

template <class Enum>
Enum named_in(const Json &root, const char *field, const Words &names) {
    const auto found = std::find(names.begin(), names.end(), root.at(field).get<std::string>());
    if (found == names.end())
        throw senseless(field);
    return static_cast<Enum>(found - names.begin());
}

// What both versions have.
PastRun common_part_of(const Json &root) {
    const Allocation allocation{.shape = root.at("shape"),
                                .cores = static_cast<int>(figure_in(root, "cores", 1e9))};
    return {.date = root.at("date"),
            .job_id = or_empty(root.at("job_id")),
            .allocation = allocation,
            .other_traffic =
                root.contains("signature") ? std::optional(signature_in(root)) : std::nullopt,
            .map = or_empty(root.at("map")),
            .is_partial = root.at("partial"),
            .seconds = figure_in(root, "seconds", 1e9),
            .mpi_share = figure_in(root, "mpi_share", 1),
            .work = figure_in(root, "work", 1e30)};
}

} // namespace

double figure_in(const Json &root, const char *field, double most) {
    const double value = root.at(field);
    if (!(value >= 0 && value <= most))
        throw senseless(field);
    return value;
}

Signature signature_in(const Json &root) {
    Signature signature{.sums = root.at("signature").get<std::vector<double>>(),
                        .message_size = root.value("message_size", 0.0)};
    if (signature.sums.size() != Signature::length)
        throw senseless("signature");
    return signature;
}

Json run_to_json(const PastRun &run) {
    const Allocation &allocation = run.allocation;
    Json root = {{"name", run.name},
                 {"number", run.number},
                 {"date", run.date},
                 {"job_id", or_null(run.job_id)},
                 {"entry", or_null(run.entry)},
                 {"ranks", run.signs.ranks},
                 {"options", run.signs.options},
                 {"values", run.signs.values},
                 {"shape", allocation.shape},
                 {"cores", allocation.cores},
                 {"nodes", allocation.nodes},
                 {"move", name_of(run.limit.move)},
                 {"got", run.treatment ? Json(name_of(*run.treatment)) : Json()},
                 {"map", or_null(run.map)},
                 {"partial", run.is_partial},
                 {"seconds", run.seconds},
                 {"mpi_share", run.mpi_share},
                 {"work", run.work},
                 {"ties", run.ties ? Json(*run.ties) : Json()},
                 {"finalized", run.ending.has_finalized},
                 {"exited", run.ending.has_exited},
                 {"lifetime", run.ending.lifetime}};
    // What is rare is left out where it is empty, since a history is read at each start.
    const auto add_if = [&](bool is_needed, const char *field, const auto &value) {
        if (is_needed)
            root[field] = value;
    };
    add_if(!allocation.shape_within_nodes.empty(), "shape_within_nodes",
           allocation.shape_within_nodes);
    add_if(allocation.can_spread, "can_spread", true);
    add_if(allocation.needs_map, "needs_map", true);
    add_if(run.limit.by != MoveLimit::By::nobody, "move_by",
           limiter_names()[static_cast<int>(run.limit.by)]);
    add_if(!run.limit.own_order.empty(), "own_order", run.limit.own_order);
    add_if(run.was_held, "held", true);
    add_if(run.entry.empty(), "program", run.program);
    add_if(run.entry.empty(), "command", run.command);
    add_if(!run.ending.has_exited, "process", run.process);
    add_if(!run.ending.error.empty(), "error", run.ending.error);
    if (run.other_traffic) {
        root["signature"] = run.other_traffic->sums;
        root["message_size"] = run.other_traffic->message_size;
    }
    return root;
}

PastRun run_from_json(const Json &root) {
    PastRun run = common_part_of(root);
    run.number = static_cast<int>(figure_in(root, "number", 1e9));
    if (root.value("version", 0) == 1) {
        run.treatment = run.map.empty() ? Treatment::launcher : Treatment::map;
        run.ending = {.has_finalized = !run.is_partial, .has_exited = !run.is_partial};
        return run;
    }
    run.name = root.at("name");
    run.entry = or_empty(root.at("entry"));
    if (run.entry.find_first_of("/.") != std::string::npos)
        throw senseless("entry");
    run.program = root.value("program", "");
    run.command = root.value("command", Words());
    run.signs = {.ranks = static_cast<int>(figure_in(root, "ranks", most_slots)),
                 .options = root.at("options"),
                 .values = root.at("values")};
    run.allocation.shape_within_nodes = root.value("shape_within_nodes", "");
    run.allocation.nodes = static_cast<int>(figure_in(root, "nodes", most_slots));
    run.allocation.can_spread = root.value("can_spread", false);
    run.allocation.needs_map = root.value("needs_map", false);
    run.limit.move = named_in<Move>(root, "move", move_names());
    if (root.contains("move_by"))
        run.limit.by = named_in<MoveLimit::By>(root, "move_by", limiter_names());
    run.limit.own_order = root.value("own_order", "");
    run.treatment = root.at("got").is_null()
                        ? std::nullopt
                        : std::optional(named_in<Treatment>(root, "got", treatment_names()));
    run.was_held = root.value("held", false);
    if (const Json &ties = root.at("ties"); !ties.is_null())
        run.ties = ties.get<Words>();
    run.process = root.value("process", "");
    run.ending = {.has_finalized = root.at("finalized"),
                  .has_exited = root.at("exited"),
                  .error = root.value("error", ""),
                  .lifetime = figure_in(root, "lifetime", 1e10)};
    return run;
}

} // namespace radixrank
