#include "world/paint/proof.h"

#include "base/parallel.h"
#include "formats/color.h"

enum { PANEL_PX = 800, GUTTER_PX = 8, MOST_SAMPLES = 4 };
enum { SHALLOW = 0x8cc4ec, DEEP = 0x1c4690, STROKE = 0xff00d4, CLEAR = 0xd8d8d8 };
#define DEEP_M 800.0F

static const uint32_t LAND[] = {0x4f9a50, 0x9cc06a, 0xe0d080, 0xb4824c, 0x7c5238, 0xf4f0ea};

typedef struct {
    const Census *census;
    const Reading *reading; /* or NULL */
    const Greys *greys;
    int shore, summit;
} Meaning;

static Color land_color(double height) {
    const float place = (float)clamp_d(height, 0, 0.9999) * (COUNT_OF(LAND) - 1);
    const int below = (int)place;
    return color_mix(color_hex(LAND[below]), color_hex(LAND[below + 1]), place - (float)below);
}

static Color sea_color(float depth) {
    return color_mix(color_hex(SHALLOW), color_hex(DEEP), depth);
}

static Color meaning_at(const Meaning *meaning, int64_t pixel) {
    if (!meaning->reading) {
        const int above = meaning->greys->codes[pixel] - meaning->shore;
        return above > 0 ? land_color((double)above / (meaning->summit - meaning->shore))
                         : sea_color(0.7F);
    }
    const Guess *guess = &meaning->reading->survey.classes[meaning->reading->map.classes[pixel]];
    if (guess->kind == GUESS_SEA)
        return sea_color(guess->depth_m > 0 ? (float)guess->depth_m / DEEP_M : 0.7F);
    /* White is left to the summits of grey maps: a whole class in it would read as blank. */
    return guess->kind == GUESS_STROKE ? color_hex(STROKE)
                                       : land_color(0.8 * fmax(1.2 * guess->relief - 0.2, 0));
}

/* The means of the map and of its meaning over one pixel of a panel. */
static void shrink(const Meaning *meaning, int64_t x, int64_t y, int64_t width, int64_t height,
                   Color means[2]) {
    const Census *census = meaning->census;
    const int64_t samples = min_i64(ceil_div(census->width, width), MOST_SAMPLES);
    for (int64_t n = 0; n < samples * samples; n++) {
        const int64_t column = (x * samples + n % samples) * census->width / (width * samples),
                      row = (y * samples + n / samples) * census->height / (height * samples);
        const uint32_t rgb = census_color(census, column, row);
        const float share = 1 / (float)(n + 1);
        means[0] = color_mix(means[0], color_hex(rgb == COLOR_CLEAR ? CLEAR : rgb), share);
        means[1] = color_mix(means[1], meaning_at(meaning, row * census->width + column), share);
    }
}

static Status draw(const Meaning *meaning, Pool *pool, Picture *proof) {
    const Census *census = meaning->census;
    const int64_t side = max_i64(census->width, census->height);
    const int64_t panel = side > PANEL_PX ? PANEL_PX : PANEL_PX / side * side;
    const int64_t width = max_i64(census->width * panel / side, 1),
                  height = max_i64(census->height * panel / side, 1);
    *proof = (Picture){.width = 2 * width + GUTTER_PX, .height = height, .channels = 3, .bits = 8};
    proof->pixels = POOL_ARRAY(pool, uint8_t, 3 * proof->width * height);
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, height, width * height)
        for (int64_t x = 0; x < width; x++) {
            Color means[2] = {0};
            shrink(meaning, x, y, width, height, means);
            for (int n = 0; n < 2; n++)
                color_write(means[n],
                            proof->pixels + 3 * (y * proof->width + n * (width + GUTTER_PX) + x));
        }
    return OK;
}

Status proof_of_classes(const Census *census, const Reading *reading, Pool *pool, Picture *proof) {
    return draw(&(Meaning){census, reading, NULL, 0, 0}, pool, proof);
}

Status proof_of_greys(const Census *census, const Greys *greys, int shore, int summit, Pool *pool,
                      Picture *proof) {
    return draw(&(Meaning){census, NULL, greys, shore, summit}, pool, proof);
}
