"""Compare the bytes that `advise` predicts between nodes with those that scripts/cluster counts.

It prints the ratio for each collective, size and launch, and fails if one is off by more than 15%.
It needs root, and a `radixrank` in PATH that serves the MPI. docs/algorithms.md has the method.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Dict, List, NamedTuple, Tuple

SOURCE = Path(__file__).resolve().parents[2]
CLUSTER = SOURCE / "scripts/cluster"
TOLERANCE = 0.15

LAUNCHES = ("block", "cyclic", "uneven")

BUFFERS = (1024, 65536, 2097152)
BLOCKS = (128, 8192, 65536)
SIZES = {
    "barrier": (0,),
    "allreduce": (8, *BUFFERS),
    **dict.fromkeys(("bcast", "reduce", "scan", "exscan"), BUFFERS),
    **dict.fromkeys(("gather", "scatter", "allgather", "allgatherv", "alltoall"), BLOCKS),
    **dict.fromkeys(("reduce_scatter", "reduce_scatter_block"), BLOCKS),
}


class Case(NamedTuple):
    name: str
    size: int

    @property
    def calls(self) -> int:
        return 10 if self.size <= 1024 else 2


EMPTY_SEND = Case("send", 0)


def run(*command: object, folder: Path) -> str:
    line = ["timeout", "-k", "5", "300", *map(str, command)]
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True, input="")
    # Over UCX's TCP transport MPICH 5 may fail as it closes, when all has been counted.
    if done.returncode and "MPIDI_UCX_mpi_finalize_hook" not in done.stderr:
        sys.exit(f"{command[0]} ended with {done.returncode}: {done.stderr[-2000:]}")
    return done.stdout


def prepare(mpicc: str, folder: Path) -> str:
    """Builds the program, has the cluster use this MPI's launcher, and returns the MPI's family."""
    described = run(SOURCE / "scripts/describe-mpi", mpicc, folder=folder)
    mpi = {line.split("=")[0]: line.split("'")[1] for line in described.splitlines()}
    family = "openmpi" if mpi["MPI_FAMILY"] == "openmpi" else "mpich"
    launcher = folder / f"mpiexec.{family}"
    launcher.write_text(f'#!/bin/sh\nexec {shutil.which(mpi["MPIEXEC"])} "$@"\n')
    launcher.chmod(0o755)
    os.environ["PATH"] = f"{folder}:{os.environ['PATH']}"
    program = SOURCE / "test/programs/counted_collectives.c"
    run(mpicc, "-o", "program", program, f"-Wl,-rpath,{mpi['MPI_INCLUDE']}/../lib", folder=folder)
    return family


def hosts_of(launch: str, nodes: int) -> str:
    """An uneven launch gives the nodes 5, 4, 3, 2, 5, ... ranks."""
    uneven = ",".join(f"node{node}" for node in range(nodes) for _ in range(5 - node % 4))
    return uneven if launch == "uneven" else launch


def measure(family: str, hosts: str, root: int, cases: List[Case], folder: Path) -> None:
    """Leaves a recording, and the cluster's count before and after each case."""
    count = f"CLUSTER={os.environ['CLUSTER']} {CLUSTER} bytes >>counts"
    words = [f"{case.name}:{case.size}:{case.calls}" for case in cases]
    launch = [CLUSTER, "run", family, hosts, "../program", count, root, *words]
    run("radixrank", "run", "--record", "rec", "--", *launch, folder=folder)


def counted_bytes(cases: List[Case], folder: Path) -> Dict[Case, float]:
    """Of one call."""
    counts = [int(word) for word in (folder / "counts").read_text().split()]
    return {case: (counts[2 * i + 1] - counts[2 * i]) / case.calls for i, case in enumerate(cases)}


def modelled(case: Case, folder: Path) -> Tuple[float, float]:
    """The bytes and messages between nodes of one call, from a recording cut down to that case."""
    recording = json.loads((folder / "rec/recording.json").read_text())
    (world,) = recording["communicators"]
    uses = [use for use in world["collectives"] if use["name"] == case.name]
    sizes = sorted((s for use in uses for s in use["sizes"]), key=lambda s: s["bytes"] / s["calls"])
    size = sizes[sizes_of(case.name).index(case.size)]
    world["collectives"] = [{**uses[0], "sizes": [size]}]
    shutil.copytree(folder / "rec", folder / "one", dirs_exist_ok=True)
    (folder / "one/recording.json").write_text(json.dumps(recording))
    advice = run("radixrank", "advise", "one", "--json", "--orders-only", folder=folder)
    default: Dict[str, Any] = json.loads(advice)["default"]
    messages = default["messages"][0] - 2 * (EMPTY_SEND.calls + 1)
    return default["bytes_between_nodes"] / size["calls"], messages / size["calls"]


def sizes_of(name: str) -> Tuple[int, ...]:
    return SIZES[name[1:] if name.startswith("i") else name]


def compare(launch: str, cases: List[Case], folder: Path) -> int:
    """Prints a line for each case, and returns how many are off."""
    counted = counted_bytes([EMPTY_SEND, *cases], folder)
    header = counted[EMPTY_SEND] / 2
    misses = 0
    for case in cases:
        payload, messages = modelled(case, folder)
        ratio = (payload + header * messages) / counted[case]
        is_off = abs(ratio - 1) > TOLERANCE
        misses += is_off
        print(
            f"{launch:7}{case.name:22}{case.size:8}{counted[case]:11.0f}{payload:11.0f}"
            f"{header * messages:8.0f}{ratio:6.2f}{'  off' if is_off else ''}",
            flush=True,
        )
    return misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mpicc", help="the MPI's compiler")
    parser.add_argument("names", nargs="*", default=list(SIZES), help="as bcast or ibcast")
    parser.add_argument("--launch", action="append", choices=LAUNCHES)
    parser.add_argument("--nodes", type=int, default=4)
    parser.add_argument("--root", type=int, default=0)
    parser.add_argument(
        "--keep", type=Path, help="a folder for the measurements, to use them again"
    )
    options = parser.parse_args()
    cases = [Case(name, size) for name in options.names for size in sizes_of(name)]
    launches = options.launch or list(LAUNCHES)

    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        os.environ.setdefault("CLUSTER", f"{scratch}/cluster")
        os.environ.update(NODES=str(options.nodes), SLOTS="4", RATE="10gbit")
        family = prepare(options.mpicc, folder)
        try:
            for launch in launches:
                if not (folder / launch / "rec/recording.json").exists():
                    shutil.rmtree(folder / launch, ignore_errors=True)
                    (folder / launch).mkdir()
                    run(CLUSTER, "up", folder=folder)
                    hosts = hosts_of(launch, options.nodes)
                    measure(family, hosts, options.root, [EMPTY_SEND, *cases], folder / launch)
        finally:
            run(CLUSTER, "down", folder=folder)
        print(f"{'launch':7}{'collective':22}    size    counted   modelled headers ratio")
        misses = sum(compare(launch, cases, folder / launch) for launch in launches)
    print(f"{misses} of {len(cases) * len(launches)} are off by more than {TOLERANCE:.0%}")
    sys.exit(1 if misses else 0)


if __name__ == "__main__":
    main()
