# What changes the solved ground before the waves reach it.
ifdef smooth
$(call pass,smooth,smooth,land lake course height,height,--made-only)
endif

ifdef craters
$(call pass,craters,craters,land lake lake_level rain course discharge height,discharge lake lake_level height,--made-only)
endif
