"""What the dynamic loader reads in an ELF file, as told by the readelf that READELF names."""

import os
import re
import subprocess
from pathlib import Path
from typing import List, NamedTuple, Set


class ElfFile(NamedTuple):
    needed: List[str]
    run_paths: List[str]
    needed_versions: Set[str]  # such as GLIBC_2.17
    exports: Set[str]
    imports: Set[str]  # with their versions, such as memcpy@GLIBC_2.14


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def readelf(path: Path, option: str) -> str:
    command = [os.environ.get("READELF", "readelf"), "--wide", option, str(path)]
    return subprocess.check_output(command, env={**os.environ, "LC_ALL": "C"}, text=True)


def read_elf(path: Path) -> ElfFile:
    dynamic = readelf(path, "--dynamic")
    run_paths = re.findall(r"\((?:RPATH|RUNPATH)\).*\[(.*)\]", dynamic)
    # On aarch64, a note in brackets may follow the visibility.
    symbol = r"(?:GLOBAL|WEAK|UNIQUE) +(?:DEFAULT|PROTECTED) +(?:\[.*\] +)?(\w+) (\S+)"
    symbols = re.findall(symbol, readelf(path, "--dyn-syms"))
    return ElfFile(
        needed=re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic),
        run_paths=[folder for folders in run_paths for folder in folders.split(":")],
        needed_versions=set(re.findall(r"Name: (\S+) +Flags", readelf(path, "--version-info"))),
        # Those in ABS only name versions.
        exports={name.split("@")[0] for section, name in symbols if section not in ("UND", "ABS")},
        imports={name for section, name in symbols if section == "UND"},
    )
