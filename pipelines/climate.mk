# The climate of the finished ground, with the biomes and the snow that classes choose.
season_layers := temperature_summer temperature_winter rain_summer rain_winter evaporation wind_east wind_north sea_ice koppen
$(call pass,climate,climate,$(if $(covers),class) $(if $(icesheets),ice) land height,temperature rain biome $(season_layers) $(snow),$(if $(covers),@state/covers.args) --made-only $(valleys:%=--lock %))
