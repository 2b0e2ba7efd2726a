# The passes that make a tile, as pipes. tile.mk builds tiles with them, and capture.mk makes what a
# new lock needs. Each sets tile_works to a file of earthworks, and tile_locks to flags for keep.
step = "$$GRABEN" $1 $(QUIET)

# What tiles are made from: the world's own files, or on a sphere those of the window's chart.
tile_world := $(if $(charted),chart/ground.grid,world.grid)
tile_surface := $(if $(charted),chart/)surface.grid
tile_rivers := $(if $(charted),chart,grids)/rivers.table
tile_marks := $(if $(charted),chart,grids)/marks.works
tile_overlay := $(if $(charted),chart/)overlay.json

grounds := $(if $(marks),--marks state/marks.json)
carving = $(if $(marks),| $(call step,carve) --works $(tile_works) $1)
keeping = $(if $(tile_locks),| $(call step,keep) --stage $1 $(tile_locks))

# $(call eroded,FLAGS OF TILE)
eroded = $(call step,tile) @state/tile.args $(if $(charted),--local) $1 --in $(tile_world) $(call carving,--protect-only) \
	| $(call step,erode) @state/erode.args @state/protect-files.args $(if $(dunes),| $(call step,sand) --world $(tile_world))

# $(call covered,FLAGS OF CHANNEL,FLAGS OF SCULPT): the ground with its materials, and its apron.
covered = $(call step,channel) --rivers $(tile_rivers) $1 $(call carving) $(call keeping,ground) \
	| $(call step,sculpt) @state/sculpt.args @state/sculpt-files.args --rivers $(tile_rivers) $2 \
	| $(call step,drape) --world $(tile_world) temperature rain $(patsubst %,--if-present %,$(cover_layers) salt temperature_summer) \
	| $(call step,splat) @state/splat.args $(splat_rules) $(grounds) $(call keeping,cover)

site_layers := class rock biome temperature rain temperature_summer temperature_winter rain_summer rain_winter sea_ice \
	$(cover_layers) $(if $(strata),bed) $(if $(dunes),dune) sediment area salt water_cover water land height
