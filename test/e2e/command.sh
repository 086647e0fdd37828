#!/bin/bash
# The commands that launch nothing, their help, and their completion.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

papers_table() {
    radixrank orders --hierarchy 2,2,4 --comm-size 4 --json >orders.json
    equal "$(json orders.json '*(("".join(map(str, o["order"])), o["ring_cost"], *o["pairs_percent"],
        o["slurm_distribution"]) for o in d["orders"]), sep="\n"')" \
        "('012', 9, 0.0, 33.3, 66.7, 'cyclic:cyclic')
('021', 9, 33.3, 0.0, 66.7, 'cyclic:block')
('102', 7, 0.0, 33.3, 66.7, None)
('120', 6, 33.3, 66.7, 0.0, 'block:cyclic')
('201', 3, 100.0, 0.0, 0.0, 'plane=4')
('210', 3, 100.0, 0.0, 0.0, 'block:block')"
    radixrank orders --hierarchy 2x2x4 --comm-size 4 | tr -s ' ' >table
    has table " 1 2-0-1 core,node,socket 3 100.0 0.0 0.0 plane=4" "1-0-2 socket,node,core 7 0.0 33.3 66.7 none"
}
check "orders reproduces the paper's figure" papers_table

sampled() {
    radixrank orders --hierarchy 2,2,2,2,2,2,2,2,2,2 --sample 50 --json >orders.json
    equal "$(json orders.json 'd["sampled"], len(d["orders"])')" "True 50"
}
check "a deep hierarchy can be sampled" sampled

picture() {
    radixrank explain --hierarchy 2,2,4 --order 1-0-2 --comm-size 4 --svg order.svg >out
    has out "node 1  socket 0  |  2a  6b 10c 14d"
    equal "$("$PYTHON" -c 'import xml.etree.ElementTree as x
print(*(t.text for t in x.parse("order.svg").iter() if (t.text or "").isdigit()), sep=",")')" \
        0,4,8,12,1,5,9,13,2,6,10,14,3,7,11,15
    radixrank explain --hierarchy 2,2 --order spread --color always >out
    has out $'\e[30;48;5;'
}
check "explain draws in the terminal and as SVG" picture

of_report() {
    build ranks.c
    preloaded 6 "${SIX[@]}" RADIXRANK_REPORT=report.json ./ranks
    radixrank explain --report report.json >out
    has out "Order spread on node:2,core:3" "node 1  | 1a 3b 5b"
    head -c 300 report.json >cut.json
    refuses "cut.json: the file is cut short" explain --report cut.json
}
check "explain draws a run's report" of_report

selects() { prints "$1" radixrank select --hierarchy 2,4,2,8 "${@:2}"; }
check "select: one core per socket" selects 0,64 --order 0-1-2-3 --procs 2
check "select: one per NUMA domain" selects 0,64,16,80,32,96,48,112 --order 0-1-2-3 --procs 8
check "select: one per cache" selects 0,8,16,24 --order 2-1-0-3 --procs 4
check "select: reserved cores and cores per rank" \
    selects user:1+2,65+66 --order spread --procs 2 --reserved 0,64 --cores-per-rank 2 --format hydra

round_trip() {
    radixrank export --hierarchy 2,3 --order spread --format cray >MPICH_RANK_ORDER
    prints "$SIX_MAP" preloaded 6 RADIXRANK_ORDER=file:MPICH_RANK_ORDER ./ranks
}
check "an exported map gives the order through the library" round_trip

echo '<topology>' >broken.xml
while IFS='|' read -r line text; do
    read -ra words <<<"$line"
    check "refused: $line" refuses "$text" "${words[@]}"
done <<'EOF'
order|Did you mean orders?
orders|--hierarchy 2,2,4
orders --hierachy 2,2|Did you mean --hierarchy?
orders --hierarchy|--hierarchy
orders --hierarchy 2,0|--hierarchy 2,0: a level cannot have 0 members
orders --hierarchy *,4|--nodes
orders --hierarchy 2,2 --comm-size 5|from 1 to 4
orders --hierarchy 2,2,2,2,2,2,2,2,2,2|3628800 orders
orders --topology broken.xml|not a topology
explain --hierarchy 2,2 --order 0-1-2|the order has 3 levels
explain --hierarchy 1000,1000,1000 --order spread|the limit here
explain --hierarchy 2,2 --order spread --svg absent/a.svg|cannot write
select --hierarchy 2,2 --order spread --procs 5|5 ranks of 1 core cannot fit
select --hierarchy 2,2 --order random:1 --procs 2|an order of the levels
export --hierarchy 2,2 --order spread --format slrum|Did you mean slurm?
export --hierarchy 2,2 --order spread --format hydra --hosts a|the list has 1 host
run --order spread|needs a launch line
run --order spread mpiexec|Put -- before the launch line
run --order 0-0 -- true|--order 0-0: the order is not a permutation
run --order file:absent.map -- true|cannot read 'absent.map'
run --order spread -- no-such-launcher|no such program
compare --metric ( -- true|--metric: '(' is not a regular expression
compare --budget soon -- true|not a length of time
compare --hierarchy 2,2 --orders 0-1-2 -- true|order 0-1-2: the order has 3 levels
bench --comm-size 2 --sizes big -- true|'big' is not a size
doctor no-such-program|there is no program
EOF

# Those that name a launcher or a user's file are left to the other tests.
help_examples() {
    local command line
    for command in orders explain select export run compare bench doctor advise jobs map; do
        radixrank "$command" --help >"$command.help"
        has "$command.help" Examples: "  radixrank $command "
        has "$MANDIR/radixrank-$command.1" "radixrank\\-$command" ".SH EXAMPLES"
    done
    grep -h '^  radixrank ' {orders,explain,select,export,run,compare,bench,doctor}.help |
        grep -v -e ' -- ' -e ./app >examples
    while read -r line; do
        eval "$line" </dev/null >/dev/null
    done <examples
}
check "each command has help and a man page, and the examples run" help_examples

completes() {
    # shellcheck source=scripts/completion/radixrank
    source "$SOURCE/scripts/completion/radixrank"
    COMP_WORDS=(radixrank "${@:2}") COMP_CWORD=$(($# - 1))
    _radixrank
    equal "${COMPREPLY[*]}" "$1"
}
check "completion of a command" completes "explain export" ex
check "completion of an option" completes "--baseline --budget --base" compare --b
check "completion of a format" completes "hostfile hydra" export --format h

finish
