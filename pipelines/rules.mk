# What every stage's rules are made of.
MAKEFLAGS += --no-builtin-rules --no-builtin-variables
SHELL := bash
.SHELLFLAGS := -o pipefail -c

# Precedes each heavy recipe: srun, say, on a cluster.
RUN ?=

flags := $(firstword -$(MAKEFLAGS))
dry_run := $(findstring n,$(flags))$(findstring q,$(flags))
announce := $(if $(findstring s,$(flags)),:,echo)

# $(call run,TOOL,ARGUMENTS): a recipe. The tool itself writes, syncs and renames.
run = $(eval planned.$@ := yes)@$(announce) "graben $1: making $@" >&2; $(RUN) "$$GRABEN" $1 $(QUIET) $2 --out $@

# from.LAYER names the grid that made a layer last, so the stages read in order, like a pipe.
# A layer that no pass has made so far, or that its grid turns out to lack, is left out. A pass
# that writes a layer only when it changes it amends the list instead, and the last one there wins.
provide = $(foreach layer,$2,$(eval from.$(layer) := $1))
amend = $(foreach layer,$2,$(eval from.$(layer) += $1))
takes = $(foreach layer,$1,$(foreach grid,$(from.$(layer)),--take $(layer)=grids/$(grid).grid))

# A rule depends on the witnesses of the layers that it reads and not on their grids, so a rerun
# that gives the same layers wakes nothing.
witnesses = $(foreach layer,$1,$(foreach grid,$(from.$(layer)),state/$(grid).$(layer).witness))

# $(call record,FILE,TEXT) gives FILE, having written the text there unless it was there already.
same = $(and $(findstring <$1>,<$2>),$(findstring <$2>,<$1>))
record = $(if $(call same,$(strip $(file <$1)),$(strip $2)),,$(file >$1,$(strip $2)))$1

# $(call product,TARGET,TOOL,LAYERS,ARGUMENTS): the tool makes the target from those layers. It is
# stale when they, the tool, its command line or a file in state/ that the line names has changed.
product = $(call rule,$1,$2,$3,$(strip $4 $(call takes,$3)))
rule = $(eval $(rule_text))
define rule_text
arguments.$1 := $4
$1: $(call witnesses,$3) state/$2.tool $(call record,state/$(subst /,-,$1).command,$2 $4) \
	$(filter state/%,$(subst @,,$4))
	$$(call run,$2,$$(arguments.$1))
endef

# $(call pass,NAME,TOOL,READS,MAKES,ARGUMENTS): a product grids/NAME.grid, whose flags are in
# state/NAME.args, and which later stages take the layers MAKES from.
pass = $(call product,grids/$1.grid,$2,$3,@state/$1.args $5)$(call provide,$1,$4)

# $(call beside,TARGET,FILE...): the target's recipe writes these files first, so it reruns if one
# has gone. $(call retire,FILE...) removes what a stage that is now switched off once made.
beside = $(eval $2: $1 ;)$(if $(filter-out $(wildcard $2),$2),$(eval $1: always))
retire = $(if $(dry_run),,$(if $(wildcard $1),$(shell rm -f $1)))
.PHONY: always

# A witness that did not change stays older than its grid, so this rule runs every time. A dry run
# would then take all that follows for stale; a recipe of just + makes it look at the date instead.
update_witness = @new=$$("$$GRABEN" info --witness --layer $(patsubst .%,%,$(suffix $*)) $<) && \
	{ [ -f $@ ] && [ "$$new" = "$$(<$@)" ] || { echo "$$new" > $@.new && mv $@.new $@; }; }

.SECONDEXPANSION:
state/%.witness: grids/$$(basename $$*).grid
	$(if $(dry_run),$(if $(planned.$<),@: $@,+),$(update_witness))
