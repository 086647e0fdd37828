noinst_LIBRARIES = libcore.a
libcore_a_SOURCES = \
	src/core/advice/advice.cpp src/core/advice/advice.hpp \
	src/core/advice/automatic.cpp src/core/advice/automatic.hpp \
	src/core/advice/briefing.cpp src/core/advice/briefing.hpp \
	src/core/advice/costs.cpp src/core/advice/costs.hpp \
	src/core/advice/mapping_job.cpp src/core/advice/mapping_job.hpp \
	src/core/advice/model.cpp src/core/advice/model.hpp \
	src/core/advice/page.cpp \
	src/core/base/bytes.hpp \
	src/core/base/error.cpp src/core/base/error.hpp \
	src/core/base/file.cpp src/core/base/file.hpp \
	src/core/base/quantity.cpp src/core/base/quantity.hpp \
	src/core/base/random.hpp \
	src/core/base/text.cpp src/core/base/text.hpp \
	src/core/bench/benchmark.cpp src/core/bench/benchmark.hpp \
	src/core/bench/level_costs.cpp src/core/bench/level_costs.hpp \
	src/core/bench/results.cpp \
	src/core/bench/runner.cpp src/core/bench/runner.hpp \
	src/core/collective/combining.cpp src/core/collective/combining.hpp \
	src/core/collective/heuristics.cpp src/core/collective/heuristics.hpp \
	src/core/collective/policy.cpp src/core/collective/policy.hpp \
	src/core/collective/tree.cpp src/core/collective/tree.hpp \
	src/core/compare/experiment.cpp src/core/compare/experiment.hpp \
	src/core/compare/output_match.cpp src/core/compare/output_match.hpp \
	src/core/compare/results.cpp src/core/compare/results.hpp \
	src/core/compare/session.cpp src/core/compare/session.hpp \
	src/core/compare/statistics.cpp src/core/compare/statistics.hpp \
	src/core/compare/store.cpp src/core/compare/store.hpp \
	src/core/compare/summary.cpp \
	src/core/config/config_file.cpp src/core/config/config_file.hpp \
	src/core/config/environment.cpp src/core/config/environment.hpp \
	src/core/config/features.cpp src/core/config/features.hpp \
	src/core/config/keys.cpp src/core/config/keys.hpp \
	src/core/config/settings.cpp src/core/config/settings.hpp \
	src/core/doctor/diagnosis.cpp src/core/doctor/diagnosis.hpp \
	src/core/doctor/elf_file.cpp src/core/doctor/elf_file.hpp \
	src/core/draw/charts.cpp src/core/draw/charts.hpp \
	src/core/draw/heat_map.cpp src/core/draw/heat_map.hpp \
	src/core/draw/machine_picture.cpp src/core/draw/machine_picture.hpp \
	src/core/draw/svg.cpp src/core/draw/svg.hpp \
	src/core/export/bindings.cpp src/core/export/bindings.hpp \
	src/core/export/distribution.cpp src/core/export/distribution.hpp \
	src/core/export/export.cpp src/core/export/export.hpp \
	src/core/export/gpu_script.cpp src/core/export/gpu_script.hpp \
	src/core/formats/host_list.cpp src/core/formats/host_list.hpp \
	src/core/formats/json.hpp \
	src/core/formats/map_file.cpp src/core/formats/map_file.hpp \
	src/core/formats/report.cpp src/core/formats/report.hpp \
	src/core/formats/table.cpp src/core/formats/table.hpp \
	src/core/launch/candidates.cpp src/core/launch/candidates.hpp \
	src/core/launch/injection.cpp src/core/launch/injection.hpp \
	src/core/launch/probe.cpp src/core/launch/probe.hpp \
	src/core/launch/process.cpp src/core/launch/process.hpp \
	src/core/mapping/anneal.cpp src/core/mapping/anneal.hpp \
	src/core/mapping/crew.cpp src/core/mapping/crew.hpp \
	src/core/mapping/graph.cpp src/core/mapping/graph.hpp \
	src/core/mapping/graph_tilings.cpp src/core/mapping/graph_tilings.hpp \
	src/core/mapping/grid.cpp src/core/mapping/grid.hpp \
	src/core/mapping/magc.cpp src/core/mapping/magc.hpp \
	src/core/mapping/mapper.cpp src/core/mapping/mapper.hpp \
	src/core/mapping/metis.cpp src/core/mapping/metis.hpp \
	src/core/mapping/multisection.cpp src/core/mapping/multisection.hpp \
	src/core/mapping/partition.cpp src/core/mapping/partition.hpp \
	src/core/mapping/ptram.cpp src/core/mapping/ptram.hpp \
	src/core/network/congestion.cpp src/core/network/congestion.hpp \
	src/core/network/infiniband.cpp src/core/network/infiniband.hpp \
	src/core/network/network.cpp src/core/network/network.hpp \
	src/core/network/routes.cpp src/core/network/routes.hpp \
	src/core/network/slurm.cpp src/core/network/slurm.hpp \
	src/core/network/slurm_yaml.cpp \
	src/core/order/catalogue.cpp src/core/order/catalogue.hpp \
	src/core/order/hierarchy.cpp src/core/order/hierarchy.hpp \
	src/core/order/layout.cpp src/core/order/layout.hpp \
	src/core/order/level.cpp src/core/order/level.hpp \
	src/core/order/map.cpp src/core/order/map.hpp \
	src/core/order/metrics.cpp src/core/order/metrics.hpp \
	src/core/order/order.cpp src/core/order/order.hpp \
	src/core/order/order_spec.cpp src/core/order/order_spec.hpp \
	src/core/order/ruler.cpp src/core/order/ruler.hpp \
	src/core/order/tiling.cpp src/core/order/tiling.hpp \
	src/core/placement/atlas.cpp src/core/placement/atlas.hpp \
	src/core/placement/plan.cpp src/core/placement/plan.hpp \
	src/core/placement/site.cpp src/core/placement/site.hpp \
	src/core/topology/cluster.cpp src/core/topology/cluster.hpp \
	src/core/topology/cpu_set.cpp src/core/topology/cpu_set.hpp \
	src/core/topology/detect.cpp src/core/topology/detect.hpp \
	src/core/topology/gpu.cpp src/core/topology/gpu.hpp \
	src/core/topology/location.hpp \
	src/core/topology/machine.cpp src/core/topology/machine.hpp \
	src/core/topology/machine_gpus.cpp \
	src/core/topology/node_slots.cpp src/core/topology/node_slots.hpp \
	src/core/traffic/dense_matrix.cpp src/core/traffic/dense_matrix.hpp \
	src/core/traffic/matrix_file.cpp src/core/traffic/matrix_file.hpp \
	src/core/traffic/recording.cpp src/core/traffic/recording.hpp \
	src/core/traffic/traffic.cpp src/core/traffic/traffic.hpp \
	src/core/traffic/workload.cpp src/core/traffic/workload.hpp
