# What every stage's rules are made of.
MAKEFLAGS += --no-builtin-rules --no-builtin-variables
SHELL := bash
.SHELLFLAGS := -o pipefail -c

# What lies here has checksums and can be made again, so it is not synced.
export GRABEN_SCRATCH := grids/

# The memory that a target's recipe needs, as graben plan reckons it.
JOB_MB = $(or $(memory_mb.$@),$(if $(filter tiles/%,$@),$(TILE_MB)),$(if $(filter %.exported views/%,$@),$(EXPORT_MB)),$(WORLD_MB))
admit = "$$GRABEN" admit --need-mb $(JOB_MB) --budget-mb $(MEMORY_MB) --lock state/memory.lock --

# RUN precedes each heavy recipe. On a cluster it is srun, say, which reads these variables. On one
# machine it holds the jobs of a second Make, which run side by side, to the budget of memory.
unexport RUN
remote := $(if $(value RUN),yes)
ifdef remote
export SLURM_MEM_PER_NODE = $(JOB_MB)
export SLURM_JOB_NAME = $@
unexport SLURM_MEM_PER_CPU
else ifndef in_turn
override RUN = $(admit)
endif

# A second Make that finds nothing to do says nothing.
ifndef in_turn
.SILENT:
endif

flags := $(firstword -$(MAKEFLAGS))
dry_run := $(findstring n,$(flags))$(findstring q,$(flags))
announce := $(if $(findstring s,$(flags)),:,echo)

# $(call run,TOOL,ARGUMENTS): a recipe. The tool itself writes, syncs and renames.
run = $(eval planned.$@ := yes)@$(announce) "graben $1: making $@" >&2; \
	$(call $(if $(meanwhile.$@),accompanied,alone),$(RUN) "$$GRABEN" $1 $(QUIET) $2 --out $@)
alone = $1

# The command meanwhile.TARGET runs beside the tool. It may fail unheard, so nothing may depend on its
# work. They share the cores, so a thread of the tool that has to wait soon gives up its own.
accompanied = trap 'kill $$(jobs -p) 2>/dev/null; wait; exit 143' INT TERM HUP; \
	$(meanwhile.$@) 2>/dev/null & GOMP_SPINCOUNT=3000 $1 & wait $$!; status=$$?; wait; exit $$status

# from.LAYER names the grid that made a layer last, so the stages read in order, like a pipe.
# A layer that no pass has made so far, or that its grid turns out to lack, is left out.
provide = $(foreach layer,$2,$(eval from.$(layer) := $1))
takes = $(foreach layer,$1,$(foreach grid,$(from.$(layer)),--take $(layer)=grids/$(grid).grid))

# A rule depends on the witnesses of the layers that it reads and not on their grids, so a rerun
# that gives the same layers wakes nothing.
witnesses = $(foreach layer,$1,$(foreach grid,$(from.$(layer)),state/$(grid).$(layer).witness))

# $(call record,FILE,TEXT) gives FILE, having written the text there unless it was there already.
same = $(and $(findstring <$1>,<$2>),$(findstring <$2>,<$1>))
record = $(if $(and $(realpath $1),$(call same,$(strip $(file <$1)),$(strip $2))),,$(file >$1,$(strip $2)))$1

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

# The recipe of a file that stays older than its source while it has not changed, so that its rule
# runs every time. A dry run would then take all that follows for stale; a recipe of just + makes it
# look at the date instead. $(call follow,RECIPE) runs RECIPE only in earnest.
follow = $(if $(dry_run),$(if $(planned.$<),$(eval planned.$@ := yes)@: $@,+),$1)

# $(call beside,TARGET,FILE...): the target's recipe writes these files first, so it reruns if one
# has gone. $(call retire,FILE...) removes what a stage that is now switched off once made.
beside = $(eval $2: $1 ; $$(call follow))$(if $(filter-out $(wildcard $2),$2),$(eval $1: always))
retire = $(call writes,$1)$(if $(dry_run),,$(if $(wildcard $1),$(shell rm -f $1)))
.PHONY: always

# graben make keeps the author's files out of the way of every target. $(call writes,FILE...) adds
# files and folders that a recipe writes or removes, and that are no rule's target.
writes = $(eval .unlisted: $1)

# One process lists the witnesses of a new grid, and Make itself copies out each one that differs.
.PRECIOUS: state/%.layers
state/%.layers: grids/%.grid
	$(eval planned.$@ := yes)@"$$GRABEN" info --witness $< > $@.new && mv $@.new $@

layer_witness = $(or $(filter $(patsubst .%,%,$(suffix $*))=%,$(file <$<)),absent)
.SECONDEXPANSION:
state/%.witness: state/$$(basename $$*).layers
	$(if $(dry_run),$(call follow),$(if $(call record,$@,$(layer_witness)),))
