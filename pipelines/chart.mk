# On a sphere, the flat world round the tiles' window, with all that tiles and their exports read.
include state/chain.mk
ifdef charted
$(call product,$(tile_world),chart,$(world_layers),@state/chart.args $(lock_flags))
$(tile_world): world.grid

# $(call charting,FILE,FLAG,SOURCE): the globe's file SOURCE, on the chart.
charting = $(eval $1: $3 $(tile_world))$(call product,$1,chart,,$2 $3 --in $(tile_world))
$(call charting,$(tile_rivers),--rivers,grids/rivers.table)
$(call charting,$(tile_overlay),--overlay,overlay.json)
$(if $(marks),$(call charting,$(tile_marks),--works,grids/marks.works))

$(call product,$(tile_surface),splat,,@state/splat.args $(splat_rules) --made-only \
	$(foreach layer,$(site_layers),--take $(layer)=$(tile_world)))
$(tile_surface): $(tile_world)
job_flags.$(tile_surface) += --from=$(tile_world)
endif
