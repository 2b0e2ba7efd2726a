# The glTF and web exports, and the map art. Each reads the tiles, or else only the world's grid.
scene_ground = $(if $($1_detail),.,world.grid --fallback surface.grid)
scene_files = $(if $($1_detail),$(ground),world.grid surface.grid)

$(call export_folder,gltf,gltf,@state/gltf.args $(call scene_ground,gltf),$(call scene_files,gltf) \
	$(if $(gltf_detail),$(scattered)))
web_features := $(if $(sphere),lakes.geojson rivers.geojson overlay.geojson)
$(call export_folder,web,web,@state/web.args $(web_features:%=--features %) $(call scene_ground,web),\
	$(call scene_files,web) $(maplibre_files) $(if $(sphere),world.grid surface.grid $(web_features)))
atlas_rivers := $(if $(atlas_detail),$(tile_rivers),grids/rivers.table)
atlas_overlay := $(if $(atlas_detail),$(tile_overlay),overlay.json)
$(call export_folder,atlas,atlas,@state/atlas.args $(atlas_flags) $(atlas_export:%=--export %) \
	--rivers $(atlas_rivers) --overlay $(atlas_overlay) $(call scene_ground,atlas),\
	$(call scene_files,atlas) $(atlas_rivers) $(atlas_overlay) $(atlas_export:%=state/%.exported))

# A page that could not get MapLibre is tried again. To a dry run it is done, so its warning stands.
state/web.exported: $(if $(web_fetches),$(if $(dry_run)$(wildcard web/maplibre/maplibre-gl.mjs),,always))
