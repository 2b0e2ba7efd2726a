# What can be known before the bake: the plan, and a draft.
rates := land uplift erodibility rain age lake lake_level depth course $(bed_layers)
solved := land lake lake_level discharge height
given := land erodibility course height
erupts_on := class jitter floor rain course $(solved)
goals := $(if $(fit),class summit)

# $(call meeting,NAME): a pass that solves round the locks.
meeting = $(call product,grids/$1.grid,meet,$(sort $(rates) $(solved)),@state/solve.args --made-only $(lock_flags))$\
	$(call provide,$1,$(solved))

# These solves are side branches: they leave the pipe's layers as they found them.
shore := $(from.land)

# The rain on a coarse first solve weights the discharge of the plan, the draft and the bake.
ifdef rain
$(call pass,first,solve,$(rates) $(goals),land height,--made-only)
$(call product,grids/rain.grid,climate,land height,@state/climate.args --made-only)
$(call provide,rain,rain)
# Relief goes as the inverse root of the weight. Floods do a river's work, and deserts have those too.
rain_weight := 'rain = clamp(sqrt(rain), 0.7, 2)'
$(call product,grids/rain-weight.grid,calc,rain,--made-only $(rain_weight))$(call provide,rain-weight,rain)
$(call provide,$(shore),land)
endif

plan_flags := @state/plan.args $(if $(glaciers),--glaciers)
plan_reads := land class uplift erodibility summit age depth lake rain $(if $(heightmap),height)
$(call product,plan.json,plan,$(plan_reads),$(plan_flags) --json)
$(call product,plan.txt,plan,$(plan_reads),$(plan_flags) --no-echo)
$(call goal,world,plan.json)
$(call goal,plan,plan.json plan.txt)
plan: ; @cat plan.txt

from_before := $(foreach layer,$(solved),$(layer)=$(from.$(layer)))
ifdef heightmap
$(call product,grids/draft.grid,dissect,$(given),@state/dissect-draft.args --made-only)$(call provide,draft,$(solved) uplift)
else
# A draft's last level needs no more iterations than a bake's, unless summits were fitted to more.
briefly := $(if $(valleys)$(fit),,--draft-iterations 6)
$(call pass,draft,$(if $(valleys),revise,solve),$(rates) $(goals),$(solved),$\
	--made-only $(briefly) $(pass_flags) $(valleys:%=--lock %))
endif
ifdef locks
$(call meeting,draft-meet)
endif
ifdef volcanoes
$(call product,grids/draft-volcanoes.grid,volcanoes,$(filter-out discharge,$(erupts_on)),@state/volcanoes.args --draft --made-only)
$(call provide,draft-volcanoes,land lake lake_level height)
endif
$(call product,grids/draft-relief.grid,hillshade,depth land height,@state/hillshade.args --tint --made-only)
$(call provide,draft-relief,relief)
$(call product,draft.png,export,relief,--format png)
$(foreach pair,$(from_before) relief=,$(eval from.$(subst =, := ,$(pair))))
$(call goal,draft,draft.png)
