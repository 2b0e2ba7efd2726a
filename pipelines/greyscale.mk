# The source of a world whose painting is a greyscale map of uplift. Its land is where that is
# above 0, and it has two classes: 0 for sea and 1 for land.
rates := $(call layers,uplift,uplift)
sea_floor :=

grids/import.grid: state/painting.png state/import.args $(call tool,import)
	$(call run,import,@state/import.args --format png --layer uplift --in $<)

grids/pixel-rates.grid: $(call layers,import,uplift) $(call tool,calc)
	$(call run,calc,--in grids/import.grid 'uplift = if(isnan(uplift), 0, uplift)')

grids/pixel-land.grid: $(call layers,pixel-rates,uplift) $(call tool,calc)
	$(call run,calc,--in grids/pixel-rates.grid --made-only --type u8 'class = uplift > 0' 'land = class')

grids/classify.grid: $(call layers,pixel-land,land) state/resample.args $(call tool,resample)
	$(call run,resample,@state/resample.args --in grids/pixel-land.grid)

grids/uplift.grid: $(call layers,pixel-rates,uplift) state/resample.args $(call tool,resample)
	$(call run,resample,@state/resample.args --in grids/pixel-rates.grid)
