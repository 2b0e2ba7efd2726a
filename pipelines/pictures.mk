# Pictures of the finished ground.
grids/hillshade.grid: $(ground) $(sea_floor) state/hillshade.args $(call tool,hillshade)
	$(call run,hillshade,@state/hillshade.args --tint --made-only --in grids/uplift.grid --in grids/solve.grid)

preview.png: $(call layers,hillshade,relief) $(call tool,export)
	$(call run,export,--format png --layer relief --in grids/hillshade.grid)

heightmap.png: $(ground) state/heightmap.args $(call tool,export)
	$(call run,export,@state/heightmap.args --format png16 --layer height --in grids/solve.grid)
