#include "draw/map/styles.h"

#include "base/parallel.h"
#include "draw/relief/ramp.h"
#include "formats/color.h"

typedef struct {
    uint32_t shallow, deep, inland;
    float half_dark_m; /* the depth at which the sea is halfway between its colours */
    Color skylight;    /* what ground that the sun misses keeps of its colour */
} Palette;

static const Palette PALETTES[] = {
    [STYLE_RELIEF] = {0xa9dbe0, 0x16386b, 0x5fa3cc, 200, {{0.34F, 0.38F, 0.48F}}},
    [STYLE_BIOME] = {0x86b6d6, 0x2c5284, 0x6aa5d0, 120, {{0.66F, 0.67F, 0.72F}}},
    [STYLE_SATELLITE] = {0x3f9aa3, 0x07193a, 0x2a5a6b, 40, {{0.42F, 0.46F, 0.55F}}},
};

#define BRIGHTEST 1.2F

void plain_ground(float share_of_top, float slope, uint8_t rgb[3]) {
    Color color = color_mix(color_hex(0x5b7a3c), color_hex(0x3d5a33), share_of_top * 4);
    color = color_mix(color, color_hex(0x857c58), (share_of_top - 0.4F) * 4);
    color = color_mix(color, color_hex(0xeef1f4), (share_of_top - 0.85F) * 8);
    color_write(color_mix(color, color_hex(0x7d766d), (slope - 0.7F) * 2.5F), rgb);
}

static Color land_color(const MapRaster *patch, Look look, int64_t x, int64_t y) {
    const int64_t pixel = y * patch->frame.width + x;
    const float share_of_top = patch->height[pixel] / (float)look.land_top_m;
    if (look.style == STYLE_RELIEF)
        return ramp_at(RAMP_TERRAIN, share_of_top);
    const uint8_t *own = look.style == STYLE_BIOME ? patch->biome : patch->ground;
    if (own)
        return color_read(own + 3 * pixel);
    const float slope = rise_length(rise_at(&patch->frame, patch->height, x, y));
    uint8_t rgb[3];
    plain_ground(share_of_top, slope / (float)patch->frame.cell_m, rgb);
    return color_read(rgb);
}

static Color pixel_color(const MapRaster *patch, Look look, int64_t x, int64_t y) {
    const Palette *palette = &PALETTES[look.style];
    const int64_t pixel = y * patch->frame.width + x;
    const float depth_m = clamp_f(-patch->height[pixel], 0, 1e5F);
    /* The materials' colour has its water drawn in. */
    const bool has_water = look.style == STYLE_SATELLITE && patch->ground;
    const Color sea = has_water ? color_read(patch->ground + 3 * pixel)
                                : color_mix(color_hex(palette->shallow), color_hex(palette->deep),
                                            depth_m / (depth_m + palette->half_dark_m));
    if (patch->sea[pixel] == 255)
        return sea;
    Color color = land_color(patch, look, x, y);
    const float light = patch_light(patch, patch->height, x, y, (float)look.exaggeration);
    for (int c = 0; c < 3; c++)
        color.channel[c] *= min_f(lerp_f(palette->skylight.channel[c], 1, light), BRIGHTEST);
    color = color_mix(color, has_water ? sea : color_hex(palette->inland),
                      (float)patch->wet[pixel] / 255);
    return color_mix(color, sea, (float)patch->sea[pixel] / 255);
}

void paint_style(const MapRaster *patch, Look look, uint8_t *rgb) {
    PARALLEL_FOR(y, 0, patch->frame.height, frame_cells(&patch->frame))
        for (int64_t x = 0; x < patch->frame.width; x++) {
            const int64_t pixel = y * patch->frame.width + x;
            const bool is_known = !isnan(patch->height[pixel]);
            color_write(is_known ? pixel_color(patch, look, x, y) : color_hex(0), rgb + 3 * pixel);
        }
}
