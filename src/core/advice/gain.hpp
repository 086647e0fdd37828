// What a map is predicted to save, for `advise`, LEARN and `jobs` alike.
#pragma once

namespace radixrank {

// Of the time for communication, from the model's seconds in the launcher's order and with the map.
inline double saved_share(double by_default, double placed) {
    return by_default > 0 ? 1 - placed / by_default : 0;
}

// As a share of the whole run. It is the most, since time in MPI includes waiting for others.
inline double gain_of_run(double saved, double mpi_share) { return saved * mpi_share; }

} // namespace radixrank
