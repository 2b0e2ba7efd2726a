# Drainage, and the finished grid.
$(call pass,mfd,mfd,land lake height,area,--made-only)

world_layers := class rock biome temperature rain land lake lake_level course distributary \
	sediment exposure discharge area basin water_cover water height
$(call product,world.grid,join,$(world_layers))
world: world.grid
