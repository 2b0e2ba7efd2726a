# Locked ground, put back after every pass that changes heights, with all that the rivers read.
ifdef locks
$(call restoring,locked-ground,sediment exposure distributary course lake lake_level $(ice_layer) $(dune_layers) land height,--solved grids/meet.grid)
grids/locked-ground.grid: state/meet.height.witness

# A lock's rivers may leave it where the sand left no way for them.
ifdef dunes
$(call product,grids/scour.grid,dunes,$(dunes_reads) $(dune_layers),@state/dunes.args --scour --made-only $(lock_flags))
$(call provide,scour,dune_floor dune_room dune height)
endif
endif
