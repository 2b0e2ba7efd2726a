# Detail tiles. graben tiles lists them with witnesses of what each reads, and a second Make builds
# those whose own witnesses changed.
$(call product,state/manifest.mk,tiles,,@state/tiles.args @state/sculpt-files.args \
	@state/protect-files.args --rivers grids/rivers.table --drape temperature --drape rain \
	--dir tiles --in world.grid)
state/manifest.mk: world.grid grids/rivers.grid $(decals)
tile_witnesses := $(foreach tile,$(filter x%,$(file <state/manifest.mk)),\
	tiles/$(tile)/ground.witness tiles/$(tile)/finish.witness)
ifneq ($(words $(tile_witnesses)),$(words $(wildcard $(tile_witnesses))))
state/manifest.mk: always
endif

# Every tile uses all the cores. A few at once keep them busy while one reads or writes.
tile_jobs = $(if $(filter -j%,$(MAKEFLAGS)),,-j$$((2 + $(CORES) / 8)))

.PHONY: tiles
tiles: tiles/tiles.txt ; $(if $(dry_run),,@:)
tiles/tiles.txt: state/manifest.mk $(if $(marks),grids/marks.works) always
	+@$(MAKE) $(tile_jobs) -f state/tile.mk marks=$(if $(marks),yes)
