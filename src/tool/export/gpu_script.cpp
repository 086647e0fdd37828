#include "tool/export/gpu_script.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/mapping/magc.hpp"

namespace radixrank {

Export gpu_script(const ExportRequest &request) {
    const auto gpus = request.machine ? request.machine->gpus() : std::vector<Gpu>();
    if (!request.machine || gpus.empty())
        throw Error("no GPU is known.",
                    "Give --topology with the `lstopo FILE.xml` of a node that has some.");
    const auto chosen =
        gpus_by_rank(*request.machine, request.slot_cores, request.map, request.gpu_traffic);
    // Numbers, since the UUIDs are those of one node.
    const std::string variable = visibility_variable(gpus.front().vendor);
    const std::string order =
        gpus.front().vendor == Vendor::nvidia ? " CUDA_DEVICE_ORDER=PCI_BUS_ID" : "";
    return {"#!/bin/bash\n"
            "# Gives each of " +
                counted(count_of(chosen), "rank") +
                " its GPU. Put it in front of the program.\n"
                "gpus=(" +
                join(chosen, " ") +
                ")\n"
                "rank=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-${PMIX_RANK:-${PALS_RANKID:-${FLUX_TASK_"
                "RANK:-${SLURM_PROCID:?no launcher gave a rank}}}}}}\n"
                "export " +
                variable + "=${gpus[10#$rank]:?the job has more ranks than this script}" + order +
                "\n"
                "exec \"$@\"\n",
            "the script suits ranks placed by another export of the same order, on nodes whose "
            "GPUs are all the job's."};
}

} // namespace radixrank
