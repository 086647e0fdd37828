/* radixrank's C interface; see radixrank(3). Programs need none of it to be reordered.
 *
 * All but radixrank_version return MPI_SUCCESS or an MPI error class, and call no error handler.
 * A `type` is a level's name, such as "node" or "socket", and stays valid for the process's life.
 */
#ifndef RADIXRANK_H
#define RADIXRANK_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The info key that picks a level by name. */
#define RADIXRANK_INFO_LEVEL "mpi_hw_resource_type"

/* The library's release, such as "0.2.0". Callable at any time, from any thread. */
const char *radixrank_version(void);

/* Collective. Splits `comm` at the outermost level that divides it, with ranks ordered by `key`.
 * A process gets MPI_COMM_NULL if no level does, or if its binding is too wide for that level. */
int radixrank_comm_hsplit(MPI_Comm comm, int key, MPI_Info info, MPI_Comm *newcomm);

/* Collective. The same, in the order of `comm`. Each new communicator's rank 0 also gets the
 * communicator of all those roots; the other processes get MPI_COMM_NULL there. */
int radixrank_comm_hsplit_with_roots(MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm,
                                     MPI_Comm *rootscomm);

/* Local. For the result of a split: how many that split made, which this is, and its level. */
int radixrank_comm_get_hlevel_info(MPI_Comm comm, int *num_comms, int *index, const char **type);

/* Local. The innermost level that the ranks share: "cluster" if none, and "unknown" if the caller
 * is not among them. */
int radixrank_comm_get_min_hlevel(MPI_Comm comm, int nranks, const int ranks[], const char **type);

/* Collective. The processes of `comm` under an order, as RADIXRANK_ORDER takes it. Rank 0's counts.
 */
int radixrank_comm_reorder(MPI_Comm comm, const char *order, MPI_Comm *newcomm);

#ifdef __cplusplus
}
#endif

#endif
