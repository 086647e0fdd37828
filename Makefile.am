# $(call relative_path,TO,FROM). The installed files find each other by such paths, so that an
# installation can be moved.
relative_path = `$(PYTHON) -c 'import os, sys; print(os.path.relpath(*sys.argv[1:]))' '$(1)' '$(2)'`

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) -I$(srcdir)/src -I$(srcdir)/include \
	$(HWLOC_CFLAGS) $(LIBCONFIG_CFLAGS) $(JSON_CFLAGS) $(YAML_CFLAGS) $(METIS_CFLAGS) \
	-DSYSCONFDIR_FROM_BINDIR="\"$(call relative_path,$(sysconfdir),$(bindir))\"" \
	-DSYSCONFDIR_FROM_LIBDIR="\"$(call relative_path,$(sysconfdir),$(libdir))\""
AM_CFLAGS = -std=gnu11 -fPIC -fvisibility=hidden $(WARNINGS)
AM_CXXFLAGS = -std=c++17 -fPIC -fvisibility=hidden -ffunction-sections $(OPTIMIZATION) $(WARNINGS)
AM_LDFLAGS = $(RUN_PATHS)
ARFLAGS = cr
DISTCHECK_CONFIGURE_FLAGS = MPICC='$(MPICC)'

include_HEADERS = include/radixrank.h include/radixrank.f90
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = radixrank.pc
dist_man_MANS = docs/man/radixrank.1 docs/man/radixrank.3 docs/man/radixrank.7
dist_doc_DATA = NEWS README
pagedir = $(docdir)/docs
dist_page_DATA = docs/advise.md docs/algorithms.md docs/architecture.md docs/collectives.md docs/communicators.md \
	docs/compare.md docs/costs.md docs/install.md docs/launchers.md docs/learning.md \
	docs/limits.md docs/mapping.md docs/matrices.md docs/measurements.md docs/model.md \
	docs/networks.md docs/nodes.md docs/recipes.md docs/recording.md docs/reports.md docs/settings.md docs/sites.md \
	docs/slurm.md docs/tutorial.md
programdir = $(pagedir)/examples
dist_program_DATA = docs/examples/halo.c docs/examples/slow-network.json docs/examples/summa.c
imagedir = $(pagedir)/images
dist_image_DATA = docs/images/bench.svg docs/images/compare.svg docs/images/explain.svg
exampledir = $(docdir)/config
dist_example_DATA = config/communicators.cfg config/portable.cfg config/simple.cfg config/site.cfg \
	config/tiles.map

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = scripts/completion/radixrank

moduledir = $(datadir)/modulefiles/radixrank
module_DATA = modulefiles/radixrank/$(VERSION)
toolsmoduledir = $(moduledir)-tools
toolsmodule_DATA = modulefiles/radixrank-tools/$(VERSION)
$(toolsmodule_DATA): MODULE_EDITS = -e 's/^set preloads 1/set preloads 0/'
$(module_DATA) $(toolsmodule_DATA): config/modulefile Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed $(MODULE_EDITS) \
		-e "s|^set bindir .*|set bindir {$(call relative_path,$(bindir),$(moduledir))}|" \
		-e "s|^set libdir .*|set libdir {$(call relative_path,$(libdir),$(moduledir))}|" \
		-e "s|^set mandir .*|set mandir {$(call relative_path,$(mandir),$(moduledir))}|" \
		$(srcdir)/config/modulefile >$@.tmp && mv $@.tmp $@

EXTRA_DIST = .clang-format .clang-tidy ruff.toml autogen.sh config/modulefile docs scripts \
	test/bundle.sh
EXTRA_DIST += config/easybuild/radixrank-$(VERSION).eb config/spack/spack_repo/radixrank/repo.yaml \
	config/spack/spack_repo/radixrank/packages/radixrank/package.py test/package_managers.sh
CLEANFILES = $(module_DATA) $(toolsmodule_DATA)

include src/local.mk
include test/local.mk
