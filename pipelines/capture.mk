# What graben lock needs of a build and does not find there. It runs in the output folder, after
# chain.mk, and writes only in the folder $SCRATCH. The build may be that of an earlier graben, so
# lock gives the choices on the command line.
SHELL := bash
.SHELLFLAGS := -o pipefail -c
.PHONY: ground things surface

# On a sphere, `charted` is the centre of a chart, which the build may not have cut.
ifdef charted
tile_world := "$$SCRATCH/ground"
tile_rivers := "$$SCRATCH/rivers"
tile_marks := "$$SCRATCH/works"
.PHONY: charted
ground: charted
charted:
	$(call step,chart) --chart-deg $(charted) --in world.grid --out $(tile_world)
	$(call step,chart) --rivers grids/rivers.table --in $(tile_world) --out $(tile_rivers)
	$(if $(marks),$(call step,chart) --works grids/marks.works --in $(tile_world) --out $(tile_marks))
endif

tile_works := $(tile_marks)
tile_locks := $(locks:%=--lock %)

ground:
	$(call eroded,--cell-m $(cell_m) --window-m $(window_m)) | $(call covered) \
		| $(call step,trim) --out "$$SCRATCH/made"

things:
	$(call step,scatter) @state/scatter.args $(scatter_rules) $(tile_locks) --in "$$SCRATCH/given" \
		--out "$$SCRATCH/made"

surface:
	$(call step,splat) @state/splat.args $(splat_rules) --made-only \
		$(foreach layer,$(site_layers),--take "$(layer)=$$SCRATCH/given") $(call keeping,surface) \
		>"$$SCRATCH/made"
