#include "world/paint/greys.h"

#include <stdlib.h>

#include "grid/cells.h"

enum {
    GREY_SPREAD = 8, /* between the channels of a grey that was compressed as a colour */
    LEAST_HEIGHTS = 8,
    MOST_BANDS = 24,
    BAND_RADIUS = 2, /* in codes */
    PAPER_RADIUS = 32,
};

/* The high byte, or with `whole` all of a 16-bit sample. */
static int sample_at(const Picture *picture, int64_t pixel, int channel, bool whole) {
    const uint8_t *bytes = picture->pixels + (4 * pixel + channel) * (picture->bits / 8);
    return whole && picture->bits == 16 ? bytes[0] << 8 | bytes[1] : bytes[0];
}

bool greys_are_all(const Picture *picture) {
    const int64_t area = picture->width * picture->height;
    int64_t tinted = 0;
    for (int64_t i = 0; i < area && 1000 * tinted <= area; i++) {
        const int green = sample_at(picture, i, 1, false);
        const int spread = abs(sample_at(picture, i, 0, false) - green) +
                           abs(sample_at(picture, i, 2, false) - green);
        if (sample_at(picture, i, 3, false) >= 128 && spread > GREY_SPREAD)
            tinted += spread > 4 * GREY_SPREAD ? 64 : 1;
    }
    return 1000 * tinted <= area;
}

Status greys_take(const Picture *picture, Pool *pool, Greys *greys) {
    const int64_t area = picture->width * picture->height;
    const int white = (1 << picture->bits) - 1;
    *greys = (Greys){picture->width,
                     picture->height,
                     POOL_ARRAY(pool, int32_t, area),
                     POOL_ARRAY(pool, int64_t, white + 1),
                     .white = white,
                     .low = white};
    TRY(pool_status(pool));
    for (int64_t i = 0; i < area; i++) {
        const int code = greys->codes[i] =
            sample_at(picture, i, 3, false) >= 128 ? sample_at(picture, i, 1, true) : GREY_CLEAR;
        if (code == GREY_CLEAR)
            continue;
        greys->counts[code]++;
        greys->opaque++;
        greys->low = code < greys->low ? code : greys->low;
        greys->high = code > greys->high ? code : greys->high;
    }
    return OK;
}

Status greys_stretch(const Greys *greys, Pool *pool, Picture *picture) {
    const int64_t area = greys->width * greys->height, span = max_i64(greys->high - greys->low, 1);
    uint8_t *pixels = POOL_ARRAY(pool, uint8_t, 4 * area);
    TRY(pool_status(pool));
    *picture = (Picture){greys->width, greys->height, 4, 8, .pixels = pixels};
    for (int64_t i = 0; i < area; i++)
        if (greys->codes[i] != GREY_CLEAR) {
            memset(pixels + 4 * i, (int)((255 * (greys->codes[i] - greys->low) + span / 2) / span),
                   3);
            pixels[4 * i + 3] = 255;
        }
    return OK;
}

static int64_t sum_between(const int64_t counts[256], int first, int last) {
    int64_t sum = 0;
    for (int64_t grey = max_i64(first, 0); grey <= min_i64(last, 255); grey++)
        sum += counts[grey];
    return sum;
}

static int commonest(const int64_t counts[256], int radius) {
    int best = 0;
    for (int grey = 0; grey < 256; grey++)
        if (COMPARE(sum_between(counts, grey - radius, grey + radius) + counts[grey],
                    sum_between(counts, best - radius, best + radius) + counts[best]) > 0)
            best = grey;
    return best;
}

/* Most of it is paper. That is light, with the rest far darker; or what is not paper is in lines.
 */
