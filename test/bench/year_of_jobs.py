"""Time the staff's reports on a year of a large centre.

Usage: year_of_jobs.py RADIXRANK FOLDER RECORDING [USERS]

It fills the new FOLDER with a million runs of invented jobs, in the files that jobs leave. Each
user's three largest jobs get RECORDING. For more than one user (2,000) it takes root.
"""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

RUNS = 1_000_000
JOBS_OF_A_USER = 50
STEPS_IN_A_PACK = 8192
LOOSE_FILES = 12


def line(number, user, job, draw):
    ranks = 2 ** (4 + job % 9)
    micro = draw.randrange(10**8, 4 * 10**9)
    mpi = int(micro * (0.05 + 0.5 * ((job * 7 + user) % 10) / 10))
    start = time.time_ns() - (RUNS - number) * 31 * 10**9
    is_placed = job % 10 == 0
    program = f"app{(user * 13 + job * job) % 400}"
    fields = [f"{start}x{draw.getrandbits(63)}", f"{4000000 + number}.0", "", program]
    fields += [f"{program}-{ranks}-{10**18 + job}", ranks, -(-ranks // 128), ranks, 1]
    fields += [micro, micro, mpi, mpi // 2, (micro - mpi) * 49 // 50, micro - mpi // 2, 3]
    fields += [0, ranks if job % 7 == 1 else 0, 0, 1]
    if is_placed:
        fields += ["map", ranks // 2, "grid:8x8", "that has been the quickest so far", job]
        fields += ["placed", "map", "safe", "site", 0, 0, "", 1, 80000, 80000, 80000]
        fields += [1, job, "map", 70000, 50000, 90000]
    else:
        fields += ["launcher", 0, "", 'the site config has move = "none"', job]
        fields += ["watching", "launcher", "none", "site", int(job % 7 == 1), 1]
        fields += ["rank 1 opened for writing a file" if job % 2 else "", 0, 0]
    return "\t".join(map(str, fields)) + "\n"


def fill(folder, recording, users):
    draw = random.Random(1)
    folder.mkdir()
    folder.chmod(0o3777)
    numbers = [[] for _ in range(users)]
    for number, user in enumerate(
        draw.choices(range(users), [1 / (1 + n) for n in range(users)], k=RUNS)
    ):
        numbers[user].append(number)
    for user, own in enumerate(numbers):
        uid = 100000 + user if users > 1 else os.geteuid()
        ledger = folder / f"user-{uid}" / f".steps-{uid}"
        ledger.mkdir(parents=True)
        lines = [line(number, user, draw.randrange(JOBS_OF_A_USER), draw) for number in own]
        packed = lines[:-LOOSE_FILES]
        files = [("step", [one]) for one in lines[-LOOSE_FILES:]]
        files += [
            ("full", packed[at : at + STEPS_IN_A_PACK])
            for at in range(0, len(packed), STEPS_IN_A_PACK)
        ]
        for kind, part in files:
            path = ledger / f"{kind}-{part[-1].split()[0]}.tsv"
            path.write_text("radixrank-steps 1:\n" + "".join(part))
            os.chown(path, uid, -1)
        for entry in sorted({one.split("\t")[4] for one in lines if "\t4096\t32\t" in one})[:3]:
            (ledger / entry).mkdir()
            for file in recording.glob("[a-z]*.*"):
                os.link(file, ledger / entry / file.name)
        for path in (ledger.parent, ledger):
            os.chown(path, uid, -1)


def measure(command):
    start = time.monotonic()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command} has failed")
    print(
        f"{' '.join(command[3:])}: {time.monotonic() - start:.1f} s, "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss // 1024} MB"
    )


def main():
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    radixrank, folder, recording = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    # In a child, so that the reports do not start with its memory.
    if os.fork() == 0:
        fill(folder, recording, int(sys.argv[4]) if len(sys.argv) > 4 else 2000)
        os._exit(0)
    if os.wait()[1] != 0:
        sys.exit(1)
    files = list(folder.glob("*/.steps-*/*.tsv"))
    print(f"{len(files)} files of steps, {sum(f.stat().st_size for f in files) // 10**6} MB")
    os.environ["XDG_CACHE_HOME"] = str(folder.resolve() / "cache")
    for options in (
        ["--by", "program", "--advice-time", "0"],
        ["--by", "program"],
        ["--by", "user", "--json"],
        ["--html", str(folder / "hours.html")],
        ["--job", "4500000"],
    ):
        measure([radixrank, "jobs", str(folder), *options])


if __name__ == "__main__":
    main()
