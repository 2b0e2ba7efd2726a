# The source of a world that is painted in the flat colours of a legend.
rates := $(call layers,uplift,uplift erodibility)
sea_floor := $(call layers,uplift,depth)

grids/classify.grid: state/painting.png state/classify.args $(call tool,classify)
	$(call run,classify,@state/classify.args --in $<)

grids/uplift.grid: $(call layers,classify,class land) state/uplift.args $(call tool,uplift)
	$(call run,uplift,@state/uplift.args --made-only --in grids/classify.grid)
