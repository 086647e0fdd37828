#include "core/advice/automatic.hpp"

#include "core/base/own_file.hpp"
#include "core/order/map_file.hpp"

#include <filesystem>

namespace radixrank {
namespace {

constexpr int version = 1;
const char *const cure = "Run radixrank advise --store again, or remove the file.";

std::string path_in(const std::string &profile) { return profile + "/advice.json"; }

struct StoredAdvice {
    AutomaticChoice choice;
    bool is_for_this_launch = false;
    std::vector<int> apart = {};
};

// Nothing if it was stored for another recording or machine.
std::optional<StoredAdvice> read_stored(const Recording &recording, const std::string &path,
                                        const MappingTarget &target) {
    return read_json_file(
        path, "radixrank-advice", version, cure,
        [&](const Json &root) -> std::optional<StoredAdvice> {
            const auto fits = [&](const Placement &launch) {
                return root.at("shared_levels") == Json(launch.layout.breaks());
            };
            const bool lacks_switches =
                switch_levels(target.launch.layout.levels()) > 0 && !fits(target.launch);
            const Placement launch =
                lacks_switches ? without_switches(target.launch) : target.launch;
            if (root.at("recording") != recording.checksum || !fits(launch))
                return std::nullopt;
            const AutomaticChoice choice{.map = Map(root.at("map").get<std::vector<int>>()),
                                         .label = printable(root.at("label").get<std::string>()) +
                                                  ", stored"};
            StoredAdvice stored{.choice = choice,
                                .is_for_this_launch = root.value("launch", "") ==
                                                      std::to_string(launch.map.fingerprint()),
                                .apart = root.value("apart", std::vector<int>())};
            const auto is_rank = [&](int rank) { return rank >= 0 && rank < recording.ranks(); };
            if (stored.choice.map.size() != recording.ranks() ||
                !std::all_of(stored.apart.begin(), stored.apart.end(), is_rank))
                throw Error("its map is of another size than the recording.", cure);
            if (lacks_switches)
                stored.choice.map = from_file_order(target.launch, stored.choice.map);
            return stored;
        });
}

// The advice may have been chosen against another launch, and for other hosts.
AutomaticChoice adapted_to_job(const StoredAdvice &stored, const Recording &recording,
                               const Workload &workload, const std::vector<Quota> &quotas,
                               const MappingTarget &target, const AdviceOptions &options) {
    const Placement &launch = target.launch;
    AutomaticChoice choice = stored.choice;
    if (!stored.is_for_this_launch && !broken_quota(quotas, launch.layout, launch.map)) {
        const RunModel run(recording, workload, launch, options.costs);
        if (run.seconds_by_default() < run.seconds(choice.map))
            choice = {.map = launch.map, .label = "default"};
    }
    if (const Map routed =
            target.routes ? refined(choice.map, workload.flattened(), {}, target, options.costs, {})
                          : choice.map;
        launch.within_kinds(routed, options.kinds) == routed)
        choice.map = routed;
    return choice;
}

} // namespace

AutomaticChoice choose_automatically(Recording &recording, const std::string &profile,
                                     const MappingTarget &target, AdviceOptions options) {
    const Workload workload = Workload::take_from(recording);
    std::string warning;
    std::error_code ignored;
    if (const std::string path = path_in(profile); std::filesystem::exists(path, ignored)) {
        std::string misfit = "is for another recording or hierarchy";
        if (const auto stored = read_stored(recording, path, target)) {
            if (options.apart.empty())
                options.apart = stored->apart;
            const auto quotas = quotas_for(recording.usage, options.apart, target.launch);
            const Map &map = stored->choice.map;
            if (!(target.launch.within_kinds(map, options.kinds) == map))
                misfit = "moves ranks between this job's programs";
            else if ((stored->is_for_this_launch && stored->apart == options.apart) ||
                     !broken_quota(quotas, target.launch.layout, map))
                return adapted_to_job(*stored, recording, workload, quotas, target, options);
            else
                misfit = "crowds ranks that this job keeps apart";
        }
        warning = "warning: " + printable(path) + " " + misfit +
                  ", so the advice is worked out afresh.\n" + cure;
    }
    const Advice advice = advise(workload, recording, target, options);
    const Candidate &best = advice.best();
    return {.map = best.map(),
            .label = best.label(),
            .order = best.kind == Candidate::Kind::order ? best.order : std::nullopt,
            .warning = warning};
}

void store_advice(const Candidate &best, const Recording &recording, const std::string &profile,
                  const MappingTarget &target, const std::vector<int> &apart) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(profile, ignored))
        throw Error("advice is stored in a recording's folder, and " + quote(profile) + " is none.",
                    "Use --output MAPFILE and RADIXRANK_ORDER=file:MAPFILE.");
    require_replaceable(path_in(profile), FileMark::of_json("radixrank-advice", version));
    write_file(path_in(profile),
               document({{"format", "radixrank-advice"},
                         {"version", version},
                         {"recording", recording.checksum},
                         {"label", best.label()},
                         {"shared_levels", target.launch.layout.breaks()},
                         {"launch", std::to_string(target.launch.map.fingerprint())},
                         {"apart", apart},
                         {"map", best.map().ranks_by_slot()}}));
}

} // namespace radixrank
