# The source of a world whose painting is a greyscale map of uplift. Its land is where that is
# above 0, and it has two classes: 0 for sea and 1 for land.
$(call pass,import,import,,uplift,--format png --layer uplift --in state/painting.png)

$(call product,grids/pixel-rates.grid,calc,uplift,'uplift = isnan(uplift) || uplift < 0 ? 0 : uplift')
$(call provide,pixel-rates,uplift)
two_classes := --class-names sea,land
$(call product,grids/pixel-land.grid,calc,uplift,--made-only --type u8 $(two_classes) 'class = uplift > 0' 'land = class')
$(call provide,pixel-land,class land)

$(call pass,classify,resample,class land,class land)
$(call pass,uplift,resample,uplift,uplift)

ifdef plates
$(call pass,plates,plates,uplift,plate seabed uplift,--made-only)
endif
