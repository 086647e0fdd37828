#include "abi/constants.h"

typedef void *lookup(const char *name);

static struct rr_constants of_mpich(void) {
    enum { TAG_UB = 0x64400001, HOST = 0x64400003, IO = 0x64400005, WTIME_IS_GLOBAL = 0x64400007 };
    enum { UNIVERSE_SIZE = 0x64400009, LASTUSEDCODE = 0x6440000b, APPNUM = 0x6440000d };
    return (struct rr_constants){
        .handles_are_ints = true,
        .comm_world = 0x44000000,
        .comm_null = 0x04000000,
        .info_null = 0x1c000000,
        .session_null = 0x38000000,
        .errors_return = 0x54000001,
        .errors_are_fatal = 0x54000000,
        .int_type = 0x4c000405,
        .sum = 0x58000003,
        .min = 0x58000002,
        .status_ignore = 1,
        .err_arg = 12,
        .err_other = 15,
        .err_unsupported_operation = 44,
        .inherited_keyvals = {TAG_UB, HOST, IO, WTIME_IS_GLOBAL, UNIVERSE_SIZE, APPNUM, -1},
        .lastusedcode = LASTUSEDCODE,
        .requests_delay_attribute_deletion = true};
}

static struct rr_constants of_open_mpi(lookup *variable) {
    /* Before Open MPI 5, FT's value is another predefined keyval. */
    enum { TAG_UB, HOST, IO, WTIME_IS_GLOBAL, APPNUM, LASTUSEDCODE, UNIVERSE_SIZE, FT = 12 };
    return (struct rr_constants){
        .comm_world = (rr_word)variable("ompi_mpi_comm_world"),
        .comm_null = (rr_word)variable("ompi_mpi_comm_null"),
        .info_null = (rr_word)variable("ompi_mpi_info_null"),
        .session_null = (rr_word)variable("ompi_mpi_instance_null"),
        .errors_return = (rr_word)variable("ompi_mpi_errors_return"),
        .errors_are_fatal = (rr_word)variable("ompi_mpi_errors_are_fatal"),
        .int_type = (rr_word)variable("ompi_mpi_int"),
        .sum = (rr_word)variable("ompi_mpi_op_sum"),
        .min = (rr_word)variable("ompi_mpi_op_min"),
        .status_ignore = 0,
        .err_arg = 13,
        .err_other = 16,
        .err_unsupported_operation = 52,
        .inherited_keyvals = {TAG_UB, HOST, IO, WTIME_IS_GLOBAL, UNIVERSE_SIZE, APPNUM, FT},
        .lastusedcode = LASTUSEDCODE,
        .comm_from_fortran = "PMPI_Comm_f2c",
        .info_from_fortran = "PMPI_Info_f2c",
        .comm_to_fortran = "PMPI_Comm_c2f"};
}

static struct rr_constants of_standard(lookup *variable) {
    enum { TAG_UB = 501, IO, HOST, WTIME_IS_GLOBAL, APPNUM, LASTUSEDCODE, UNIVERSE_SIZE };
    return (struct rr_constants){
        .comm_world = 0x101,
        .comm_null = 0x100,
        .info_null = 0x130,
        .session_null = 0x120,
        .errors_return = 0x143,
        .errors_are_fatal = 0x141,
        .int_type = 0x209,
        .sum = 0x21,
        .min = 0x22,
        .status_ignore = 0,
        .err_arg = 13,
        .err_other = 16,
        .err_unsupported_operation = 55,
        .inherited_keyvals = {TAG_UB, HOST, IO, WTIME_IS_GLOBAL, UNIVERSE_SIZE, APPNUM, -1},
        .lastusedcode = LASTUSEDCODE,
        .comm_from_fortran = "PMPI_Comm_fromint",
        .info_from_fortran = "PMPI_Info_fromint",
        .comm_to_fortran = "PMPI_Comm_toint",
        /* Open MPI's libmpi_abi is linked to its native library. */
        .requests_delay_attribute_deletion = !variable("ompi_mpi_comm_world")};
}

struct rr_constants rr_constants_of(enum rr_abi abi, lookup *variable) {
    switch (abi) {
    case RR_MPICH:
        return of_mpich();
    case RR_OPEN_MPI:
        return of_open_mpi(variable);
    case RR_STANDARD_ABI:
        return of_standard(variable);
    case RR_UNKNOWN_ABI:
        break;
    }
    return (struct rr_constants){.err_unsupported_operation = 1};
}
