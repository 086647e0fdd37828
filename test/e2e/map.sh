#!/bin/bash
# radixrank map, networks and GPUs, from the command and in a running job.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
build_preload fake_cluster
set_preload "$LIBRARY" "$WORK/fake_cluster.so"
GPUS=$SOURCE/test/support/four_gpus.xml

# matrix RANKS FROM,TO,BYTES...
matrix() {
    echo "%%MatrixMarket matrix coordinate integer general"$'\n'"$1 $1 $(($# - 1))"
    printf '%s\n' "${@:2}" | awk -F, '{ print $1 + 1, $2 + 1, $3 }'
}
matrix 8 0,5,9 1,7,9 2,4,9 3,6,9 0,3,2 1,2,2 >pairs.mtx

maps() {
    radixrank map --hierarchy 2,2,2 --distances 100,10,1 --matrix pairs.mtx --output pairs.map --json >out
    equal "$(json out 'd["before"]["cost"], d["after"]["cost"]')" "3640.0 76.0"
    [[ $(<pairs.map) == 0,5,* ]]
    radixrank map --hierarchy 2,2,2 --distances 100,10,1 --matrix pairs.mtx --score pairs.map | tr -s ' ' >out
    has out "cost 3640 76 2.1"
    prints "$(<pairs.map)" preloaded 8 RADIXRANK_ORDER=file:pairs.map ./ranks
}
check "map finds the best map of a small matrix, and scores one" maps

apart() {
    radixrank map --hierarchy 2,2,2 --matrix pairs.mtx --apart '[0, 5]' --output apart.map --json >out
    equal "$(json out 'd["after"]["most_apart_on_a_node"], d["after"]["bytes_between_nodes"]')" "1.0 18.0"
    [[ $(<apart.map) == 0,?,?,?,*5* ]]
    radixrank map --hierarchy 2,2,2 --matrix pairs.mtx --apart 0-5:5 --score pairs.map | tr -s ' ' >out
    has out "most apart on a node 1 2"
    matrix 4 0,1,9 2,3,9 >crowded.mtx
    radixrank map --hierarchy 2,2 --matrix crowded.mtx --apart 0-1 --output apart.map
    [[ $(<apart.map) == 0,[23],* ]]
    refuses "--apart 0-8: there is no rank 8 in a job of 8 ranks" map --hierarchy 2,4 --matrix pairs.mtx --apart 0-8
}
check "--apart spreads ranks over the nodes, even if the launcher's map is cheaper" apart

bad_input() {
    refuses "pairs.mtx:2: the matrix is of 8 ranks, but there are 4 slots" map --hierarchy 2,2 --matrix pairs.mtx --output x
    refuses "there are 2 distances" map --hierarchy 2,2,2 --distances 5,1 --matrix pairs.mtx --output x
    refuses "this is not an effort" map --hierarchy 8 --effort extreme --matrix pairs.mtx --output x
    matrix 2 0,1,-4 >negative.mtx
    refuses "negative.mtx:3: '-4' is negative" map --hierarchy 2 --matrix negative.mtx --output x
    [[ ! -e x ]]
}
check "bad input names the file, the line and the cause" bad_input

little_memory() {
    matrix 16000000 0,1,1 >huge.mtx
    ulimit -v 200000
    radixrank --version || skip "the command does not start within the limit, as under a sanitizer"
    exits 1 radixrank map --hierarchy '*,16' --matrix huge.mtx
    one_message "there is not enough memory for radixrank map"
}
check "a lack of memory gets a message" little_memory

printf '%s\n' "SwitchName=left Nodes=a,c" "SwitchName=right Nodes=b,d" "SwitchName=top Switches=left,right" >topology.conf
HOSTS=("FAKE_HOSTS=a a b b c c d d")
check "a network's switches become a level" \
    prints 0,1,4,5,2,3,6,7 preloaded 8 "${HOSTS[@]}" RADIXRANK_NETWORK=topology.conf RADIXRANK_ORDER=packed ./ranks

# shellcheck disable=SC2016
in_slurm() {
    preloaded 8 "${HOSTS[@]}" SLURM_TOPOLOGY_ADDR_PATTERN=switch.switch.node "$@" bash -c \
        'SLURM_TOPOLOGY_ADDR=top.s$(((OMPI_COMM_WORLD_RANK + PMI_RANK) / 2 % 2)).host.example exec ./ranks'
}
check "so do Slurm's addresses" prints 0,1,4,5,2,3,6,7 in_slurm RADIXRANK_ORDER=rank,node,switch
check "an order may take no notice of them" prints 0,4,2,6,1,5,3,7 in_slurm RADIXRANK_ORDER=0-1
check "a map file takes none" prints "$(<pairs.map)" in_slurm RADIXRANK_ORDER=file:pairs.map
check "NETWORK=none ignores them" prints 0,1,2,3,4,5,6,7 in_slurm RADIXRANK_ORDER=packed RADIXRANK_NETWORK=none

exported() {
    equal "$(radixrank export --hierarchy 4,2 --network topology.conf --hosts a,b,c,d --order packed --format hostfile | xargs)" \
        "a a c c b b d d"
    refuses "topology.conf: the host 'e' is not in this network" orders --hierarchy 2,2 --network topology.conf --hosts a,e
}
check "the command knows the switches too" exported

