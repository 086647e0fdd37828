"""Read the two tables of MPI's functions, or write the sorted list of their names as C.

Usage: function_tables.py > known_functions.c

Runs under Python 3.6, which login nodes still have.
"""

from pathlib import Path
from typing import Dict, Iterator, List


def rows_of(table: str) -> Iterator[List[str]]:
    for line in Path(__file__).with_name(table).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            yield line.split()


def forms_of(name: str) -> List[str]:
    stem, large, _ = name.partition("[_c]")
    return [stem, stem + "_c"] if large else [stem]


def wrapped_functions() -> Dict[str, str]:
    """Give each one's marks by its name."""
    rows = rows_of("wrapped_functions.txt")
    return {form: marks for name, marks in rows for form in forms_of(name)}


def main() -> None:
    others = [form for row in rows_of("other_functions.txt") for n in row for form in forms_of(n)]
    names = sorted([*wrapped_functions(), *others])
    print('/* Written by function_tables.py. */\n#include "abi/abis.h"\n')
    print(f'_Static_assert({max(map(len, names))} < RR_NAME_SIZE, "a name is too long");\n')
    print("const char rr_known_functions[][RR_NAME_SIZE] = {")
    print("".join(f'    "{name}",\n' for name in names) + "};")
    print(f"const size_t rr_known_function_count = {len(names)};")


if __name__ == "__main__":
    main()
