# The passes that make a tile, as pipes. tile.mk builds tiles with them, and capture.mk makes what a
# new lock needs. Each sets tile_works to a file of earthworks, and tile_locks to flags for keep.
step = "$$GRABEN" $1 $(QUIET)

grounds := $(if $(marks),--marks state/marks.json)
carving = $(if $(marks),| $(call step,carve) --works $(tile_works) $1)
keeping = $(if $(tile_locks),| $(call step,keep) --stage $1 $(tile_locks))

# $(call eroded,FLAGS OF TILE)
eroded = $(call step,tile) @state/tile.args $1 --in world.grid $(call carving,--protect-only) \
	| $(call step,erode) @state/erode.args @state/protect-files.args $(if $(dunes),| $(call step,sand) --world world.grid)

# $(call covered,FLAGS OF CHANNEL,FLAGS OF SCULPT): the ground with its materials, and its apron.
covered = $(call step,channel) --rivers grids/rivers.table $1 $(call carving) $(call keeping,ground) \
	| $(call step,sculpt) @state/sculpt.args @state/sculpt-files.args --rivers grids/rivers.table $2 \
	| $(call step,drape) --world world.grid temperature rain $(cover_layers) --if-present salt \
	| $(call step,splat) @state/splat.args $(splat_rules) $(grounds) $(call keeping,cover)

site_layers := class rock biome temperature rain $(cover_layers) $(if $(strata),bed) $(if $(dunes),dune) sediment area salt water_cover water land height
