# What changes the solved ground before the waves reach it.
ifdef smooth
$(call pass,smooth,smooth,land height,height,--made-only)
endif

ifdef craters
$(call pass,craters,craters,land lake rain discharge height,discharge lake height,--made-only)
endif
