#include "cli/inputs/water_layers.h"

WaterGround ground_read(Pass *pass) {
    return (WaterGround){.frame = pass->frame,
                         .height = pass_need_f32(pass, "height"),
                         .land = pass_find_mask(pass, "land"),
                         .lake = pass_find_codes(pass, "lake"),
                         .distributary = pass_find_codes(pass, "distributary"),
                         .lake_level = pass_find_f32(pass, "lake_level"),
                         .rain_m_yr = pass_find_f32(pass, "rain"),
                         .evaporation_m_yr = pass_find_f32(pass, "evaporation"),
                         .course_m = pass_find_f32(pass, "course"),
                         .ice_m = pass_find_f32(pass, "ice"),
                         .dune_m = pass_find_f32(pass, "dune"),
                         .dune_supply = pass_find_f32(pass, "dune_supply"),
                         .bed_contrast = pass_find_f32(pass, "bed_contrast")};
}
