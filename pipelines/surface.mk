# What covers the ground, and where one can walk on it.
$(take_sculpted)

# The whole world's materials and colours, which serve where there are no tiles.
ifdef locks
$(call product,grids/splat.grid,splat,$(site_layers),@state/splat.args $(splat_rules) --made-only)
$(call product,surface.grid,keep,$(site_layers),--stage surface $(lock_flags) --made-only --in grids/splat.grid)
surface.grid: grids/splat.grid
else
$(call product,surface.grid,splat,$(site_layers),@state/splat.args $(splat_rules) --made-only)
endif
$(call product,grids/satellite.grid,hillshade,water height,@state/satellite.args --generalise --made-only --take color=surface.grid)
$(call product,satellite.png,export,,--format png --take lit=grids/satellite.grid)
grids/satellite.grid: surface.grid
satellite.png: grids/satellite.grid

$(call goal,satellite,satellite.png)

ground := tiles/tiles.txt $(tile_world) $(tile_surface)
scattered := tiles/scattered.txt

$(call goal,scatter,$(scattered))
$(call writes,$(scattered))
scatter: ; $(if $(dry_run),,@:)
$(scattered): tiles/tiles.txt always
	+@$(call traces,asks)$(MAKE) $(tile_flags) -f state/tile.mk $@
