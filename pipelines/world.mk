# The DAG of one world. graben make runs it in the output folder, after bringing state/ up to date:
# a copy of these fragments and of the painting, a flag file for each pass, and a stamp for each
# tool. Each of those is replaced only when it differs, so their dates can be trusted.
include state/rules.mk

.PHONY: world heightmap
world: world.grid preview.png
heightmap: heightmap.png

include state/source.mk state/terrain.mk state/pictures.mk
