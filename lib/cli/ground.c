#include "cli/ground.h"

const uint8_t *ground_find_codes(Pass *pass, const char *name) {
    const Layer *layer = grid_find(&pass->in, name);
    if (!layer || layer->type == LAYER_U8)
        return layer ? layer->data : NULL;
    const float *values = pass_need_f32(pass, name);
    uint8_t *codes = tool_array(frame_cells(pass->frame), 1);
    for (int64_t i = 0; i < frame_cells(pass->frame); i++) {
        codes[i] = values[i] >= 0 && values[i] <= UINT8_MAX ? (uint8_t)values[i] : 0;
        if (values[i] != (float)codes[i])
            die("%s: layer \"%s\" holds %g, which is not a whole number from 0 to 255",
                pass->source, name, values[i]);
    }
    return codes;
}

Ground ground_read(Pass *pass) {
    return (Ground){.frame = pass->frame,
                    .height = pass_need_f32(pass, "height"),
                    .land = pass_find_mask(pass, "land"),
                    .lake = ground_find_codes(pass, "lake"),
                    .distributary = ground_find_codes(pass, "distributary"),
                    .lake_level = pass_find_f32(pass, "lake_level"),
                    .rain_m_yr = pass_find_f32(pass, "rain"),
                    .course_m = pass_find_f32(pass, "course")};
}
