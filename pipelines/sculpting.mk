# Sculpts on the world's own cells. Marks and tiles are made from the ground as it was, since a tile is
# sculpted after its erosion. All that shows the ground reads the sculpted layers.
moved_layers := land water_cover water height
sculpted_layers := $(if $(sculpts),$(moved_layers:%=sculpted_%))
renaming := $(join $(sculpted_layers:%=%=),$(moved_layers))

# Only a tile can say whether the ground under a sculpt has moved.
sculpting := --drift-m 1000000 --made-only

ifdef sculpts
unsculpted := $(foreach layer,$(moved_layers),$(layer)=$(from.$(layer)))
$(call product,grids/sculpt.grid,sculpt,$(moved_layers),@state/sculpt-files.args $(sculpting))
grids/sculpt.grid: $(sculpts)
$(call provide,sculpt,$(moved_layers))
remade.grids/sculpted.grid := $(moved_layers)
$(call product,grids/sculpted.grid,pick,$(moved_layers),$(renaming))$(call provide,sculpted,$(sculpted_layers))

# A receipt must name a layer as world.grid does.
$(eval witnesses = $$(subst state/sculpt.,state/sculpted.sculpted_,$(value witnesses)))
endif

# The stages after $(take_sculpted) read that ground, until $(take_unsculpted).
take_sculpted = $(if $(sculpts),$(foreach layer,$(moved_layers),$(eval from.$(layer) := sculpt)))
take_unsculpted = $(foreach pair,$(unsculpted),$(eval from.$(subst =, := ,$(pair))))
$(take_unsculpted)
