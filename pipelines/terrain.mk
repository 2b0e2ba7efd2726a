# From rates to the finished grid.
ground := $(call layers,solve,height land)

grids/solve.grid: $(call layers,classify,land) $(rates) state/solve.args $(call tool,solve)
	$(call run,solve,@state/solve.args --made-only --in grids/classify.grid --in grids/uplift.grid)

grids/mfd.grid: $(ground) state/mfd.args $(call tool,mfd)
	$(call run,mfd,@state/mfd.args --made-only --in grids/solve.grid)

world.grid: $(call layers,classify,class) $(ground) $(call layers,solve,discharge) \
		$(call layers,mfd,area) $(call tool,pick)
	$(call run,pick,--in grids/classify.grid --in grids/solve.grid --in grids/mfd.grid \
		class land discharge area height)
