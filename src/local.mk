noinst_LIBRARIES = libcore.a
libcore_a_SOURCES = \
	src/core/base/error.cpp src/core/base/error.hpp \
	src/core/base/file.cpp src/core/base/file.hpp \
	src/core/base/quantity.cpp src/core/base/quantity.hpp \
	src/core/base/text.cpp src/core/base/text.hpp \
	src/core/bench/benchmark.cpp src/core/bench/benchmark.hpp \
	src/core/bench/results.cpp \
	src/core/compare/experiment.cpp src/core/compare/experiment.hpp \
	src/core/compare/output_match.cpp src/core/compare/output_match.hpp \
	src/core/compare/results.cpp src/core/compare/results.hpp \
	src/core/compare/session.cpp src/core/compare/session.hpp \
	src/core/compare/statistics.cpp src/core/compare/statistics.hpp \
	src/core/compare/store.cpp src/core/compare/store.hpp \
	src/core/compare/summary.cpp \
	src/core/config/config_file.cpp src/core/config/config_file.hpp \
	src/core/config/environment.cpp src/core/config/environment.hpp \
	src/core/config/keys.cpp src/core/config/keys.hpp \
	src/core/config/settings.cpp src/core/config/settings.hpp \
	src/core/doctor/diagnosis.cpp src/core/doctor/diagnosis.hpp \
	src/core/doctor/elf_file.cpp src/core/doctor/elf_file.hpp \
	src/core/draw/charts.cpp src/core/draw/charts.hpp \
	src/core/draw/machine_picture.cpp src/core/draw/machine_picture.hpp \
	src/core/draw/svg.cpp src/core/draw/svg.hpp \
	src/core/export/bindings.cpp src/core/export/bindings.hpp \
	src/core/export/distribution.cpp src/core/export/distribution.hpp \
	src/core/export/export.cpp src/core/export/export.hpp \
	src/core/export/host_list.cpp src/core/export/host_list.hpp \
	src/core/formats/json.hpp \
	src/core/formats/map_file.cpp src/core/formats/map_file.hpp \
	src/core/formats/report.cpp src/core/formats/report.hpp \
	src/core/formats/table.cpp src/core/formats/table.hpp \
	src/core/launch/candidates.cpp src/core/launch/candidates.hpp \
	src/core/launch/injection.cpp src/core/launch/injection.hpp \
	src/core/launch/probe.cpp src/core/launch/probe.hpp \
	src/core/launch/process.cpp src/core/launch/process.hpp \
	src/core/order/catalogue.cpp src/core/order/catalogue.hpp \
	src/core/order/hierarchy.cpp src/core/order/hierarchy.hpp \
	src/core/order/layout.cpp src/core/order/layout.hpp \
	src/core/order/level.cpp src/core/order/level.hpp \
	src/core/order/map.cpp src/core/order/map.hpp \
	src/core/order/metrics.cpp src/core/order/metrics.hpp \
	src/core/order/order.cpp src/core/order/order.hpp \
	src/core/order/order_spec.cpp src/core/order/order_spec.hpp \
	src/core/placement/plan.cpp src/core/placement/plan.hpp \
	src/core/topology/cluster.cpp src/core/topology/cluster.hpp \
	src/core/topology/cpu_set.cpp src/core/topology/cpu_set.hpp \
	src/core/topology/detect.cpp src/core/topology/detect.hpp \
	src/core/topology/location.hpp \
	src/core/topology/machine.cpp src/core/topology/machine.hpp \
	src/core/topology/node_slots.cpp src/core/topology/node_slots.hpp
CORE_LIBS = libcore.a $(HWLOC_LIBS) $(LIBCONFIG_LIBS) -ldl

# The two libraries are linked as programs: libtool cannot give the runtime its own libstdc++.
sharedexecdir = $(libdir)
sharedexec_PROGRAMS = libradixrank.so libradixrank-runtime.so

libradixrank_so_SOURCES = \
	src/shim/callbacks.c src/shim/callbacks.h \
	src/shim/compatibility.c src/shim/compatibility.h \
	src/shim/entries.c src/shim/entries.h \
	src/shim/init.c \
	src/shim/lookup.c src/shim/lookup.h \
	src/shim/message.c src/shim/message.h \
	src/shim/mpi_abi.h \
	src/shim/roll_call.c src/shim/roll_call.h \
	src/shim/runtime_abi.h \
	src/shim/start.c src/shim/start.h \
	src/shim/world.c src/shim/world.h
