#!/bin/bash
# radixrank bench, and the MPI library that it chooses. No test here depends on a real time.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
export LD_PRELOAD=$BARE
read -ra MPI <<<"timeout 60 $MPIEXEC -n 4"
MPI_LIBRARY=$(eval "$(CC=$CC "$SOURCE/scripts/describe-mpi" "$MPICC")" && echo "$MPI_LIBRARY")

bench() { radixrank bench --hierarchy 2,2 --comm-size 2 --time 0.005 --output b "$@"; }
briefly() { bench --orders spread --collectives alltoall --sizes 1K "$@"; }
library_used() { realpath "$(json b/bench.json 'd["mpi_library"]')"; }

measures() {
    exits 0 bench --sizes 1K,64K -- "${MPI[@]}"
    has out "allreduce   64 KiB  0-1" "The MPI library was $(json b/bench.json 'd["mpi_library"]')."
    # 2 orders, 3 collectives, 2 sizes, alone and at once
    equal "$(json b/bench.json 'sum(0 < r["decile_1"] <= r["decile_9"] for r in d["results"])')" 24
    equal "$(wc -l <b/bench.csv)" 25
    has b/bench.svg "allgather, all groups at once"
    equal "$(dirname "$(library_used)")" "$(dirname "$MPI_LIBRARY")"
}
check "every collective, size and order is measured, on the launcher's MPI" measures

uneven_groups() {
    exits 2 radixrank bench --comm-size 3 --output b -- "${MPI[@]}"
    has err "do not divide a job of 4 ranks"
}
check "groups must divide the job" uneven_groups

# The benchmark splits with its rank as the key.
reordered() {
    build_preload split_ranks
    LD_PRELOAD=$BARE:$WORK/split_ranks.so exits 0 briefly --mpi-library "$MPI_LIBRARY" -- "${MPI[@]}"
    equal "$(library_used)" "$MPI_LIBRARY"
    equal "$(sort -u split_ranks | awk '$1 != $2' | xargs)" "1 2 2 1"
}
check "the library that is named runs reordered" reordered

# Starts two processes that know nothing of each other, as another MPI's launcher would.
printf '#!/bin/sh\ntimeout 60 "$@" && timeout 60 "$@"\n' >apart
chmod +x apart

separate_jobs() {
    rm -rf b
    RADIXRANK_HIERARCHY=2,2 LD_PRELOAD=$PRELOAD exits 1 briefly --mpi-library "$MPI_LIBRARY" -- ./apart
    has err "$MPI_LIBRARY does not fit the launcher, which started 2 separate jobs" --mpi-library
    [[ ! -e b/bench.json ]]
}
check "separate jobs of one rank are noticed" separate_jobs

# The first library on the path is no library. The second is one that the script fails with.
next_library() {
    mkdir broken failing
    touch broken/libmpi.so.1
    cp "$MPI_LIBRARY" failing/libmpi.so.1
    printf '#!/bin/sh\ncase "$*" in */failing/*) exit 3 ;; esac\nexec %s "$@"\n' "${MPI[*]}" >start
    chmod +x start
    LD_LIBRARY_PATH=broken:failing PATH=$BINDIR:$(dirname "$(command -v "${MPI[2]}")"):$PATH \
        exits 0 briefly -- ./start
    has err "broken/libmpi.so.1 is not an MPI's" "failing/libmpi.so.1 did not run under the launcher"
}
check "under a script, each likely library is tried" next_library

own_worker() {
    $MPICC -o worker "$SOURCE/src/tool/bench/worker.c"
    exits 0 briefly --worker ./worker -- "${MPI[@]}"
    equal "$(json b/bench.json 'd["mpi_library"], len(d["results"])')" "None 2"
    refuses "Leave out either" bench --comm-size 2 --worker ./worker --mpi-library "$MPI_LIBRARY" -- true
}
check "the worker may be a program that is linked to MPI" own_worker

check "a missing library is refused" refuses "no such file" bench --comm-size 2 --mpi-library absent -- true
check "a library that is not MPI is refused" refuses "--mpi-library: $BARE is not an MPI's" \
    bench --comm-size 2 --mpi-library "$BARE" -- true

# Whether real figures settle depends on the machine's load, so either end is right.
real_costs() {
    capture /dev/null radixrank bench --costs real.json --hierarchy 2,2 --time 0.005 -- "${MPI[@]}"
    has err "round 3"
    if ((STATUS == 0)); then has real.json rank_bytes_per_second; else has err "No costs were written"; fi
}
check "--costs measures each level in several rounds" real_costs

# costs_with LATENCY...: a stand-in for the worker gives the nodes these latencies, one a round.
costs_with() {
    printf '%s\n' "$@" >latencies
    cat >stand_in <<'END'
#!/bin/sh
echo "radixrank-costs 0 $(head -n 1 latencies) 0.125 0.21 0.01 0"
echo "radixrank-costs 1 300 0.1 0.102 0.002 ${WAITING:-0}"
sed -i 1d latencies
END
    chmod +x stand_in
    radixrank bench --costs costs.json --no-preload --hierarchy 2,2 --worker ./stand_in -- env
}

costs_settle() {
    exits 0 costs_with 9000 1500 1490 1500
    has out "One rank sends 8.00 GB/s"
    lacks err "warning|round 5"
    equal "$(json costs.json 'd["levels"][0]["ns_per_message"], d["rank_bytes_per_second"]')" "1500.0 8000000000.0"
    echo $'0 9\n9 0' >pair.txt
    exits 0 radixrank advise pair.txt --hierarchy 2,1 --costs costs.json
    WAITING=0.5 exits 0 costs_with 1500 1500 1500
    has err "waited for a core for 50% of the time"
}
check "--costs repeats until the figures settle, and advise takes them" costs_settle

costs_do_not_settle() {
    echo older >costs.json
    exits 1 costs_with {1..9}000
    has err "did not settle in 9 rounds" "from 1000 to 9000 ns"
    equal "$(<costs.json)" older
}
check "or else it writes nothing, and says why" costs_do_not_settle

# Simulated time is computed, and so the same on every run.
reversal() {
    [[ $MPI_FAMILY == mpich && $MPI_CPPFLAGS == -I/usr/* ]] || skip "it does not depend on the MPI"
    command -v smpirun >/dev/null || skip "libsimgrid-dev is not installed"
    unset LD_PRELOAD
    timeout -k 5 300 "$SOURCE/scripts/simulate" radixrank --sizes 1M --output s >out
    equal "$(json s/bench.json '*(max((r for r in d["results"] if (r["groups"], r["bytes"]) == (g, 2**20)),
        key=lambda r: r["mb_per_s"])["order"] for g in ("one", "all"))')" "spread packed"
}
check "under SimGrid, spread wins for one group and packed for all" reversal

finish
