TEST_EXTENSIONS = .sh
SH_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export TEST_ENVIRONMENT='$(abs_builddir)/test/environment.sh';

E2E_TESTS = \
	test/e2e/advise.sh \
	test/e2e/cluster.sh \
	test/e2e/collectives.sh \
	test/e2e/command.sh \
	test/e2e/communicators.sh \
	test/e2e/compare.sh \
	test/e2e/detection.sh \
	test/e2e/errors.sh \
	test/e2e/interface.sh \
	test/e2e/invisible.sh \
	test/e2e/languages.sh \
	test/e2e/map.sh \
	test/e2e/neighbours.sh \
	test/e2e/orders.sh \
	test/e2e/record.sh \
	test/e2e/run.sh \
	test/e2e/scalapack.sh \
	test/e2e/settings.sh \
	test/e2e/symbols.sh
TESTS = $(E2E_TESTS)
check_PROGRAMS =

UNIT_TESTS = \
	test/unit/advice/advice_test.cpp \
	test/unit/base/file_test.cpp \
	test/unit/base/quantity_test.cpp \
	test/unit/base/text_test.cpp \
	test/unit/bench/benchmark_test.cpp \
	test/unit/collective/collective_test.cpp \
	test/unit/compare/experiment_test.cpp \
	test/unit/config/features_test.cpp \
	test/unit/config/settings_test.cpp \
	test/unit/export/export_test.cpp \
	test/unit/formats/map_file_test.cpp \
	test/unit/formats/report_test.cpp \
	test/unit/helpers.hpp \
	test/unit/launch/injection_test.cpp \
	test/unit/mapping/magc_test.cpp \
	test/unit/mapping/mapper_test.cpp \
	test/unit/mapping/ptram_test.cpp \
	test/unit/network/network_test.cpp \
	test/unit/order/hierarchy_test.cpp \
	test/unit/order/map_test.cpp \
	test/unit/order/metrics_test.cpp \
	test/unit/order/order_spec_test.cpp \
	test/unit/placement/plan_test.cpp \
	test/unit/topology/cpu_set_test.cpp \
	test/unit/topology/detect_test.cpp \
	test/unit/topology/node_slots_test.cpp \
	test/unit/traffic/matrix_file_test.cpp \
	test/unit/traffic/recording_test.cpp

# Compiled as one file, which reads GoogleTest's headers once and takes a fifth of the time.
test/bin/all_unit_tests.cpp: Makefile
	$(AM_V_GEN)$(MKDIR_P) test/bin && printf '#include "%s"\n' $(UNIT_TESTS:test/%=%) >$@
CLEANFILES += test/bin/all_unit_tests.cpp

if HAVE_GTEST
check_PROGRAMS += test/bin/unit_tests
TESTS += test/bin/unit_tests
nodist_test_bin_unit_tests_SOURCES = test/bin/all_unit_tests.cpp
test_bin_unit_tests_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS) -I$(srcdir)/test \
	-DSOURCE_FOLDER='"$(srcdir)"'
test_bin_unit_tests_LDADD = $(CORE_LIBS) $(GTEST_LIBS)
test_bin_unit_tests_DEPENDENCIES = libcore.a
endif

EXTRA_PROGRAMS = test/bin/core_bench
test_bin_core_bench_SOURCES = test/bench/core_bench.cpp
test_bin_core_bench_LDADD = $(CORE_LIBS)
test_bin_core_bench_DEPENDENCIES = libcore.a

# The end-to-end tests compile their own MPI programs, as users do.
EXTRA_DIST += $(UNIT_TESTS) $(E2E_TESTS) test/bench test/programs test/support
CLEANFILES += $(EXTRA_PROGRAMS)
EXTRA_DIST += test/packaging.sh