nodist_libradixrank_so_SOURCES = src/shim/wrappers.c
libradixrank_so_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
libradixrank_so_LDFLAGS = -shared -Wl,-z,defs -Wl,-soname,libradixrank.so \
	-Wl,--version-script=$(srcdir)/src/shim/shim.map
libradixrank_so_LDADD = -ldl
EXTRA_libradixrank_so_DEPENDENCIES = src/shim/shim.map

src/shim/wrappers.c: src/shim/generate_wrappers.py src/shim/mpi_abi.h config.status
	$(AM_V_GEN)$(MKDIR_P) src/shim && \
	$(CC) $(MPI_CPPFLAGS) $(CPPFLAGS) -E -x c $(srcdir)/src/shim/mpi_abi.h >$@.i && \
	$(PYTHON) $(srcdir)/src/shim/generate_wrappers.py $@.i >$@.tmp && rm $@.i && mv $@.tmp $@

libradixrank_runtime_so_SOURCES = \
	src/runtime/coordinator.cpp src/runtime/coordinator.hpp \
	src/runtime/exchange.cpp src/runtime/exchange.hpp \
	src/runtime/introduction.cpp src/runtime/introduction.hpp \
	src/runtime/start.cpp \
	src/runtime/survey.cpp src/runtime/survey.hpp
libradixrank_runtime_so_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
libradixrank_runtime_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-z,defs -Wl,--gc-sections \
	$(OWN_LIBSTDCXX) -Wl,--version-script=$(srcdir)/src/runtime/runtime.map
libradixrank_runtime_so_LDADD = $(CORE_LIBS)
libradixrank_runtime_so_DEPENDENCIES = libcore.a src/runtime/runtime.map

bin_PROGRAMS = radixrank
radixrank_SOURCES = \
	src/cli/bench.cpp \
	src/cli/command.cpp src/cli/command.hpp \
	src/cli/compare.cpp \
	src/cli/doctor.cpp \
	src/cli/explain.cpp \
	src/cli/export.cpp \
	src/cli/launch_options.cpp src/cli/launch_options.hpp \
	src/cli/machine_options.cpp src/cli/machine_options.hpp \
	src/cli/main.cpp \
	src/cli/orders.cpp \
	src/cli/run.cpp \
	src/cli/select.cpp
# It finds its other files by relative paths, so that an installation can be moved.
from_bindir = `$(PYTHON) -c 'import os, sys; print(os.path.relpath(*sys.argv[1:]))' '$(1)' '$(bindir)'`
radixrank_CPPFLAGS = $(AM_CPPFLAGS) $(CLI11_CFLAGS) \
	-DLIBDIR_FROM_BINDIR="\"$(call from_bindir,$(libdir))\"" \
	-DLIBEXECDIR_FROM_BINDIR="\"$(call from_bindir,$(pkglibexecdir))\""
radixrank_LDFLAGS = $(AM_LDFLAGS) $(OWN_LIBSTDCXX)
radixrank_LDADD = $(CORE_LIBS)
radixrank_DEPENDENCIES = libcore.a

pkglibexec_SCRIPTS = radixrank-bench
radixrank-bench: src/worker/bench_worker.c
	$(AM_V_GEN)$(MPI_ENV) $(MPICC) -std=gnu11 $(WARNINGS) $(CFLAGS) $(LDFLAGS) -o $@ \
		$(srcdir)/src/worker/bench_worker.c

COMMAND_PAGES = radixrank-bench.1 radixrank-compare.1 radixrank-doctor.1 radixrank-explain.1 \
	radixrank-export.1 radixrank-orders.1 radixrank-run.1 radixrank-select.1
nodist_man_MANS = $(COMMAND_PAGES)
$(COMMAND_PAGES): radixrank$(EXEEXT)
	$(AM_V_GEN)./radixrank $(@:radixrank-%.1=%) --man >$@.tmp && mv $@.tmp $@

CLEANFILES += radixrank-bench $(COMMAND_PAGES)
EXTRA_DIST += src/worker/bench_worker.c
EXTRA_DIST += src/shim/generate_wrappers.py src/shim/shim.map src/runtime/runtime.map
CLEANFILES += src/shim/wrappers.c
