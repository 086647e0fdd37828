pkglibexec_SCRIPTS = radixrank-bench
radixrank-bench: src/tool/bench/worker.c
	$(AM_V_GEN)LD_RUN_PATH='$(MPI_INCLUDE)/../lib' $(MPI_ENV) $(FIRST_MPICC) -std=gnu11 $(WARNINGS) $(CFLAGS) $(LDFLAGS) -o $@ \
		$(srcdir)/src/tool/bench/worker.c
CLEANFILES += radixrank-bench
