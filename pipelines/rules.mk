# What every stage's rules are made of.
MAKEFLAGS += --no-builtin-rules --no-builtin-variables
.DEFAULT_GOAL := world
SHELL := bash
.SHELLFLAGS := -o pipefail -c

# Precedes each heavy recipe: srun, say, on a cluster.
RUN ?=

flags := $(firstword -$(MAKEFLAGS))
dry_run := $(findstring n,$(flags))$(findstring q,$(flags))
announce := $(if $(findstring s,$(flags)),:,echo)

# $(call tool,NAME): what stands for a program and for the rules that run it.
tool = state/$1.tool state/pipelines.stamp

# $(call layers,GRID,LAYER...): the witnesses of some layers of grids/GRID.grid. A pass depends on
# these and not on the grid, so a rerun that gives the same layers wakes nothing.
layers = $(foreach layer,$2,state/$1.$(layer).witness)

# $(call run,TOOL,ARGUMENTS): a recipe. The tool itself writes, syncs and renames.
run = $(eval planned.$@ := yes)@$(announce) "graben $1: making $@" >&2; $(RUN) "$$GRABEN" $1 $(QUIET) $2 --out $@

# A witness that did not change stays older than its grid, so this rule runs every time. A dry run
# would then take all that follows for stale; a recipe of just + makes it look at the date instead.
update_witness = @new=$$("$$GRABEN" info --witness --layer $(patsubst .%,%,$(suffix $*)) $<) && \
	{ [ -f $@ ] && [ "$$new" = "$$(<$@)" ] || { echo "$$new" > $@.new && mv $@.new $@; }; }

.SECONDEXPANSION:
state/%.witness: grids/$$(basename $$*).grid
	$(if $(dry_run),$(if $(planned.$<),@: $@,+),$(update_witness))
