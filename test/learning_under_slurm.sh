#!/bin/bash
# LAMMPS under the emulated cluster's Slurm: a restart chain and a job array, in which no two runs have
# the same command line. LEARN must place them, and they must give the answers that they give without it.
#
# Usage: TEST_ENVIRONMENT=$PWD/build/main/test/environment.sh bash test/learning_under_slurm.sh
# It takes root, and Debian's lammps.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/support/tap.sh"
# shellcheck source=test/support/cluster.sh
source "$SOURCE/test/support/cluster.sh"
command -v lmp >/dev/null || SKIP_REASON="lmp is not installed"
RATE=50mbit check "the cluster starts" cluster up
check "and so does Slurm" cluster slurm
export OMP_NUM_THREADS=1 LAUNCH_SECONDS=900
RUNS=10

cat >in.melt <<'END'
if "${from} == 0" then "units lj" "lattice fcc 0.8442" "region box block 0 8 0 8 0 32" "create_box 1 box" &
    "create_atoms 1 box" "mass 1 1" "velocity all create 3 ${seed}" "pair_style lj/cut 2.5" "pair_coeff 1 1 1 1" &
    else "read_restart part${from}.restart"
fix 1 all nve
run 100
print "answer $(step) $(etotal:%.9f)"
write_restart part${to}.restart
END

# A cyclic launch, which leaves LAMMPS something to gain.
LAMMPS="timeout 300 mpiexec.openmpi -n 16 --map-by node --bind-to none lmp -in $WORK/in.melt"

# These take what stands before the launcher, and leave a file run-N.out for each run.

chain() {
    local run previous=()
    for ((run = 1; run <= RUNS; run++)); do
        previous=(--dependency "afterok:$(cluster head sbatch --parsable -N 4 -o "run-$run.out" "${previous[@]}" \
            --wrap "$* $LAMMPS -var from $((run - 1)) -var to $run -var seed 1 -log part$run.log")")
    done
    cluster head sbatch -Q --wait -o /dev/null "${previous[@]}" --wrap true
}

array() {
    # shellcheck disable=SC2016
    cluster head sbatch -Q --wait -N 4 -o run-%a.out --array "1-$RUNS" --wrap \
        'n=$SLURM_ARRAY_TASK_ID; mkdir case$n && cd case$n && '"$* $LAMMPS"' -var from 0 -var to 1 -var seed $n'
}

# answers_of KIND FOLDER [PREFIX...]
answers_of() (
    mkdir "$2" && cd "$2"
    "$1" "${@:3}" >&2
    grep -h ^answer run-*.out
)

is_placed() {
    answers_of "$1" "$1.plain" >"$1.answers"
    equal "$(wc -l <"$1.answers")" $RUNS
    equal "$(answers_of "$1" "$1.learning" radixrank run --learn "$WORK/$1.learnt" --)" "$(<"$1.answers")"
    grep -h -A 2 ^radixrank "$1".learning/run-*.out >err
    lacks err "radixrank: warning"
    within "$(grep -c "LEARN has renumbered" err)" 6
    echo "$1: $(grep -c "LEARN has renumbered" err) of $RUNS runs renumbered" >>summary
    radixrank jobs "$1.learnt" >>summary
}
check "a restart chain is placed" is_placed chain
check "and so is a job array" is_placed array
[[ ! -e summary ]] || sed 's/^/# /' summary

finish
