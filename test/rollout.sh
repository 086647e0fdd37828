#!/bin/bash
# The rollout of docs/sites.md on the emulated Slurm, with that page's own lines. Two users run four
# real applications and a static program, and must get the answers that they get without radixrank.
#
# Usage: TEST_ENVIRONMENT=$PWD/build/main/test/environment.sh bash test/rollout.sh [PAGE.html]
# It takes root, a build for MPICH and Open MPI with the plugin, and Debian's lammps, gromacs,
# quantum-espresso, quantum-espresso-data and scalapack-mpi-test.
# shellcheck disable=SC2016
PAGE=${1:+$(realpath -m "$1")}
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/support/tap.sh"
# shellcheck source=test/support/cluster.sh
source "$SOURCE/test/support/cluster.sh"
umask 022
chmod 755 "$WORK"
export OMP_NUM_THREADS=1 LAUNCH_SECONDS=900 PATH=$WORK/opt/radixrank/bin:$PATH XDG_CACHE_HOME=

# from_page PATTERN: the example with that line, with its paths in our scratch folder.
from_page() {
    awk -v RS= -v pattern="$1" '/^    / && $0 ~ pattern { print; exit }' "$SOURCE/docs/sites.md" |
        sed "s|^    ||; s|/opt/radixrank|$WORK&|g; s|/scratch/radixrank|$WORK&|g" | grep .
}

# as USER SCRIPT: in their home.
as() (cd "$CLUSTER/home/$1" && cluster as "$1" bash -ec "$2")

install_config() { cluster head bash -ec "$(from_page 'radixrank doctor')"; }

start() {
    make -s -C "$BUILD" install prefix="$WORK/opt/radixrank"
    RATE=50mbit cluster up
    cluster slurm
    mkdir inputs && cd inputs
    # Each rank dumps its own atoms, which is a tie. A cyclic launch leaves it something to gain.
    printf '%s\n' "units lj" "lattice fcc 0.8442" "region box block 0 8 0 8 0 32" "create_box 1 box" "create_atoms 1 box" \
        "mass 1 1" "velocity all create 3 1" "pair_style lj/cut 2.5" "pair_coeff 1 1 1 1" "fix 1 all nve" \
        "dump 1 all atom 100 atoms.%" "run 100" 'print "answer $(step) $(etotal:%.9f)"' >in.melt
    echo 'mpiexec.openmpi -n 16 --map-by node --bind-to none lmp -in in.melt -log none | grep ^answer; cat atoms.* | cksum' >lmp.sh
    printf '%s\n' '#include "oplsaa.ff/forcefield.itp"' '#include "oplsaa.ff/spce.itp"' "[ system ]" water "[ molecules ]" >topol.top
    printf '%s\n' "dt = 0.001" "coulombtype = PME" "gen-vel = yes" "gen-seed = 1" "nsteps = 20" >grompp.mdp
    gmx -quiet solvate -cs spc216 -box 4 4 4 -o conf.gro -p topol.top
    gmx -quiet grompp -maxwarn 2
    echo 'mpiexec.openmpi -n 16 --bind-to none gmx_mpi -quiet -nobackup mdrun -ntomp 1 -npme 4 -dlb no -notunepme -reprod \
        -pin off >/dev/null 2>gmx.log; grep -A 2 ^radixrank gmx.log >&2 || true; tail -n +2 confout.gro | cksum' >gmx.sh
    printf '%s\n' "&control pseudo_dir='/usr/share/espresso/pseudo', outdir='.' /" \
        "&system ibrav=2, celldm(1)=10.2, nat=2, ntyp=1, ecutwfc=20 /" "&electrons conv_thr=1e-10 /" ATOMIC_SPECIES \
        "Si 28.086 Si.pz-vbc.UPF" "ATOMIC_POSITIONS alat" "Si 0 0 0" "Si 0.25 0.25 0.25" "K_POINTS automatic" "3 3 3 0 0 0" >si.in
    echo 'mpiexec.openmpi -n 16 --bind-to none pw.x -nk 4 -in si.in 2>/dev/null | grep "^!"' >pw.sh
    printf '%s\n' "'LU'" "'site'" "'LU.out'" 6 1 1000 1000 1 32 1 1 1 1 1 4 4 1.0 F >LU.dat
    echo "srun -n 16 --cpu-bind=none $(echo /usr/lib/*/scalapack/mpich-tests/xdlu) | grep -o 'PASSED$'" >xdlu.sh
    printf '%s\n' '#include <stdio.h>' 'int main(void) { puts("static"); return 3; }' | $CC -static -x c -o static -
    echo 'srun -n 1 -N 1 ./static 2>/dev/null' >static.sh
    for user in user1 user2; do as $user "cp $PWD/* ."; done
}
check "the cluster starts" start

