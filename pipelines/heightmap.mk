# The source of a world whose ground is a heightmap. A painting gives it only classes.
ifdef heights_are_a_grid
heights_flags := --in state/heightmap.raster
else
$(call pass,import,import,,height,--quiet --in state/heightmap.raster)
endif

# graben make reads the map's shape there, to forecast its cost.
$(call goal,heightmap-size,$(if $(heights_are_a_grid),,grids/import.grid))
heightmap-size: ; @:

ifndef unpainted
$(call product,grids/painted.grid,classify,,@state/classify.args --in state/painting.png)
heights_flags += --painted grids/painted.grid
grids/classify.grid: grids/painted.grid
endif

$(call product,grids/classify.grid,heights,height,@state/heights.args $(heights_flags) $(jitter))
$(call provide,classify,class land floor jitter height)
$(call pass,uplift,uplift,class land,erodibility rock depth,--made-only)

# An overlay knows no coordinate system.
world_lines := $(filter state/overlay-%,$(course_lines))
course_lines := $(filter-out $(world_lines),$(course_lines))

# There are no rates to guess the ground from.
marks-draft: world.grid
