# On a sphere, the flat world round the tiles' window, with all that tiles and their exports read.
include state/chain.mk
ifdef charted
bare_chart := $(if $(sculpts),chart/unsculpted.grid,$(tile_world))
$(call product,$(bare_chart),chart,$(world_layers),@state/chart.args $(lock_flags))
ifdef sculpts
$(call product,chart/sculpt.grid,sculpt,,@state/sculpt-files.args $(sculpting) $(moved_layers:%=--take %=$(bare_chart)))
$(call product,chart/sculpted.grid,pick,,$(renaming) --in chart/sculpt.grid)
$(call product,$(tile_world),join,,--in $(bare_chart) --in chart/sculpted.grid)
chart/sculpt.grid: $(bare_chart) $(sculpts)
chart/sculpted.grid: chart/sculpt.grid
$(tile_world): chart/sculpted.grid
job_flags.$(tile_world) += --from=world.grid
endif
$(tile_world): world.grid

# $(call charting,FILE,FLAG,SOURCE): the globe's file SOURCE, on the chart.
charting = $(eval $1: $3 $(tile_world))$(call product,$1,chart,,$2 $3 --in $(tile_world))
$(call charting,$(tile_rivers),--rivers,grids/rivers.table)
$(call charting,$(tile_overlay),--overlay,overlay.json)
$(if $(marks),$(call charting,$(tile_marks),--works,grids/marks.works))

$(call product,$(tile_surface),splat,,@state/splat.args $(splat_rules) --made-only \
	$(foreach layer,$(site_layers),--take $(layer)=$(if $(and $(sculpts),$(filter $(layer),$(moved_layers))),chart/sculpt.grid,$(tile_world))))
$(tile_surface): $(tile_world)
job_flags.$(tile_surface) += --from=$(tile_world)
endif
