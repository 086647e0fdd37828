TEST_EXTENSIONS = .sh
SH_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export TEST_ENVIRONMENT='$(abs_builddir)/test/environment.sh';

E2E_TESTS = \
	test/e2e/advise.sh \
	test/e2e/algorithms.sh \
	test/e2e/bench.sh \
	test/e2e/bounds.sh \
	test/e2e/cluster.sh \
	test/e2e/collectives.sh \
	test/e2e/command.sh \
	test/e2e/communicators.sh \
	test/e2e/compare.sh \
	test/e2e/cores.sh \
	test/e2e/detection.sh \
	test/e2e/devices.sh \
	test/e2e/differential.sh \
	test/e2e/dlsym.sh \
	test/e2e/doctor.sh \
	test/e2e/errors.sh \
	test/e2e/exports.sh \
	test/e2e/failed_runs.sh \
	test/e2e/interface.sh \
	test/e2e/invisible.sh \
	test/e2e/languages.sh \
	test/e2e/learn.sh \
	test/e2e/map.sh \
	test/e2e/matrices.sh \
	test/e2e/metis.sh \
	test/e2e/neighbours.sh \
	test/e2e/networks.sh \
	test/e2e/orders.sh \
	test/e2e/phases.sh \
	test/e2e/pinning.sh \
	test/e2e/recipes.sh \
	test/e2e/record.sh \
	test/e2e/run.sh \
	test/e2e/scalapack.sh \
	test/e2e/sessions.sh \
	test/e2e/settings.sh \
	test/e2e/site.sh \
	test/e2e/site_learning.sh \
	test/e2e/slurm_plugin.sh \
	test/e2e/staff.sh \
	test/e2e/start_up.sh \
	test/e2e/store.sh \
	test/e2e/surviving.sh \
	test/e2e/symbols.sh \
	test/e2e/ties.sh \
	test/e2e/unknown_mpi.sh \
	test/e2e/unusual_calls.sh \
	test/e2e/verdict.sh \
	test/e2e/via_launcher.sh \
	test/e2e/within_limits.sh
TESTS = $(E2E_TESTS)
check_PROGRAMS =
TEST_LINK_FLAGS = $(AM_LDFLAGS) -Wl,-rpath,'$$ORIGIN/../..'

units/unit_tests.cpp: always
	@$(call write_unit,test/unit)
CLEANFILES += units/unit_tests.cpp

RUNTIME_OBJECTS = $(filter-out %entry.o,$(libradixrank_runtime_$(MPI_FAMILY)_so_OBJECTS))

if HAVE_GTEST
check_PROGRAMS += test/bin/unit_tests
TESTS += test/bin/unit_tests
nodist_test_bin_unit_tests_SOURCES = units/unit_tests.cpp
test_bin_unit_tests_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS) $(GTEST_CFLAGS) -I$(srcdir)/test \
	-DSOURCE_FOLDER='"$(srcdir)"'
# The two libraries without their entry points, which only a job can reach.
LIBRARY_OBJECTS = $(RUNTIME_OBJECTS) \
	$(filter-out %dlsym.o %init.o %interface.o %start.o %wrappers.o,$(libradixrank_so_OBJECTS))
test_bin_unit_tests_LDFLAGS = $(TEST_LINK_FLAGS)
test_bin_unit_tests_LDADD = $(LIBRARY_OBJECTS) libcommand.a libabi.a $(CORE_LIBS) $(GTEST_LIBS)
test_bin_unit_tests_DEPENDENCIES = $(LIBRARY_OBJECTS) libcommand.a libabi.a libcore.a libradixrank-metis.so
endif

EXTRA_PROGRAMS = test/bin/core_bench test/bin/watching_bench
test_bin_core_bench_SOURCES = test/bench/core_bench.cpp
test_bin_core_bench_LDFLAGS = $(TEST_LINK_FLAGS)
test_bin_core_bench_LDADD = $(CORE_LIBS)
test_bin_core_bench_DEPENDENCIES = libcore.a libradixrank-metis.so
test_bin_watching_bench_SOURCES = test/bench/watching_bench.cpp
test_bin_watching_bench_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
test_bin_watching_bench_LDFLAGS = $(TEST_LINK_FLAGS)
test_bin_watching_bench_LDADD = $(RUNTIME_OBJECTS) $(CORE_LIBS)
test_bin_watching_bench_DEPENDENCIES = $(RUNTIME_OBJECTS) libcore.a libradixrank-metis.so

# The end-to-end tests compile their own MPI programs, as users do.
EXTRA_DIST += $(E2E_TESTS) test/programs test/released test/support test/unit
CLEANFILES += $(EXTRA_PROGRAMS)
EXTRA_DIST += test/learning_under_slurm.sh test/packaging.sh test/restart_chains.sh test/rollout.sh
EXTRA_DIST += $(wildcard $(addprefix $(srcdir)/test/bench/*.,c cpp py))
