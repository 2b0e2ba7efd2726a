# The rates as the solve gets them, whichever passes made them, for the studio to show.
$(call product,grids/rates.grid,join,erodibility uplift)
