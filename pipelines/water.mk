# Drainage, rivers and lakes, and the finished grid.
$(call pass,mfd,mfd,land lake height,area,--made-only)

# Discharge is weighted by the rain that the solve used, if any, and not by the final climate's.
rivers_rain := $(if $(rain),--take rain=grids/rain.grid)
$(call pass,rivers,rivers,land lake lake_level distributary course height,basin water_cover water,\
	--made-only $(rivers_rain) --rivers rivers.geojson --lakes lakes.geojson --table grids/rivers.table)
grids/rivers.grid: $(if $(rain),state/rain.rain.witness)
$(call beside,grids/rivers.grid,rivers.geojson lakes.geojson grids/rivers.table)

rock_layers := class rock erodibility
ground_layers := $(rock_layers) biome temperature rain land lake lake_level course distributary \
	sediment exposure discharge
wet_layers := $(ground_layers) basin water_cover water
begun := .graben-tmp-world
$(call product,world.grid,join,$(wet_layers) area height,--resume $(begun))

# The disk takes most of world.grid while the cores are busy with the last passes. The layers are
# in the order in which those make them.
begin = mv $(begun) $(begun)-before 2>/dev/null; \
	"$$GRABEN" join --threads 1 $(call takes,$1) --resume $(begun)-before --out $(begun)
ifndef remote
world.grid: meanwhile.grids/coast.grid := $(call begin,$(rock_layers))
world.grid: meanwhile.grids/rivers.grid := $(call begin,$(ground_layers))
world.grid: meanwhile.grids/mfd.grid := $(call begin,$(wet_layers))
endif
world: world.grid rivers.geojson lakes.geojson grids/rivers.table

.PHONY: check
check: world.grid rivers.geojson lakes.geojson grids/rivers.table
	@"$$GRABEN" check $(QUIET) .
