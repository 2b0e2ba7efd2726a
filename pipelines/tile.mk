# Builds the tiles that graben tiles listed. A tile depends on its own witnesses, and never on the
# files of the whole world that its recipes read.
include state/rules.mk state/choices.mk state/layers.mk state/chain.mk
-include state/manifest.mk

export OMP_WAIT_POLICY ?= passive
.PHONY: tiles
tiles: tiles/tiles.txt ; $(if $(dry_run),,@:)
.DEFAULT_GOAL := tiles

each = $(if $(LISTING),$(call writes,tiles/TILE/$1))$(patsubst %,tiles/%/$1,$(tiles))
stamps = $(patsubst %,state/%.tool,$1)

# $(call chain,PIPE[,FLAGS]): a recipe. A pipe of passes is one job, and its last writes the target.
chain = @$(announce) "graben: making $@" >&2; $(RUN) $(call job,$2) bash -o pipefail -c '$(strip $1) --out $@'

ifdef marks
works := tiles/%/marks.works
tile_works = $(@D)/marks.works

# The cut is made whenever the world's works change, and replaces the tile's only if it differs.
$(call each,marks.cut): tiles/%/marks.cut: $(tile_marks) tiles/%/ground.witness $(call stamps,stake)
	@$(call job) $(call step,stake) --window-m $(surround.$*) $< --out $@
$(call each,marks.works): tiles/%/marks.works: tiles/%/marks.cut
	$(steady_copy)
endif

# A tile depends on the list of the caves and dungeons that reach it, and not on the whole world.
ifdef volumes
cave_flags := @state/caves.args $(tunnels:%=--tunnels %) --world $(tile_world)
dungeon_flags := @state/dungeon.args @state/entrances.args @state/dungeon.entrances --world $(tile_world)
hollows := tiles/%/caves.geojson $(if $(dungeons),tiles/%/dungeons.json state/dungeon.args) state/volume.args state/caves.args \
	$(call stamps,volume caves $(if $(dungeons),dungeon))
hollow = | $(call step,volume) @state/volume.args | $(call step,caves) $(cave_flags) \
	$(if $(dungeons),| $(call step,dungeon) --quiet $(dungeon_flags))

$(call each,caves.cut): tiles/%/caves.cut: $(tile_world) tiles/%/ground.witness state/caves.args $(tunnels) \
		$(call record,state/caves.switches,tunnels $(tunnels)) $(call stamps,caves)
	@$(call job) $(call step,caves) $(cave_flags) --list --window-m $(surround.$*) --out $@
$(call each,dungeons.cut): tiles/%/dungeons.cut: dungeons.json tiles/%/ground.witness
	@$(call job) $(call step,dungeon) --quiet $(dungeon_flags) --list --window-m $(surround.$*) --out $@
$(call each,caves.geojson): %.geojson: %.cut ; $(steady_copy)
$(call each,dungeons.json): %.json: %.cut ; $(steady_copy)
endif

# A tile reads the locks that reach it. But all tiles name the same materials and kinds, so where
# locks use one that the rules have lost, every tile reads them all.
lacking_materials := $(if $(locks),$(file <state/materials.lacking))
lacking_kinds = $(if $(locks),$(file <state/kinds.lacking))
locks_for = $(if $1,$(lock_flags),$(foreach place,$(locks.$*),--lock $(word $(place),$(locks))))
tile_locks = $(call locks_for,$(lacking_materials))

switches := $(call record,state/tile.switches,marks=$(marks) $(splat_rules) $(volumes) $(dungeons) $(cover_layers) \
	$(lacking_materials))

$(call each,eroded.grid): tiles/%/eroded.grid: tiles/%/ground.witness $(works) \
		$(call record,state/eroded.switches,marks=$(marks) $(if $(dunes),dunes)) state/tile.args state/erode.args \
		$(call stamps,tile erode $(if $(marks),carve) $(if $(dunes),sand))
	$(call chain,GRABEN_HISTORY= $(call eroded,--window-m $(window.$*)))

covered_inputs := tiles/%/eroded.grid tiles/%/finish.witness $(works) $(hollows) $(switches) \
	state/sculpt.args state/splat.args $(filter state/%,$(splat_rules) $(grounds)) \
	$(call stamps,channel keep sculpt drape splat)

$(call each,tile.grid): tiles/%/tile.grid: $(covered_inputs) state/tile-shade.args $(call stamps,hillshade trim)
	$(call chain,$(call covered,--in $<) $(hollow) \
		| $(call step,hillshade) @state/tile-shade.args | $(call step,trim),\
		--outdates=tiles/tiles.txt)

# Painting it again costs less than keeping every layer of the apron on disk.
$(call each,scatter.txt): tiles/%/scatter.txt: $(covered_inputs) tiles/%/tile.grid state/scatter.args state/scatter.tool \
		$(call record,state/scatter.switches,rules $(scatter_rules) $(lacking_kinds)) $(filter state/%,$(scatter_rules))
	$(call chain,$(call covered,--in $<,--quiet) $(hollow) \
		| $(call step,scatter) @state/scatter.args $(scatter_rules) $(call locks_for,$(lacking_kinds)),\
		--from=$(@D)/tile.grid)

tiles/scattered.txt: $(call each,scatter.txt) $(call record,state/tiles.listed,$(tiles)) | tiles/tiles.txt
	@$(call job,--capture) sed 's| |/scatter.txt\n|g; s|$$|/scatter.txt|' state/tiles.listed

# $(call map,NAME,LAYER,FLAGS[,LOW,HIGH]): a picture beside each tile. Its range is fixed, so that
# neighbours match, and its ends stand for all that is beyond them.
define map_text
maps += $(call each,$1.png)
$(call each,$1.png): %/$1.png: %/tile.grid $(call stamps,calc export)
	@$(if $4,$$(call step,calc) --take $2=$$< '$2 = clamp($2, $4, $5)' |) \
		$$(call job) $$(call step,export) --quiet $(if $4,--range $4$(comma)$5,--take $2=$$<) $3 --out $$@
endef
comma := ,
map = $(eval $(map_text))
$(call map,hillshade,shade,--format png)
$(call map,satellite,lit,--format png)
$(call map,flow,flow,--format png --scale log,10,100000)
$(call map,wear,wear,--format png,0,8)
$(call map,deposit,deposit,--format png,0,4)
$(if $(marks),$(call map,mark,mark,--format png8 --range 0$(comma)255))

# The list's receipt says which world the tiles go with, so it is renewed whenever that is.
world_files := world.grid $(if $(charted),$(tile_world)) rivers.geojson overlay.geojson $(if $(marks),$(tile_marks))
tiles/tiles.txt: $(call each,tile.grid) $(call record,state/tiles.listed,$(tiles)) $(world_files) | $(maps)
	@$(call job,--capture $(world_files:%=--from=%)) \
		sed 's| |/tile.grid\n|g; s|$$|/tile.grid|' state/tiles.listed
