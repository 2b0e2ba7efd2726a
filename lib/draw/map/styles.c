#include "draw/map/styles.h"

#include "base/parallel.h"
#include "draw/relief/ramp.h"
#include "draw/relief/washes.h"
#include "formats/color.h"

typedef struct {
    uint32_t shallow, deep, inland;
    float half_dark_m; /* the depth at which the sea is halfway between its colours */
    Color skylight;    /* what ground that the sun misses keeps of its colour */
    float floor_light; /* how much of the light and shade on its floor shows through the sea */
    bool shows_ice;
} Palette;

static const Palette PALETTES[] = {
    [STYLE_RELIEF] = {0xa9dbe0, 0x16386b, 0x5fa3cc, 200, {{0.34F, 0.38F, 0.48F}}, 0.55F, true},
    [STYLE_BIOME] = {0x86b6d6, 0x2c5284, 0x6aa5d0, 120, {{0.66F, 0.67F, 0.72F}}, 0.12F, true},
    [STYLE_SATELLITE] = {0x3f9aa3, 0x07193a, 0x2a5a6b, 40, {{0.42F, 0.46F, 0.55F}}, 0.3F, false},
    [STYLE_KOPPEN] = {0xe6edf2, 0xe6edf2, 0xe6edf2, 1, {{0.82F, 0.82F, 0.82F}}, 0, false},
};

#define BRIGHTEST 1.2F
#define DARKEST_FLOOR 0.55F /* or the edge of a shelf would look like its shadow */
#define SNOWLESS_TOP 0.87F  /* of the ramp: on a map of a wide land, only ice is white */
#define ORBIT_SHADING 0.5F  /* of a generalised surface: from afar, ranges are faint */

/* A picture from orbit is of early summer. These are shares of the year for which a sea is frozen.
 */
#define PACK_FROM 0.5F
#define PACK_WHOLE 0.62F

void plain_ground(float share_of_top, float slope, uint8_t rgb[3]) {
    Color color = color_mix(color_hex(0x5b7a3c), color_hex(0x3d5a33), share_of_top * 4);
    color = color_mix(color, color_hex(0x857c58), (share_of_top - 0.4F) * 4);
    color = color_mix(color, color_hex(0xeef1f4), (share_of_top - 0.85F) * 8);
    color_write(color_mix(color, color_hex(0x7d766d), (slope - 0.7F) * 2.5F), rgb);
}

Color height_color(const MapRaster *patch, float share_of_top, float harsh) {
    if (!patch->washes || patch->emphasis.land <= 1)
        return ramp_at(RAMP_TERRAIN, share_of_top);
    return washed_land(ramp_at(RAMP_TERRAIN, min_f(share_of_top, SNOWLESS_TOP)), share_of_top,
                       harsh);
}

static Color land_color(const MapRaster *patch, Look look, int64_t x, int64_t y) {
    const int64_t pixel = y * patch->frame.width + x;
    const float share_of_top = patch->height[pixel] / (float)look.land_top_m;
    if (look.style == STYLE_RELIEF)
        return height_color(patch, share_of_top, patch_wash(patch, pixel).harsh);
    const uint8_t *own = look.style == STYLE_SATELLITE ? patch->ground : patch->classes;
    if (own)
        return color_read(own + 3 * pixel);
    const float slope = rise_length(rise_at(&patch->frame, patch->height, x, y));
    uint8_t rgb[3];
    plain_ground(share_of_top, slope / (float)patch->frame.cell_m, rgb);
    return color_read(rgb);
}

Color sea_color_at(const MapRaster *patch, Style style, float depth_m) {
    const Palette *palette = &PALETTES[style];
    return color_mix(color_hex(palette->shallow), color_hex(palette->deep),
                     depth_m /
                         (depth_m + half_dark_m(palette->half_dark_m, patch->emphasis.deep_m)));
}

static Color lit(Color color, Color skylight, float light) {
    for (int c = 0; c < 3; c++)
        color.channel[c] *= min_f(lerp_f(skylight.channel[c], 1, light), BRIGHTEST);
    return color;
}

static Color pixel_color(const MapRaster *patch, Look look, int64_t x, int64_t y) {
    const Palette *palette = &PALETTES[look.style];
    const int64_t pixel = y * patch->frame.width + x;
    const float ice = patch->ice && palette->shows_ice ? (float)patch->ice[pixel] / 255 : 0;
    const bool is_from_orbit = look.style == STYLE_SATELLITE && patch->emphasis.land > 1;
    const float light =
        patch->sea[pixel] == 255 && !patch->slopes
            ? 1
            : patch_light(patch, x, y,
                          (float)look.exaggeration * (is_from_orbit ? ORBIT_SHADING : 1));
    /* The materials' colour has its water, and its ice, drawn in. */
    const bool has_water = look.style == STYLE_SATELLITE && patch->ground;
    Color sea = has_water
                    ? color_read(patch->ground + 3 * pixel)
                    : sea_color_at(patch, look.style, clamp_f(-patch->height[pixel], 0, 1e5F));
    if (patch->slopes && patch->sea[pixel]) {
        const float seen = has_water ? 1 - sea.channel[0] / 128 : 1;
        sea = lit(sea, color_hex(0),
                  lerp_f(1, max_f(light, DARKEST_FLOOR), palette->floor_light * max_f(seen, 0)));
        sea = frosted_sea(sea, palette->shows_ice ? patch_wash(patch, pixel).frozen : 0);
    }
    if (has_water && patch->sea[pixel])
        sea = frosted_sea(sea, patch->pack_ice * smoothstep_f(PACK_FROM, PACK_WHOLE,
                                                              patch_wash(patch, pixel).frozen));
    if (patch->sea[pixel] == 255)
        return sea;
    Color color = color_mix(land_color(patch, look, x, y), color_hex(ICE_SHEET_RGB), ice);
    const float snow = is_from_orbit ? smoothstep_f(180, 235, color.channel[2]) : ice;
    color = lit(color, palette->skylight, lerp_f(light, light_on_snow(light), snow));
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
