# The climate of the finished ground, with the biomes and the snow that classes choose.
$(call pass,climate,climate,$(if $(covers),class) land height,temperature rain biome $(snow),$(if $(covers),@state/covers.args) --made-only $(valleys:%=--lock %))
