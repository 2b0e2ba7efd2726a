# The layers that only some worlds have. world.grid keeps them all. The solve reads bed_layers, and each
# tile gets cover_layers for its materials.
bed_layers := $(if $(strata),bed_top bed_thickness bed_contrast bed_scarp)
ice_layer := $(if $(glaciers)$(icesheets),ice)
cover_layers := $(snow) $(if $(ice_layer),ice snowpack) $(if $(glaciers),till) $(if $(volcanoes),lava ash)
dune_layers := $(if $(dunes),dune dune_floor dune_supply dune_room dune_form)
