! Each rank sends 40 bytes to the next.
program ring
#ifdef F08
    use mpi_f08
#else
    use mpi
#endif
    implicit none
    integer :: rank, size, error, data(10)
    data = 0
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, size, error)
    call MPI_Pcontrol(0)
    call MPI_Sendrecv_replace(data, 3, MPI_INTEGER, rank, 0, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    call MPI_Pcontrol(1)
    call MPI_Sendrecv_replace(data, 10, MPI_INTEGER, mod(rank + 1, size), 0, MPI_ANY_SOURCE, 0, &
                              MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    call MPI_Allreduce(MPI_IN_PLACE, data, 10, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
    call MPI_Finalize(error)
end program
