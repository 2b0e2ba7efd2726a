# Checks that each need whole builds of their own, and so are no part of make test.
#   make test-install    installs from the tarball and from a clone, and unpacks the Debian package
#   make test-portable   compares the bytes of gcc, of clang with POSIX alone, and of aarch64,
#                        and those under each version of jq and Make
PORTABLE_CFLAGS ?= -O3
LAUNCHER ?= $(shell command -v ccache)
ARM_ROOT := $(BUILD)/aarch64-root
run_bats = @GRABEN_BUILD='$(abspath $(BUILD))' OMP_WAIT_POLICY=passive env -u MAKEFLAGS -u MAKELEVEL \
	bats --tap --print-output-on-failure $1

.PHONY: test-install test-portable build-clang build-aarch64
test-install: all | $(BUILD)/test-packages.stamp
	@tools/need-packages.sh deb install
	$(call run_bats,tests/install/fresh.bats)

VERSIONS := $(addprefix $(BUILD)/versions/,jq-1.6 jq-1.7 jq-1.8 make-4.3 make-4.4)
$(VERSIONS):
	@command -v micromamba >/dev/null || { echo "make test-portable needs micromamba: see mamba.readthedocs.io" >&2; exit 2; }
	flock $(BUILD) micromamba create -y -q -p "$(abspath $@)" --override-channels -c conda-forge $(subst -,=,$(@F))

$(VERSIONS): | $(BUILD)/portable-packages.stamp
test-portable: core build-clang build-aarch64 $(VERSIONS)
	$(call run_bats,tests/install/portable.bats)

$(BUILD)/portable-packages.stamp: $(BUILD)/test-packages.stamp
	@tools/need-packages.sh clang aarch64
	@touch $@

$(ARM_ROOT): | $(BUILD)/portable-packages.stamp
	@tests/install/sysroot.sh $@

# _DEFAULT_SOURCE leaves only those additions to POSIX that the BSDs and macOS have too.
build-clang: | $(BUILD)/portable-packages.stamp
	@$(MAKE) all BUILD=$(BUILD)/clang CC='$(LAUNCHER) clang' SYSTEM='-D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE' \
		CFLAGS='$(PORTABLE_CFLAGS) -Werror'

build-aarch64: | $(ARM_ROOT)
	@$(MAKE) core BUILD=$(BUILD)/aarch64 CC='$(LAUNCHER) aarch64-linux-gnu-gcc' AR=aarch64-linux-gnu-ar \
		CFLAGS='$(PORTABLE_CFLAGS)' CPPFLAGS='-isystem $(ARM_ROOT)/usr/include' \
		LDFLAGS=-L$(ARM_ROOT)/usr/lib/aarch64-linux-gnu
