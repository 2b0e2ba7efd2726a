# make bench [ONLY="CASE..."] [PEERS=DIR] [SHRINK=N] times the tools beside their peers.
# make bench-peers installs those peers in PEERS, from conda-forge.
PEERS ?= $(BUILD)/peers
# Debian's, since it is the one that has Debian's numpy.
BENCH_PYTHON ?= /usr/bin/python3
SHRINK ?= 1

.PHONY: bench bench-planet bench-peers
bench: all
	@tools/need-packages.sh bench
	@$(BENCH_PYTHON) -B tests/bench/bench.py --build $(BUILD) --peers "$(PEERS)" --shrink $(SHRINK) $(ONLY)

bench-planet: ONLY := planet growth edit
bench-planet: bench

# RichDEM 2.3 imports pkg_resources, which later versions of setuptools dropped.
bench-peers:
	@command -v micromamba >/dev/null || { echo "make bench-peers needs micromamba: see mamba.readthedocs.io" >&2; exit 2; }
	micromamba create -y -q -p "$(abspath $(PEERS))" --override-channels -c conda-forge \
		python=3.13 numpy fastscapelib-f2py=2.8.4 richdem=2.3.0 landlab=2.10.1 'setuptools<81'
	"$(PEERS)/bin/python" -c 'import fastscapelib_fortran, landlab, richdem'
