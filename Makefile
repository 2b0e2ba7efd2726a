# make builds the tools; make world, test, lint and bench are described in the README.
ifneq ($(filter 3.% 4.0 4.1,$(MAKE_VERSION)),)
$(error graben needs GNU Make 4.2 or later, and this is $(MAKE_VERSION); see man/graben-install.7)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
.DELETE_ON_ERROR:
.SECONDARY:

BUILD ?= build
CFLAGS ?= -O3 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
# What Linux adds to POSIX only makes things quicker, and the code does without it where it must.
ifeq ($(shell uname -s),Darwin)
SYSTEM ?= -D_DARWIN_C_SOURCE -Dst_atim=st_atimespec -Dst_mtim=st_mtimespec -Dst_ctim=st_ctimespec
LIBRARIES := -lpng -lz -lm -liconv
else
SYSTEM ?= -D_GNU_SOURCE
LIBRARIES := -Wl,--as-needed -lpng -lz -lm
endif
# These follow CFLAGS, since identical bytes on every machine depend on them.
LANGUAGE := -std=c11 $(SYSTEM) -D_FILE_OFFSET_BITS=64 -Ilib -Itools -fopenmp \
	-fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math

ENGINES := $(sort $(basename $(notdir $(wildcard lib/export/targets/*.c))))

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
# $(call below,FOLDER...,PATTERN): the files that match, at any depth.
below = $(foreach folder,$1,$(wildcard $(folder)/$2) $(call below,$(patsubst %/.,%,$(wildcard $(folder)/*/.)),$2))

# Each tools/NAME.mk describes tools that need a further library, and that make world does without.
# It adds them to EXTRA_TOOLS, and the sources that only they use to EXTRA_SOURCES.
.DEFAULT_GOAL := all
include $(wildcard tools/*.mk)

# Each main is in tools/. The rest of a large program is in a folder beside it.
TOOL_SOURCES := $(wildcard tools/*.c)
PART_SOURCES := $(filter-out tools/install/% $(EXTRA_SOURCES),$(wildcard tools/*/*.c))
CLI_SOURCES := $(filter-out $(EXTRA_SOURCES),$(call below,lib/cli,*.c))
LIB_SOURCES := $(filter-out lib/cli/% $(EXTRA_SOURCES),$(call below,lib,*.c))
ARCHIVES := $(addprefix $(BUILD)/lib/,libgraben-parts.a libgraben-cli.a libgraben.a)
PROGRAMS := $(patsubst tools/%.c,$(BUILD)/bin/%,$(TOOL_SOURCES))
CORE_PROGRAMS := $(filter-out $(EXTRA_TOOLS:%=$(BUILD)/bin/graben-%),$(PROGRAMS))
SHARED := $(patsubst pipelines/%,$(BUILD)/share/graben/%,$(wildcard pipelines/*)) \
	$(addprefix $(BUILD)/share/graben/,splat.flat scatter.flat) \
	$(addprefix $(BUILD)/share/graben/demo/,painting.png legend.json marks.json planet.json)

.PHONY: all core man clean
all: $(PROGRAMS) $(SHARED) $(BUILD)/all.symbols
core: $(CORE_PROGRAMS) $(SHARED) $(BUILD)/core.symbols

# The folders' names travel in the environment, where neither Make nor a shell reads them as code.
override GRABEN_WORLD := $(or $(value WORLD),fixtures/demo)
override GRABEN_OUT := $(or $(value OUT),$(if $(value WORLD),,out))
override GRABEN_SEEDS := $(value SEEDS)
override GRABEN_RUN := $(value RUN)
export GRABEN_WORLD GRABEN_OUT GRABEN_SEEDS GRABEN_RUN
unexport WORLD OUT SEEDS RUN
MAKEOVERRIDES :=

# These are targets of a world. One run of graben make gets all that were asked for.
CORE_GOALS := world plan draft check marks-draft heightmap satellite tiles why seeds
WORLD_GOALS := $(CORE_GOALS) scatter walk volumes views $(ENGINES) gltf web gis atlas publish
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

$(call objects,lib/export/engines/region.c): lib/export/targets
%/lib/export/engines/region.o %/lib/export/engines/region.c.ok: private LANGUAGE += \
	'-DENGINES=$(foreach name,$(ENGINES),ENGINE($(name)))'

$(BUILD)/all.symbols: $(call objects,$(EXTRA_SOURCES))
$(BUILD)/all.symbols $(BUILD)/core.symbols: $(call objects,$(LIB_SOURCES) $(CLI_SOURCES) $(PART_SOURCES))
	@tools/check-symbols.sh $^ && touch $@

archive = @mkdir -p $(@D) && rm -f $@.tmp && $(AR) qcs $@.tmp $^ && mv $@.tmp $@

$(BUILD)/lib/libgraben.a: $(call objects,$(LIB_SOURCES))
$(BUILD)/lib/libgraben-cli.a: $(call objects,$(CLI_SOURCES))
$(BUILD)/lib/libgraben-parts.a: $(call objects,$(PART_SOURCES))
$(ARCHIVES):
	$(archive)

copy = @mkdir -p $(@D) && cp $< $@.tmp && mv $@.tmp $@
link = @mkdir -p $(@D) && $(CC) $(CFLAGS) -fopenmp $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES) -o $@.tmp && mv $@.tmp $@

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(ARCHIVES)
	$(link)

# graben --help has the headings and the order of graben(1), and each page's own summary.
$(BUILD)/obj/tools/graben.o $(BUILD)/lint/tools/graben.c.ok: $(BUILD)/include/tool_list.h
$(BUILD)/obj/tools/graben.o $(BUILD)/lint/tools/graben.c.ok: private LANGUAGE += -I$(BUILD)/include
$(BUILD)/include/tool_list.h: tools/list-tools.awk $(wildcard man/graben-*.1) man/graben.1
	@mkdir -p $(@D) && awk -f $^ >$@.tmp && mv $@.tmp $@

$(BUILD)/share/graben/%: pipelines/%
	$(copy)

$(BUILD)/share/graben/%.jq: pipelines/%.jq $(wildcard pipelines/*.jq) pipelines/options.json tools/link-jq.awk | $(BUILD)/packages.stamp
	@mkdir -p $(@D) && awk -v lean=1 -f tools/link-jq.awk $< >$@.tmp && mv $@.tmp $@

# The usual rules are flattened here, and not for every tile.
$(BUILD)/share/graben/%.flat: pipelines/%.json $(BUILD)/share/graben/%.jq $(BUILD)/share/graben/options.json
	@{ jq -Rs . $< && cat $<; } | jq -L $(@D) --stream -nrf $(@D)/$*.jq >$@.tmp
	@! grep '^error ' $@.tmp && mv $@.tmp $@

$(BUILD)/share/graben/demo/%: fixtures/demo/%
	$(copy)

# The pages' OPTIONS, and the ranges of the keys in a world's JSON, come from the option tables.
man: $(PROGRAMS)
	@tools/refresh-man.sh $(BUILD)/bin man/graben-*.1
	@tools/refresh-options.sh $(BUILD)/bin >$(BUILD)/options.json
	@cmp -s $(BUILD)/options.json pipelines/options.json || cp $(BUILD)/options.json pipelines/

include tools/install/install.mk tests/tests.mk tests/bench/bench.mk

clean:
	rm -rf $(BUILD)

-include $(call below,$(BUILD)/obj,*.d)