# submit USER PROGRAM: prints the job's output and exit status, and keeps its id and messages.
submit() {
    local id home=$CLUSTER/home/$1
    id=$(as "$1" "sbatch --parsable -N 4 -n 16 -o %j.out -e %j.err \
        --wrap 'timeout 600 bash -e -o pipefail $2.sh; echo status \$? >\$SLURM_JOB_ID.status'")
    for _ in {1..6000}; do [[ -s $home/$id.status ]] || sleep 0.1; done
    echo "$id" >"$2.id"
    cat "$home/$id.err" >>"$2.messages"
    cat "$home/$id".{out,status}
}

PROGRAMS=(user1/lmp user1/pw user2/xdlu user2/gmx user2/static)

without() {
    for program in "${PROGRAMS[@]}"; do submit "${program%/*}" "${program#*/}" >"${program#*/}.answer"; done
    equal "$(cat {lmp,pw,xdlu,gmx,static}.answer | grep ^status | xargs)" "status 0 status 0 status 0 status 0 status 3"
}
check "the programs run without radixrank" without

# runs TIMES USER/PROGRAM...
runs() {
    for program in "${@:2}"; do
        : >"${program#*/}.messages"
        for ((run = 0; run < $1; run++)); do
            equal "$(submit "${program%/*}" "${program#*/}")" "$(<"${program#*/}.answer")"
        done
        lacks "${program#*/}.messages" "radixrank: warning"
    done
}

# reports TITLE
reports() {
    exits 0 as admin1 "$(from_page 'by program' | sed "s/4711/$(<lmp.id)/")"
    lacks err .
    { echo "$1" && cat out; } >>summary
}

watch() {
    cluster head bash -ec "$(from_page 'install -d')"
    from_page 'learn = "/scratch' >radixrank.cfg
    exits 0 install_config
    has out "the group hpcstaff may read"
    from_page ^....optional >"$CLUSTER/slurm/plugstack.conf"
    runs 1 "${PROGRAMS[@]}"
    cat ./*.messages >all
    lacks all radixrank
    reports "Step 1"
    has out "4 runs used" '{ match = "lmp"; move = "ranks"; }' '{ match = "xdlu"; move = "safe"; }' "changed nothing"
    exits 0 as admin1 "radixrank jobs --job $(<pw.id)"
    has out "did not watch it"
    exits 0 as user2 "radixrank jobs --by program"
    lacks out lmp
}
check "step 1: all jobs are watched, and none is changed" watch

allow_safe() {
    sed -i "s/^move = .*/$(from_page '^    move = "safe"')/" radixrank.cfg
    install_config
    runs 1 user1/pw user2/static
    runs 2 user1/lmp user2/gmx
    runs 10 user2/xdlu
    has xdlu.messages "LEARN has renumbered"
    lacks lmp.messages renumbered
    reports "Step 2"
}
check "step 2: a job without a tie is placed" allow_safe

trust() {
    sed -i '/^by_program/,$d' radixrank.cfg
    from_page 'match = "lmp"' >>radixrank.cfg
    install_config
    runs 10 user1/lmp
    runs 1 user1/pw user2/gmx user2/static
    reports "Step 3"
    as admin1 "$(from_page html)"
    [[ ! $PAGE ]] || cp "$CLUSTER/home/admin1/hours.html" "$PAGE"
    has "$CLUSTER/home/admin1/hours.html" "Placement has saved" "Proven by experiment"
    as admin1 "radixrank jobs" >>summary
    as admin1 "radixrank jobs --by program --json" >totals.json
    equal "$(json totals.json '*(g["core_hours_saved"] > 0 for g in d["groups"] if g["program"] == "lmp")')" True
}
check "step 3: a trusted program proves its gain, on the staff's page" trust
[[ ! -e summary ]] || sed 's/^/# /' summary

finish
