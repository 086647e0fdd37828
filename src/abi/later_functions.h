/* Functions that take or make a communicator, and that an MPI may have though our mpi.h did not.
 *
 * A library's version does not tell: Open MPI 5 reports MPI 3.1, like Open MPI 4.1, yet has many of
 * MPI 4's functions. So what it exports is compared with what the shim wraps. */
#ifndef RADIXRANK_ABI_LATER_FUNCTIONS_H
#define RADIXRANK_ABI_LATER_FUNCTIONS_H

static const char *const rr_later_functions[] = {
    /* MPI 4.0 */
    "PMPI_Allgather_init", "PMPI_Allgatherv_init", "PMPI_Allreduce_init", "PMPI_Alltoall_init",
    "PMPI_Alltoallv_init", "PMPI_Alltoallw_init", "PMPI_Barrier_init", "PMPI_Bcast_init",
    "PMPI_Exscan_init", "PMPI_Gather_init", "PMPI_Gatherv_init", "PMPI_Neighbor_allgather_init",
    "PMPI_Neighbor_allgatherv_init", "PMPI_Neighbor_alltoall_init", "PMPI_Neighbor_alltoallv_init",
    "PMPI_Neighbor_alltoallw_init", "PMPI_Reduce_init", "PMPI_Reduce_scatter_init",
    "PMPI_Reduce_scatter_block_init", "PMPI_Scan_init", "PMPI_Scatter_init", "PMPI_Scatterv_init",
    "PMPI_Comm_create_from_group", "PMPI_Comm_idup_with_info", "PMPI_Intercomm_create_from_groups",
    "PMPI_Isendrecv", "PMPI_Isendrecv_replace", "PMPI_Precv_init", "PMPI_Psend_init",
    /* Its forms with large counts come together, so one stands for all. */
    "PMPI_Send_c",
    /* MPI 4.1 */
    "PMPI_Comm_attach_buffer", "PMPI_Comm_detach_buffer", "PMPI_Comm_flush_buffer",
    "PMPI_Comm_iflush_buffer",
    /* The extensions for fault tolerance, and MPICH's for streams and threads. */
    "PMPIX_Comm_ack_failed", "PMPIX_Comm_agree", "PMPIX_Comm_failure_ack",
    "PMPIX_Comm_failure_get_acked", "PMPIX_Comm_get_failed", "PMPIX_Comm_iagree",
    "PMPIX_Comm_is_revoked", "PMPIX_Comm_revoke", "PMPIX_Comm_shrink", "PMPIX_Comm_test_threadcomm",
    "PMPIX_Stream_comm_create", "PMPIX_Threadcomm_init"};

#endif
