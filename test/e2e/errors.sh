#!/bin/bash
# A bad setting gets one message and ends the job, or under ON_ERROR=warn leaves it unchanged.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
LAUNCH_SECONDS=40

# refused TEXT SETTING...
refused() {
    exits 2 preloaded 4 "${@:2}" ./ranks
    one_message "$1"
    lacks out '^0,'
}

printf 'order = "spread";\n\nhierarchy = [2, 2;\n' >broken.cfg
printf '# settings\norder = "spread";\nhierachy = "2,2";\n' >misspelt.cfg
printf '0,1\n2,1\n' >twice.map

while IFS='|' read -r settings text; do
    read -ra words <<<"$settings"
    check "$settings" refused "$text" "${words[@]/#/RADIXRANK_}"
done <<'EOF'
ORDER=0-0 HIERARCHY=2,2|RADIXRANK_ORDER=0-0: the order is not a permutation
ORDER=0-1-2 HIERARCHY=2,2|the order has 3 levels, but the hierarchy node:2,core:2 has 2
ORDER=spread HIERARCHY=2,0|RADIXRANK_HIERARCHY=2,0: a level cannot have 0 members
ORDER=spread HIERARCHY=2,4294967298|the count 4294967298 is too large
ORDER=spread HIERARCHY=2,2,4|describes 16 processes, but the job has 4
ORDER=sockt,node|Did you mean socket?
ORDER=socket,node,core|--cpu-bind=cores
ORDER=file:absent.map|cannot read 'absent.map': No such file
ORDER=file:twice.map|twice.map:2: rank 1 was already placed on line 1
CONFIG=absent.cfg|RADIXRANK_CONFIG=absent.cfg: cannot read
CONFIG=broken.cfg|broken.cfg:3: syntax error
CONFIG=misspelt.cfg|misspelt.cfg:3: hierachy: unknown key
ORDER=spread REPORT=absent/report.json|cannot write 'absent/report.json'
EOF

goes_on() {
    echo stale >report.json
    exits 0 preloaded 4 RADIXRANK_ON_ERROR=warn RADIXRANK_REPORT=report.json \
        RADIXRANK_ORDER=spread RADIXRANK_HIERARCHY=3,2 ./ranks
    equal "$(<out)" 0,1,2,3
    one_message "describes 6 processes" "goes on in the launcher's order"
    equal "$(json report.json 'd["order"], "6 processes" in d["error"]')" "None True"
}
check "ON_ERROR=warn goes on unchanged" goes_on

# halves SETTINGS SETTINGS: two ranks with each.
halves() {
    # shellcheck disable=SC2086
    launch -n 2 env LD_PRELOAD="$PRELOAD" $1 ./ranks : -n 2 env LD_PRELOAD="$PRELOAD" $2 ./ranks
}

differing() {
    exits 2 halves RADIXRANK_ORDER=spread RADIXRANK_ORDER=packed
    one_message "RADIXRANK_ORDER differs between ranks: it is 'spread' on rank 0 and 'packed' on rank 2"
    exits 2 halves "" RADIXRANK_ORDER=spread
    one_message "unset on rank 0"
    exits 0 halves "RADIXRANK_ON_ERROR=warn RADIXRANK_ORDER=random:1" ""
    one_message "unset on rank 2"
    equal "$(<out)" 0,1,2,3
}
check "ranks with different settings" differing

slow_to_start() {
    # shellcheck disable=SC2016
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" RADIXRANK_TIMEOUT=2 \
        bash -c '((OMPI_COMM_WORLD_RANK + PMI_RANK != 3)) || sleep 4; exec ./ranks'
}
check "a rank that reaches MPI_Init late is waited for" slow_to_start

damaged_runtime() {
    mkdir damaged
    cp "$LIBRARY" damaged
    echo text >"damaged/libradixrank-runtime-$MPI_FAMILY.so"
    set_preload "$WORK/damaged/libradixrank.so"
    prints 0,1,2,3 preloaded 4 ./ranks
    exits 1 preloaded 4 RADIXRANK_ORDER=spread ./ranks
    one_message "cannot load the runtime library"
    exits 0 preloaded 4 RADIXRANK_ORDER=random:1 RADIXRANK_ON_ERROR=warn ./ranks
    equal "$(<out)" 0,1,2,3
}
check "the runtime is loaded only when something is set" damaged_runtime

same_names_as_libconfig() {
    echo 'int config_init(void) { __builtin_trap(); }' >own.c
    build ranks.c own.c -rdynamic
    if [[ -e $LIBDIR/libradixrank-private-config.so ]]; then
        exits 2 preloaded 2 RADIXRANK_CONFIG=misspelt.cfg ./ranks
        one_message "hierachy: unknown key"
    else
        exits 1 preloaded 2 RADIXRANK_CONFIG=misspelt.cfg ./ranks
        one_message "Give the settings as environment variables"
    fi
}
check "a program with a config_init of its own" same_names_as_libconfig

finish
