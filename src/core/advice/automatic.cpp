#include "core/advice/automatic.hpp"

#include "core/base/json.hpp"

#include <filesystem>

namespace radixrank {
namespace {

constexpr int version = 1;
const char *const cure = "Run radixrank advise --store again, or remove the file.";

std::string path_in(const std::string &profile) { return profile + "/advice.json"; }

// Nothing if it was stored for another recording or machine.
std::optional<AutomaticChoice> stored_choice(const Recording &recording, const std::string &path,
                                             const MappingTarget &target) {
    return read_json_file(path, "radixrank-advice", version, cure, [&](const Json &root) {
        std::optional<AutomaticChoice> choice;
        if (root.at("recording") == recording.checksum &&
            root.at("shared_levels") == Json(target.launch.layout.breaks()))
            choice = {.map = Map(root.at("map").get<std::vector<int>>()),
                      .label = printable(root.at("label").get<std::string>()) + ", stored"};
        if (choice && choice->map.size() != recording.ranks())
            throw Error("its map is of another size than the recording.", cure);
        return choice;
    });
}

} // namespace

AutomaticChoice choose_automatically(const Recording &recording, const std::string &profile,
                                     const MappingTarget &target) {
    const LevelCosts costs = LevelCosts::usual(target.launch.layout.levels());
    std::string warning;
    std::error_code ignored;
    if (const std::string path = path_in(profile); std::filesystem::exists(path, ignored)) {
        if (auto choice = stored_choice(recording, path, target)) {
            // It was chosen against another launch, perhaps, and for other hosts.
            const Workload workload = Workload::of(recording);
            const Model model(workload, target.launch.layout, costs);
            if (model.predict(choice->map).bytes_between_nodes >
                model.predict(target.launch.map).bytes_between_nodes)
                choice = {.map = target.launch.map, .label = "default"};
            if (target.routes)
                choice->map = refined(choice->map, workload.flattened(), {}, target, costs, {});
            return *choice;
        }
        warning = "warning: " + printable(path) +
                  " is for another recording or hierarchy, so the advice is worked out afresh.\n" +
                  cure;
    }
    const Advice advice = advise(recording, target, {.costs = costs, .orders_only = false});
    const Candidate &best = advice.best();
    return {.map = best.map(),
            .label = best.label(),
            .order = best.kind == Candidate::Kind::order ? best.order : std::nullopt,
            .warning = warning};
}

void store_advice(const Candidate &best, const Recording &recording, const std::string &profile,
                  const MappingTarget &target) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(profile, ignored))
        throw Error("advice is stored in a recording's folder, and " + quote(profile) + " is none.",
                    "Use --output MAPFILE and RADIXRANK_ORDER=file:MAPFILE.");
    write_file(path_in(profile), document({{"format", "radixrank-advice"},
                                           {"version", version},
                                           {"recording", recording.checksum},
                                           {"label", best.label()},
                                           {"shared_levels", target.launch.layout.breaks()},
                                           {"map", best.map().ranks_by_slot()}}));
}

} // namespace radixrank
