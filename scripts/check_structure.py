"""Check that includes run one way, and that only src/abi asks which MPI it is compiled for.

Usage: check_structure.py SOURCE_FOLDER
"""

import re
import sys
from pathlib import Path
from typing import Iterator, List

# The other parts of src/ that each part may include.
MAY_USE = {
    "abi": [],
    "shim": ["abi"],
    "slurm": [],
    "core": [],
    "runtime": ["abi", "core"],
    "tool": ["core"],
    "cli": ["core", "tool"],
}

# Within a part, a folder may include those before it. "" is the part's own files.
FOLDERS = {
    "core": (
        "base order launcher job matrix timeline network topology recording mapping advice "
        "learn collective config plan"
    ).split(),
    "runtime": ["mpi", "startup", "communicators", "collectives", "record", ""],
    "tool": "machine draw launch bind export place compare doctor bench map usage reports".split(),
}

# The only file outside src/abi that is compiled as an ordinary MPI program.
MPI_PROGRAM = "tool/bench/worker.c"

# Rules that the shim, which cannot use core, must apply as core does.
SHARED_WITH_SHIM = ("abi/control_characters.h", "abi/requests.h", "abi/site_learning.h")

FAMILY_MACRO = re.compile(r"\b(OPEN_MPI|OMPI_[A-Z_]+|MPICH_[A-Z_]+|MPICH)\b")


def folder_of(path: str) -> str:
    """A folder's own subfolders count as part of it."""
    return "".join(path.split("/")[1:-1][:1])


def may_include(source: str, target: str) -> bool:
    part, target_part = source.split("/")[0], target.split("/")[0]
    if target == "radixrank.h":
        return part == "runtime"
    if target in SHARED_WITH_SHIM:
        return True
    if target == "abi/abis.h":  # the command tells MPIs apart as the shim does
        return part != "core"
    if target.startswith("abi/mpi_"):  # these include mpi.h
        return part in ("abi", "runtime")
    if part != target_part:
        return target_part in MAY_USE[part]
    folders = FOLDERS.get(part, [""])
    return folder_of(target) in folders[: folders.index(folder_of(source)) + 1]


def faults_in(source: str, lines: List[str]) -> Iterator[str]:
    part = source.split("/")[0]
    if part not in MAY_USE or folder_of(source) not in FOLDERS.get(part, [""]):
        yield f"{source}: add its folder to check_structure.py and docs/architecture.md"
        return
    for number, line in enumerate(lines, 1):
        include = re.match(r'#\s*include "(.*)"', line)
        if include and not may_include(source, include.group(1)):
            yield f"{source}:{number}: this folder may not include {include.group(1)}"
        if part != "abi" and source != MPI_PROGRAM and re.match(r"#\s*include <mpi", line):
            yield f"{source}:{number}: only abi/ includes MPI's headers"
        if part != "abi" and re.match(r"#\s*(if|elif)", line) and FAMILY_MACRO.search(line):
            yield f"{source}:{number}: what differs between MPIs belongs in abi/"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    top = Path(sys.argv[1])
    faults: List[str] = []
    for path in sorted(top.rglob("*")):
        if path.suffix in (".c", ".h", ".cpp", ".hpp"):
            lines = path.read_text(encoding="utf-8").splitlines()
            faults += faults_in(path.relative_to(top).as_posix(), lines)
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
