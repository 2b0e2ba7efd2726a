# What changes the solved ground before the waves reach it.
ifdef smooth
$(call pass,smooth,smooth,land lake height,height,--made-only)
endif

ifdef craters
$(call pass,craters,craters,land lake lake_level rain discharge height,discharge lake lake_level height,--made-only)
endif
