! The last rank writes a file with Fortran's own I/O.
program restart_file
  implicit none
  include 'mpif.h'
  integer :: rank, ranks, status
  call MPI_Init(status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, status)
  if (rank == ranks - 1) then
    open (10, file='restart.bin', form='unformatted')
    write (10) rank
    close (10)
  end if
  call MPI_Finalize(status)
end program
