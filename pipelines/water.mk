# Drainage, and the finished grid.
$(call pass,mfd,mfd,land height,area,--made-only)
$(call product,world.grid,join,class land discharge area height)
world: world.grid
