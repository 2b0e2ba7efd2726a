# Solves the pieces that graben split listed as large and small.
include state/rules.mk
-include state/pieces.mk

solved = $(patsubst %,grids/land/%.grid,$1)

.DEFAULT_GOAL := landmasses
.PHONY: landmasses
landmasses: $(call solved,$(large) $(small)) ; @:

$(call solved,$(large) $(small)): %.grid: %.in.grid state/solve.args state/solve.tool
	$(call run,solve,@state/solve.args --made-only $(if $(filter $(*F),$(small)),--threads 1 --quiet) --in $<)

# On one machine the large ones take turns with every thread, and then the small ones get one each.
ifeq ($(RUN),)
$(foreach piece,$(call solved,$(large)),$(eval $(piece): | $(last))$(eval last := $(piece)))
$(call solved,$(small)): | $(last)
endif
