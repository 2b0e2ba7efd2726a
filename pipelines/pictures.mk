# Pictures of the finished ground.
$(call pass,hillshade,hillshade,land depth height,relief,--tint --made-only)
$(call product,preview.png,export,relief,--format png)
$(call product,heightmap.png,export,height,@state/heightmap.args --format png16)
