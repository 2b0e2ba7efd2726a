# Locked ground, set into the solved world.

# $(call restoring,NAME,LAYERS,ARGUMENTS): a pass that puts those layers back in the locks.
restoring = $(call product,grids/$1.grid,restore,$2,--made-only $(lock_flags) $3)$(call provide,$1,$2)

ifdef locks
$(call meeting,meet)
endif
