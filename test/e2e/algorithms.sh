#!/bin/bash
# The model's bytes between nodes for each collective, against those that scripts/cluster counts.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/cluster.sh
source "$SOURCE/test/support/cluster.sh"
build ranks.c
if grep -qaE 'MVAPICH Version|Intel\(R\) MPI Library' "$(libmpi_of ranks)"; then
    SKIP_REASON="the model lacks this MPI's own algorithms"
fi

agrees() {
    exits 0 "$PYTHON" "$SOURCE/test/bench/collective_bytes.py" "$MPICC" "${@:2}" --launch "$1"
    has out "0 of "
}
check "under a cyclic launch" agrees cyclic bcast reduce alltoall
check "under an uneven launch" agrees uneven bcast allgather

finish
