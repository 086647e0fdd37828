#!/bin/bash
# Real applications run five times, each from the files of the run before, on four emulated nodes.
# Under LEARN they must give the answers that they give without it.
#
# Usage: TEST_ENVIRONMENT=$PWD/build/main/test/environment.sh bash test/restart_chains.sh
# It takes root, and Debian's lammps, gromacs, quantum-espresso, quantum-espresso-data, openfoam,
# openfoam-examples and scalapack-mpi-test.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/support/tap.sh"
# shellcheck source=test/support/cluster.sh
source "$SOURCE/test/support/cluster.sh"
RATE=1gbit check "the cluster starts" cluster up
export OMP_NUM_THREADS=1

# on_nodes PROGRAM...: a cyclic launch, which leaves most programs something to gain.
on_nodes() { "${PREFIX[@]}" timeout -k 5 600 "$SOURCE/scripts/cluster" run openmpi "${LAYOUT:-cyclic}" "$@" </dev/null; }

# Each of these takes the run's number, and prints its answer.

lammps() {
    if (($1 == 1)); then
        printf '%s\n' "units lj" "lattice fcc 0.8442" "region box block 0 8 0 8 0 32" "create_box 1 box" \
            "create_atoms 1 box" "mass 1 1" "velocity all create 3 1" "pair_style lj/cut 2.5" "pair_coeff 1 1 1 1"
    else
        echo "read_restart melt.restart"
    fi >in.melt
    # shellcheck disable=SC2016
    printf '%s\n' "fix 1 all nve" "run 100" 'print "answer $(step) $(etotal:%.9f)"' "write_restart melt.restart" >>in.melt
    on_nodes lmp -in in.melt -log none | grep ^answer
}

gromacs() {
    if (($1 == 1)); then
        printf '%s\n' '#include "oplsaa.ff/forcefield.itp"' '#include "oplsaa.ff/spce.itp"' \
            "[ system ]" water "[ molecules ]" >topol.top
        printf '%s\n' "dt = 0.001" "coulombtype = PME" "gen-vel = yes" "gen-seed = 1" "nsteps = 1000" >grompp.mdp
        gmx -quiet solvate -cs spc216 -box 4 4 4 -o conf.gro -p topol.top >&2
        gmx -quiet grompp -maxwarn 2 >&2
    fi
    on_nodes gmx_mpi -quiet mdrun -ntomp 1 -npme 4 -dlb no -notunepme -reprod -pin off -cpi -noappend -nsteps 50 >&2
    grep -A 1 'Total Energy' "md.part000$1.log" | sed -n '/^--/q; p' | tail -n 1 | grep .
    tail -n +2 "confout.part000$1.gro" | cksum
}

quantum_espresso() {
    cat >si.in <<END
&control calculation='md', nstep=$1, restart_mode='$( (($1 == 1)) && echo from_scratch || echo restart)',
  pseudo_dir='/usr/share/espresso/pseudo', outdir='.' /
&system ibrav=2, celldm(1)=10.2, nat=2, ntyp=1, ecutwfc=20, nosym=.true. /
&electrons conv_thr=1e-10 /
&ions /
ATOMIC_SPECIES
Si 28.086 Si.pz-vbc.UPF
ATOMIC_POSITIONS alat
Si 0 0 0
Si 0.24 0.24 0.24
K_POINTS automatic
2 2 2 0 0 0
END
    on_nodes pw.x -nk 4 -in si.in | grep '^!' | tail -n 1
}

# With one file for each node, which restarts only under the order that wrote it.
openfoam() {
    local foam=(env WM_PROJECT_DIR=/usr/share/openfoam)
    if (($1 == 1)); then
        cp -r /usr/share/doc/openfoam-examples/examples/incompressible/icoFoam/cavity/cavity/* .
        sed -i 's/(20 20 1)/(40 40 1)/' system/blockMeshDict
        sed -i 's/^startFrom .*/startFrom latestTime;/; s/^deltaT .*/deltaT 0.001;/; s/^writeInterval .*/writeInterval 10;/' \
            system/controlDict
        echo "FoamFile { version 2.0; format ascii; class dictionary; object decomposeParDict; }
            numberOfSubdomains 16; method simple; coeffs { n (4 4 1); }" >system/decomposeParDict
        "${foam[@]}" blockMesh >&2
        "${foam[@]}" decomposePar >&2
    fi
    sed -i "s/^endTime .*/endTime 0.0$1;/" system/controlDict
    LAYOUT=block on_nodes "${foam[@]}" icoFoam -parallel -fileHandler hostCollated | grep ^Courant | tail -n 1
}

# It has no restart files.
xdlu() {
    printf '%s\n' "'LU'" "'chain'" "'LU.out'" 6 1 1000 1000 1 32 1 1 1 1 1 4 4 1.0 F >LU.dat
    LAYOUT=block on_nodes /usr/lib/*/scalapack/openmpi-tests/xdlu | grep -o 'PASSED$'
}

# chain APPLICATION FOLDER [PREFIX...]
chain() (
    mkdir "$2" && cd "$2"
    PREFIX=("${@:3}")
    for run in 1 2 3 4 5; do "$1" $run; done
)

# same_answers APPLICATION PROGRAM
same_answers() {
    command -v "$2" || skip "$2 is not installed"
    exits 0 chain "$1" "$1.plain"
    mv out "$1.answers"
    within "$(wc -l <"$1.answers")" 5
    exits 0 chain "$1" "$1.learning" radixrank run --learn "$WORK/$1.learnt" --
    equal "$(<out)" "$(<"$1.answers")"
    lacks err "radixrank: warning"
    radixrank jobs "$1.learnt" --json >jobs.json
    equal "$(json jobs.json '*(j["runs"] for j in d["jobs"])')" 5
    echo "$1: $(grep -c 'LEARN has renumbered' err || true) runs renumbered;" \
        "$(json jobs.json '*(d["jobs"][0][key] for key in ("state", "predicted_gain", "reason"))')" >>summary
}
check LAMMPS same_answers lammps lmp
check GROMACS same_answers gromacs gmx_mpi
check "Quantum ESPRESSO" same_answers quantum_espresso pw.x
check OpenFOAM same_answers openfoam icoFoam
check xdlu same_answers xdlu /usr/lib/*/scalapack/openmpi-tests/xdlu
check "xdlu is placed" has summary "xdlu: 3 runs renumbered"
sed 's/^/# /' summary ./*.answers

finish
