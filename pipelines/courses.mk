# The rivers that the author drew, for the solve to follow.
course_flags := $(strip $(course_lines:%=--lines %) $(world_lines:%=--world-lines %) $(course_mask:%=--mask %))
ifneq ($(course_flags),)
$(call pass,course,course,land lake,course,--made-only $(course_flags) $(lock_flags))
endif
