#!/bin/bash
# Matrices as people have them, in map, in advise and in a job.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c

printf '%s\n' src,dst,size 0,2,100 2,0,200 0,2,400 >pairs.csv
printf '%s\n' ,r0,r2,r1,r3,Total r3,,,,,0 r2,200,,,,200 r1,,,,,0 r0,,500,,,500 >table.csv

map_says() {
    exits 0 radixrank map --hierarchy 2,2 --matrix pairs.csv --gpu-matrix table.csv
    has out "Read a list of pairs: 4 ranks, 2 pairs, 700 bytes; bytes from the column 'size'; 2 ranks not in it."
    has out "For the GPUs: Read a table: 4 ranks, 2 pairs, 700 bytes; put in order by its labels; totals left out;"
    radixrank map --hierarchy 2,2 --matrix table.csv --json >out
    equal "$(json out 'd["read"]["pairs"], d["read"]["bytes"], d["read_gpu"], d["before"]["bytes_between_nodes"]')" \
        "2 700.0 None 700.0"
}
check "map says what it read" map_says

advise_says() {
    exits 0 radixrank advise table.csv --hierarchy 2,2 --html page.html
    has out "Read a table: 4 ranks, 2 pairs, 700 bytes"
    has page.html "Read a table: 4 ranks, 2 pairs, 700 bytes"
    radixrank advise pairs.csv --hierarchy 2,2 --json >out
    equal "$(json out 'd["read"]["form"], d["read"]["ranks"]')" "a list of pairs 4"
}
check "so does advise" advise_says

doubts() {
    printf '%s\n' 0,5,0,0,5 7,0,0,0,7 0,0,0,9,9 0,0,0,0,0 >totals.csv
    refuses "Label totals as Total" map --hierarchy 2,2 --matrix totals.csv
    printf '%s\n' src,dst,bytes 1,2,5 3,4,5 >from_one.csv
    refuses "Count the ranks from 0" map --hierarchy 2,2 --matrix from_one.csv
}
check "a file that could mean two things is refused with its cure" doubts

in_a_job() {
    exits 0 preloaded 4 RADIXRANK_{HIERARCHY=2x2,ORDER=auto,PROFILE=pairs.csv} ./ranks
    [[ $(<out) == 0,2,?,? ]]
    lacks err radixrank
}
check "a job reads a list, and says nothing" in_a_job

monitored() {
    mkdir monitored
    exits 0 bare 4 OMPI_MCA_pml=ob1,monitoring \
        OMPI_MCA_pml_monitoring_{enable=2,enable_output=3,filename=monitored/app} ./ranks
    [[ -e monitored/app.0.prof ]] || skip "this MPI has no such monitoring"
    local bytes
    bytes=$(awk '$1 == "E" || $1 == "I" { sum += $4 } END { print sum }' monitored/*)
    ((bytes > 0))
    for path in monitored monitored/app; do
        radixrank map --hierarchy '*,2' --matrix $path --json >out
        equal "$(json out 'd["read"]["ranks"], int(d["read"]["bytes"])')" "4 $bytes"
    done
    refuses "of 1 of 4 ranks" map --hierarchy 2,2 --matrix monitored/app.0.prof
}
check "Open MPI's monitoring is read as it is written" monitored

finish
