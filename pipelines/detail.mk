# One detail tile for the studio's screen, by the chain of the real ones. It is cut from another
# build, the folder detail_of, which it only reads. The studio also gives detail_cell_m and
# detail_window_m; and on a sphere, the window that chooses the chart, and a number for that choice.
ifdef detail_of
.PHONY: detail
detail_chart := ../detail-chart
detail_ground = $(if $(sphere),$(detail_chart)/$(notdir $1),$(detail_of)/$1)

detail: tile_world := $(call detail_ground,world.grid)
detail: tile_rivers := $(call detail_ground,grids/rivers.table)
detail: tile_works := $(call detail_ground,grids/marks.works)
detail: tile_locks := $(lock_flags)

# The window is on the map, and not in the chart's own metres.
chart_flags := $(if $(charted),@state/chart.args) $(lock_flags)
detail: charted :=

detail: $(if $(sphere),$(detail_chart)/$(detail_chart_number)) $(filter state/%,$(splat_rules) $(grounds))
	@$(call eroded,--cell-m $(detail_cell_m) --window-m $(detail_window_m)) | $(call covered) \
		| $(call step,trim) | $(call step,pick) height water land color --out ../detail.grid

$(detail_chart)/%:
	@rm -rf $(@D) && mkdir $(@D)
	@$(call step,chart) $(chart_flags) --window-m $(detail_chart_m) --in $(detail_of)/world.grid --out $(tile_world)
	@$(call step,chart) --rivers $(detail_of)/grids/rivers.table --in $(tile_world) --out $(tile_rivers)
	@$(if $(marks),$(call step,chart) --works $(detail_of)/grids/marks.works --in $(tile_world) --out $(tile_works))
	@touch $@
endif
