# What lies under the surface. tile.mk carves the tiles; here are the files of the whole world.
.PHONY: volumes
ifdef volumes
entrance_flags := .blobs[] | select(.kind == "entrance") \
	| "--entrance=" + ("\(.centre_m[0] + 0),\(.centre_m[1] + 0),\((.pad.height_m // .centre_m[2]) + 0) \(.name)" | @sh)
$(call writes,state/dungeon.entrances)
state/dungeon.entrances: overlay.json
	@$(call job,--capture) jq -r '$(entrance_flags)' $<

ifdef dungeons
$(call product,dungeons.json,dungeon,,@state/dungeon.args @state/entrances.args @state/dungeon.entrances --list --world $(tile_world))
dungeons.json: $(tile_world)
tiles/tiles.txt: dungeons.json
$(call goal,volumes,dungeons.json)
endif

section_pictures := $(sections:%=section-%.png)
$(foreach name,$(sections),$(call product,section-$(name).png,section,,@state/section-$(name).args tiles/tiles.txt))
$(section_pictures): tiles/tiles.txt
$(call goal,volumes,tiles/tiles.txt $(section_pictures))
volumes: ; $(if $(dry_run),,@:)
else
volumes: ; @echo 'graben make: this world has no volumes; set "volumes": true in planet.json' >&2; exit 2
endif
