# Where one can walk on the tiles, and whether each town, arena and spawn point can be reached.
walk_places := .blobs[] | select(.kind | IN("settlement", "spawn", "arena", "entrance")) \
	| "--place=" + ("\(.centre_m[0] + 0),\(.centre_m[1] + 0),\(.landmass) \(.name)" | @sh)
$(call writes,state/walk.places)
state/walk.places: overlay.json
	@$(call job,--capture) jq -r '$(walk_places)' $<

$(call export_folder,walk,walk,@state/walk.args @state/walk.places .,$(ground) $(scattered))
