"""Write the shim's wrappers for every function of an mpi.h that can see a communicator.

A few others are wrapped too, so that the runtime can hook them.

Usage: PYTHONPATH=src generate_wrappers.py PREPROCESSED_HEADER > wrappers.c

Runs under Python 3.6, which login nodes still have.
"""

import re
import sys
from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple

from abi.private_entry_points import private_entry_points


class Parameter(NamedTuple):
    declaration: str
    name: str
    passed: str  # the expression handed on to MPI; `e` is the wrapper's entry


class Function(NamedTuple):
    result: str
    parameters: List[Parameter]
    # Each exported name, with the PMPI name that tells a profiler from MPI itself.
    symbols: List[Tuple[str, Optional[str]]]
    both_worlds: bool = False
    first_call: Optional[str] = None


# These must see the handle that the application holds. Given a communicator other than the
# world, MPICH's MPI_Abort also changes its exit status.
UNSWAPPED = {"MPI_Abort", "MPI_Comm_c2f", "MPI_Comm_toint"}

# MPI consults the real world for errors tied to no communicator, and debuggers read its name.
BOTH_WORLDS = {"MPI_Comm_set_errhandler", "MPI_Errhandler_set", "MPI_Comm_set_name"}

# These have no communicator to swap, but the runtime needs a hook on them.
HOOKABLE = re.compile(
    r"MPI_((Wait|Test)(all|any|some)?|Start(all)?|Request_free|Mrecv|Pcontrol"
    r"|Comm_(free|disconnect|join|create_from_group)|Intercomm_create_from_groups"
    r"|Put|Get|Accumulate|Get_accumulate|R(put|get|accumulate|get_accumulate)"
    r"|Fetch_and_op|Compare_and_swap|Win_(free|fence|complete|wait|(unlock|flush)(_all)?)"
    r"|File_i?(read|write)(_at)?_all(_begin)?"
    r"|Group_from_session_pset|Session_get_(num_psets|nth_pset|pset_info))(_c)?"
)

# What these pass on in place of their first argument.
FIRST_ARGUMENT = {
    "MPI_Comm_get_attr": "rr_comm_to_get_attribute(e, a0, a1)",
    "MPI_Attr_get": "rr_comm_to_get_attribute(e, a0, a1)",
    "MPI_Comm_set_attr": "rr_comm_to_set_attribute(e, a0, a1)",
    "MPI_Attr_put": "rr_comm_to_set_attribute(e, a0, a1)",
}

# What these call before they read their target, which that call may change.
FIRST_CALL = {
    "MPI_Group_from_session_pset": "rr_before_group_of_set(a0, a1)",
    "MPI_Session_get_pset_info": "rr_before_describing_set(a0, a1)",
    "MPI_Session_get_num_psets": "rr_before_listing_sets(a0)",
    "MPI_Session_get_nth_pset": "rr_before_listing_sets(a0)",
}


def drop_attributes(text: str) -> str:
    """Remove __attribute__((...)), whose strings may hold any punctuation."""
    text = re.sub(r'"(?:\\.|[^"\\])*"', "", text)
    group = r"\([^()]*\)"
    for _ in range(4):
        group = rf"\((?:[^()]|{group})*\)"
    return re.sub(rf"__attribute__\s*{group}", " ", text)


def statements(header: str) -> List[str]:
    code = drop_attributes(re.sub(r"(?m)^\s*#.*$", "", header))
    return [" ".join(statement.split()) for statement in re.split(r"[;{}]", code)]


def callback_kinds(source: List[str]) -> Dict[str, str]:
    """Find the function types through which MPI hands a communicator to the application."""
    kinds = {}
    for statement in source:
        function = re.match(r"typedef \w+ ?\(? ?(\w+) ?\)? ?\( ?MPI_Comm\b ?(\*?)", statement)
        alias = re.fullmatch(r"typedef (\w+) (\w+)", statement)
        if function:
            kinds[function.group(1)] = "RR_HANDLE_POINTER" if function.group(2) else "RR_HANDLE"
        elif alias and alias.group(1) in kinds:
            kinds[alias.group(2)] = kinds[alias.group(1)]
    return kinds


def read_parameter(text: str, name: str, kinds: Dict[str, str]) -> Parameter:
    match = re.fullmatch(r"((?:const )?\w+(?: const)?[ *]*?) ?(?:\b\w+)? ?((?:\[\w*\] ?)*)", text)
    if not match:
        raise ValueError(f"cannot read the parameter '{text}'")
    base, brackets = match.group(1).strip(), match.group(2)
    passed = name
    if base in ("MPI_Comm", "const MPI_Comm") and not brackets:
        passed = f"rr_swap(e, {name})"
    elif base.rstrip("* ") in kinds:
        passed = f"({base})rr_callback(e, (rr_function){name}, {kinds[base.rstrip('* ')]})"
    return Parameter(f"{base} {name}{brackets}", name, passed)


