"""Print what radixrank executed in a profile of scripts/bench-watching, as a row of a table.

Usage: own_instructions.py TITLE STEPS START RUN END
The last three are callgrind's files, with --compress-strings=no.
"""

import re
import sys
from typing import Dict, Iterator, NamedTuple, Optional

OURS = re.compile(r"/libradixrank[^/]*$")
MPI = re.compile(r"/(libmpi\.|libopen-|mca_|libmca_)[^/]*$")

# What the runtime asks MPI for its own ends. These never wait.
QUERY = re.compile(r"P?MPI_(Comm_(rank|size|test_inter|group)|Type_(size|get_envelope)|Group_)")

# Their calls grow with the logarithm of the run's length.
STRETCHES = re.compile(r"ThreadChannels::(begin_stretch|finish_followed)")

# Valgrind hides the vDSO. This many were counted by single steps, on x86-64 with the TSC.
INSTRUCTIONS_OF_A_CLOCK_READING = 91


class Cost(NamedTuple):
    library: str
    callee_library: Optional[str]  # None for a function's own instructions
    callee: str
    calls: int
    instructions: int


def costs_in(path: str) -> Iterator[Cost]:
    names: Dict[str, str] = {}
    with open(path) as lines:
        for line in lines:
            key, _, value = line.rstrip().partition("=")
            if re.match(r"[-+*\d]", line):
                library = names["ob"]
                calls = names.pop("calls", None)
                yield Cost(
                    library=library,
                    callee_library=names.pop("cob", library) if calls else None,
                    callee=names.pop("cfn", ""),
                    calls=int(calls.split()[0]) if calls else 0,
                    instructions=int((line.split() + ["0"])[1]),
                )
            else:
                names[key] = value


class Part:
    """The instructions of one file."""

    def __init__(self, path: str) -> None:
        self.ours = self.stretches = self.outside_mpi = 0
        for cost in costs_in(path):
            if cost.callee_library is None:
                self.outside_mpi += cost.instructions
                self.ours += cost.instructions if OURS.search(cost.library) else 0
            elif OURS.search(cost.library):
                self.add_our_call(cost, cost.callee_library)
            elif not MPI.search(cost.library) and (
                OURS.search(cost.callee_library) or MPI.search(cost.callee_library)
            ):
                self.outside_mpi -= cost.instructions

    def add_our_call(self, call: Cost, library: str) -> None:
        if OURS.search(library):
            self.stretches += call.instructions if STRETCHES.search(call.callee) else 0
        elif call.callee.startswith("dl_iterate_phdr"):
            pass  # its work is in our callbacks, which are counted already
        elif call.callee.startswith("clock_gettime"):
            self.ours += call.calls * INSTRUCTIONS_OF_A_CLOCK_READING
        elif not MPI.search(library) or ("runtime" in call.library and QUERY.match(call.callee)):
            self.ours += call.instructions


def main() -> None:
    title, steps = sys.argv[1], int(sys.argv[2])
    start, run, end = map(Part, sys.argv[3:6])
    print(
        f"| {title} | {steps:,} | {run.outside_mpi // steps:,} | {run.ours // steps:,} "
        f"| {run.ours / run.outside_mpi:.2%} | {(run.ours - run.stretches) / run.outside_mpi:.2%} "
        f"| {start.ours / 1e6:.0f} | {end.ours / 1e6:.0f} |"
    )


if __name__ == "__main__":
    main()
