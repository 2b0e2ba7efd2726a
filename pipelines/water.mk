# Drainage, rivers and lakes, and the finished grid.
ifdef locks
$(call restoring,locked-cover,class rock erodibility biome temperature rain $(season_layers) $(filter-out ice,$(cover_layers)))
endif
is_final := yes

# Lakes may dry up, but for those of the painting, which are the lakes that uplift marked.
# A runoff that the author gives stands in for the climate.
$(call pass,rivers,rivers,$(if $(even_runoff),,rain evaporation) bed_contrast land lake lake_level distributary course ice dune dune_supply height,\
	$(if $(even_runoff),,lake lake_level salt discharge) basin water_cover water,\
	--made-only --painted grids/uplift.grid $(lock_flags) \
	--rivers rivers.geojson --lakes lakes.geojson --table grids/rivers.table)
grids/rivers.grid: $(if $(heightmap),,state/uplift.lake.witness)
$(call beside,grids/rivers.grid,rivers.geojson lakes.geojson grids/rivers.table)
$(call pass,mfd,mfd,land lake dune_supply dune_room height,area,--made-only)

ifdef locks
$(call restoring,locked,discharge basin salt water_cover water area)
endif

ifdef strata
$(call product,grids/bed.grid,strata,bed_top bed_thickness height,--tones --made-only)$(call provide,bed,bed)
endif

include state/sculpting.mk

world_layers := class rock $(if $(strata),bed) erodibility biome temperature rain $(season_layers) $(cover_layers) $(bed_layers) $(dune_layers) \
	land lake lake_level course distributary sediment exposure discharge basin salt water_cover water area height
chronicle.world.grid := yes
$(call product,world.grid,join,$(world_layers) $(sculpted_layers))
$(take_sculpted)
$(call goal,world,world.grid rivers.geojson lakes.geojson grids/rivers.table)

$(call goal,check,world.grid rivers.geojson lakes.geojson grids/rivers.table)
check:
	@"$$GRABEN" check $(QUIET) .
