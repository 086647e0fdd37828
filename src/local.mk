# The C++ files of a folder are compiled together, as units/FOLDER.cpp, which includes them all.
# Most of the compiler's time goes to the same library templates in every file, so this takes a
# third as long. A name in an unnamed namespace must therefore be unique in its unit.
sources_in = $(sort $(wildcard $(addprefix $(srcdir)/$(1)/,*.cpp */*.cpp)))

# $(call write_unit,FOLDER) leaves the file untouched unless its list has changed.
write_unit = $(MKDIR_P) $(@D) && \
	printf '\#include "%s"\n' $(patsubst $(srcdir)/%,%,$(call sources_in,$(1))) >$@.tmp && \
	{ cmp -s $@.tmp $@ && rm $@.tmp || mv $@.tmp $@; }

CORE_UNITS = units/core/advice.cpp units/core/base.cpp units/core/collective.cpp \
	units/core/config.cpp units/core/job.cpp units/core/launcher.cpp units/core/learn.cpp \
	units/core/mapping.cpp \
	units/core/matrix.cpp units/core/network.cpp units/core/order.cpp units/core/plan.cpp \
	units/core/recording.cpp units/core/timeline.cpp units/core/topology.cpp
RUNTIME_UNITS = units/runtime/collectives.cpp units/runtime/communicators.cpp \
	units/runtime/mpi.cpp units/runtime/record.cpp units/runtime/startup.cpp
UNITS = $(CORE_UNITS) $(RUNTIME_UNITS) units/tool.cpp units/cli.cpp
$(UNITS): always
	@$(call write_unit,$(@:units/%.cpp=src/%))
.PHONY: always

noinst_LIBRARIES = libabi.a libcommand.a libcore.a
nodist_libcore_a_SOURCES = $(CORE_UNITS)
CORE_LIBS = libcore.a $(HWLOC_LIBS) $(LIBCONFIG_LIBS) $(YAML_LIBS) -ldl -lpthread

nodist_libcommand_a_SOURCES = units/tool.cpp
libcommand_a_CXXFLAGS = $(AM_CXXFLAGS) $(COMMAND_OPTIMIZATION)

# What tells one MPI from another, for the shim and for `doctor`.
libabi_a_SOURCES = src/abi/abis.c src/abi/constants.c
nodist_libabi_a_SOURCES = src/abi/known_functions.c
FUNCTION_TABLES = src/abi/function_tables.py src/abi/other_functions.txt src/abi/wrapped_functions.txt

# $(call generate,SCRIPT)
generate = $(MKDIR_P) $(@D) && PYTHONPATH=$(srcdir)/src $(PYTHON) -B $(srcdir)/$(1) >$@.tmp && mv $@.tmp $@
src/abi/known_functions.c: $(FUNCTION_TABLES)
	$(AM_V_GEN)$(call generate,src/abi/function_tables.py)
src/shim/wrappers.c: $(FUNCTION_TABLES) src/abi/private_entry_points.py src/shim/generate_wrappers.py
	$(AM_V_GEN)$(call generate,src/shim/generate_wrappers.py)

# The libraries are linked as programs: libtool cannot give a runtime its own libstdc++.
sharedexecdir = $(libdir)
sharedexec_PROGRAMS = libradixrank.so

libradixrank_so_SOURCES = src/shim/absent_functions.c src/shim/callbacks.c \
	src/shim/deep_binding.c src/shim/dlsym.c \
	src/shim/entries.c src/shim/helper_process.c src/shim/init.c src/shim/interface.c \
	src/shim/launcher_store.c src/shim/loaded_objects.c src/shim/loader.c src/shim/lookup.c \
	src/shim/message.c src/shim/mpi_library.c src/shim/pmi_store.c src/shim/pmix_store.c \
	src/shim/redirect.c src/shim/roll_call.c src/shim/sanitizer_options.c \
	src/shim/session_meeting.c src/shim/start.c src/shim/trampoline_pages.c \
	src/shim/unknown_functions.c src/shim/variables.c src/shim/watchdog.c src/shim/world.c
nodist_libradixrank_so_SOURCES = src/shim/wrappers.c
libradixrank_so_LDFLAGS = -shared -Wl,-z,defs -Wl,-soname,libradixrank.so \
	-Wl,--version-script=$(srcdir)/src/shim/shim.map
libradixrank_so_LDADD = libabi.a -ldl -lpthread
libradixrank_so_DEPENDENCIES = libabi.a src/shim/shim.map

# The runtime is compiled once for each ABI that MPICC names.
RUNTIME_LINK_FLAGS = $(AM_LDFLAGS) -shared -Wl,-z,defs -Wl,--gc-sections $(OWN_LIBSTDCXX) \
	-Wl,--version-script=$(srcdir)/src/runtime/runtime.map -Wl,-rpath,'$$ORIGIN'

if WITH_MPICH
sharedexec_PROGRAMS += libradixrank-runtime-mpich.so
endif
libradixrank_runtime_mpich_so_SOURCES = src/runtime/entry.cpp
nodist_libradixrank_runtime_mpich_so_SOURCES = $(RUNTIME_UNITS)
libradixrank_runtime_mpich_so_CPPFLAGS = $(AM_CPPFLAGS) $(MPICH_CPPFLAGS)
libradixrank_runtime_mpich_so_LDFLAGS = $(RUNTIME_LINK_FLAGS)
libradixrank_runtime_mpich_so_LDADD = $(CORE_LIBS)
libradixrank_runtime_mpich_so_DEPENDENCIES = libcore.a src/runtime/runtime.map

if WITH_OPENMPI
sharedexec_PROGRAMS += libradixrank-runtime-openmpi.so
endif
libradixrank_runtime_openmpi_so_SOURCES = src/runtime/entry.cpp
nodist_libradixrank_runtime_openmpi_so_SOURCES = $(RUNTIME_UNITS)
libradixrank_runtime_openmpi_so_CPPFLAGS = $(AM_CPPFLAGS) $(OPENMPI_CPPFLAGS)
libradixrank_runtime_openmpi_so_LDFLAGS = $(RUNTIME_LINK_FLAGS)
libradixrank_runtime_openmpi_so_LDADD = $(CORE_LIBS)
libradixrank_runtime_openmpi_so_DEPENDENCIES = libcore.a src/runtime/runtime.map

if WITH_STANDARD
sharedexec_PROGRAMS += libradixrank-runtime-standard.so
endif
libradixrank_runtime_standard_so_SOURCES = src/runtime/entry.cpp
nodist_libradixrank_runtime_standard_so_SOURCES = $(RUNTIME_UNITS)
libradixrank_runtime_standard_so_CPPFLAGS = $(AM_CPPFLAGS) $(STANDARD_CPPFLAGS)
libradixrank_runtime_standard_so_LDFLAGS = $(RUNTIME_LINK_FLAGS)
libradixrank_runtime_standard_so_LDADD = $(CORE_LIBS)
libradixrank_runtime_standard_so_DEPENDENCIES = libcore.a src/runtime/runtime.map

# Whatever links libcore.a has this library's folder in its run path. It is loaded with a libc of
# its own, where a sanitizer's runtime cannot work.
sharedexec_SCRIPTS = libradixrank-metis.so
libradixrank-metis.so: src/core/mapping/metis_signals.c
	$(AM_V_CCLD)$(CC) -D_GNU_SOURCE $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -fno-sanitize=all \
		-shared -Wl,-z,defs -o $@ $(srcdir)/src/core/mapping/metis_signals.c -Wl,--no-as-needed -lm

# Slurm loads it, without a sanitizer's runtime. Its source is installed too, since each release of
# Slurm needs its own build.
slurmsourcedir = $(pkgdatadir)/slurm
dist_slurmsource_DATA = src/slurm/spank.c
if WITH_SLURM
slurmexecdir = $(libdir)/slurm
slurmexec_SCRIPTS = slurm/radixrank.so
endif
slurm/radixrank.so: src/slurm/spank.c
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) $(SLURM_CPPFLAGS) $(CPPFLAGS) -std=gnu11 -fPIC $(WARNINGS) \
		$(CFLAGS) $(LDFLAGS) -fno-sanitize=all -shared -o $@ $(srcdir)/src/slurm/spank.c

bin_PROGRAMS = radixrank
nodist_radixrank_SOURCES = units/cli.cpp
# It finds its other files by relative paths, so that an installation can be moved.
from_bindir = `$(PYTHON) -c 'import os, sys; print(os.path.relpath(*sys.argv[1:]))' '$(1)' '$(bindir)'`
radixrank_CPPFLAGS = $(AM_CPPFLAGS) $(CLI11_CFLAGS) \
	-DLIBDIR_FROM_BINDIR="\"$(call from_bindir,$(libdir))\"" \
	-DLIBEXECDIR_FROM_BINDIR="\"$(call from_bindir,$(pkglibexecdir))\""
radixrank_CXXFLAGS = $(AM_CXXFLAGS) $(COMMAND_OPTIMIZATION)
radixrank_LDFLAGS = $(AM_LDFLAGS) $(OWN_LIBSTDCXX) \
	-Wl,-rpath,'$$ORIGIN:$$ORIGIN/'"$(call from_bindir,$(libdir))"
radixrank_LDADD = libcommand.a libabi.a $(CORE_LIBS)
radixrank_DEPENDENCIES = libabi.a libcommand.a libcore.a

include src/tool/bench/local.mk

COMMAND_PAGES = radixrank-advise.1 radixrank-bind.1 radixrank-jobs.1 radixrank-map.1 \
	radixrank-bench.1 radixrank-compare.1 radixrank-doctor.1 radixrank-explain.1 \
	radixrank-export.1 radixrank-orders.1 radixrank-run.1 radixrank-select.1
nodist_man_MANS = $(COMMAND_PAGES)
$(COMMAND_PAGES): radixrank$(EXEEXT)
	$(AM_V_GEN)./radixrank $(@:radixrank-%.1=%) --man >$@.tmp && mv $@.tmp $@

CLEANFILES += $(UNITS) libradixrank-metis.so $(COMMAND_PAGES) src/abi/known_functions.c \
	slurm/radixrank.so src/shim/wrappers.c
EXTRA_DIST += $(wildcard $(addprefix $(srcdir)/src/abi/*.,h hpp py txt))
EXTRA_DIST += src/cli src/core $(RUNTIME_UNITS:units/%.cpp=src/%) src/runtime/runtime.map
# By file, since a folder of which the build has a twin would bring its objects.
EXTRA_DIST += $(wildcard $(addprefix $(srcdir)/src/tool/*/*.,cpp hpp))
EXTRA_DIST += $(wildcard $(srcdir)/src/shim/*.h) src/shim/generate_wrappers.py src/shim/shim.map
