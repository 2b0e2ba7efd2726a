# The source of a world that is painted in the flat colours of a legend.
$(call pass,classify,classify,,class land,--in state/painting.png)
$(call pass,uplift,uplift,class land,uplift erodibility depth,--made-only)
