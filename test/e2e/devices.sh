#!/bin/bash
# Each vendor's GPU memory is told from the host's. The drivers are stand-ins.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
[[ $MPI_CPPFLAGS == -I/usr/* ]] || SKIP_REASON="this MPI may itself call the stand-ins"
FAKE_GPU=$SOURCE/test/support/fake_gpu.c
CUDA=libcuda.so.1 HSA=libhsa-runtime64.so.1 LEVEL_ZERO=libze_loader.so.1

# ./with-DRIVER is linked to that driver, and ./devices to none. later/DRIVER is for dlopen.
mkdir later
for driver in $CUDA $HSA $LEVEL_ZERO; do
    $CC -shared -fPIC -Wl,-soname,"$driver" -o "$driver" "$FAKE_GPU"
    $CC -shared -fPIC -Wl,-soname,"$driver",-Bsymbolic -o "later/$driver" "$FAKE_GPU"
    build devices.c "./$driver" -Wl,-rpath,"$WORK" -ldl
    mv devices "with-$driver"
done
build devices.c "$FAKE_GPU" -ldl

# device_bytes [NAME=VALUE...] PROGRAM...: what the recorder counts as sent from devices.
device_bytes() {
    rm -rf gpu.rec
    preloaded 4 RADIXRANK_RECORD=gpu.rec "$@" >&2
    [[ -e gpu.rec/traffic.mtx ]]
    if [[ -e gpu.rec/gpu.mtx ]]; then grep -v % gpu.rec/gpu.mtx; fi |
        awk 'NR > 1 { sum += $3 } END { print sum + 0 }'
}

while read -r driver type bytes title; do
    check "$title" prints "$bytes" device_bytes FAKE_MEMORY_TYPE="$type" "./with-$driver"
done <<END
$CUDA 1 0 CUDA's pinned memory is the host's
$CUDA 2 4000 CUDA's device memory is a device's
$HSA 0 0 what HSA does not know is the host's
$HSA 1 4000 what HSA allocates on a GPU is a device's
$HSA 2 0 HSA's locked memory is the host's
$HSA 3 4000 HSA's graphics memory is a device's
$HSA 4 4000 HSA's IPC memory is a device's
$HSA 5 4000 HSA's reserved addresses are a device's
$HSA 6 4000 HSA's virtual memory is a device's
$LEVEL_ZERO 1 0 Level Zero's host memory is the host's
$LEVEL_ZERO 2 4000 Level Zero's device memory is a device's
$LEVEL_ZERO 3 4000 Level Zero's shared memory is a device's
END

check "drivers that are loaded after CUDA are asked too" \
    prints 4800 device_bytes ./with-$CUDA later/$LEVEL_ZERO later/$HSA
check "and after Level Zero" prints 4800 device_bytes ./with-$LEVEL_ZERO later/$HSA later/$CUDA

# on_node PCI_ID PCI_ADDRESS BYTES: the program loads Level Zero after MPI_Init.
on_node() {
    [[ ! -e /dev/nvidiactl && ! -e /dev/kfd ]] || skip "this node has a GPU of its own"
    printf '%s\n' "PCI_ID=$1" "PCI_SLOT_NAME=$2" >uevent
    build_preload fake_render_node
    set_preload "$LIBRARY" "$WORK/fake_render_node.so"
    prints "$3" device_bytes FAKE_RENDER_NODE=uevent ./devices later/$LEVEL_ZERO
}
check "a node with a discrete Intel GPU is watched" on_node 8086:0BD5 0000:29:00.0 400
check "one with only an integrated GPU is not" on_node 8086:9A49 0000:00:02.0 0
check "nor one with another maker's graphics card" on_node 1A03:2000 0000:03:00.0 0

# left_to_mpi DRIVER: our broadcast to four ranks would take three messages.
left_to_mpi() {
    build_preload count_sends
    set_preload "$LIBRARY" "$WORK/count_sends.so"
    local settings=(RADIXRANK_COLLECTIVES=all RADIXRANK_BCAST_FROM=0 "RADIXRANK_HIERARCHY=2,2" RADIXRANK_ORDER=spread)
    local with_device
    with_device=$(sends 4 "${settings[@]}" "./with-$1")
    equal "$(sends 4 "${settings[@]}" ./devices)" $((with_device + 3))
}
for driver in $CUDA $HSA $LEVEL_ZERO; do
    check "a collective with a buffer of $driver on any rank is left to MPI" left_to_mpi "$driver"
done

finish
