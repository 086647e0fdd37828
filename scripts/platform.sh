# shellcheck shell=bash
# Sets SMPIRUN to a launch line for 512 ranks under SimGrid's SMPI, and `work` to a scratch folder.
#
# The machine is 16 nodes of 32 ranks. The ranks of a node share 50 GB/s of memory bandwidth and
# one network link of 12.5 GB/s each way.
command -v smpicc >/dev/null || { echo "Install the package libsimgrid-dev." >&2 && exit 1; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

{
    echo '<?xml version="1.0"?><!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">'
    echo '<platform version="4.1"><zone id="machine" routing="Full">'
    for i in {0..15}; do
        echo "<host id='node$i' speed='10Gf' core='32'/>"
        echo "<link id='memory$i' bandwidth='50GBps' latency='100ns'/>"
        echo "<link id='network$i' bandwidth='12.5GBps' latency='1us' sharing_policy='SPLITDUPLEX'/>"
    done
    for i in {0..15}; do
        for j in {0..15}; do
            links="<link_ctn id='network$i' direction='UP'/><link_ctn id='network$j' direction='DOWN'/>"
            ((i != j)) || links="<link_ctn id='memory$i'/>"
            echo "<route src='node$i' dst='node$j' symmetrical='NO'>$links</route>"
        done
    done
    echo '</zone></platform>'
} >"$work/platform.xml"
printf 'node%d:32\n' {0..15} >"$work/hosts"

# shellcheck disable=SC2034
SMPIRUN=(smpirun -np 512 -platform "$work/platform.xml" -hostfile "$work/hosts" --log=root.thres:error
    --cfg=smpi/simulate-computation:no --cfg=smpi/privatization:no)
