# make test [ONLY="NAME..."] runs tests/unit/NAME.c and tests/shell/NAME.bats, by default all.
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*.c))
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))
TEST_WARNINGS := -Wall -Wextra -Wno-unused-parameter

.PHONY: test test-programs
test-programs: all $(if $(ONLY),$(filter $(ONLY:%=$(BUILD)/tests/%),$(UNIT_TESTS)),$(UNIT_TESTS))
test: test-programs
	@tests/run $(BUILD) $(ONLY)

$(BUILD)/test-packages.stamp: $(BUILD)/extra-packages.stamp
	@CC="$(CC)" CPPFLAGS="$(CPPFLAGS)" tools/need-packages.sh test
	@touch $@

$(call objects,$(wildcard tests/*/*.c)): | $(BUILD)/test-packages.stamp
$(BUILD)/obj/tests/%.o: LANGUAGE += -Itests
$(BUILD)/obj/tests/%.o: WARNINGS := $(TEST_WARNINGS)

$(BUILD)/tests/%: LIBRARIES += -lcmocka
$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(TEST_SUPPORT) $(BUILD)/lib/libgraben.a
	$(link)

include tests/lint.mk
