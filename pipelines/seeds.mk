# Bakes a world for each of the seeds, from this build's snapshots, and makes a sheet of them.
include state/rules.mk

# Each is one job: its own passes neither go to a cluster nor use more than the job asked for.
bake = env MAKEFLAGS= "$$GRABEN" make $(QUIET) --snapshots state --seed $* OUT=seeds/$* RUN= \
	--memory-mb $(JOB_MB) $(if $(findstring s,$(flags)),-s)
baked := $(seeds:%=seeds/%/preview.png)
.DEFAULT_GOAL := seeds.png

seeds.png: $(baked) state/contact.tool $(call record,state/seeds.listed,seeds $(seeds))
	$(call run,contact,$(foreach seed,$(seeds),'seed $(seed)=seeds/$(seed)/preview.png'))

# A seed that is up to date does not wait in a cluster's queue to find that out.
$(baked): seeds/%/preview.png: always
	$(call traces,stale)$(call plans,seeds/$*/)@$(bake) -q || { $(announce) "graben make: making seeds/$*" >&2; $(RUN) $(bake); }
