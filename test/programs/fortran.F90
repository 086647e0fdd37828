! One program for the three Fortran bindings: compile with -DMPIF_H, -DUSE_MPI or -DUSE_F08.
! It checks attributes and handlers, and prints the map.
#if defined(USE_F08)
#define COMM type(MPI_Comm)
#define HANDLER type(MPI_Errhandler)
#else
#define COMM integer
#define HANDLER integer
#endif

module checks
#if defined(USE_F08)
    use mpi_f08
#elif defined(USE_MPI)
    use mpi
#endif
    implicit none
#if defined(MPIF_H)
    include 'mpif.h'
#endif
    integer :: copies = 0, deletes = 0, deletes_from_world = 0, errors = 0

contains

    subroutine expect(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        if (condition) return
        write (0, *) 'failed: ', what
        error stop 1
    end subroutine

    subroutine copy(comm, keyval, extra, old, new, flag, ierror)
        COMM :: comm
        integer :: keyval, ierror
        integer(MPI_ADDRESS_KIND) :: extra, old, new
        logical :: flag
        if (comm == MPI_COMM_WORLD) copies = copies + 1
        new = old + 1
        flag = .true.
        ierror = MPI_SUCCESS
    end subroutine

    subroutine delete(comm, keyval, value, extra, ierror)
        COMM :: comm
        integer :: keyval, ierror
        integer(MPI_ADDRESS_KIND) :: value, extra
        deletes = deletes + 1
        if (comm == MPI_COMM_WORLD) deletes_from_world = deletes_from_world + 1
        ierror = MPI_SUCCESS
    end subroutine

    subroutine handle(comm, code)
        COMM :: comm
        integer :: code
        if (comm == MPI_COMM_WORLD) errors = errors + 1
    end subroutine

    subroutine check_attributes()
        COMM :: twin
        integer :: keyval, ierror
        integer(MPI_ADDRESS_KIND) :: extra, value
        logical :: found
        extra = 0
        value = 41
        call MPI_Comm_create_keyval(copy, delete, keyval, extra, ierror)
        call MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, value, ierror)
        call MPI_Comm_get_attr(MPI_COMM_WORLD, keyval, value, found, ierror)
        call expect(found .and. value == 41, 'attribute on the world')
        call MPI_Comm_dup(MPI_COMM_WORLD, twin, ierror)
        call MPI_Comm_get_attr(twin, keyval, value, found, ierror)
        call expect(found .and. value == 42 .and. copies == 1, 'copy callback')
        call MPI_Comm_get_attr(twin, MPI_TAG_UB, value, found, ierror)
        call expect(found .and. value >= 32767, 'MPI_TAG_UB on a duplicate')
        call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, value, found, ierror)
        call expect(found .and. value >= 32767, 'MPI_TAG_UB on the world')
        call MPI_Comm_delete_attr(MPI_COMM_WORLD, keyval, ierror)
        call expect(deletes == 1, 'delete callback')
#if !defined(OPEN_MPI)
        ! Open MPI gives Fortran delete callbacks a stray handle, with or without a preload.
        call expect(deletes_from_world == 1, 'handle in the delete callback')
#endif
        call MPI_Comm_free(twin, ierror)
    end subroutine

#if !defined(USE_F08)
    subroutine old_copy(comm, keyval, extra, old, new, flag, ierror)
        integer :: comm, keyval, extra, old, new, ierror
        logical :: flag
        flag = comm == MPI_COMM_WORLD
        new = old
        ierror = MPI_SUCCESS
    end subroutine

    subroutine check_old_attributes()
        integer :: twin, keyval, value, ierror
        logical :: found
        call MPI_Keyval_create(old_copy, MPI_NULL_DELETE_FN, keyval, 0, ierror)
        call MPI_Attr_put(MPI_COMM_WORLD, keyval, 7, ierror)
        call MPI_Comm_dup(MPI_COMM_WORLD, twin, ierror)
        call MPI_Attr_get(twin, keyval, value, found, ierror)
        call expect(found .and. value == 7, 'MPI-1 attribute')
        call MPI_Attr_get(MPI_COMM_WORLD, MPI_TAG_UB, value, found, ierror)
        call expect(found .and. value >= 32767, 'MPI_TAG_UB through MPI_Attr_get')
        call MPI_Comm_free(twin, ierror)
    end subroutine
#endif

    subroutine check_handler()
        HANDLER :: handler
        integer :: ierror
        call MPI_Comm_create_errhandler(handle, handler, ierror)
        call MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler, ierror)
        call MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER, ierror)
        call expect(errors == 1, 'error handler')
        call MPI_Errhandler_free(handler, ierror)
    end subroutine

    subroutine print_map()
        character(16) :: text
        integer :: mine(1), rank, ranks, i, ierror
        integer, allocatable :: launched(:)
        call get_environment_variable('OMPI_COMM_WORLD_RANK', text)
        if (text == '') call get_environment_variable('PMI_RANK', text)
        read (text, *) mine
        call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
        call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
        allocate (launched(ranks))
        call MPI_Allgather(mine, 1, MPI_INTEGER, launched, 1, MPI_INTEGER, MPI_COMM_WORLD, ierror)
        call expect(launched(rank + 1) == mine(1), 'rank and gather agree')
        if (rank == 0) print '(*(i0, :, ","))', (findloc(launched, i) - 1, i=0, ranks - 1)
    end subroutine
end module

program fortran
    use checks
    implicit none
    integer :: ierror
    call MPI_Init(ierror)
    call check_attributes()
#if !defined(USE_F08)
    call check_old_attributes()
#endif
    call check_handler()
    call print_map()
    call MPI_Finalize(ierror)
end program
