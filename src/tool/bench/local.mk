# The benchmark's MPI program is compiled once for each ABI, and linked to no MPI. radixrank-bench
# loads it. They have no run path, in which MPI's library could find our dependencies for its own.
pkglibexec_PROGRAMS = radixrank-bench
radixrank_bench_SOURCES = src/tool/bench/load_worker.c
radixrank_bench_LDFLAGS =
radixrank_bench_LDADD = -ldl

radixrank_CPPFLAGS += -DMPI_LIBRARIES='"$(MPI_LIBRARIES)"'
WORKER_COMPILE_FLAGS = $(AM_CFLAGS) -fvisibility=default

if WITH_MPICH
pkglibexec_PROGRAMS += radixrank-bench-mpich.so
endif
radixrank_bench_mpich_so_SOURCES = src/tool/bench/worker.c
radixrank_bench_mpich_so_CPPFLAGS = $(MPICH_CPPFLAGS)
radixrank_bench_mpich_so_CFLAGS = $(WORKER_COMPILE_FLAGS)
radixrank_bench_mpich_so_LDFLAGS = -shared

if WITH_OPENMPI
pkglibexec_PROGRAMS += radixrank-bench-openmpi.so
endif
radixrank_bench_openmpi_so_SOURCES = src/tool/bench/worker.c
radixrank_bench_openmpi_so_CPPFLAGS = $(OPENMPI_CPPFLAGS)
radixrank_bench_openmpi_so_CFLAGS = $(WORKER_COMPILE_FLAGS)
radixrank_bench_openmpi_so_LDFLAGS = -shared

if WITH_STANDARD
pkglibexec_PROGRAMS += radixrank-bench-standard.so
endif
radixrank_bench_standard_so_SOURCES = src/tool/bench/worker.c
radixrank_bench_standard_so_CPPFLAGS = $(STANDARD_CPPFLAGS)
radixrank_bench_standard_so_CFLAGS = $(WORKER_COMPILE_FLAGS)
radixrank_bench_standard_so_LDFLAGS = -shared
