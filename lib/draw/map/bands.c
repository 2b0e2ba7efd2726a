#include "draw/map/bands.h"

#include "base/parallel.h"
#include "draw/map/paper.h"
#include "draw/map/styles.h"
#include "draw/relief/ramp.h"

#define SEA_PALER 0.45F
#define ARROW_PITCH 36 /* pens */
#define CALM_M_S 0.5

const Bands TEMPERATURE_BANDS = {
    16,
    {-INFINITY, -40, -30, -25, -20, -15, -10, -5, 0, 5, 10, 15, 20, 25, 30, 35},
    {0x3b1f66, 0x4a3a94, 0x4359ad, 0x4a7cc0, 0x62a0d2, 0x86bfe0, 0xadd8ea, 0xd6ecf2, 0xdcefc8,
     0xeef2ac, 0xfde992, 0xfdc872, 0xf9a055, 0xea6e3f, 0xc93c30, 0x8f1828},
    "\u00b0C",
    1};

const Bands RAIN_BANDS = {11,
                          {-INFINITY, 100, 200, 400, 600, 800, 1000, 1500, 2000, 3000, 4000},
                          {0xc9955c, 0xe3bf85, 0xf3e2af, 0xe6efb6, 0xbfe0a5, 0x8fcca3, 0x5cb5b0,
                           0x3a94bd, 0x2b6cb0, 0x28479a, 0x38246f},
                          "mm a year",
                          1000};

static void add_band(Bands *bands, const MapRaster *patch, double land_top_m, double from_m,
                     double to_m) {
    const float middle_m = (float)(from_m + to_m) / 2;
    bands->from[bands->count] = (float)from_m;
    bands->rgb[bands->count++] =
        color_code(middle_m < 0 ? sea_color_at(patch, STYLE_RELIEF, -middle_m)
                                : height_color(patch, middle_m / (float)land_top_m, 0));
}

Bands relief_bands(const MapRaster *patch, double land_top_m) {
    enum { MOST_DEPTHS = 6 };
    Bands bands = {.unit = "m", .per_value = 1};
    float deepest_m = 0;
    for (int64_t i = 0; i < frame_cells(&patch->frame); i++)
        deepest_m = patch->sea[i] == 255 ? max_f(-patch->height[i], deepest_m) : deepest_m;
    double depths_m[MOST_DEPTHS + 2] = {1.3 * deepest_m};
    const int count = deepest_m >= 1 ? MOST_DEPTHS : 0;
    for (int i = 1; i < count; i++)
        depths_m[i] = round_figure(0.75 * depths_m[i - 1]);
    for (int i = 0; i < count; i++)
        add_band(&bands, patch, land_top_m, 0 - depths_m[i], 0 - depths_m[i + 1]);
    const double step_m = round_figure(land_top_m / 5);
    add_band(&bands, patch, land_top_m, 0, step_m / 5);
    add_band(&bands, patch, land_top_m, step_m / 5, step_m / 2);
    add_band(&bands, patch, land_top_m, step_m / 2, step_m);
    for (int i = 1; i * step_m <= land_top_m; i++)
        add_band(&bands, patch, land_top_m, i * step_m, (i + 1) * step_m);
    return bands;
}

void paint_bands(const MapRaster *patch, const Bands *bands, uint8_t *rgb) {
    PARALLEL_CELLS(frame_cells(&patch->frame))
    for (int64_t i = 0; i < frame_cells(&patch->frame); i++) {
        int band = 0;
        while (band + 1 < bands->count &&
               patch->values[i] * bands->per_value >= bands->from[band + 1])
            band++;
        const Color color = color_mix(color_hex(bands->rgb[band]), color_hex(0xffffff),
                                      SEA_PALER * (float)patch->sea[i] / 255);
        color_write(isnan(patch->values[i]) ? color_hex(0) : color, rgb + 3 * i);
    }
}

void stencil_arrow(Canvas *canvas, Vec2 from, Vec2 to, double pen) {
    const Vec2 back = vec2_toward(to, from);
    const double barb = fmin(5 * pen, 0.6 * vec2_distance(from, to));
    stencil_line(canvas, from, to, 1.1 * pen);
    for (int side = -1; side <= 1; side += 2)
        stencil_line(canvas, to, vec2_step(to, vec2_turn(back, (Vec2){0.9, 0.44 * side}), barb),
                     1.1 * pen);
}

/* The arrow points where the air goes on this map, and its length is by its speed alone. */
static Status stencil_wind(const MapRaster *patch, Mosaic *ground, Vec2 place_m, double breadth,
                           Canvas *canvas) {
    float east, north;
    TRY(mosaic_values(ground, "wind_east", posts_at(place_m.x, place_m.y), &east));
    TRY(mosaic_values(ground, "wind_north", posts_at(place_m.x, place_m.y), &north));
    const double speed = length_of(east, north), pen = patch_pen(patch);
    if (!(speed >= CALM_M_S))
        return OK;
    const double per_m_s = 2 * patch->frame.cell_m / speed;
    const Vec2 at = patch_spot(patch, place_m.x, place_m.y);
    const Vec2 way = vec2_toward(
        at, patch_spot(patch, place_m.x + east * per_m_s / breadth, place_m.y + north * per_m_s));
    const double half = fmin(speed * WIND_PENS_PER_M_S, 2 * ARROW_PITCH) * pen / 2;
    stencil_arrow(canvas, vec2_step(at, way, -half), vec2_step(at, way, half), pen);
    return OK;
}

Status stencil_winds(const MapRaster *patch, Mosaic *ground, const double window_m[4],
                     Canvas *canvas) {
    const double pitch_m = ARROW_PITCH * patch_pen(patch) * patch->frame.cell_m;
    const int rows = (int)ceil(window_m[3] / pitch_m);
    for (int row = 0; row < rows; row++) {
        const double north_m = window_m[1] + window_m[3] * (row + 0.5) / rows;
        const double breadth = globe_breadth(&patch->globe, north_m);
        const int columns = (int)ceil(window_m[2] * (patch->lens ? breadth : 1) / pitch_m);
        for (int column = 0; column < columns; column++)
            TRY(stencil_wind(patch, ground,
                             (Vec2){window_m[0] + window_m[2] * (column + 0.5) / columns, north_m},
                             breadth, canvas));
    }
    return OK;
}
