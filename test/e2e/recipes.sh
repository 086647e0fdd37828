#!/bin/bash
# The recipes of the README and docs/learning.md, as they stand there, across four emulated nodes.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/cluster.sh
source "$SOURCE/test/support/cluster.sh"
[[ $($MPIEXEC --version) == @(HYDRA*4.0*|*Open*) ]] || SKIP_REASON="the cluster takes MPICH 4.0 or Open MPI"
RATE=10gbit check "the cluster starts" cluster up
build steady.c -o app
build first_messages.c
build habits.c
IN_ORDER=$(seq -s , 0 15)
mkdir bin

# use_launcher COMMAND: what the recipes' mpiexec stands for.
use_launcher() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec timeout -k 5 60 %s "$@"\n' "$1" >bin/mpiexec
    chmod +x bin/mpiexec
}

# use_slots COUNT: for each node. A node has only this machine's cores to bind ranks to.
use_slots() {
    printf "node%s:$1\n" 0 1 2 3 >"$WORK/hydra.hosts"
    printf "node%s slots=$1\n" 0 1 2 3 >"$WORK/open-mpi.hosts"
}
use_slots 4
unset PRTE_MCA_rmaps_default_mapping_policy # it would put all ranks on one node
export HYDRA_HOST_FILE=$WORK/hydra.hosts

# typed TEXT: in a shell on HOST.
typed() { LAUNCH_SECONDS=240 cluster on "$HOST" env HOME="$PWD" PATH="$WORK/bin:$PATH" bash -ec "$1"; }

# recipe FILE TEXT: the block of commands that has the text.
recipe() {
    local block
    block=$(awk -v RS= -v text="$2" '/^    / && index($0, text) { print; exit }' "$SOURCE/$1")
    typed "${block:?}"
}

is_reordered() {
    equal "$(tr , '\n' <<<"$1" | sort -n | paste -s -d ,)" "$IN_ORDER"
    unequal "$1" "$IN_ORDER"
}

is_placed() {
    exits 0 "$@"
    is_reordered "$(head -n 1 out)"
    one_message "LEARN has renumbered"
}

learning() {
    exits 0 recipe README "--learn"
    equal "$(head -n 1 out)" "$IN_ORDER"
    has out placed
    lacks err radixrank:
    is_placed recipe docs/learning.md "--learn"
    if [[ $FORWARDS ]]; then
        is_placed recipe docs/learning.md "export LD_PRELOAD"
    else
        exits 0 recipe docs/learning.md "export LD_PRELOAD"
        equal "$(<out)" "$IN_ORDER"
        [[ $HOST == head ]] || one_message warning: "has not reached rank 4 of 16"
    fi
    exits 0 recipe docs/learning.md learnt.map
    is_reordered "$(<out)"
}

orders() {
    exits 0 recipe README "radixrank compare"
    has out speed-up 0,4,8,12,1,5,9,13,2,6,10,14,3,7,11,15
    exits 0 recipe README "--record"
    is_reordered "$(tail -n 1 out)"
    prints 0,4,8,12,1,5,9,13,2,6,10,14,3,7,11,15 recipe README "--print-library"
}

binding() {
    needs_two_cores
    trap 'use_slots 4' EXIT
    use_slots 2
    exits 0 recipe README "radixrank bind"
    has out 0,1,2,3,4,5,6,7 node0 "the 8 ranks"
}

# The second node lacks the library.
partly_preloaded() {
    # shellcheck disable=SC2016
    local line='mpiexec -n 16 bash -c '\''[[ $HOSTNAME == node1 ]] || export LD_PRELOAD=$0 "$@"; exec ../first_messages'\'" $LIBRARY"
    prints "$IN_ORDER" typed "$line A=B"
    exits 0 typed "$line RADIXRANK_LEARN=partly"
    one_message warning: "has not reached rank 4 of 16"
}

local_inputs() {
    for node in 0 1 2 3; do cluster on node$node sh -c "seq $node >/dev/shm/input"; done
    exits 0 typed "radixrank run --record local -- mpiexec -n 16 ../habits reads-local"
    has local/recording.json "different files from their nodes' own disks"
}

partial_recording() {
    exits 0 typed "radixrank run --record parts --snapshot-after 1 -- mpiexec -n 16 env ROUNDS=400 PAUSE=5000 ./app &
        until grep -qs '\"partial\": true' parts/recording.json; do kill -0 \$!; sleep 0.05; done; wait \$!"
}

# in_folder NAME COMMAND...
in_folder() {
    mkdir -p "$1" && cd "$1"
    ln -sf ../app .
    "${@:2}"
}

# check_launcher NAME
check_launcher() {
    local HOST part
    for HOST in node0 head; do
        for part in learning orders binding; do check "$1 from $HOST: $part" in_folder "$1-$HOST" $part; done
    done
    HOST=node0
    check "$1: a node without the library" in_folder "$1" partly_preloaded
    check "$1: ranks that read their nodes' own files are tied" in_folder "$1" local_inputs
    check "$1: a partial recording comes together" in_folder "$1" partial_recording
}

LAUNCHER=$(command -v "${MPIEXEC%% *}")
if [[ $MPI_FAMILY == openmpi ]]; then
    use_launcher "$LAUNCHER --hostfile $WORK/open-mpi.hosts"
    FORWARDS='' check_launcher "Open MPI"
else
    use_launcher "$LAUNCHER"
    FORWARDS=1 check_launcher Hydra
    [[ -x /usr/sbin/slurmd ]] || SKIP_REASON=${SKIP_REASON:-slurmd is not installed}
    check "Slurm starts" cluster slurm
    use_launcher "srun -N 4 --cpu-bind=none"
    FORWARDS=1 check_launcher srun
fi

finish
