#include "tool/export/gpu_script.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/mapping/magc.hpp"

namespace radixrank {

namespace {

constexpr const char *script_pattern = R"(#!/bin/bash
# Gives each of @RANKS@ its GPU. Put it in front of the program.
gpus=(@BY_RANK@)
# Cray MPICH reorders ranks after the launcher has numbered them node by node.
[[ ${MPICH_RANK_REORDER_METHOD:-} != 3 ]] || gpus=(@BY_SLOT@)
for name in @VARIABLE@ SLURM_STEP_GPUS SLURM_JOB_GPUS; do
    IFS=, read -ra own <<<"${!name:-}"
    if [[ ${!name+set} ]] && ((${#own[@]} < @COUNT@)); then
        echo "radixrank: $name lists fewer than the node's @COUNT@ GPUs. Use radixrank bind instead of $0." >&2
        exit 2
    fi
done
rank=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-${PMIX_RANK:-${PALS_RANKID:-${FLUX_TASK_RANK:-${SLURM_PROCID:?no launcher gave a rank}}}}}}
export @VARIABLE@=${gpus[10#$rank]:?the job has more ranks than this script}
@NUMBERING@
exec "$@"
)";

// What makes the vendor's runtime read the numbers as they are meant.
const char *numbering_command(Vendor vendor) {
    return vendor == Vendor::nvidia ? "export CUDA_DEVICE_ORDER=PCI_BUS_ID"
           : vendor == Vendor::amd
               ? "unset HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES GPU_DEVICE_ORDINAL"
               : "export ZE_FLAT_DEVICE_HIERARCHY=FLAT";
}

} // namespace

Export gpu_script(const ExportRequest &request) {
    const auto gpus = request.machine ? request.machine->gpus() : std::vector<Gpu>();
    if (!request.machine || gpus.empty())
        throw Error("no GPU is known.",
                    "Give --topology with the `lstopo FILE.xml` of a node that has some.");
    const auto chosen =
        gpus_by_rank(*request.machine, request.slot_cores, request.map, request.gpu_traffic);
    std::vector<int> by_slot;
    for (const int rank : request.map.ranks_by_slot())
        by_slot.push_back(chosen[rank]);
    const Vendor vendor = gpus.front().vendor;
    // Numbers, since the UUIDs are those of one node.
    std::string script = script_pattern;
    for (const auto &[mark, text] : {std::pair("@RANKS@", counted(count_of(chosen), "rank")),
                                     {"@BY_RANK@", join(chosen, " ")},
                                     {"@BY_SLOT@", join(by_slot, " ")},
                                     {"@COUNT@", std::to_string(gpus.size())},
                                     {"@VARIABLE@", visibility_variable(vendor)},
                                     {"@NUMBERING@", numbering_command(vendor)}})
        script = replaced(script, mark, text);
    return {script, "the script suits ranks placed by another export of the same order, on nodes "
                    "whose GPUs are all the job's."};
}

} // namespace radixrank
