# Solves the pieces that graben split listed as large and small.
include state/rules.mk
-include state/pieces.mk

solved = $(patsubst %,grids/land/%.grid,$1)

# plan gives a word FILE=MB for each piece.
ifneq ($(large)$(small),)
costs := $(if $(dry_run),,$(shell "$$GRABEN" plan --pieces $(patsubst %,grids/land/%.in.grid,$(large) $(small))))
$(foreach cost,$(costs),$(eval memory_mb.$(subst .in.grid=,.grid := ,$(cost))))
endif

.DEFAULT_GOAL := landmasses
.PHONY: landmasses
landmasses: $(call solved,$(large) $(small)) ; @:

$(call solved,$(large) $(small)): %.grid: %.in.grid state/solve.args state/solve.tool
	$(call run,solve,@state/solve.args --made-only $(if $(filter $(*F),$(small)),--threads 1 --quiet) --in $<)

# On one machine the large ones take turns with every thread, and then the small ones get one each.
ifndef remote
$(foreach piece,$(call solved,$(large)),$(eval $(piece): | $(last))$(eval last := $(piece)))
$(call solved,$(small)): | $(last)
endif
