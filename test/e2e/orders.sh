#!/bin/bash
# Orders give the published maps on live ranks, and messages follow them.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
build echo_input.c

while read -r order map; do
    check "2,2,4 under $order" \
        prints "$map" preloaded 16 RADIXRANK_HIERARCHY=2,2,4 RADIXRANK_ORDER="$order" ./ranks
done <<EOF
0-1-2 0,4,8,12,2,6,10,14,1,5,9,13,3,7,11,15
0-2-1 0,2,4,6,8,10,12,14,1,3,5,7,9,11,13,15
1-0-2 0,4,8,12,1,5,9,13,2,6,10,14,3,7,11,15
1-2-0 0,2,4,6,1,3,5,7,8,10,12,14,9,11,13,15
2-0-1 0,1,2,3,8,9,10,11,4,5,6,7,12,13,14,15
2-1-0 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
EOF

check "nothing set changes nothing" prints 0,1,2,3 preloaded 4 ./ranks
check "an empty variable is unset" prints 0,1,2,3 preloaded 4 RADIXRANK_ORDER= ./ranks
check "none switches off, whatever the hierarchy" \
    prints 0,1,2,3 preloaded 4 RADIXRANK_ORDER=none RADIXRANK_HIERARCHY=2,2,4 ./ranks
check "a part-filled last node" \
    prints 0,2,4,1,3 preloaded 5 RADIXRANK_ORDER=spread 'RADIXRANK_HIERARCHY=*,3' ./ranks
check "a random order" prints 0,2,4,5,3,1 preloaded 6 RADIXRANK_ORDER=random:7 ./ranks
check "a job of one" prints 0 preloaded 1 RADIXRANK_ORDER=spread ./ranks

printf '\xef\xbb\xbf# from Windows\r\n0,3\r\n\r\n1-2\r\n' >windows.map
check "a map file" prints 0,3,1,2 preloaded 4 RADIXRANK_ORDER=file:windows.map ./ranks

moved_first_rank() {
    echo 1,2,0 >moved.map
    exits 0 preloaded 3 RADIXRANK_ORDER=file:moved.map ./ranks
    equal "$(<out)" 1,2,0
    one_message "standard input goes to rank 1"
}
check "a map that moves rank 0 gets a warning" moved_first_rank

with_input() { echo hello | launch -n 6 env LD_PRELOAD="$PRELOAD" "${SIX[@]}" ./echo_input; }
check "rank 0 keeps standard input" prints "hello"$'\n'"$SIX_MAP" with_input

finish
