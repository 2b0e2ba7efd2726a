# Detail tiles. graben tiles lists them with witnesses of what each reads, and a second Make builds
# those whose own witnesses changed.
$(call product,state/manifest.mk,tiles,,@state/tiles.args @state/sculpt-files.args \
	@state/protect-files.args --rivers $(tile_rivers) --drape temperature --drape rain --drape salt --drape temperature_summer $(cover_layers:%=--drape %) \
	$(lock_flags) --dir tiles --in $(tile_world))
state/manifest.mk: $(tile_world) $(if $(charted),$(tile_rivers),grids/rivers.grid) $(decals)
unlisted.state/manifest.mk := tiles/TILE/ground.witness tiles/TILE/finish.witness
$(call writes,$(unlisted.state/manifest.mk))
tile_witnesses := $(foreach tile,$(filter x%,$(file <state/manifest.mk)),\
	tiles/$(tile)/ground.witness tiles/$(tile)/finish.witness)
ifneq ($(words $(tile_witnesses)),$(words $(wildcard $(tile_witnesses))))
state/manifest.mk: always
endif

# graben make finds an example of a window here, before any bake.
ifdef windowless
$(call product,grids/shore.grid,join,,$(foreach layer,height uplift land,--take $(layer)=grids/$(shore).grid))
grids/shore.grid: grids/$(shore).grid
endif

# Every tile uses all the cores. A few at once keep them busy while one reads or writes. Until the
# tiles are listed, one called TILE says what any of them would write.
tile_flags = $(if $(filter -j%,$(MAKEFLAGS)),,-j$$((2 + $(CORES) / 8))) \
	$(if $(and $(PLANNED),$(planned.state/manifest.mk)),tiles=TILE)

$(call goal,tiles,tiles/tiles.txt)
$(call writes,tiles/tiles.txt)
tiles: ; $(if $(dry_run),,@:)
tiles/tiles.txt: state/manifest.mk overlay.json $(if $(charted),$(tile_overlay) $(if $(marks),$(tile_marks))) always
	+@$(call traces,asks)$(MAKE) $(tile_flags) -f state/tile.mk

ifdef locks
$(call product,state/materials.lacking,keep,,--lacking materials $(splat_rules) $(lock_flags))
$(call product,state/kinds.lacking,keep,,--lacking kinds $(scatter_rules) $(lock_flags))
tiles/tiles.txt: state/materials.lacking state/kinds.lacking
endif

# Authored work that only tiles show, and that lies outside them.
ifdef unused
unused_flags := @state/unused.args @state/sculpt-files.args @state/protect-files.args $(scatter_rules) \
	$(tunnels:%=--tunnels %)
state/unused.txt: $(if $(charted),$(tile_world),$(call witnesses,land)) $(decals) $(filter state/%,$(subst @,,$(unused_flags))) \
		$(call record,state/unused.command,$(unused_flags)) state/unused.tool
	@$(call job,--capture --advisory) "$$GRABEN" unused $(unused_flags) $(unused_frame)
$(call writes,state/unused.txt)
unused_frame := $(if $(charted),--take land=$(tile_world),$(call takes,land))
world tiles/tiles.txt: state/unused.txt
endif
