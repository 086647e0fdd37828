! The Fortran module, and MPI_Cart_create from Fortran. Rank 0 prints what it gets.
program hardware
    use mpi
    use radixrank
    implicit none
    integer :: comm, part, roots, grid, rank, size, count, index, error, ranks(16)
    character(16) :: type
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    comm = MPI_COMM_WORLD
    do
        call radixrank_comm_hsplit(comm, 0, MPI_INFO_NULL, part, error)
        if (error /= MPI_SUCCESS) stop 1
        if (part == MPI_COMM_NULL) exit
        call MPI_Comm_size(part, size, error)
        call radixrank_comm_get_hlevel_info(part, count, index, type, error)
        if (rank == 0) print '(a, 2(1x, i0))', trim(type), size, count
        comm = part
    end do
    call radixrank_comm_hsplit_with_roots(MPI_COMM_WORLD, MPI_INFO_NULL, part, roots, error)
    if ((roots /= MPI_COMM_NULL) .neqv. (mod(rank, 8) == 0)) stop 2
    call radixrank_comm_get_min_hlevel(MPI_COMM_WORLD, 2, [0, 4], type, error)
    if (rank == 0) print '(a)', trim(type)

    call radixrank_comm_reorder(MPI_COMM_WORLD, "1-0-2  ", comm, error)
    call MPI_Cart_create(MPI_COMM_WORLD, 2, [4, 4], [.false., .false.], .true., grid, error)
    call show(comm)
    call show(grid)
    call MPI_Finalize(error)
contains
    subroutine show(other)
        integer, intent(in) :: other
        integer :: own(1)
        call MPI_Comm_rank(other, own(1), error)
        call MPI_Gather(own, 1, MPI_INTEGER, ranks, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, error)
        if (rank == 0) print '(*(i0, :, ","))', ranks
    end subroutine
end program
