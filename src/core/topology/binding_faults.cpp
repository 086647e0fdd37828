#include "core/topology/binding_faults.hpp"

#include "core/topology/core_use.hpp"

#include <climits>

namespace radixrank {
namespace {

struct FaultWording {
    const char *name;
    const char *of_one;
    const char *of_many;
    const char *cure;
};

// By kind.
constexpr std::array<FaultWording, std::tuple_size_v<FaultyRanks>> fault_wordings = {
    {{.name = "shared_core",
      .of_one = "shares a core",
      .of_many = "share cores",
      .cure = "Start no more ranks than there are cores, under `radixrank bind --`."},
     {.name = "unbound",
      .of_one = "is unbound",
      .of_many = "are unbound",
      .cure = "Put `radixrank bind --` in front of the program."},
     {.name = "crowded_numa",
      .of_one = "crowds a NUMA domain while another has room",
      .of_many = "crowd a NUMA domain while another has room",
      .cure = "Spread them with `radixrank bind --`."}}};

const FaultWording &wording_of(const BindingFault &fault) {
    return fault_wordings.at(static_cast<int>(fault.kind));
}

Error damaged_faults() { return {"the list of binding faults is damaged.", ""}; }

int count_in(const Json &entry, const char *field, int most) {
    const Json count = entry.value(field, Json());
    if (!count.is_number_integer() || count < 1 || count > most)
        throw damaged_faults();
    return count.get<int>();
}

BindingFault fault_from(const Json &entry) {
    for (int kind = 0; entry.is_object() && kind < count_of(fault_wordings); kind++)
        if (entry.value("kind", Json()) == fault_wordings[kind].name) {
            const int job_size = count_in(entry, "job_size", INT_MAX);
            return {.kind = static_cast<BindingFault::Kind>(kind),
                    .ranks = count_in(entry, "ranks", job_size),
                    .job_size = job_size};
        }
    throw damaged_faults();
}

} // namespace

std::string BindingFault::text() const {
    const FaultWording &wording = wording_of(*this);
    return std::to_string(ranks) + " of " + counted(job_size, "rank") + " " +
           (ranks == 1 ? wording.of_one : wording.of_many) + ". " + wording.cure;
}

FaultyRanks faulty_ranks(const NodeTopology &machine, const std::vector<CpuSet> &bindings,
                         CpuSet job_cpus, bool uses_gpus) {
    const CpuSet usable = machine.usable_threads();
    InspectedNode node;
    for (const CpuSet &binding : bindings) {
        // Nothing is known of a rank in another cgroup, or of one whose mask could not be read.
        if (const CpuSet cpus = binding & usable; !cpus.empty())
            node.ranks.push_back({.rank = count_of(node.ranks), .cpus = cpus, .threads = {cpus}});
        job_cpus |= binding;
    }
    node.cores = located_cores(machine.limited_to(job_cpus));
    const CoreUse use(node);
    CpuSet sharing;
    for (const CpuSet &cpus : use.shared_cpus())
        sharing |= use.ranks_within(cpus);
    return {sharing.size(), use.unbound_ranks().size(), uses_gpus ? 0 : use.crowded_ranks().size()};
}

std::vector<BindingFault> binding_faults(const std::vector<FaultyRanks> &nodes, int job_size) {
    std::vector<BindingFault> faults;
    for (int kind = 0; kind < count_of(fault_wordings); kind++) {
        BindingFault fault{.kind = static_cast<BindingFault::Kind>(kind), .job_size = job_size};
        for (const FaultyRanks &node : nodes)
            fault.ranks += node[kind];
        if (fault.ranks > 0)
            faults.push_back(fault);
    }
    return faults;
}

Json binding_faults_to_json(const std::vector<BindingFault> &faults) {
    Json list = Json::array();
    for (const BindingFault &fault : faults)
        list.push_back({{"kind", wording_of(fault).name},
                        {"ranks", fault.ranks},
                        {"job_size", fault.job_size}});
    return list;
}

std::vector<BindingFault> binding_faults_from_json(const Json &list) {
    if (!list.is_array())
        throw damaged_faults();
    std::vector<BindingFault> faults;
    for (const Json &entry : list)
        faults.push_back(fault_from(entry));
    return faults;
}

} // namespace radixrank
