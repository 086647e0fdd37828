"""Copies the libraries that the bundle ships, under names that no program can have.

Usage: python -m scripts.bundling.private_libraries ENVIRONMENT OUTPUT

The loader matches libraries by soname, and binds a symbol to the program's definition first. So
both are renamed. OUTPUT/lib gets the copies, and OUTPUT/private_names.h makes our code call the new
names, which spares our own files from being patched.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, Set

from scripts.bundling.elf import read_elf

SYMBOL_PREFIX = "radixrank_private_"
FILE_PREFIX = "libradixrank-private-"
# Every shared library has its own.
LINKER_SYMBOLS = {"_init", "_fini", "_end", "_edata", "__bss_start"}


class Library(NamedTuple):
    name: str
    soname: str
    package: str
    is_linked: bool = False  # to our own code
    has_own_namespace: bool = False  # from dlmopen, so its symbols meet no others

    @property
    def private_soname(self) -> str:
        return f"{FILE_PREFIX}{self.name}.so"


LIBRARIES = [
    Library("hwloc", "libhwloc.so.15", "libhwloc", is_linked=True),
    Library("config", "libconfig.so.11", "libconfig", is_linked=True),
    Library("yaml", "libyaml-0.so.2", "yaml", is_linked=True),
    Library("metis", "libmetis.so", "metis", has_own_namespace=True),
    # hwloc needs the first of these, which needs the other two.
    Library("xml2", "libxml2.so.16", "libxml2-16"),
    Library("iconv", "libiconv.so.2", "libiconv"),
    Library("z", "libz.so.1", "libzlib"),
]


def without_prefix(binary: bytes, prefix: Path) -> bytes:
    """Turns a string such as PREFIX/var/run/hwloc into /var/run/hwloc, as in a system's build."""
    folder = os.fsencode(prefix)
    return re.sub(
        re.escape(folder) + b"[^\0]*",
        lambda string: string[0].replace(folder, b"").ljust(len(string[0]), b"\0"),
        binary,
    )


def patchelf(path: Path, *arguments: str) -> None:
    subprocess.run([os.environ["PATCHELF"], *arguments, str(path)], check=True)


def main(environment: Path, output: Path) -> None:
    (output / "lib").mkdir(parents=True)
    renamed: Set[str] = set()
    called: Set[str] = set()
    for library in LIBRARIES:
        original = read_elf(environment / "lib" / library.soname)
        if library.name == "hwloc" and any(name.startswith("dlopen") for name in original.imports):
            sys.exit("This hwloc loads plugins, which would not find its renamed symbols.")
        if not library.has_own_namespace:
            renamed |= original.exports - LINKER_SYMBOLS
        if library.is_linked:
            called |= original.exports - LINKER_SYMBOLS

    table = output / "private_names.txt"
    table.write_text("".join(f"{name} {SYMBOL_PREFIX}{name}\n" for name in sorted(renamed)))
    (output / "private_names.h").write_text(
        "".join(
            f"#pragma redefine_extname {name} {SYMBOL_PREFIX}{name}\n" for name in sorted(called)
        )
    )

    for library in LIBRARIES:
        original_bytes = (environment / "lib" / library.soname).read_bytes()
        copy = output / "lib" / library.private_soname
        copy.write_bytes(without_prefix(original_bytes, environment))
        copy.chmod(0o755)
        changes = ["--set-soname", library.private_soname]
        for other in LIBRARIES:
            changes += ["--replace-needed", other.soname, other.private_soname]
        if not library.has_own_namespace:
            changes += ["--rename-dynamic-symbols", str(table)]
        patchelf(copy, *changes)
        patchelf(copy, "--set-rpath", "$ORIGIN")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
