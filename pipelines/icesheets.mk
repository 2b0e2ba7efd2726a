# Ice sheets, under the climate of the bare ground. The world's own climate is found over their domes.
ifdef icesheets
$(call product,grids/bare-climate.grid,climate,$(if $(covers),class) land height,@state/climate.args $(if $(covers),@state/covers.args) --made-only)
$(call provide,bare-climate,temperature temperature_summer rain)
sheets_change := $(if $(glaciers),till) ice snowpack lake lake_level height
$(call pass,icesheets,icesheets,$(if $(covers),class) $(if $(fit),summit) ash course temperature temperature_summer rain land $(sheets_change),\
	$(sheets_change),--made-only $(lock_flags))
endif
