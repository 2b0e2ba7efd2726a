# The climate of the finished ground.
$(call pass,climate,climate,land height,temperature rain biome,--made-only)
