# shellcheck shell=bash
# For tests on scripts/cluster, which they start themselves.

export CLUSTER=$WORK/cluster
chmod a+x "$WORK" # for the cluster's users
cluster() { timeout -k 5 "${LAUNCH_SECONDS:-120}" "$SOURCE/scripts/cluster" "$@" </dev/null; }
trap 'cluster down; clean_up' EXIT
if ((EUID != 0)) || ! unshare --net --uts --ipc --mount true 2>/dev/null; then
    # shellcheck disable=SC2034
    SKIP_REASON="the cluster takes root, and namespaces"
fi