# Leaves 11 and 12 hold two hosts each, and reach the other's first by spine 21 and second by 22.
cable() { echo "$1 $2 $3 0x$2 4x QDR - SW $4 $5 0x$4 ( '$6' - 'switch' )"; }
{
    cable CA 1 1 11 1 a && cable CA 2 1 11 2 b && cable CA 3 1 12 1 c && cable CA 4 1 12 2 d
    cable SW 11 3 21 1 leaf && cable SW 11 4 22 1 leaf && cable SW 12 3 21 2 leaf && cable SW 12 4 22 2 leaf
} >fabric.txt
table() {
    echo "Unicast lids [0x0-0x4] of switch Lid $1 guid 0x$1 (switch):"
    printf '0x0001 00%d\n0x0002 00%d\n0x0003 00%d\n0x0004 00%d\n' "${@:2}"
}
mkdir routes
{ table 11 1 2 3 4 && table 12 3 4 1 2 && table 21 1 1 2 2 && table 22 1 1 2 2; } >routes/all.txt
matrix 8 0,1,99 2,3,99 4,5,99 6,7,99 0,4,9 2,6,9 4,0,9 6,2,9 >far.mtx

routed() {
    radixrank map --hierarchy 4,2 --matrix far.mtx --network fabric.txt --routes routes --hosts a,b,c,d --output far.map --json >out
    equal "$(json out 'd["before"]["hop_bytes"], d["after"]["hop_bytes"], d["after"]["maximum_congestion"]')" "144.0 72.0 9.0"
    radixrank map --hierarchy 4,2 --matrix far.mtx --network fabric.txt --routes routes --hosts a,b,c,d --apart 0-3 --json >out
    equal "$(json out 'd["before"]["most_apart_on_a_node"], d["after"]["most_apart_on_a_node"]')" "2.0 1.0"
    # The stated hierarchy hides the switches, so only the leaders' search over the routes can help.
    exits 0 preloaded 8 "${HOSTS[@]}" RADIXRANK_HIERARCHY=4,2 RADIXRANK_NETWORK=fabric.txt RADIXRANK_ROUTES=routes \
        RADIXRANK_ORDER=auto RADIXRANK_PROFILE=far.mtx ./ranks
    [[ $(<out) == 0,1,4,5,* ]]
    table 11 1 2 3 4 >partial.txt
    exits 2 preloaded 8 "${HOSTS[@]}" RADIXRANK_NETWORK=fabric.txt RADIXRANK_ROUTES=partial.txt RADIXRANK_ORDER=auto \
        RADIXRANK_PROFILE=far.mtx ./ranks
    one_message "partial.txt: there is no route from c to a" "has no table"
}
check "nodes are placed by the routes, by the command and by a job's leaders" routed

# GPUs 2 and 3 are near the first socket, and the others far.
sockets() { sed 's/[01]/f/g; s/[23]/n/g'; }
with_gpus() {
    [[ -e devices ]] || build devices.c "$SOURCE/test/support/fake_gpu.c" -ldl
    preloaded 4 FAKE_MACHINE="$GPUS" "FAKE_CORES=0 1 2 3" RADIXRANK_GPU=1 "$@" ./devices | sockets
}
check "each rank gets a near GPU" prints "n n f f" with_gpus
check "also after a reordering" prints "n f n f" with_gpus RADIXRANK_ORDER=spread
check "only the job's GPUs are used" prints "n n n n" with_gpus CUDA_VISIBLE_DEVICES=2,3

gpus_of_this_host() {
    radixrank export --topology "$GPUS" --format gpu --order packed >expected
    exits 0 env HWLOC_XMLFILE="$GPUS" radixrank export --topology here --format gpu --order packed
    equal "$(<out)" "$(<expected)"
}
check "export finds the GPUs of this host" gpus_of_this_host

no_gpus() {
    exits 2 preloaded 2 FAKE_MACHINE="core:2 pu:1" RADIXRANK_GPU=1 ./ranks
    one_message "RADIXRANK_GPU=1: hwloc finds no GPU"
}
check "a node without GPUs gets a message" no_gpus

already_bound() {
    # shellcheck disable=SC2016
    exits 2 preloaded 2 FAKE_MACHINE="$GPUS" RADIXRANK_GPU=1 bash -c \
        'CUDA_VISIBLE_DEVICES=$((OMPI_COMM_WORLD_RANK + PMI_RANK)) exec ./ranks'
    one_message "already given the ranks different GPUs"
}
check "so do ranks that the launcher has bound to GPUs" already_bound

wrapper() {
    matrix 4 0,2,1000 1,3,1000 >gpu.mtx
    radixrank export --topology "$GPUS" --order packed --format gpu >near.sh
    radixrank export --topology "$GPUS" --order packed --format gpu --gpu-matrix gpu.mtx >paired.sh
    equal "$(bare 4 bash near.sh ./devices | sockets)" "n n f f"
    [[ $(bare 4 bash paired.sh ./devices | sockets) == @(n f n f|f n f n) ]]
    matrix 4 0,1,5 2,3,5 >cpu.mtx
    radixrank map --topology "$GPUS" --matrix cpu.mtx --gpu-matrix gpu.mtx --output both.map --json >out
    equal "$(cut -c1-3 both.map) $(json out 'd["gpus"][0] // 2 == d["gpus"][2] // 2, sorted(d["gpus"])')" "0,1 True [0, 1, 2, 3]"
}
check "cores follow the host traffic and GPUs the device traffic, also through export" wrapper

finish
