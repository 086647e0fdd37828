"""Gathers the licence texts of all that the bundle holds of others' work, in OUTPUT/licences.

Usage: python -m scripts.bundling.licences OUTPUT ENVIRONMENT...
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Dict, List, NamedTuple

from scripts.bundling.private_libraries import LIBRARIES, SYMBOL_PREFIX

INTRODUCTION = f"""\
This copy of radixrank holds the works below, as conda-forge builds them. Each has a folder here
with its licence. Its source is at its home page, and conda-forge's package of the same version and
build has the recipe and patches.

The libraries in lib/ are changed in three ways: their sonames, the prefix {SYMBOL_PREFIX} on
their symbols (not METIS's), and the folder that they were installed to. No code is changed. In
radixrank's source, scripts/bundling/private_libraries.py makes these changes, and can make them to
your own build of a library, which then replaces ours.
"""


class Package(NamedTuple):
    version: str
    build: str
    licence: str
    unpacked: Path  # in conda's cache; an environment gets no licence texts

    @property
    def texts(self) -> List[Path]:
        folders = [self.unpacked / "info/licenses", self.unpacked / "share/licenses"]
        texts = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
        if not texts:
            sys.exit(f"{self.unpacked} has no licence text.\nRemove build/bundle, and try again.")
        return texts

    @property
    def home_page(self) -> str:
        about = json.loads((self.unpacked / "info/about.json").read_text())
        return str(about["home"])


class Work(NamedTuple):
    name: str
    package: Package
    use: str
    more_texts: List[Path] = []


def installed_packages(environments: List[Path]) -> Dict[str, Package]:
    """Of two packages with one name, that of the later environment."""
    packages = {}
    for environment in environments:
        for path in environment.glob("conda-meta/*.json"):
            record = json.loads(path.read_text())
            packages[record["name"]] = Package(
                version=record["version"],
                build=record["build"],
                licence=record.get("license", ""),
                unpacked=Path(record["link"]["source"]),
            )
    return packages


def works_in_bundle(packages: Dict[str, Package]) -> List[Work]:
    gcc = next(package for name, package in packages.items() if name.startswith("gcc_impl_"))
    # GCC's packages have its exception to the GPL, but not the GPL. patchelf is under the same one.
    gpl = packages["patchelf"].texts
    return [
        *(Work(it.package, packages[it.package], f"lib/{it.private_soname}") for it in LIBRARIES),
        Work("libstdc++", gcc, "linked in, with parts of libgcc", more_texts=gpl),
        Work("nlohmann_json", packages["nlohmann_json"], "compiled in"),
        Work("cli11", packages["cli11"], "compiled in"),
        Work("mpich", packages["mpich"], "the declarations of its mpi.h"),
        Work("openmpi", packages["openmpi"], "the declarations of its mpi.h"),
    ]


def main(output: Path, environments: List[Path]) -> None:
    paragraphs = [INTRODUCTION]
    for work in works_in_bundle(installed_packages(environments)):
        package = work.package
        folder = output / "licences" / work.name
        folder.mkdir(parents=True)
        for text in package.texts + work.more_texts:
            copy = folder / text.name
            if copy.exists():
                copy = folder / f"{text.parent.name}-{text.name}"
            shutil.copyfile(text, copy)
        paragraphs.append(
            f"{work.name} {package.version}, build {package.build}: {work.use}\n"
            f"    {package.licence}\n    {package.home_page}\n"
        )
    (output / "licences/README").write_text("\n".join(paragraphs))


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
