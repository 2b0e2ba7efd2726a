# What graben lock needs of a build and does not find there. It runs in the output folder, after
# chain.mk, and writes only in the folder $SCRATCH. The build may be that of an earlier graben, so
# lock gives the choices on the command line.
SHELL := bash
.SHELLFLAGS := -o pipefail -c
.PHONY: ground things surface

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
