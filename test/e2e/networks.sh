#!/bin/bash
# Host lists, patterns and Slurm's files, from the command and in a running job.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
build_preload fake_cluster
set_preload "$LIBRARY" "$WORK/fake_cluster.so"
HOSTS="FAKE_HOSTS=a.rack1 a.rack1 a.rack2 a.rack2 b.rack1 b.rack1 b.rack2 b.rack2"
BY_RACK=0,1,4,5,2,3,6,7
printf '%s\n' "SwitchName=one Nodes=a.rack1,b.rack1" "SwitchName=two Nodes=a.rack2,b.rack2" >racks.conf

check "a job's hosts differ by what follows the dot" \
    prints $BY_RACK preloaded 8 "$HOSTS" RADIXRANK_NETWORK=racks.conf RADIXRANK_ORDER=packed ./ranks
check "a pattern takes the switch from a host's name" \
    prints $BY_RACK preloaded 8 "$HOSTS" 'RADIXRANK_NETWORK=pattern:rack([0-9]+)' RADIXRANK_ORDER=packed ./ranks

site_pattern() {
    echo 'network = "pattern:rack([0-9]+)";' >site.cfg
    prints $BY_RACK preloaded 8 "$HOSTS" RADIXRANK_SITE_CONFIG=site.cfg RADIXRANK_ORDER=packed ./ranks
    exits 0 preloaded 4 "FAKE_HOSTS=a.rack1 b c.rack1 d" RADIXRANK_SITE_CONFIG=site.cfg RADIXRANK_ORDER=packed ./ranks
    equal "$(<out)" 0,1,2,3
    one_message "warning: going on without" "The pattern must match"
}
check "a site's pattern applies to the jobs whose hosts match it" site_pattern

slurm_name() {
    echo "SwitchName=leaf Nodes=cloud-[1-2]" >cloud.conf
    prints 0,1 preloaded 2 SLURMD_NODENAME=cloud-1 RADIXRANK_NETWORK=cloud.conf RADIXRANK_ORDER=packed ./ranks
}
check "a node is found by Slurm's name for it" slurm_name

flat_default() {
    printf '%s\n' "- {topology: plain, cluster_default: true, flat: true}" \
        "- {topology: racks, ring: {rings: [{ring: one, nodes: 'a.rack1,b.rack1'}, {ring: two, nodes: 'a.rack2,b.rack2'}]}}" >t.yaml
    exits 0 preloaded 8 "$HOSTS" RADIXRANK_NETWORK=t.yaml RADIXRANK_ORDER=packed ./ranks
    one_message "'plain' has no switches, so 'racks' is used" "t.yaml#NAME"
    prints $BY_RACK preloaded 8 "$HOSTS" RADIXRANK_NETWORK=t.yaml#racks RADIXRANK_ORDER=packed ./ranks
    exits 0 radixrank orders --hierarchy 2,2 --network t.yaml --hosts a.rack1,b.rack2
    one_message "'racks' is used"
}
check "another topology than the default one is named" flat_default

hosts() { radixrank export --hierarchy 2,2 --order packed --format hostfile "$@" | uniq | xargs; }

# warns TEXT ARGUMENT...
warns() {
    exits 0 hosts "${@:2}"
    equal "$(<out)" "c1 c2"
    one_message "$1"
}

printf '%s\n' launch1 c1 c1 c2 c2 >lsf-hosts
check "a host too many is named" warns "Those from 'c3' on are left out" --hosts c1,c2,c3
check "so is a launch node" warns "'launch1', has one slot" --hostfile lsf-hosts
check "so is a host with too few slots" warns "gives 'c2' 1 slot" --hosts c1:2,c2:1

allocations() {
    unset SLURM_JOB_NODELIST
    printf '%s\n' c1 c1 c2 c2 >pbs-hosts
    printf '%s\n' "c1 2 all.q@c1 UNDEFINED" "c2 2 all.q@c2 UNDEFINED" >sge-hosts
    PBS_NODEFILE=on-another-node PE_HOSTFILE=sge-hosts prints "c1 c2" hosts
    PBS_NODEFILE=pbs-hosts prints "c1 c2" hosts
    LSB_MCPU_HOSTS="c1 2 c2 2 " prints "c1 c2" hosts
}
check "the hosts of a job of SGE, PBS or LSF are found" allocations

too_large() {
    for leaf in a b c d; do echo "SwitchName=$leaf Nodes=${leaf}[1-1000000]"; done >large.conf
    if (ulimit -v 100000 && radixrank --version); then ulimit -v 100000; fi # not under a sanitizer
    refuses "large.conf:2: there are more than 1048576 names" orders --hierarchy 2,2 --network large.conf --hosts a1,b1
}
check "a network past the limit is refused within 100 MB" too_large

finish
