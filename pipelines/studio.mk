# What the studio shows. The page adds its own sculpt as it is painted, so the ground has only the others.
$(take_unsculpted)
ifdef given_sculpts
$(call product,grids/given-sculpts.grid,sculpt,$(moved_layers),@state/given-sculpts.args $(sculpting))
grids/given-sculpts.grid: $(given_sculpts)
$(call provide,given-sculpts,$(moved_layers))
endif

# The rates as the solve gets them, whichever passes made them.
$(call product,grids/rates.grid,join,erodibility uplift)

# $(call level,NAME,LAYER=GRID...): the target studio-NAME makes those grids, and the studio reads
# in state/NAME.level which of them has each layer. Joining them would take longer than showing them.
level = $(call goal,studio-$1,$(call record,state/$1.level,$2) \
	$(sort $(foreach pair,$2,grids/$(lastword $(subst =, ,$(pair))).grid)))$(eval studio-$1: ; $$(if $$(dry_run),,@:))
latest = $(foreach layer,$1,$(from.$(layer):%=$(layer)=%))

# The sketch is the ground of the target draft: the solve, stopped short of its finest levels.
sketched := $(lastword $(filter draft draft-meet draft-volcanoes,$(grids)))
$(call level,sketch,$(patsubst %,%=$(sketched),height land lake lake_level) $(call latest,depth))
$(call level,final,$(call latest,height land water water_cover biome ice dune lava))
