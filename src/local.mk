# The C++ files of a folder are compiled together, as units/FOLDER.cpp, which includes them all.
# Most of the compiler's time goes to the same library templates in every file, so this takes a
# third as long. A name in an unnamed namespace must therefore be unique in its unit.
sources_in = $(sort $(wildcard $(addprefix $(srcdir)/$(1)/,*.cpp */*.cpp)))

# $(call write_unit,FOLDER) leaves the file untouched unless its list has changed.
write_unit = $(MKDIR_P) $(@D) && \
	printf '\#include "%s"\n' $(patsubst $(srcdir)/%,%,$(call sources_in,$(1))) >$@.tmp && \
	{ cmp -s $@.tmp $@ && rm $@.tmp || mv $@.tmp $@; }

CORE_UNITS = units/core/advice.cpp units/core/base.cpp units/core/collective.cpp \
	units/core/config.cpp units/core/mapping.cpp units/core/network.cpp units/core/order.cpp \
	units/core/plan.cpp units/core/topology.cpp units/core/traffic.cpp
RUNTIME_UNITS = units/runtime/collectives.cpp units/runtime/communicators.cpp \
	units/runtime/mpi.cpp units/runtime/record.cpp units/runtime/startup.cpp
UNITS = $(CORE_UNITS) $(RUNTIME_UNITS) units/tool.cpp units/cli.cpp
$(UNITS): always
	@$(call write_unit,$(@:units/%.cpp=src/%))
.PHONY: always

noinst_LIBRARIES = libcommand.a libcore.a
nodist_libcore_a_SOURCES = $(CORE_UNITS)
CORE_LIBS = libcore.a $(HWLOC_LIBS) $(LIBCONFIG_LIBS) $(YAML_LIBS) -ldl -lpthread

nodist_libcommand_a_SOURCES = units/tool.cpp
libcommand_a_CXXFLAGS = $(AM_CXXFLAGS) $(COMMAND_OPTIMIZATION)

# The two libraries are linked as programs: libtool cannot give the runtime its own libstdc++.
sharedexecdir = $(libdir)
sharedexec_PROGRAMS = libradixrank.so libradixrank-runtime.so

libradixrank_so_SOURCES = src/shim/callbacks.c src/shim/compatibility.c src/shim/entries.c \
	src/shim/init.c src/shim/interface.c src/shim/loader.c src/shim/lookup.c src/shim/message.c \
	src/shim/presence_check.c src/shim/start.c src/shim/watchdog.c src/shim/world.c
nodist_libradixrank_so_SOURCES = src/shim/wrappers.c
libradixrank_so_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
libradixrank_so_LDFLAGS = -shared -Wl,-z,defs -Wl,-soname,libradixrank.so \
	-Wl,--version-script=$(srcdir)/src/shim/shim.map
libradixrank_so_LDADD = -ldl -lpthread
EXTRA_libradixrank_so_DEPENDENCIES = src/shim/shim.map

src/shim/wrappers.c: src/shim/generate_wrappers.py src/abi/private_entry_points.py \
		src/abi/mpi_family.h src/abi/mpi_unlinked.h config.status
	$(AM_V_GEN)$(MKDIR_P) src/shim && \
	$(CC) -I$(srcdir)/src $(MPI_CPPFLAGS) $(CPPFLAGS) -E -x c $(srcdir)/src/abi/mpi_family.h >$@.i && \
	PYTHONPATH=$(srcdir)/src $(PYTHON) -B $(srcdir)/src/shim/generate_wrappers.py $@.i >$@.tmp && \
	rm $@.i && mv $@.tmp $@

libradixrank_runtime_so_SOURCES = src/runtime/entry.cpp
nodist_libradixrank_runtime_so_SOURCES = $(RUNTIME_UNITS)
libradixrank_runtime_so_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
libradixrank_runtime_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-z,defs -Wl,--gc-sections \
	$(OWN_LIBSTDCXX) -Wl,--version-script=$(srcdir)/src/runtime/runtime.map -Wl,-rpath,'$$ORIGIN'
libradixrank_runtime_so_LDADD = $(CORE_LIBS)
libradixrank_runtime_so_DEPENDENCIES = libcore.a src/runtime/runtime.map

# Whatever links libcore.a has this library's folder in its run path. It is loaded with a libc of
# its own, where a sanitizer's runtime cannot work.
sharedexec_SCRIPTS = libradixrank-metis.so
libradixrank-metis.so: src/core/mapping/metis_signals.c
	$(AM_V_CCLD)$(CC) -D_GNU_SOURCE $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -fno-sanitize=all \
		-shared -Wl,-z,defs -o $@ $(srcdir)/src/core/mapping/metis_signals.c -Wl,--no-as-needed -lm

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
radixrank_LDADD = libcommand.a $(CORE_LIBS)
radixrank_DEPENDENCIES = libcommand.a libcore.a

pkglibexec_SCRIPTS = radixrank-bench
radixrank-bench: src/tool/bench/worker.c
	$(AM_V_GEN)LD_RUN_PATH='$(MPI_CPPFLAGS:-I%=%)/../lib' $(MPI_ENV) $(MPICC) -std=gnu11 $(WARNINGS) $(CFLAGS) $(LDFLAGS) -o $@ \
		$(srcdir)/src/tool/bench/worker.c

COMMAND_PAGES = radixrank-advise.1 radixrank-map.1 \
	radixrank-bench.1 radixrank-compare.1 radixrank-doctor.1 radixrank-explain.1 \
	radixrank-export.1 radixrank-orders.1 radixrank-run.1 radixrank-select.1
nodist_man_MANS = $(COMMAND_PAGES)
$(COMMAND_PAGES): radixrank$(EXEEXT)
	$(AM_V_GEN)./radixrank $(@:radixrank-%.1=%) --man >$@.tmp && mv $@.tmp $@

CLEANFILES += $(UNITS) libradixrank-metis.so radixrank-bench $(COMMAND_PAGES) src/shim/wrappers.c
EXTRA_DIST += src/abi src/cli src/core src/tool $(RUNTIME_UNITS:units/%.cpp=src/%) src/runtime/runtime.map
EXTRA_DIST += $(wildcard $(srcdir)/src/shim/*.h) src/shim/generate_wrappers.py src/shim/shim.map
