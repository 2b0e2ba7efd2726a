# make fuzz [ONLY="PARSER..."] [FUZZ_S=20] runs libFuzzer on each parser, under the sanitizers. It
# starts from tests/fuzz/inputs/PARSER, which make test replays, so copy what it finds to there.
FUZZ_S ?= 20
FUZZ_OBJECTS := $(call objects,$(filter-out %/replay.c %/mutate.c,$(wildcard tests/fuzz/*.c)))
# Only what the parsers and their readers need is built.
FUZZED_SOURCES := $(filter-out $(EXTRA_SOURCES),$(call below,lib/base lib/grid lib/field lib/formats lib/mosaic,*.c)) \
	$(wildcard lib/cli/*.c lib/world/earthworks/*.c) lib/world/overlay/mark.c lib/world/settle/terrain.c \
	lib/measure/report/describe.c lib/tile/earthworks/carve.c \
	lib/cli/export/bundle_ledger.c tools/studio/patch.c tools/studio/scan.c

.PHONY: fuzz
fuzz: | $(BUILD)/test-packages.stamp
	@tools/need-packages.sh clang
	@$(MAKE) $(BUILD)/fuzz/tests/fuzzer BUILD=$(BUILD)/fuzz CC='$(LAUNCHER) clang' \
		CPPFLAGS=-DGRABEN_SANITIZE CFLAGS='-O1 -g1 -fno-sanitize-recover=all -Wno-pass-failed \
		-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow'
	@tests/fuzz/run.sh $(BUILD)/fuzz $(FUZZ_S) $(or $(ONLY),$(notdir $(wildcard tests/fuzz/inputs/*)))

# flags.c catches die, with which a tool refuses its command line.
$(BUILD)/tests/fuzzer: private LIBRARIES += -fsanitize=fuzzer -Wl,--wrap=die
$(BUILD)/tests/fuzzer: $(call objects,tests/fuzz/mutate.c) $(FUZZ_OBJECTS) $(BUILD)/lib/libfuzzed.a
	$(link)

$(BUILD)/lib/libfuzzed.a: $(call objects,$(FUZZED_SOURCES))
	$(archive)

# The replay links what the fuzzer does, so make test finds a source that the list above lacks.
test-programs: $(BUILD)/tests/replay
$(BUILD)/tests/replay: private LIBRARIES += -Wl,--wrap=die
$(BUILD)/tests/replay: $(call objects,tests/fuzz/replay.c) $(FUZZ_OBJECTS) $(BUILD)/lib/libfuzzed.a
	$(link)