CORE_LIBS = libcore.a $(HWLOC_LIBS) $(LIBCONFIG_LIBS) $(YAML_LIBS) -ldl -lpthread

# The two libraries are linked as programs: libtool cannot give the runtime its own libstdc++.
sharedexecdir = $(libdir)
sharedexec_PROGRAMS = libradixrank.so libradixrank-runtime.so

libradixrank_so_SOURCES = \
	src/shim/callbacks.c src/shim/callbacks.h \
	src/shim/compatibility.c src/shim/compatibility.h \
	src/shim/entries.c src/shim/entries.h \
	src/shim/init.c \
	src/shim/interface.c \
	src/shim/loader.c src/shim/loader.h \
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
	src/runtime/attribute.hpp \
	src/runtime/collectives/allgather.cpp \
	src/runtime/collectives/buffer.cpp src/runtime/collectives/buffer.hpp \
	src/runtime/collectives/dispatch.cpp src/runtime/collectives/dispatch.hpp \
	src/runtime/collectives/neighbourhood.cpp src/runtime/collectives/neighbourhood.hpp \
	src/runtime/collectives/rooted.cpp \
	src/runtime/collectives/team.cpp src/runtime/collectives/team.hpp \
	src/runtime/communicators/creation.cpp src/runtime/communicators/creation.hpp \
	src/runtime/communicators/hsplit.cpp src/runtime/communicators/hsplit.hpp \
	src/runtime/communicators/renumber.cpp src/runtime/communicators/renumber.hpp \
	src/runtime/communicators/sessions.cpp src/runtime/communicators/sessions.hpp \
	src/runtime/communicators/topologies.cpp src/runtime/communicators/topologies.hpp \
	src/runtime/device_memory.cpp src/runtime/device_memory.hpp \
	src/runtime/entry.cpp \
	src/runtime/hooks.cpp src/runtime/hooks.hpp \
	src/runtime/members.cpp src/runtime/members.hpp \
	src/runtime/mpi.hpp \
	src/runtime/record/books.cpp src/runtime/record/books.hpp \
	src/runtime/record/collective_calls.cpp \
	src/runtime/record/persistent.cpp src/runtime/record/persistent.hpp \
	src/runtime/record/recorder.cpp src/runtime/record/recorder.hpp \
	src/runtime/record/tally.cpp src/runtime/record/tally.hpp \
	src/runtime/record/transfers.cpp \
	src/runtime/start/conversation.cpp src/runtime/start/conversation.hpp \
	src/runtime/start/coordinator.cpp src/runtime/start/coordinator.hpp \
	src/runtime/start/exchange.cpp src/runtime/start/exchange.hpp \
	src/runtime/start/introduction.cpp src/runtime/start/introduction.hpp \
	src/runtime/start/survey.cpp src/runtime/start/survey.hpp
