"""Fails unless a bundle needs nothing but an old glibc, and shares no name with a program.

Usage: python -m scripts.bundling.verify BUNDLE GLIBC_VERSION [FORBIDDEN_PATH...]
"""

import os
import re
import sys
from pathlib import Path
from typing import Iterator, List, Tuple

from scripts.bundling.elf import ElfFile, is_elf, read_elf
from scripts.bundling.private_libraries import LIBRARIES, LINKER_SYMBOLS

GLIBC_LIBRARY = re.compile(r"lib(c|m|dl|pthread|rt)\.so\.\d|ld-linux-[\w-]+\.so\.\d")
# It must be the program's, whose exceptions pass through our frames. CentOS 7 has that of GCC 4.8.
LIBGCC = "libgcc_s.so.1"
LIBGCC_VERSION = "4.8.0"
# Weak references of GCC's start files and libstdc++, for profiling and transactional memory.
TOOLCHAIN_IMPORT = re.compile(r"__gmon_start__|_ITM_\w+|_ZGTt\w+")
# hwloc is not linked to libpthread, so its references to these functions of glibc have no version.
UNVERSIONED_GLIBC = {"pthread_getaffinity_np", "pthread_setaffinity_np"}

SHIM = "libradixrank.so"
# The shim's job is to export MPI's names. The others are in a namespace of their own.
MAY_EXPORT_ANY_NAME = {SHIM, "libradixrank-metis.so"} | {
    library.private_soname for library in LIBRARIES if library.has_own_namespace
}
# They are MPI programs themselves, and share a process with no other.
BENCH_WORKERS = "radixrank-bench-*.so"


def numbers(version: str) -> Tuple[int, ...]:
    return tuple(int(number) for number in version.split("."))


def library_problems(path: Path, elf: ElfFile, bundle: Path) -> Iterator[str]:
    folders = []
    for run_path in elf.run_paths:
        folder = Path(run_path.replace("$ORIGIN", str(path.parent))).resolve()
        if not run_path.startswith("$ORIGIN") or bundle not in folder.parents:
            yield f"has the run path '{run_path}', outside the bundle"
        else:
            folders.append(folder)
    for soname in elf.needed:
        is_shipped = "/" not in soname and any((folder / soname).exists() for folder in folders)
        if GLIBC_LIBRARY.fullmatch(soname):
            continue
        if path.name == SHIM:
            yield f"needs {soname}, but may need only glibc"
        elif is_shipped and not soname.startswith("libradixrank"):
            yield f"needs {soname}, a name that a program's library may have"
        elif not is_shipped and soname != LIBGCC:
            yield f"needs {soname}, which is not in its run path"


def version_problems(elf: ElfFile, glibc: str) -> Iterator[str]:
    newest = {"GLIBC": glibc, "GCC": LIBGCC_VERSION}
    for version in sorted(elf.needed_versions):
        library, _, release = version.partition("_")
        if library in newest and not (
            release[0].isdigit() and numbers(release) <= numbers(newest[library])
        ):
            yield f"needs {version}, beyond {library}_{newest[library]}"


def symbol_problems(path: Path, elf: ElfFile) -> Iterator[str]:
    for name in sorted(elf.imports - UNVERSIONED_GLIBC):
        is_ours = name.startswith("radixrank_")
        if not (is_ours or re.search("@(GLIBC|GCC)_", name) or TOOLCHAIN_IMPORT.fullmatch(name)):
            yield f"imports {name}, which a program may define"
    if path.suffix == ".so" and path.name not in MAY_EXPORT_ANY_NAME:
        for name in sorted(elf.exports - LINKER_SYMBOLS):
            if not name.startswith("radixrank_"):
                yield f"exports {name}, which a program may define"


def problems(path: Path, bundle: Path, glibc: str, forbidden_paths: List[str]) -> Iterator[str]:
    if path.is_symlink():
        yield "is a symbolic link, which a wheel cannot hold"
    if not path.is_file():
        return
    content = path.read_bytes()
    for forbidden in forbidden_paths:
        # A checkout in /src must not make a problem of ../src/core.
        if re.search(rb"(?<![\w.})])" + re.escape(os.fsencode(forbidden)) + rb"\b", content):
            yield f"holds the path {forbidden}"
    if is_elf(path):
        elf = read_elf(path)
        yield from library_problems(path, elf, bundle)
        yield from version_problems(elf, glibc)
        if not path.match(BENCH_WORKERS):
            yield from symbol_problems(path, elf)


def main(bundle: Path, glibc: str, forbidden_paths: List[str]) -> None:
    lines = [
        f"{path.relative_to(bundle)} {problem}"
        for path in sorted(bundle.rglob("*"))
        for problem in problems(path, bundle, glibc, forbidden_paths)
    ]
    if lines:
        sys.exit("\n".join(["The bundle would not run everywhere:", *lines]))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3:])
