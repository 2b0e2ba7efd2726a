/* Finding the classes of a picture with soft edges or noise. Each pixel counts for as much as it is
 * level with its neighbours, and the classes are the peaks of that weight among the colours. */
#include <stdlib.h>

#include "world/paint/blend.h"
#include "world/paint/survey.h"

enum {
    BIN_CODES = 4,
    BINS_A_SIDE = 256 / BIN_CODES,
    BINS = BINS_A_SIDE * BINS_A_SIDE * BINS_A_SIDE,
    MOST_PEAKS = 512,
    MOST_CLASSES = 48,
    PEAK_RADIUS = 5, /* in RGB, as are the rest */
    SAME_PAINT = 11,
    SHADE_RADIUS = 44, /* how far one paint drifts under uneven light */
    ECHO_RADIUS = 36,  /* how far compression throws a block of it */
    BLEND_RADIUS = 16,
    ROUGH_LEVEL = 32, /* the change across a pixel of mottled paint */
};
#define LEAST_PLATEAU_PENS 6.0 /* in area */
#define VALLEY 0.2             /* of the lower peak: less parts two classes */
#define ECHO_SHARE 0.03        /* of the paint that it is an echo of */
#define SHADE_SHARE 0.02       /* of its paint's commonest shade */
#define SURE_SHARE 0.01        /* of the picture: a plateau as large is no accident */
#define SLIGHT_SHARE 0.0003
#define STANDING_OUT 3.0
#define LEVEL_SHARE 0.3 /* of a paint's pixels are level, but few of a blend's */

typedef struct {
    double weight, pixels, sums[3];
} Bin;

typedef struct {
    uint32_t rgb;
    double weight, pixels;
    int paint; /* the peak that it is a shade of, which may be itself; or -1 if it is nothing */
} Peak;

typedef struct {
    const Bin *bins;
    Peak peaks[MOST_PEAKS]; /* the highest first */
    int count;
    double area;
} Peaks;

static uint32_t mean_color(const Bin *bin) {
    uint32_t rgb = 0;
    for (int c = 0; c < 3; c++)
        rgb = rgb << 8 | (uint32_t)(bin->sums[c] / bin->weight + 0.5);
    return rgb;
}

static Bin gather(const Bin *bins, uint32_t rgb, int radius) {
    int64_t low[3], high[3];
    for (int c = 0; c < 3; c++) {
        low[c] = max_i64(color_channel(rgb, c) - radius, 0) / BIN_CODES;
        high[c] = min_i64(color_channel(rgb, c) + radius, 255) / BIN_CODES;
    }
    Bin all = {0};
    for (int64_t r = low[0]; r <= high[0]; r++)
        for (int64_t g = low[1]; g <= high[1]; g++)
            for (int64_t b = low[2]; b <= high[2]; b++) {
                const Bin *bin = &bins[(r * BINS_A_SIDE + g) * BINS_A_SIDE + b];
                if (bin->weight == 0 || color_distance2(mean_color(bin), rgb) > radius * radius)
                    continue;
                all.weight += bin->weight;
                all.pixels += bin->pixels;
                for (int c = 0; c < 3; c++)
                    all.sums[c] += bin->sums[c];
            }
    return all;
}

static void fill_bins(const Census *census, const Plateaus *plateaus, Bin *bins) {
    double weights[256];
    for (int change = 0; change < 256; change++) {
        const double ratio = (double)change / plateaus->level, square = ratio * ratio;
        weights[change] = 1 / (1 + square * square * square);
    }
    for (int64_t i = 0; i < census->width * census->height; i++) {
        const uint32_t rgb = census->paints[census->pixels[i]].rgb;
        if (rgb == COLOR_CLEAR)
            continue;
        int index = 0;
        for (int c = 0; c < 3; c++)
            index = index * BINS_A_SIDE + color_channel(rgb, c) / BIN_CODES;
        const double weight = weights[plateaus->change[i]];
        bins[index].weight += weight;
        bins[index].pixels++;
        for (int c = 0; c < 3; c++)
            bins[index].sums[c] += weight * color_channel(rgb, c);
    }
}

static bool is_within(uint32_t a, uint32_t b, int radius) {
    return color_distance2(a, b) <= radius * radius;
}

