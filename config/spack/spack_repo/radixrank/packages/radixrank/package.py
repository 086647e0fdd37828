# Spack's modules exist only inside Spack.
# mypy: allow-subclassing-any, disable-error-code="import-not-found, untyped-decorator"
import os
from typing import List

from spack.package import (
    Executable,
    Prefix,
    Spec,
    any_combination_of,
    conflicts,
    depends_on,
    requires,
    run_after,
    variant,
    version,
)
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage

# For each ABI that Spack can supply, the MPI that defines it.
ABI_PACKAGES = ("mpich", "openmpi")


class Radixrank(AutotoolsPackage):
    """Changes which MPI rank runs on which core, without changing the program: an LD_PRELOAD
    library that reorders MPI_COMM_WORLD, and a command that finds the fastest order."""

    # The site gives the source. Without these two, Spack would not show the instructions.
    url = "file:///nonexistent/radixrank-0.2.0.tar.gz"
    git = "file:///nonexistent/radixrank.git"
    manual_download = True
    download_instr = (
        "Put the tarball of `make dist` in a mirror, as radixrank/radixrank-VERSION.tar.gz. For "
        "radixrank@main, set packages:radixrank:package_attributes:git to the repository's URL."
    )

    version("main", branch="main")
    version("0.2.0")  # The tarball holds this file, which therefore cannot hold its checksum.

    variant(
        "abis",
        values=any_combination_of(*ABI_PACKAGES),
        description="Serve these MPIs' ABIs, instead of only that of the provider of mpi",
    )
    variant("slurm", default=False, description="Build the plugin that gives srun --radixrank")
    variant(
        "sysconfdir",
        default="none",
        values=lambda folder: folder == "none" or os.path.isabs(folder),
        description="The full path of a folder outside the prefix that holds radixrank.cfg",
    )

    requires("platform=linux")
    conflicts("%gcc@:8", msg="radixrank needs C++17, with <filesystem>")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("python@3.6:", type="build")
    depends_on("autoconf@2.69:", type="build", when="@main")
    depends_on("automake@1.16:", type="build", when="@main")
    depends_on("googletest", type="test")

    depends_on("hwloc@2.1:")
    depends_on("libconfig@1.5:")
    depends_on("libyaml")
    depends_on("metis@5 +shared")
    depends_on("nlohmann-json@3.9:", type="build")
    depends_on("cli11@2.1:", type="build")

    # Only their headers are used. With a link dependency, our module would load that MPI in place
    # of the user's.
    depends_on("mpi", type="build", when="abis=none")
    depends_on("mpich", type="build", when="abis=mpich")
    depends_on("openmpi", type="build", when="abis=openmpi")
    depends_on("slurm", type="build", when="+slurm")

    sanity_check_is_file = ["bin/radixrank", "lib/libradixrank.so"]

    def autoreconf(self, spec: Spec, prefix: Prefix) -> None:
        # Spack's own insists on libtool, which is not used.
        if not os.path.exists("configure"):
            Executable("./autogen.sh")()

    def configure_args(self) -> List[str]:
        spec = self.spec
        mpis = [name for name in ABI_PACKAGES if spec.satisfies(f"abis={name}")] or ["mpi"]
        arguments = [
            "MPICC=" + " ".join(spec[name].mpicc for name in mpis),
            f"METIS_PREFIX={spec['metis'].prefix}",
            f"--libdir={self.prefix.lib}",
            *self.with_or_without("slurm", activation_value="prefix"),
        ]
        if not spec.satisfies("sysconfdir=none"):
            arguments.append(f"--sysconfdir={self.prefix.etc.radixrank}")
        return arguments

    # radixrank finds its sysconfdir by a relative path. One that left the prefix would be wrong
    # after a build cache has moved it, or where the install tree is behind a link.
    @run_after("install")
    def link_sysconfdir(self) -> None:
        if not self.spec.satisfies("sysconfdir=none"):
            os.makedirs(self.prefix.etc, exist_ok=True)
            os.symlink(self.spec.variants["sysconfdir"].value, self.prefix.etc.radixrank)
