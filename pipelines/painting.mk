# The source of a world that is painted in the flat colours of a legend.
$(call pass,classify,classify,,class land jitter,--in state/painting.png $(jitter))
$(call pass,uplift,uplift,class land,land uplift erodibility rock depth lake lake_level age summit,--made-only)

ifdef plates
$(call pass,plates,plates,uplift,plate seabed uplift,--made-only)
endif

ifdef faults
$(call pass,faults,faults,class land lake uplift,lake faulting uplift,--made-only --traces faults.geojson)
$(call beside,grids/faults.grid,faults.geojson)
$(call goal,world,faults.geojson)
endif
