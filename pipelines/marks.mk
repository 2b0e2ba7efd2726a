# The overlay on the finished ground: its painted and generated marks, and the earthworks for tiles.
$(take_unsculpted)
mark_files := overlay.geojson $(if $(marks),overlay-draft.png grids/marks.works)
mark_locks := $(lock_flags) $(valleys:%=--lock %)
ifdef marks
$(call product,overlay.json,mark,class biome koppen ice lava ash dune salt land lake lake_level area water height,@state/mark.args $(overlay_flags) $(mark_locks) \
	$(if $(heightmap),--heightmap) --rivers grids/rivers.table --geojson overlay.geojson --draft overlay-draft.png --works grids/marks.works)
else
$(call product,overlay.json,mark,height,@state/mark.args $(lock_flags) --geojson overlay.geojson)
endif
overlay.json: $(if $(marks),grids/rivers.grid)
$(call beside,overlay.json,$(mark_files))
$(call goal,world,overlay.json $(mark_files))

# A trial with the seed SEED, which starts no bake but uses one that is there.
.PHONY: marks-draft
$(call writes,marks-draft.png marks-draft.json)
marks-draft: grids/classify.grid grids/uplift.grid $(filter state/%,$(overlay_flags) $(mark_locks))
	@$(call job_for,marks-draft.json marks-draft.png) \
		"$$GRABEN" mark $(QUIET) @state/mark.args $(if $(value SEED),--seed "$$SEED") $(overlay_flags) $(mark_locks) \
		--take class,land=grids/classify.grid --take uplift,erodibility,lake=grids/uplift.grid \
		--bake world.grid --rivers grids/rivers.table --draft marks-draft.png --out marks-draft.json
