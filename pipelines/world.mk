# The DAG of one world. graben make runs it in the output folder, after bringing state/ up to date:
# a copy of these fragments and of the author's pictures, a flag file for each pass, the choice of
# stages, and a stamp for each tool. Each of those is replaced only when it differs, so their dates
# can be trusted.

# Each pass here uses every core by itself. Landmasses, tiles and seeds run side by side, each in a
# second Make.
in_turn := yes
.NOTPARALLEL:
include state/rules.mk state/choices.mk state/layers.mk
.DEFAULT_GOAL := world

# Each stage adds to what the target world makes.
stages := steering $(source) strata courses forecast terrain locks volcanoes reshaping glaciers coast icesheets dunes \
	locked-ground climate water reports marks chart tiles surface views volumes engines walk scenes publish studio detail
include $(stages:%=state/%.mk)

$(call writes,$(addprefix state/,lock memory.lock failures settled))

# split cuts its pieces again if one has gone.
pieces := $(patsubst %,grids/land/%.in.grid,$(filter land-% islets-%,$(file <state/pieces.mk)))
state/pieces.mk: $(if $(filter-out $(wildcard $(pieces)),$(pieces)),always)
