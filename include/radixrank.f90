! radixrank's Fortran interface; see radixrank(3). Compile this file with your program, since a
! compiled module suits only one compiler.
!
! Handles are integers, as in `use mpi`. With `use mpi_f08`, pass comm%MPI_VAL.
module radixrank
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: radixrank_comm_hsplit, radixrank_comm_hsplit_with_roots, radixrank_comm_reorder
    public :: radixrank_comm_get_hlevel_info, radixrank_comm_get_min_hlevel

    character(*), parameter, public :: RADIXRANK_INFO_LEVEL = "mpi_hw_resource_type"

    interface
        integer(c_int) function hsplit(comm, key, info, newcomm, rootscomm) &
                bind(c, name="radixrank_fortran_hsplit")
            import :: c_int, c_ptr
            integer(c_int), value :: comm, key, info
            integer(c_int), intent(out) :: newcomm
            type(c_ptr), value :: rootscomm
        end function

        integer(c_int) function get_hlevel_info(comm, num_comms, index, type) &
                bind(c, name="radixrank_fortran_get_hlevel_info")
            import :: c_int, c_ptr
            integer(c_int), value :: comm
            integer(c_int), intent(out) :: num_comms, index
            type(c_ptr), intent(inout) :: type
        end function

        integer(c_int) function get_min_hlevel(comm, nranks, ranks, type) &
                bind(c, name="radixrank_fortran_get_min_hlevel")
            import :: c_int, c_ptr
            integer(c_int), value :: comm, nranks
            integer(c_int), intent(in) :: ranks(*)
            type(c_ptr), intent(inout) :: type
        end function

        integer(c_int) function reorder(comm, order, newcomm) bind(c, name="radixrank_fortran_reorder")
            import :: c_char, c_int
            integer(c_int), value :: comm
            character(kind=c_char), intent(in) :: order(*)
            integer(c_int), intent(out) :: newcomm
        end function
    end interface

contains

    subroutine radixrank_comm_hsplit(comm, key, info, newcomm, ierror)
        integer, intent(in) :: comm, key, info
        integer, intent(out) :: newcomm, ierror
        ierror = hsplit(comm, key, info, newcomm, c_null_ptr)
    end subroutine

    subroutine radixrank_comm_hsplit_with_roots(comm, info, newcomm, rootscomm, ierror)
        integer, intent(in) :: comm, info
        integer, intent(out) :: newcomm, rootscomm, ierror
        integer(c_int), target :: roots
        ierror = hsplit(comm, 0, info, newcomm, c_loc(roots))
        rootscomm = roots
    end subroutine

    subroutine radixrank_comm_get_hlevel_info(comm, num_comms, index, type, ierror)
        integer, intent(in) :: comm
        integer, intent(out) :: num_comms, index, ierror
        character(*), intent(out) :: type
        type(c_ptr) :: name
        name = c_null_ptr
        ierror = get_hlevel_info(comm, num_comms, index, name)
        call copy_name(name, type)
    end subroutine

    subroutine radixrank_comm_get_min_hlevel(comm, nranks, ranks, type, ierror)
        integer, intent(in) :: comm, nranks, ranks(*)
        character(*), intent(out) :: type
        integer, intent(out) :: ierror
        type(c_ptr) :: name
        name = c_null_ptr
        ierror = get_min_hlevel(comm, nranks, ranks, name)
        call copy_name(name, type)
    end subroutine

    subroutine radixrank_comm_reorder(comm, order, newcomm, ierror)
        integer, intent(in) :: comm
        character(*), intent(in) :: order
        integer, intent(out) :: newcomm, ierror
        ierror = reorder(comm, trim(order)//c_null_char, newcomm)
    end subroutine

    subroutine copy_name(name, text)
        type(c_ptr), intent(in) :: name
        character(*), intent(out) :: text
        character(kind=c_char), pointer :: letters(:)
        integer :: i
        text = ""
        if (.not. c_associated(name)) return
        call c_f_pointer(name, letters, [len(text)])
        do i = 1, len(text)
            if (letters(i) == c_null_char) exit
            text(i:i) = letters(i)
        end do
    end subroutine
end module
