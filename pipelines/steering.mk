# The part of an overlay that the geology reads, and the painting of a world that is made of zones.

# $(call steady,FILE,TOOL,ARGUMENTS): a product state/FILE that keeps its date while its bytes stay
# the same, as a witness does, so that moving a town wakes no pass of the geology.
steady = $(call product,grids/$1,$2,,$3)$(call writes,state/$1)$(eval state/$1: grids/$1 state/choices.mk ; $$(steady_copy))

ifdef zones
layout_flags := @state/layout.args --legend state/legend.json state/zones.json
$(call steady,painting.png,layout,$(layout_flags) --what painting)
$(call steady,overlay.png,layout,$(layout_flags) --what overlay)
$(call steady,marks.json,layout,$(layout_flags) --what marks)
endif

overlay_flags := $(if $(unpainted),,--painting state/painting.png) $(if $(marks),--marks state/marks.json) \
	$(if $(overlay),--overlay state/overlay.png)

ifdef overlay
$(call steady,overlay-rivers.geojson,steer,@state/steer.args $(overlay_flags) --what rivers)
$(call steady,overlay-jitter.png,steer,@state/steer.args $(overlay_flags) --what jitter $(jitter))
course_lines += state/overlay-rivers.geojson
jitter := --coast-jitter-mask state/overlay-jitter.png

# Only a world whose legend of marks speaks of a pass pays for fitting one. A heightmap has no
# uplift to fit.
ifneq ($(if $(heightmap),,$(findstring "pass",$(file <state/$(if $(zones),zones,marks).json))),)
$(call steady,overlay-passes.txt,steer,@state/steer.args $(overlay_flags) --what passes)
pass_flags := --passes state/overlay-passes.txt
belt_flags := --belts grids/belts.txt $(valleys:%=--lock %)
fit := yes
endif
endif
