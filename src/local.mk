noinst_LIBRARIES = libcore.a
libcore_a_SOURCES = \
	src/core/base/error.cpp src/core/base/error.hpp \
	src/core/base/file.cpp src/core/base/file.hpp \
	src/core/base/text.cpp src/core/base/text.hpp \
	src/core/config/config_file.cpp src/core/config/config_file.hpp \
	src/core/config/environment.cpp src/core/config/environment.hpp \
	src/core/config/keys.cpp src/core/config/keys.hpp \
	src/core/config/settings.cpp src/core/config/settings.hpp \
	src/core/formats/map_file.cpp src/core/formats/map_file.hpp \
	src/core/formats/report.cpp src/core/formats/report.hpp \
	src/core/order/hierarchy.cpp src/core/order/hierarchy.hpp \
	src/core/order/layout.cpp src/core/order/layout.hpp \
	src/core/order/level.cpp src/core/order/level.hpp \
	src/core/order/map.cpp src/core/order/map.hpp \
	src/core/order/order.cpp src/core/order/order.hpp \
	src/core/order/order_spec.cpp src/core/order/order_spec.hpp \
	src/core/placement/plan.cpp src/core/placement/plan.hpp \
	src/core/topology/cpu_set.cpp src/core/topology/cpu_set.hpp \
	src/core/topology/detect.cpp src/core/topology/detect.hpp \
	src/core/topology/location.hpp \
	src/core/topology/machine.cpp src/core/topology/machine.hpp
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

EXTRA_DIST += src/shim/generate_wrappers.py src/shim/shim.map src/runtime/runtime.map
CLEANFILES += src/shim/wrappers.c
