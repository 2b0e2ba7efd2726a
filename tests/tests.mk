# make test [ONLY="NAME..."] runs tests/unit/NAME.c and tests/shell/NAME.bats, by default all.
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*.c))
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))
TEST_WARNINGS := -Wall -Wextra -Wno-unused-parameter

.PHONY: test test-programs web-packages
test-programs: all web-packages $(if $(ONLY),$(filter $(ONLY:%=$(BUILD)/tests/%),$(UNIT_TESTS)),$(UNIT_TESTS))
test: test-programs
	@tests/run $(BUILD) $(ONLY)

# make test-cluster builds on a private Slurm cluster, which it starts and stops.
.PHONY: test-cluster
test-cluster: core
	@tools/need-packages.sh cluster
	@tests/cluster/run.sh $(BUILD)

$(BUILD)/test-packages.stamp: $(BUILD)/extra-packages.stamp
	@CC="$(CC)" CPPFLAGS="$(CPPFLAGS)" tools/need-packages.sh test
	@touch $@

# The copy of the lock file says what is installed, whatever the dates.
WEB_MODULES := tests/web/node_modules
web-packages: | $(BUILD)/test-packages.stamp
	@cmp -s tests/web/package-lock.json $(WEB_MODULES)/.installed || { \
		echo "graben: installing the npm packages of tests/web" >&2 && cd tests/web && \
		npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2 && \
		cp package-lock.json node_modules/.installed; }

$(call objects,$(wildcard tests/*/*.c)): | $(BUILD)/test-packages.stamp
$(BUILD)/obj/tests/%.o: LANGUAGE += -Itests
$(BUILD)/obj/tests/%.o: WARNINGS := $(TEST_WARNINGS)

$(BUILD)/tests/%: LIBRARIES += -lcmocka
$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(TEST_SUPPORT) $(BUILD)/lib/libgraben.a
	$(link)

include tests/lint.mk tests/fuzz/fuzz.mk tests/install/install.mk