static bool is_drawing(const Census *census, const int64_t counts[256], int low, int high) {
    const int paper = commonest(counts, PAPER_RADIUS / 2);
    if (high - low < 3 * PAPER_RADIUS ||
        4 * sum_between(counts, paper - PAPER_RADIUS, paper + PAPER_RADIUS) <
            3 * sum_between(counts, 0, 255))
        return false;
    if (paper - low >= 3 * PAPER_RADIUS && high - paper <= 3 * PAPER_RADIUS / 2)
        return true;
    const int64_t reach = 2 + max_i64(census->width, census->height) / 400;
    int64_t marked = 0, thin = 0;
    for (int64_t y = 0; y < census->height; y++)
        for (int64_t x = 0; x < census->width; x++) {
            if (2 * abs(color_luma(census_color(census, x, y)) - paper) < high - low)
                continue;
            bool is_by_paper = false;
            for (int k = 0; k < NEIGHBOURS; k += 2)
                is_by_paper |= abs(color_luma(census_color(census, x + reach * neighbour_east(k),
                                                           y + reach * neighbour_south(k))) -
                                   paper) <= PAPER_RADIUS;
            marked++;
            thin += is_by_paper;
        }
    return 3 * thin > 2 * marked;
}

/* Whether, beyond the commonest grey, nearly all lie in a few narrow peaks. */
static bool is_banded(const int64_t all[256]) {
    int64_t left[256], banded = 0, total = 0;
    memcpy(left, all, sizeof left);
    for (int band = 0; band <= MOST_BANDS; band++) {
        const int grey = commonest(left, BAND_RADIUS);
        const int64_t peak = sum_between(left, grey - BAND_RADIUS, grey + BAND_RADIUS),
                      wide =
                          sum_between(all, grey - 2 * BAND_RADIUS - 1, grey + 2 * BAND_RADIUS + 1);
        const bool is_narrow = 5 * peak >= 4 * wide;
        const int radius = is_narrow ? 2 * BAND_RADIUS + 1 : BAND_RADIUS;
        banded += band && is_narrow ? sum_between(left, grey - radius, grey + radius) : 0;
        for (int64_t i = max_i64(grey - radius, 0); i <= min_i64(grey + radius, 255); i++)
            left[i] = 0;
        total = band ? total : sum_between(left, 0, 255);
    }
    return 4 * banded >= 3 * total;
}

bool greys_are_heights(const Census *smooth) {
    int64_t counts[256] = {0}, gentle[256] = {0};
    int low = 255, high = 0, levels = 0;
    for (const Paint *paint = smooth->paints; paint < smooth->paints + smooth->count; paint++) {
        if (paint->rgb == COLOR_CLEAR)
            continue;
        const int grey = color_luma(paint->rgb);
        levels += !counts[grey];
        counts[grey] += paint->pixels;
        low = grey < low ? grey : low;
        high = grey > high ? grey : high;
    }
    if (levels < LEAST_HEIGHTS || is_drawing(smooth, counts, low, high))
        return false;
    /* A fringe has one neighbour far darker and one far lighter, and is left out. */
    const int steep = (int)max_i64((high - low) / 2, 8);
    for (int64_t y = 0; y < smooth->height; y++)
        for (int64_t x = 0; x < smooth->width; x++) {
            const uint32_t rgb = census_color(smooth, x, y);
            const int east = color_luma(census_color(smooth, x + 1, y)) -
                             color_luma(census_color(smooth, x - 1, y)),
                      south = color_luma(census_color(smooth, x, y + 1)) -
                              color_luma(census_color(smooth, x, y - 1));
            gentle[color_luma(rgb)] += rgb != COLOR_CLEAR && abs(east) + abs(south) < steep;
        }
    return !is_banded(gentle);
}

int greys_quantile(const Greys *greys, double share) {
    int code = greys->low;
    for (int64_t below = greys->counts[code];
         code < greys->high && (double)below < share * (double)greys->opaque;)
        below += greys->counts[++code];
    return code;
}

double greys_share_above(const Greys *greys, int code) {
    int64_t above = 0;
    for (int lighter = code + 1; lighter <= greys->high; lighter++)
        above += greys->counts[lighter];
    return (double)above / (double)(greys->width * greys->height);
}
