# Pictures and figures of the finished ground.
$(call pass,hillshade,hillshade,biome ice dune lava sea_ice salt sediment land depth water water_cover height,relief,--tint --made-only)
$(call product,preview.png,export,relief,--format png)
$(call product,heightmap.png,export,height,@state/heightmap.args --format png16)
$(call goal,heightmap,heightmap.png)

painted := --painted grids/classify.grid
$(call product,stats.json,stats,class land water water_cover height,@state/stats.args --json $(painted))
chronicle.report.html := yes
$(call product,report.html,report,relief class land plate rock faulting uplift erodibility temperature rain biome area water water_cover height,@state/report.args $(painted))
stats.json report.html: state/classify.land.witness
$(call goal,world,preview.png stats.json report.html)