static uint32_t part_way(uint32_t from, uint32_t to, int step, int steps) {
    uint32_t rgb = 0;
    for (int c = 0; c < 3; c++)
        rgb = rgb << 8 |
              (uint32_t)((color_channel(from, c) * (steps - step) + color_channel(to, c) * step) /
                         steps);
    return rgb;
}

static bool has_valley(const Peaks *peaks, const Peak *high, const Peak *low) {
    const int steps = 2 + (int)sqrt(color_distance2(high->rgb, low->rgb)) / 3;
    for (int step = 1; step < steps; step++)
        if (gather(peaks->bins, part_way(low->rgb, high->rgb, step, steps), PEAK_RADIUS).weight <
            VALLEY * low->weight)
            return true;
    return false;
}

static int paint_of(const Peaks *peaks, const Peak *peak) {
    for (const Peak *higher = peaks->peaks; higher < peak; higher++) {
        if (!is_within(higher->rgb, peak->rgb, 3 * SAME_PAINT) || has_valley(peaks, higher, peak))
            continue;
        if (higher->paint >= 0 &&
            is_within(peaks->peaks[higher->paint].rgb, peak->rgb, SHADE_RADIUS))
            return peak->weight >= SHADE_SHARE * peaks->peaks[higher->paint].weight ? higher->paint
                                                                                    : -1;
    }
    for (const Peak *higher = peaks->peaks; higher < peak; higher++)
        if (higher->paint >= 0 && is_within(higher->rgb, peak->rgb, ECHO_RADIUS) &&
            peak->weight < fmin(ECHO_SHARE * higher->weight, SURE_SHARE * peaks->area))
            return -1;
    return (int)(peak - peaks->peaks);
}

static int compare_peaks(const void *a, const void *b) {
    const Peak *p = a, *q = b;
    return p->weight != q->weight ? COMPARE(q->weight, p->weight) : COMPARE(p->rgb, q->rgb);
}

static Status find_peaks(Peaks *peaks, double least) {
    List all = {0};
    for (const Bin *bin = peaks->bins; bin < peaks->bins + BINS; bin++)
        if (bin->weight > least / 16) {
            const Bin near = gather(peaks->bins, mean_color(bin), PEAK_RADIUS);
            LIST_PUSH(&all, Peak, (Peak){mean_color(&near), near.weight, near.pixels, -1});
        }
    list_sort(&all, sizeof(Peak), compare_peaks);
    for (int64_t i = 0; i < all.count && peaks->count < MOST_PEAKS; i++) {
        const Peak *next = (const Peak *)all.items + i;
        bool is_new = !i || next->weight >= least;
        for (int j = 0; j < peaks->count && is_new; j++)
            is_new = !is_within(peaks->peaks[j].rgb, next->rgb, SAME_PAINT);
        if (!is_new)
            continue;
        Peak *peak = &peaks->peaks[peaks->count++];
        *peak = *next;
        peak->paint = paint_of(peaks, peak);
    }
    return list_end(&all);
}

/* Whether far more pixels have its colour than have those a little toward `other`. */
static bool stands_out(const Peaks *peaks, const Peak *peak, const Peak *other) {
    const int apart = 1 + (int)sqrt(color_distance2(peak->rgb, other->rgb));
    const uint32_t toward =
        part_way(peak->rgb, other->rgb, (int)min_i64(BLEND_RADIUS, apart / 2), apart);
    return peak->pixels >= STANDING_OUT * gather(peaks->bins, toward, PEAK_RADIUS).pixels;
}

/* A soft edge levels off at a saddle, or at the top of a small island, short of the paint's colour.
 */
static bool is_mere_blend(const Peaks *peaks, int index) {
    const Peak *all = peaks->peaks, *peak = &all[index];
    if (peak->weight >= SURE_SHARE * peaks->area)
        return false;
    const bool is_slight = peak->pixels < SLIGHT_SHARE * peaks->area;
    if (!is_slight && peak->weight >= LEVEL_SHARE * peak->pixels)
        return false;
    for (int a = 0; a < peaks->count; a++)
        for (int b = 0; b < a && a != index && all[a].paint == a; b++)
            if (b != index && all[b].paint == b &&
                blend_between(peak->rgb, all[a].rgb, all[b].rgb).misfit <= BLEND_RADIUS &&
                (is_slight || !stands_out(peaks, peak, &all[a]) ||
                 !stands_out(peaks, peak, &all[b])))
                return true;
    return false;
}

