"""Print where the tables of src/abi disagree with an MPI, and how many functions were compared.

Usage: PYTHONPATH=src compare_prototypes.py PROTOTYPES EXPORTS

PROTOTYPES is what gcc -aux-info wrote for the MPI's headers. EXPORTS lists its library's functions.
"""

import re
import sys
from pathlib import Path

from abi.function_tables import forms_of, rows_of, wrapped_functions

MUST_SEE_THE_REAL_HANDLE = {"MPI_Abort", "MPI_Comm_c2f", "MPI_Comm_toint"}
MARKS = {
    "C": r"(const )?(MPI_Comm|struct (ompi_communicator_t|MPI_ABI_Comm) \*)",
    "H": r"(MPI_Comm_(copy|delete)_attr_function|MPI_(Copy|Delete)_function)\W*",
    "E": r"MPIX_(Comm|Win)_errhandler_function_x\W*",
    "P": r"MPI_((Comm|Win)_errhandler_(function|fn)|Handler_function)\W*",
    "too wide": r"(const )?(float|double|long double|MPI_Status|struct \w+)",
}


def mark_of(parameter):
    return next((mark for mark, form in MARKS.items() if re.fullmatch(form, parameter)), "-")


def prototypes_in(text):
    for result, name, parameters in re.findall(r"extern (.*?) ?\bP?(MPIX?_\w+) \((.*)\);", text):
        words = [] if parameters == "void" else parameters.split(", ")
        yield name, (result, "".join("-" * 5 if w == "..." else mark_of(w) for w in words))


def main():
    prototypes = dict(prototypes_in(Path(sys.argv[1]).read_text()))
    exported = {name.lstrip("P") for name in Path(sys.argv[2]).read_text().split()}
    wrapped = wrapped_functions()
    others = {f for row in rows_of("other_functions.txt") for name in row for f in forms_of(name)}
    compared = 0
    for name in sorted(exported):
        result, marks = prototypes.get(name, (None, ""))
        if name in MUST_SEE_THE_REAL_HANDLE:
            marks = marks.replace("C", "-")
        if name in wrapped and result:
            compared += 1
            if (result, marks) != ("int", wrapped[name]):
                print(f"{name} is {result} ({marks}), and wrapped as int ({wrapped[name]})")
        elif name not in wrapped and name not in others:
            print(f"{name} is in neither table")
        elif name in others and re.search("[CHEP]", marks):
            print(f"{name} is ({marks}), and not wrapped")
    print(compared)


main()
