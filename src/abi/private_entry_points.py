"""Entry points below the C interface, which each MPI's language bindings call.

A parameter is `type` or `type=expression`, where $ stands for the parameter and $N for the Nth.
"""

from typing import List, NamedTuple, Optional, Tuple


class EntryPoint(NamedTuple):
    result: str
    parameters: str
    # Each exported name, with its PMPI name if it has one.
    symbols: List[Tuple[str, Optional[str]]]


MPICH_PRIVATE = {
    "int MPII_Comm_get_attr": "MPI_Comm=rr_swap(e, $); int; void *; int *; int",
    "int MPII_Comm_set_attr": "MPI_Comm=rr_comm_to_set_attribute(e, $, $1); int; void *; int",
    "void MPII_Keyval_set_proxy": (
        "int; rr_function=rr_callback(e, $, RR_KEYVAL_PROXY);"
        "rr_function=rr_callback(e, $, RR_KEYVAL_PROXY)"
    ),
    "void MPII_Errhandler_set_cxx": (
        "MPI_Errhandler; rr_function=rr_callback(e, $, RR_HANDLER_PROXY)"
    ),
}
OPEN_MPI_CXX = {
    "int ompi_mpi_cxx_comm_copy_attr_intercept": (
        "MPI_Comm=rr_unswap($); int; void *; void *; void *; int *; MPI_Comm"
    ),
    "int ompi_mpi_cxx_comm_delete_attr_intercept": "MPI_Comm=rr_unswap($); int; void *; void *",
    "void ompi_mpi_cxx_comm_errhandler_invoke": (
        "MPI_Comm *=&(MPI_Comm){rr_unswap(*$)}; int *; const char *; void *"
    ),
}

# Open MPI's Fortran bindings reach attributes and handlers without calling the C interface.
_CALLBACK = "rr_function=rr_callback(e, $, RR_FORTRAN_HANDLE)"
_GET = "MPI_Fint *=rr_fortran_comm_to_get_attribute(e, $, *$1); MPI_Fint *; void *; void *; void *"
_SET = "MPI_Fint *=rr_fortran_swap(e, $); void *; void *; void *"
_KEYVAL = f"{_CALLBACK}; {_CALLBACK}; void *; void *; void *"
_HANDLER = f"{_CALLBACK}; void *; void *"
OPEN_MPI_FORTRAN = {
    "comm_get_attr": _GET,
    "attr_get": _GET,
    "comm_set_attr": _SET,
    "attr_put": _SET,
    "comm_create_keyval": _KEYVAL,
    "keyval_create": _KEYVAL,
    "comm_create_errhandler": _HANDLER,
    "errhandler_create": _HANDLER,
}


def fortran_symbols(stem: str) -> List[Tuple[str, Optional[str]]]:
    symbols: List[Tuple[str, Optional[str]]] = [(f"ompi_{stem}_f", None)]
    for name in (f"mpi_{stem}", f"mpi_{stem}_", f"mpi_{stem}__", f"MPI_{stem.upper()}"):
        pmpi_name = ("P" if name.isupper() else "p") + name
        symbols += [(name, pmpi_name), (pmpi_name, None)]
    return symbols


def private_entry_points(header: str) -> List[EntryPoint]:
    """List those of the MPI whose preprocessed mpi.h is given."""
    open_mpi = "ompi_communicator_t" in header
    points = []
    for head, row in (OPEN_MPI_CXX if open_mpi else MPICH_PRIVATE).items():
        result, name = head.split()
        points.append(EntryPoint(result, row, [(name, None)]))
    if open_mpi:
        for stem, row in OPEN_MPI_FORTRAN.items():
            points.append(EntryPoint("void", row, fortran_symbols(stem)))
    return points
