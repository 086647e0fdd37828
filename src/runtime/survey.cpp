#include "runtime/survey.hpp"

#include "core/base/error.hpp"
#include "core/topology/machine.hpp"

#include <cstring>

namespace radixrank {

Survey Survey::take(const Exchange &world, int node, const std::string &cores) {
    MPI_Comm comm = world.split(node, world.rank());
    const Exchange neighbours(comm);
    std::vector<CpuSet> bindings;
    for (const auto &record : neighbours.gather(cores))
        bindings.push_back(CpuSet::parse(record));

    Survey survey;
    std::vector<Location> locations(bindings.size());
    try {
        if (neighbours.rank() == 0)
            locations = Machine::this_host().locate(bindings);
    } catch (const Error &error) {
        survey.error = error.what();
    }
    survey.location = neighbours.scatter(locations);
    RR_MPI(Comm_free)(&comm);
    return survey;
}

Survey Survey::from_record(const std::string &record) {
    Survey survey;
    survey.error = record.substr(sizeof(Location));
    std::memcpy(&survey.location, record.data(), sizeof(Location));
    return survey;
}

std::string Survey::record() const {
    return std::string(reinterpret_cast<const char *>(&location), sizeof location) + error;
}

} // namespace radixrank
