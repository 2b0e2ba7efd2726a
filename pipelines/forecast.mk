# What can be known before the bake: the plan, and a draft.
rates := land uplift erodibility rain age
goals := $(if $(fit),class summit)

plan_reads := land class uplift erodibility summit age depth
$(call product,plan.json,plan,$(plan_reads),@state/plan.args --json)
$(call product,plan.txt,plan,$(plan_reads),@state/plan.args)
world: plan.json
plan: plan.json plan.txt ; @cat plan.txt

# A side branch: it leaves the pipe's layers as it found them.
shore := $(from.land)
$(call pass,draft,solve,$(rates) $(goals),land height,--made-only)
$(call product,grids/draft-relief.grid,hillshade,depth land height,@state/hillshade.args --tint --made-only)
$(call provide,draft-relief,relief)
$(call product,draft.png,export,relief,--format png)
$(call provide,$(shore),land)
$(call provide,,height relief)
draft: draft.png
