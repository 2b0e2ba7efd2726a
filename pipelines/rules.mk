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

# In a dry run, what the first Make would give a second one may be missing.
ifneq ($(if $(in_turn),,$(dry_run)),)
.DEFAULT: ; @:
endif

# graben make asks the rules three questions, each in a dry run. With LISTING they print every file
# that is theirs, as $(call writes,FILE...) declares it; whatever else has a receipt is a leftover.
# With PLANNED, each recipe that would run prints what it writes, by $(call plans,...).
# With TRACED, it prints which prerequisites are newer than its target.
writes = $(strip $(foreach name,$1,$(eval declared.$(name) := yes)$(if $(LISTING),$(info name $(name)))))
plans = $(if $(PLANNED),$(info planned $1))
traces = $(if $(TRACED),$(info traced $1 $@ $?))

# $(call goal,NAME,FILE...): the phony target NAME stands for these files too.
goal = $(eval .PHONY: $1)$(eval $1: $2)$(eval files.$1 += $2)

# $(call job_for,FILE...,FLAGS) precedes every command that writes, and keeps the files' receipts.
# unlisted.TARGET stands for files whose names only the command knows, and which it records itself.
job_for = $(call plans,$1)"$$GRABEN-job" $(1:%=--makes=%) $2 --
undeclared = $(if $(in_turn),$(if $(declared.$@),,$(error the rule for $@ lacks $$(call writes,$@))))
job = $(undeclared)$(call traces,stale)$(eval planned.$@ := yes)$(call plans,$(unlisted.$@))$(call job_for,$@ $(sides.$@),$(job_flags.$@) $1)

# $(call run,TOOL,ARGUMENTS): a recipe. The tool itself writes, syncs and renames.
run = @$(announce) "graben $1: making $@" >&2; $(RUN) $(call job,$(lists)) "$$GRABEN-$1" $(QUIET) $2 --out $@

# The job that makes a grid lists its witnesses too, if any rule reads them. One on another machine
# does not, since Make might see the list's old date.
own_list = $(if $(remote),,$(filter state/%.layers,$(@:grids/%.grid=state/%.layers)))
lists = $(if $(declared.$(own_list)),$(eval listed.$@ := yes)--lists=$(own_list))

# from.LAYER names the grid that made a layer last, so the stages read in order, like a pipe.
# A layer that no pass has made so far, or that its grid turns out to lack, is left out.
provide = $(foreach layer,$2,$(eval from.$(layer) := $1))$\
	$(call writes,$(foreach grid,$1,state/$(grid).layers $(patsubst %,state/$(grid).%.witness,own-history $2)))
takes = $(foreach layer,$1,$(foreach grid,$(from.$(layer)),--take $(layer)=grids/$(grid).grid))

# A rule depends on the witnesses of the layers that it reads and not on their grids, so a rerun
# that gives the same layers wakes nothing.
witnesses = $(foreach layer,$1,$(foreach grid,$(from.$(layer)),state/$(grid).$(layer).witness))

# The flags of a pass that keeps what the locks hold. The lock of the valleys is $(valleys).
lock_flags = $(locks:%=--lock %)

# $(call record,FILE,TEXT) gives FILE, having written the text there unless it was there already.
same = $(and $(findstring <$1>,<$2>),$(findstring <$2>,<$1>))
holds = $(and $(realpath $1),$(call same,$(strip $(file <$1)),$(strip $2)))
claim = $(file >$(1:state/%=state/.graben-made/%.receipt),graben receipt 1)
record = $(call writes,$1)$(if $(LISTING)$(call holds,$1,$2),,$(call claim,$1)$(file >$1,$(strip $2)))$1

# A grid's own history has only its own pass, or a change upstream that left its layers alone would
# leave it telling of the old flags. $(call ancestors,LAYERS) are all the grids behind those layers,
# in the order of the stages. A product that sets chronicle.TARGET tells of them all.
ancestors = $(filter $(foreach layer,$1,$(lineage.$(from.$(layer)))),$(grids))
descend = $(eval grids += $1)$(eval lineage.$1 := $(call ancestors,$2) $1)
chronicled = $(if $(chronicle.$1),$(call ancestors,$2))

# Once the layers are final, a product's receipt says which of them it was made from. Those that
# a pass makes anew are not the world's until it has.
ground_flags = $(if $(is_final),$(addprefix --witness=,$(call witnesses,$1)))

# $(call product,TARGET,TOOL,LAYERS,ARGUMENTS): the tool makes the target from those layers. It is
# stale when they, the tool, its command line or a file in state/ that the line names has changed.
product = $(call rule,$1,$2,$3,$(strip $4 $(call takes,$3)),$(call chronicled,$1,$3))
rule = $(call writes,$1)$(eval $(rule_text))$(foreach grid,$(filter grids/%.grid,$1),$(call descend,$(basename $(notdir $1)),$3))
define rule_text
arguments.$1 := $4
job_flags.$1 := --history='$(5:%=grids/%.grid)' $(call ground_flags,$(filter-out $(remade.$1),$3))
$1: $(call witnesses,$3) $(5:%=state/%.own-history.witness) state/$2.tool \
	$(call record,state/$(subst /,-,$1).command,$2 $4 $5) $(filter state/%,$(subst @,,$4))
	$$(call run,$2,$$(arguments.$1))
endef

# $(call pass,NAME,TOOL,READS,MAKES,ARGUMENTS): a product grids/NAME.grid, whose flags are in
# state/NAME.args, and which later stages take the layers MAKES from.
pass = $(eval remade.grids/$1.grid := $4)$(call product,grids/$1.grid,$2,$3,@state/$1.args $5)$(call provide,$1,$4)

# The recipe of a file that stays older than its source while it has not changed, so that its rule
# runs every time. A dry run would then take all that follows for stale; a recipe of just + makes it
# look at the date instead. $(call follow,RECIPE) runs RECIPE only in earnest.
follow = $(if $(dry_run),$(if $(planned.$<),$(call traces,stale)$(eval planned.$@ := yes)@: $@,+),$1)

# The recipe of a copy that keeps its date while its bytes stay the same.
steady_copy = $(if $(dry_run),$(call plans,$@)$(call follow),@$(call job,--steady) cat $<)

# $(call beside,TARGET,FILE...): the target's recipe writes these files first, so it reruns if one
# has gone.
beside = $(call writes,$2)$(eval sides.$1 += $2)$(eval $2: $1 ; $$(call follow))$(if $(filter-out $(wildcard $2),$2),$(eval $1: always))
.PHONY: always

# A list that its grid's job did not leave is made here. Make itself copies out each witness that differs.
.PRECIOUS: state/%.layers
state/%.layers: grids/%.grid
	$(if $(if $(dry_run),,$(listed.$<)),,@$(call job,--capture) "$$GRABEN-info" --witness --with-history $<)

layer_witness = $(or $(filter $(patsubst .%,%,$(suffix $*))=%,$(file <$<)),absent)
.SECONDEXPANSION:
state/%.witness: state/$$(basename $$*).layers
	$(if $(dry_run),$(call follow),$(if $(call record,$@,$(layer_witness)),))
