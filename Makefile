# make builds the tools; make world, test, lint and bench are described in the README.
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
.DELETE_ON_ERROR:
.SECONDARY:

BUILD ?= build
CFLAGS ?= -O3 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
# These follow CFLAGS, since identical bytes on every machine depend on them.
LANGUAGE := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Ilib -fopenmp \
	-fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
LIBRARIES := -Wl,--as-needed -lpng -lz -lm

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)

# Each tools/NAME.mk describes tools that need a further library, and that make world does without.
# It adds them to EXTRA_TOOLS, and the sources in lib/ that only they use to EXTRA_SOURCES.
.DEFAULT_GOAL := all
include $(wildcard tools/*.mk)

CLI_SOURCES := $(filter-out $(EXTRA_SOURCES),$(wildcard lib/cli/*.c))
LIB_SOURCES := $(filter-out $(CLI_SOURCES) $(EXTRA_SOURCES),$(wildcard lib/*/*.c))
TOOL_SOURCES := $(wildcard tools/*.c)
ARCHIVES := $(BUILD)/lib/libgraben-cli.a $(BUILD)/lib/libgraben.a
PROGRAMS := $(patsubst tools/%.c,$(BUILD)/bin/%,$(TOOL_SOURCES))
SHARED := $(patsubst pipelines/%,$(BUILD)/share/graben/%,$(wildcard pipelines/*)) \
	$(addprefix $(BUILD)/share/graben/demo/,painting.png legend.json marks.json planet.json)

.PHONY: all core man clean
all: $(PROGRAMS) $(SHARED)
core: $(filter-out $(EXTRA_TOOLS:%=$(BUILD)/bin/graben-%),$(PROGRAMS)) $(SHARED)

# The folders' names travel in the environment, where neither Make nor a shell reads them as code.
override GRABEN_WORLD := $(or $(value WORLD),fixtures/demo)
override GRABEN_OUT := $(or $(value OUT),$(if $(value WORLD),,out))
override GRABEN_SEEDS := $(value SEEDS)
override GRABEN_RUN := $(value RUN)
export GRABEN_WORLD GRABEN_OUT GRABEN_SEEDS GRABEN_RUN
unexport WORLD OUT SEEDS RUN
MAKEOVERRIDES :=

# These are targets of a world. One run of graben make gets all that were asked for.
CORE_GOALS := world plan draft heightmap satellite tiles why seeds
WORLD_GOALS := $(CORE_GOALS) scatter walk views unreal unity godot jolt gltf web gis atlas publish
ASKED_GOALS := $(filter $(WORLD_GOALS),$(MAKECMDGOALS))
.PHONY: $(WORLD_GOALS) world-goals
$(WORLD_GOALS): world-goals ; @:
world-goals: $(if $(filter-out $(CORE_GOALS),$(ASKED_GOALS)),all,core)
	+@[ ! -x $(BUILD)/bin/graben-make ] || $(BUILD)/bin/graben make -C "$$GRABEN_WORLD" \
		OUT="$$GRABEN_OUT" SEEDS="$$GRABEN_SEEDS" RUN="$$GRABEN_RUN" $(ASKED_GOALS)

$(BUILD)/packages.stamp: tools/need-packages.sh
	@CC="$(CC)" CPPFLAGS="$(CPPFLAGS)" $< build
	@mkdir -p $(@D) && touch $@

$(call objects,$(EXTRA_SOURCES) $(EXTRA_TOOLS:%=tools/graben-%.c)): | $(BUILD)/extra-packages.stamp
$(BUILD)/extra-packages.stamp: $(BUILD)/packages.stamp
	@CC="$(CC)" CPPFLAGS="$(CPPFLAGS)" tools/need-packages.sh extra
	@touch $@

# Each file gets its name only when it is whole, so a killed build leaves nothing that looks done.
$(BUILD)/obj/%.o: %.c Makefile | $(BUILD)/packages.stamp
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(CC) $(CPPFLAGS) $(CFLAGS) $(LANGUAGE) $(WARNINGS) -MMD -MP -MT $@ -MF $@.d.tmp -c $< -o $@.tmp
	@mv $@.d.tmp $@.d && mv $@.tmp $@

$(BUILD)/lib/libgraben.a: $(call objects,$(LIB_SOURCES))
$(BUILD)/lib/libgraben-cli.a: $(call objects,$(CLI_SOURCES))
$(ARCHIVES):
	@mkdir -p $(@D)
	@rm -f $@.tmp && $(AR) qcs $@.tmp $^ && mv $@.tmp $@

copy = @mkdir -p $(@D) && cp $< $@.tmp && mv $@.tmp $@
link = @mkdir -p $(@D) && $(CC) $(CFLAGS) -fopenmp $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES) -o $@.tmp && mv $@.tmp $@

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(ARCHIVES)
	$(link)

$(BUILD)/share/graben/%: pipelines/%
	$(copy)

$(BUILD)/share/graben/demo/%: fixtures/demo/%
	$(copy)

man: all
	@tools/refresh-man.sh $(BUILD)/bin man/graben-*.1

include tests/tests.mk tests/bench/bench.mk

clean:
	rm -rf $(BUILD) out

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
