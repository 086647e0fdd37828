"""Write the shim's wrappers from the tables in abi/. Each passes its arguments on as words.

Usage: PYTHONPATH=src generate_wrappers.py > wrappers.c

Runs under Python 3.6, which login nodes still have.
"""

import re
from typing import Iterator, List, NamedTuple, Optional, Tuple

from abi.function_tables import wrapped_functions
from abi.private_entry_points import private_entry_points


class Function(NamedTuple):
    # What is handed on to MPI for each parameter, a0, a1 and so on; `e` is the wrapper's entry.
    passed: List[str]
    # Each exported name, and whether it has a PMPI name that tells a profiler from MPI itself.
    symbols: List[Tuple[str, bool]]
    private_to: Optional[str] = None
    both_worlds: bool = False
    first_call: Optional[str] = None


# For the marks of wrapped_functions.txt.
PASSED = {
    "-": "$",
    "C": "rr_swap(e, $)",
    "H": "rr_callback(e, $, RR_ATTRIBUTE_CALLBACK)",
    "E": "rr_callback(e, $, RR_HANDLER_BY_VALUE)",
    "P": "rr_callback(e, $, RR_HANDLER)",
}

# MPI consults the real world for errors tied to no communicator, and debuggers read its name.
BOTH_WORLDS = {"MPI_Comm_set_errhandler", "MPI_Errhandler_set", "MPI_Comm_set_name"}

# What these pass on in place of their first argument.
FIRST_ARGUMENT = {
    "MPI_Comm_get_attr": "rr_comm_to_get_attribute(e, $, $1)",
    "MPI_Attr_get": "rr_comm_to_get_attribute(e, $, $1)",
    "MPI_Comm_set_attr": "rr_comm_to_set_attribute(e, $, $1)",
    "MPI_Attr_put": "rr_comm_to_set_attribute(e, $, $1)",
}

# What these call before they read their target, which that call may change.
FIRST_CALL = {
    "MPI_Group_from_session_pset": "rr_before_group_of_set(a0, a1)",
    "MPI_Session_get_pset_info": "rr_before_describing_set(a0, a1)",
    "MPI_Session_get_num_psets": "rr_before_listing_sets(a0)",
    "MPI_Session_get_nth_pset": "rr_before_listing_sets(a0)",
}


def with_names(expressions: List[str]) -> List[str]:
    return [
        re.sub(r"\$(\d)", r"a\1", expression.strip()).replace("$", f"a{index}")
        for index, expression in enumerate(expressions)
    ]


def all_functions() -> Iterator[Function]:
    for name, marks in wrapped_functions().items():
        passed = [PASSED[mark] for mark in marks]
        passed[0] = FIRST_ARGUMENT.get(name, passed[0])
        yield Function(
            passed=with_names(passed),
            symbols=[(name, True), ("P" + name, False)],
            both_worlds=name in BOTH_WORLDS,
            first_call=FIRST_CALL.get(name),
        )
    for point in private_entry_points():
        yield Function(with_names(point.parameters.split(";")), point.symbols, point.abi)


def wrapper(function: Function, symbol: str, index: int) -> str:
    """The exported function, and the stand-in for its target until that has been looked up."""
    names = ", ".join(f"a{place}" for place in range(len(function.passed)))
    declared = names.replace("a", "rr_word a")
    first_call = f"    {function.first_call};\n" if function.first_call else ""
    real_world = (
        f"    if (rr_swaps(e) && rr_is_same(a0, rr_world.real)) {{\n"
        f"        int status = target({names});\n"
        f"        if (status != 0) return status;\n"
        f"    }}\n"
    )
    return (
        f"static int wrap_{symbol}({declared}) {{\n"
        f"{first_call}"
        f"    struct rr_entry *e = &rr_entries[{index}];\n"
        f"    int (*target)({declared}) = (int (*)({declared}))rr_target(e);\n"
        f"{real_world if function.both_worlds else ''}"
        f"    return target({', '.join(function.passed)});\n"
        f"}}\n"
        f'RR_EXPORT int {symbol}({declared}) __attribute__((alias("wrap_{symbol}")));\n'
        f"__attribute__((cold)) static int bind_{symbol}({declared}) {{\n"
        f"    rr_bind_or_stop(&rr_entries[{index}]);\n"
        f"    return wrap_{symbol}({names});\n"
        f"}}\n"
    )


def entry(function: Function, symbol: str, has_pmpi_name: bool) -> str:
    fields = f'.target = (rr_function)bind_{symbol}, .name = "{symbol}"'
    if has_pmpi_name:
        fields += ", .has_pmpi_name = true"
    if function.private_to:
        fields += f", .is_private = true, .private_to = {function.private_to}"
    return f"    {{{fields}}},\n"


def main() -> None:
    symbols = [(function, *symbol) for function in all_functions() for symbol in function.symbols]
    print("/* Written by generate_wrappers.py. */")
    for header in ("callbacks", "entries", "start", "world"):
        print(f'#include "shim/{header}.h"')
    for index, (function, name, _) in enumerate(symbols):
        print(wrapper(function, name, index))
    print(f"struct rr_entry rr_entries[] = {{\n{''.join(entry(*symbol) for symbol in symbols)}}};")
    print(f"const size_t rr_entry_count = {len(symbols)};")


if __name__ == "__main__":
    main()
