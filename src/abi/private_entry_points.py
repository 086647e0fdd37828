"""Entry points below the C interface, which each MPI's language bindings call.

A row has an expression for each parameter, in which $ stands for that parameter and $N for the Nth.
"""

from typing import Iterator, List, NamedTuple, Tuple


class EntryPoint(NamedTuple):
    abi: str  # as in abis.h
    parameters: str
    # Each exported name, and whether it has a PMPI name too.
    symbols: List[Tuple[str, bool]]


_KEYVAL_PROXY = "rr_callback(e, $, RR_KEYVAL_PROXY)"
MPICH = {
    "MPII_Comm_get_attr": "rr_swap(e, $); $; $; $; $",
    "MPII_Comm_get_attr_fort": "rr_swap(e, $); $; $; $; $",
    "MPII_Comm_set_attr": "rr_comm_to_set_attribute(e, $, $1); $; $; $",
    "MPII_Keyval_set_proxy": f"$; {_KEYVAL_PROXY}; {_KEYVAL_PROXY}",
    "MPII_Errhandler_set_cxx": "$; rr_callback(e, $, RR_HANDLER_PROXY)",
}
OPEN_MPI_CXX = {
    "ompi_mpi_cxx_comm_copy_attr_intercept": "rr_unswap($); $; $; $; $; $; $",
    "ompi_mpi_cxx_comm_delete_attr_intercept": "rr_unswap($); $; $; $",
    "ompi_mpi_cxx_comm_errhandler_invoke": "rr_unswap_pointee($, &(rr_word){0}); $; $; $",
}

# Open MPI's Fortran bindings reach attributes and handlers without calling the C interface.
_CALLBACK = "rr_callback(e, $, RR_FORTRAN_HANDLE)"
_GET = "rr_fortran_comm_to_get_attribute(e, $, $1); $; $; $; $"
_SET = "rr_fortran_swap(e, $); $; $; $"
_KEYVAL = f"{_CALLBACK}; {_CALLBACK}; $; $; $"
_HANDLER = f"{_CALLBACK}; $; $"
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


def fortran_symbols(stem: str) -> List[Tuple[str, bool]]:
    symbols = [(f"ompi_{stem}_f", False)]
    for name in (f"mpi_{stem}", f"mpi_{stem}_", f"mpi_{stem}__", f"MPI_{stem.upper()}"):
        symbols += [(name, True), (("P" if name.isupper() else "p") + name, False)]
    return symbols


def private_entry_points() -> Iterator[EntryPoint]:
    for name, row in MPICH.items():
        yield EntryPoint("RR_MPICH", row, [(name, False)])
    for name, row in OPEN_MPI_CXX.items():
        yield EntryPoint("RR_OPEN_MPI", row, [(name, False)])
    for stem, row in OPEN_MPI_FORTRAN.items():
        yield EntryPoint("RR_OPEN_MPI", row, fortran_symbols(stem))