libradixrank_runtime_so_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
libradixrank_runtime_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-z,defs -Wl,--gc-sections \
	$(OWN_LIBSTDCXX) -Wl,--version-script=$(srcdir)/src/runtime/runtime.map
libradixrank_runtime_so_LDADD = $(CORE_LIBS)
libradixrank_runtime_so_DEPENDENCIES = libcore.a src/runtime/runtime.map

bin_PROGRAMS = radixrank
radixrank_SOURCES = \
	src/cli/advise.cpp \
	src/cli/bench.cpp \
	src/cli/command.cpp src/cli/command.hpp \
	src/cli/compare.cpp \
	src/cli/doctor.cpp \
	src/cli/explain.cpp \
	src/cli/export.cpp \
	src/cli/launch_options.cpp src/cli/launch_options.hpp \
	src/cli/machine_options.cpp src/cli/machine_options.hpp \
	src/cli/main.cpp \
	src/cli/map.cpp \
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
	$(AM_V_GEN)LD_RUN_PATH='$(MPI_CPPFLAGS:-I%=%)/../lib' $(MPI_ENV) $(MPICC) -std=gnu11 $(WARNINGS) $(CFLAGS) $(LDFLAGS) -o $@ \
		$(srcdir)/src/worker/bench_worker.c

COMMAND_PAGES = radixrank-advise.1 radixrank-map.1 \
	radixrank-bench.1 radixrank-compare.1 radixrank-doctor.1 radixrank-explain.1 \
	radixrank-export.1 radixrank-orders.1 radixrank-run.1 radixrank-select.1
nodist_man_MANS = $(COMMAND_PAGES)
$(COMMAND_PAGES): radixrank$(EXEEXT)
	$(AM_V_GEN)./radixrank $(@:radixrank-%.1=%) --man >$@.tmp && mv $@.tmp $@

CLEANFILES += radixrank-bench $(COMMAND_PAGES)
EXTRA_DIST += src/worker/bench_worker.c
EXTRA_DIST += src/shim/generate_wrappers.py src/shim/shim.map src/runtime/runtime.map
CLEANFILES += src/shim/wrappers.c
