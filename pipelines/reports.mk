# Pictures and figures of the finished ground.
$(call pass,hillshade,hillshade,biome ice dune lava sea_ice salt sediment land depth water water_cover height,relief,--tint --made-only)
$(call product,preview.png,export,relief,--format png)
$(call product,heightmap.png,export,height,@state/heightmap.args --format png16)
$(call goal,heightmap,heightmap.png)

# Ground is judged by what was asked of it, which these passes' histories tell.
measured := class land water water_cover height $(bed_layers) $(filter ice lava ash,$(cover_layers)) \
	$(if $(filter greyscale,$(source)),uplift erodibility)
asked := $(filter classify uplift solve glaciers,$(call ancestors,height))
painted := --painted grids/classify.grid
$(call rule,stats.json,stats,$(measured),$(strip @state/stats.args --json $(painted) $(call takes,$(measured))),$(asked))

chronicle.report.html := yes
mapped := relief class land plate rock faulting uplift erodibility temperature rain biome area
$(call product,report.html,report,$(mapped) $(filter-out $(mapped),$(measured)),@state/report.args $(painted) --rivers grids/rivers.table)
report.html: grids/rivers.table
stats.json report.html: state/classify.land.witness
$(call goal,world,preview.png stats.json report.html)

# After each build, graben make puts the problems, the marks and the links into the page. So the
# page waits for those, but is not drawn again for them.
ifneq ($(marks)$(locks),)
report_marks := grids/marks.html
$(call product,$(report_marks),report,class,--marks-only --overlay overlay.json)
$(report_marks): overlay.json
endif
report.html: | $(if $(GROUND_ONLY),,stats.json $(report_marks))
