# Pictures and figures of the finished ground.
$(call pass,hillshade,hillshade,sediment land depth height,relief,--tint --made-only)
$(call product,preview.png,export,relief,--format png)
$(call product,heightmap.png,export,height,@state/heightmap.args --format png16)
heightmap: heightmap.png

painted := --painted grids/classify.grid
$(call product,stats.json,stats,class land water height,@state/stats.args --json $(painted))
$(call product,report.html,report,relief class land plate rock faulting uplift erodibility temperature rain biome area water height,@state/report.args $(painted))
stats.json report.html: state/classify.land.witness
world: preview.png stats.json report.html