def public_functions(source: List[str]) -> Iterator[Function]:
    kinds = callback_kinds(source)
    seen = set(UNSWAPPED)
    for statement in source:
        match = re.fullmatch(r"(?:extern )?(\w+) (MPIX?_[A-Z][a-z_]\w*) ?\((.*)\)", statement)
        if not match or match.group(1) == "typedef" or match.group(2) in seen:
            continue
        result, name, listed = match.groups()
        seen.add(name)
        hookable = HOOKABLE.fullmatch(name)
        words = re.findall(r"\w+", listed)
        if not hookable and not any(word == "MPI_Comm" or word in kinds for word in words):
            continue
        if hookable:  # MPI_Pcontrol's further arguments are passed on as words
            listed = listed.replace("...", ", ".join(["void *"] * 5))
        parameters = [
            read_parameter(text.strip(), f"a{index}", kinds)
            for index, text in enumerate(listed.split(","))
        ]
        if name in FIRST_ARGUMENT:
            parameters[0] = parameters[0]._replace(passed=FIRST_ARGUMENT[name])
        if hookable or any(p.passed != p.name for p in parameters):
            symbols = [(name, "P" + name), ("P" + name, None)]
            yield Function(result, parameters, symbols, name in BOTH_WORLDS, FIRST_CALL.get(name))


def table_parameters(row: str) -> List[Parameter]:
    parameters = []
    for index, text in enumerate(row.split(";")):
        base, _, expression = text.strip().partition("=")
        name = f"a{index}"
        passed = re.sub(r"\$(\d)", r"a\1", expression or "$").replace("$", name)
        parameters.append(Parameter(f"{base} {name}", name, passed))
    return parameters


def wrapper(function: Function, symbol: str, index: int) -> str:
    """The exported function, and the stand-in for its target until that has been looked up."""
    result = function.result
    declared = ", ".join(p.declaration for p in function.parameters)
    names = ", ".join(p.name for p in function.parameters)
    passed = ", ".join(p.passed for p in function.parameters)
    give = "" if result == "void" else "return "
    first_call = f"    {function.first_call};\n" if function.first_call else ""
    real_world = (
        f"    if (rr_swaps(e) && a0 == rr_world.real) {{\n"
        f"        int status = target({names});\n"
        f"        if (status != MPI_SUCCESS) return status;\n"
        f"    }}\n"
    )
    return (
        f'RR_EXPORT {result} wrap_{symbol}({declared}) __asm__("{symbol}");\n'
        f"{result} wrap_{symbol}({declared}) {{\n"
        f"{first_call}"
        f"    struct rr_entry *e = &rr_entries[{index}];\n"
        f"    {result} (*target)({declared}) = ({result} (*)({declared}))rr_target(e);\n"
        f"{real_world if function.both_worlds else ''}"
        f"    {give}target({passed});\n"
        f"}}\n"
        f"static {result} bind_{symbol}({declared}) {{\n"
        f"    rr_bind_or_stop(&rr_entries[{index}]);\n"
        f"    {give}wrap_{symbol}({names});\n"
        f"}}\n"
    )


def generate(header: str) -> str:
    functions = list(public_functions(statements(header)))
    if not any(name == "MPI_Send" for f in functions for name, _ in f.symbols):
        raise ValueError("the header declares no MPI_Send")
    for point in private_entry_points(header):
        functions.append(Function(point.result, table_parameters(point.parameters), point.symbols))
    bodies: List[str] = []
    entries = []
    for function in functions:
        for name, pmpi_name in function.symbols:
            bodies.append(wrapper(function, name, len(bodies)))
            quoted = f'"{pmpi_name}"' if pmpi_name else "NULL"
            entries.append(
                f'    {{.target = (rr_function)bind_{name}, .name = "{name}", '
                f".pmpi_name = {quoted}}},\n"
            )
    return (
        "/* Written by generate_wrappers.py from mpi.h. */\n"
        '#include "shim/callbacks.h"\n#include "shim/entries.h"\n'
        '#include "shim/start.h"\n#include "shim/world.h"\n\n'
        + "\n".join(bodies)
        + f"\nstruct rr_entry rr_entries[] = {{\n{''.join(entries)}}};\n"
        + f"const size_t rr_entry_count = {len(entries)};\n"
    )


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        with open(sys.argv[1], encoding="utf-8", errors="replace") as header:
            sys.stdout.write(generate(header.read()))
    except (OSError, ValueError) as error:
        sys.exit(f"generate_wrappers.py: {sys.argv[1]}: {error}")


if __name__ == "__main__":
    main()
