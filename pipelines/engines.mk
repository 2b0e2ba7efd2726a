# Folders that a game engine or a GIS imports.

# $(call export_folder,TARGET,TOOL,ARGUMENTS,PREREQUISITES): the tool writes the folder TARGET, and
# graben check reads it back. state/TARGET.exported lists the files that passed, so the export runs
# again if one of them is edited or goes, and not only when what it is made from changes. The receipt of
# state/TARGET.written has the tool's warnings.
export_folder = $(call export_rule,$1,$2,$(strip $3),$4,$(if $(LISTING),,$(strip $(file <state/$1.exported))))
export_rule = $(eval $(export_text))
define export_text
.PHONY: $1
arguments.$1 := $3
$1: state/$1.exported
files.$1 := $1
state/$1.exported: $4 state/$2.tool state/check.tool $(call record,state/$1.command,$2 $3) \
	$(filter state/%,$(subst @,,$3)) $(wildcard $5) $(if $(filter-out $(wildcard $5),$5),always)
	@$(announce) "graben $2: making $1/$(if $(source.$1), from the world's grid; tiles.window_m chooses ground for detail)" >&2
	@$$(call plans,$1/)$$(RUN) $$(call job_for,state/$1.written,--capture) \
		"$$$$GRABEN" $2 $$(QUIET) $$(arguments.$1) --out $1
	@$$(RUN) "$$$$GRABEN" check $$(QUIET) $1 --source $(or $(source.$1),.) >&2
	@$$(call job,--capture --from=world.grid) sed '1s|.*|$1/files.txt|; 2,$$$$s|.* |$1/|' $1/files.txt
$$(call writes,state/$1.written state/$1.exported)$$(if $$(LISTING),$$(info export $1))
endef

# The ground of an export that does without tiles, whether or not there are some.
coarse_ground := grids/coarse.grid
$(call product,$(coarse_ground),join,land water height,--in surface.grid)
$(coarse_ground): surface.grid world.grid

$(foreach engine,$(engines),$(if $(coarse.$(engine)),$(eval source.$(engine) := $(coarse_ground))\
	$(call export_folder,$(engine),$(engine),@state/$(engine).args $(coarse_ground) \
		--rivers grids/rivers.table --roads overlay.geojson --overlay overlay.json,\
		$(coarse_ground) grids/rivers.table overlay.json overlay.geojson),\
	$(call export_folder,$(engine),$(engine),@state/$(engine).args .,$(ground) $(tile_rivers) $(tile_overlay) overlay.geojson)))
$(call export_folder,gis,gis,@state/gis.args .,$(if $(gis_detail),$(ground),world.grid) \
	rivers.geojson lakes.geojson overlay.geojson)
