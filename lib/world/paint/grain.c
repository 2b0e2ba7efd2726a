#include "world/paint/grain.h"

#include "base/parallel.h"

enum {
    GRAIN_LAG = 3,   /* pixels: grain comes in blots, so next neighbours hide much of it */
    LEAST_LEVEL = 3, /* the rounding of a gentle ramp */
    MOST_PASSES = 3,
    RIPPLE = 18, /* in RGB */
};
#define SMOOTH_GRAIN 1.2
#define SAME_PAINT_PER_GRAIN 2.6 /* takes in nearly all pairs of pixels of one paint */

static int quantile(const int64_t counts[256], double share) {
    int64_t total = 0, below = 0;
    for (int i = 0; i < 256; i++)
        total += counts[i];
    int value = 0;
    while (value < 255 && (double)(below += counts[value]) < share * (double)total)
        value++;
    return value;
}

static uint8_t root_of(int square) {
    return (uint8_t)min_f(sqrtf((float)square), 255);
}

/* How far in RGB a pixel is from the mean of two on either side of it, typically. A ramp has none.
 */
static double grain_of(const Census *census) {
    int64_t counts[256] = {0};
    const int64_t step = census_pen_px(census);
    for (int64_t y = 0; y < census->height; y += step)
        for (int64_t x = 0; x < census->width; x += step) {
            const uint32_t rgb = census_color(census, x, y),
                           before = census_color(census, x - GRAIN_LAG, y - 1),
                           after = census_color(census, x + GRAIN_LAG, y + 1);
            int sum = 0;
            for (int c = 0; c < 3; c++) {
                const int bend =
                    color_channel(before, c) + color_channel(after, c) - 2 * color_channel(rgb, c);
                sum += bend * bend;
            }
            counts[root_of(sum)] += rgb != COLOR_CLEAR;
        }
    return quantile(counts, 0.5) / 2.0;
}

/* Lee's sigma filter: the mean of those of 5 x 5 pixels, `step` apart, that are like the middle. */
static void average_like(const Census *census, int64_t x, int64_t y, int64_t step, int like2,
                         uint8_t *rgba) {
    const uint32_t own = census_color(census, x, y);
    int sums[3] = {0}, count = 0;
    for (int n = 0; n < 25; n++) {
        const uint32_t rgb = census_color(census, x + (n % 5 - 2) * step, y + (n / 5 - 2) * step);
        const int is_like = rgb != COLOR_CLEAR && color_distance2(rgb, own) <= like2;
        count += is_like;
        for (int c = 0; c < 3; c++)
            sums[c] += is_like * color_channel(rgb, c);
    }
    for (int c = 0; c < 3 && count; c++)
        rgba[c] = (uint8_t)((sums[c] + count / 2) / count);
    rgba[3] = own == COLOR_CLEAR ? 0 : 255;
}

static Status average_all(const Census *rough, int64_t step, double like, Pool *pool,
                          Census *smooth) {
    const int64_t width = rough->width, height = rough->height;
    Picture picture = {width, height, 4, 8,
                       .pixels = POOL_ARRAY(pool, uint8_t, 4 * width * height)};
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, height, width * height)
        for (int64_t x = 0; x < width; x++)
            average_like(rough, x, y, step, (int)(like * like),
                         picture.pixels + 4 * (y * width + x));
    return census_take(&picture, pool, smooth);
}

Status grain_calm(const Census *census, Pool *pool, Census *calm) {
    return average_all(census, 1, RIPPLE, pool, calm);
}

Status grain_remove(const Census *census, Pool *pool, Census *smooth) {
    *smooth = *census;
    double like = 0;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        const double grain = grain_of(smooth);
        if (grain <= SMOOTH_GRAIN)
            break;
        like = fmax(SAME_PAINT_PER_GRAIN * grain, pass ? like / 2 : RIPPLE); /* for stragglers */
        const Census rough = *smooth;
        TRY(average_all(&rough, 1 + pass, like, pool, smooth));
        if (pass) {
            pool_drop(pool, rough.pixels);
            pool_drop(pool, rough.paints);
        }
    }
    return OK;
}

static uint8_t change_at(const Census *census, int64_t x, int64_t y, int64_t reach) {
    const uint32_t own = census_color(census, x, y);
    const uint32_t around[4] = {
        census_color(census, x - reach, y), census_color(census, x + reach, y),
        census_color(census, x, y - reach), census_color(census, x, y + reach)};
    int64_t most =
        max_i64(color_distance2(around[0], around[1]), color_distance2(around[2], around[3]));
    for (int n = 0; n < 4; n++)
        most = max_i64(most, color_distance2(around[n], own));
    return own == COLOR_CLEAR ? 255 : root_of((int)most);
}

Status plateaus_find(const Census *census, Pool *pool, Plateaus *plateaus) {
    const int64_t width = census->width, reach = 1 + census_pen_px(census);
    uint8_t *change = plateaus->change = POOL_ARRAY(pool, uint8_t, width * census->height);
    TRY(pool_status(pool));
    int64_t counts[256] = {0};
    PARALLEL_FOR_WITH(y, 0, census->height, width * census->height, reduction(+ : counts))
        for (int64_t x = 0; x < width; x++)
            counts[change[y * width + x] = change_at(census, x, y, reach)]++;
    counts[255] = 0;
    plateaus->level = (int)max_i64(LEAST_LEVEL, 2 * (int64_t)quantile(counts, 0.25));
    return OK;
}
