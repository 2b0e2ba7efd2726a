# From rates to eroded landmasses.
ifdef fit
unfitted := --painted grids/$(from.uplift).grid
$(call pass,fit,fit,$(rates) $(goals),uplift,--made-only $(pass_flags) $(belt_flags))
$(if $(belt_flags),$(call beside,grids/fit.grid,grids/belts.txt))
endif

ifdef dry_basins
$(call pass,dissect,dissect,$(given),land uplift discharge height,--made-only)
$(call product,grids/solve.grid,sea,land discharge height,@state/sea.args)$(call provide,solve,$(solved))
else ifdef heightmap
$(call product,grids/solve.grid,dissect,$(given),@state/dissect.args --made-only)$(call provide,solve,$(solved) uplift)
else ifdef valleys
$(call pass,solve,revise,$(rates),$(solved),--made-only --lock $(valleys) $(unfitted))
else
# split lists the landmasses, and a second Make solves those whose own cells changed.
$(call product,state/pieces.mk,split,$(rates),--dir grids/land)
unlisted.state/pieces.mk := grids/land/PIECE.in.grid grids/land/PIECE.grid
$(call writes,$(unlisted.state/pieces.mk) grids/solve.grid)
$(call descend,solve,$(rates))
job_flags.grids/solve.grid := --history=
grids/solve.grid: state/pieces.mk state/solve.args state/solve.tool state/composite.tool
	@$(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES)) -f state/landmasses.mk
	$(call run,composite,--made-only $(land_taken) $$(sed 's|.* \(.*\)|grids/land/\1.grid|' $<))
land_taken := $(call takes,land lake)
$(call provide,solve,$(solved))
endif