/* The author's own colour, if enough of it is left untouched. */
static uint32_t exact_color(const Census *census, const Peak *peak) {
    for (const Paint *paint = census->paints;
         paint < census->paints + census->count && 4 * (double)paint->pixels > peak->weight;
         paint++)
        if (paint->rgb != COLOR_CLEAR && is_within(paint->rgb, peak->rgb, PEAK_RADIUS))
            return paint->rgb;
    return peak->rgb;
}

static bool is_explained(const Peaks *peaks, uint32_t rgb) {
    for (int a = 0; a < peaks->count; a++)
        for (int b = 0; b <= a && peaks->peaks[a].paint >= 0; b++)
            if ((a == b || (peaks->peaks[b].paint == b && peaks->peaks[a].paint == a)) &&
                blend_between(rgb, peaks->peaks[a].rgb, peaks->peaks[b].rgb).misfit <=
                    (a == b ? SHADE_RADIUS : ECHO_RADIUS))
                return true;
    return false;
}

/* A paint that is mottled, or lies only in small patches, is never as level as a flat sea. */
static void add_rough_paints(Peaks *peaks, const Peaks *rough) {
    for (int i = 0; i < rough->count && peaks->count < MOST_PEAKS; i++)
        if (!is_explained(peaks, rough->peaks[i].rgb)) {
            peaks->peaks[peaks->count] = rough->peaks[i];
            peaks->peaks[peaks->count].paint = peaks->count;
            peaks->count++;
        }
}

static void list_classes(const Census *census, const Peaks *peaks, Survey *survey,
                         Palette *palette) {
    *survey = (Survey){0};
    *palette = (Palette){.transparent = -1};
    for (int i = 0; i < peaks->count && survey->count < MOST_CLASSES; i++) {
        if (peaks->peaks[i].paint != i)
            continue;
        for (const Peak *shade = peaks->peaks; shade < peaks->peaks + peaks->count; shade++)
            if (shade->paint == i)
                palette->swatches[palette->swatch_count++] =
                    (Swatch){exact_color(census, shade), (uint8_t)survey->count};
        survey->classes[survey->count++] = (Guess){.rgb = exact_color(census, &peaks->peaks[i])};
    }
    for (int64_t i = 0; i < census->count; i++)
        if (census->paints[i].rgb == COLOR_CLEAR) {
            palette->transparent = survey->count;
            survey->classes[survey->count++] = (Guess){.rgb = COLOR_CLEAR};
        }
}

static Status survey_peaks(const Census *census, Pool *pool, Survey *survey, Palette *palette) {
    Bin *bins = POOL_ARRAY(pool, Bin, BINS);
    Peaks *peaks = POOL_ARRAY(pool, Peaks, 2), *rough = peaks + 1;
    Plateaus plateaus;
    TRY(plateaus_find(census, pool, &plateaus));
    fill_bins(census, &plateaus, bins);
    peaks->bins = bins;
    peaks->area = (double)(census->width * census->height);
    const double pen = (double)census_pen_px(census);
    TRY(find_peaks(peaks, LEAST_PLATEAU_PENS * pen * pen));
    for (int i = peaks->count - 1; i > 0; i--)
        if (peaks->peaks[i].paint == i && is_mere_blend(peaks, i))
            peaks->peaks[i].paint = -1;
    memset(bins, 0, BINS * sizeof *bins);
    plateaus.level += ROUGH_LEVEL;
    fill_bins(census, &plateaus, bins);
    *rough = (Peaks){.bins = bins, .area = peaks->area};
    TRY(find_peaks(rough, fmax(LEAST_PLATEAU_PENS, SLIGHT_SHARE * peaks->area / 4)));
    add_rough_paints(peaks, rough);
    list_classes(census, peaks, survey, palette);
    return OK;
}

Status survey_soft_classes(const Census *census, Survey *survey, Palette *palette) {
    Pool pool = {0};
    const Status status = survey_peaks(census, &pool, survey, palette);
    pool_free(&pool);
    return status;
}
