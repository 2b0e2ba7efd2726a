/* Telling ink from paint by its shapes: lettering, borders and outlines. */
#include "world/paint/reading.h"
#include "world/paint/tone.h"

enum {
    DARK_LUMA = 72,
    WHITE_LUMA = 228,
    PALE_LUMA = 210,
    SCRAP_PENS = 8, /* in area */
    FAINT = 64,     /* in RGB */
    SPECK_PIXELS = 3,
    LONG_LINE = 160, /* its edge squared over its area: some forty times as long as it is wide */
    MOST_PAINTS_BY_HAND = 16, /* a map of more is data, in which any shape turns up by chance */
};

/* Shares of the map's longer side. */
#define BOLDEST_HALF_STEM 0.015
#define WIDEST_PEN 0.012          /* in black or white */
#define WIDEST_COLORED_PEN 0.0065 /* a ridge may be painted as a line, so less is allowed */

#define MOST_INK 0.1 /* of the map */

/* How a class is used, in pixels but for the counts of patches and crossings. */
typedef struct {
    double pixels, edge, narrow, slender, lettered, even;
    double patches, specks, letters, deepest;
    double crossings;
    double between; /* crossings from one class to another, as of a beach or a contour's band */
    double darkest; /* those of them at which it is darker than both */
    double contacts[SURVEY_MAX_CLASSES];
} Use;

/* Whether it is nowhere much wider than its mean, as a pen's line is and a range or a shelf is not.
 */
static bool is_even(const MapPatch *patch) {
    return (2 * patch->depth - 3) * patch->edge <= 3 * patch->pixels;
}

static void count_patches(const Reading *reading, const Patches *patches, Use *uses) {
    const double deepest = fmax(4, BOLDEST_HALF_STEM * (double)class_map_side(&reading->map));
    for (const MapPatch *patch = patches->items; patch < patches->items + patches->count; patch++) {
        Use *use = &uses[patch->class_index];
        const double pixels = (double)patch->pixels;
        use->pixels += pixels;
        use->edge += (double)patch->edge;
        use->narrow += patch->depth <= deepest ? pixels : 0;
        use->slender += patch_is_slender(patch) || patch->is_in_word ? pixels : 0;
        use->lettered += patch->is_in_word ? pixels : 0;
        use->even += is_even(patch) || patch->is_in_word ? pixels : 0;
        use->patches++;
        use->letters += patch->is_in_word;
        use->specks += patch->pixels <= SPECK_PIXELS;
        use->deepest = fmax(use->deepest, patch->depth);
    }
}

static void count_crossings(const Reading *reading, Use *uses) {
    const ClassMap *map = &reading->map;
    const Guess *classes = reading->survey.classes;
    for (const uint8_t *row = map->classes; row < map->classes + map->width * map->height;
         row += map->width)
        for (int64_t x = 0, end = 0; x < map->width; x = end) {
            while (end < map->width && row[end] == row[x])
                end++;
            if (!x || end == map->width)
                continue;
            Use *use = &uses[row[x]];
            const int west = row[x - 1], east = row[end], luma = color_luma(classes[row[x]].rgb);
            use->crossings++;
            use->contacts[west]++;
            use->contacts[east]++;
            use->between += west != east;
            use->darkest += west != east && luma < color_luma(classes[west].rgb) &&
                            luma < color_luma(classes[east].rgb);
        }
}

static bool is_black_or_white(uint32_t rgb) {
    return color_luma(rgb) >= WHITE_LUMA
               ? tone_of(rgb).saturation < 0.12
               : color_luma(rgb) <= DARK_LUMA && tone_of(rgb).value < 0.45;
}

static bool is_red(uint32_t rgb) {
    return tone_of(rgb).hue_deg < 15 && tone_of(rgb).saturation > 0.6;
}

/* Among countless islets, some line up by chance. */
static bool has_words(const Use *use) {
    return use->letters > 0 && 5 * use->letters >= use->patches - use->specks;
}

/* White that keeps within one class, other than the paper, is snow along a crest. */
static bool is_snow(const Reading *reading, const Use *use, uint32_t rgb) {
    for (int i = 0; i < reading->survey.count && color_luma(rgb) >= WHITE_LUMA; i++)
        if (use->contacts[i] >= 1.7 * use->crossings && reading->survey.classes[i].share < 0.2)
            return !is_black_or_white(reading->survey.classes[i].rgb);
    return false;
}

static bool is_ink(const Reading *reading, const Use *use, uint32_t rgb) {
    const double side = (double)class_map_side(&reading->map), width = 2 * use->pixels / use->edge;
    const bool is_plain = is_black_or_white(rgb);
    if (use->narrow < 0.9 * use->pixels)
        return false;
    if (has_words(use) && use->lettered >= 0.4 * use->pixels)
        return true;
    if (reading->survey.count > MOST_PAINTS_BY_HAND &&
        (!is_plain || use->even < 0.95 * use->pixels || color_luma(rgb) > DARK_LUMA))
        return false;
    const bool is_band = use->between >= 0.7 * use->crossings && use->darkest < 0.5 * use->between;
    if (is_snow(reading, use, rgb))
        return false;
    if (is_plain) {
        const bool is_dotted = use->patches >= 12 && width <= fmax(2, side / 400);
        return (use->slender >= 0.5 * use->pixels || is_dotted) &&
               (use->even >= 0.6 * use->pixels || use->deepest <= 2 + 2 * width) &&
               width <= fmax(4.5, WIDEST_PEN * side) && !(is_band && reading_is_grey(reading));
    }
    const bool is_dashed = is_red(rgb) && use->patches >= 8;
    return (use->slender >= 0.6 * use->pixels || is_dashed) &&
           width <= fmax(2.7, WIDEST_COLORED_PEN * side) && use->even >= 0.9 * use->pixels &&
           (use->specks < 0.5 * use->patches || reading->redraw & REDRAW_SOFT) &&
           (!is_band || is_red(rgb));
}

/* A halo round letters, or a casing along a line. */
static bool clings_to_ink(const Reading *reading, const Use *use) {
    double on_ink = 0;
    for (int i = 0; i < reading->survey.count; i++)
        on_ink += reading->survey.classes[i].kind == GUESS_STROKE ? use->contacts[i] : 0;
    return use->narrow >= 0.9 * use->pixels && use->even >= 0.5 * use->pixels &&
           on_ink >= 0.7 * use->crossings &&
           2 * use->pixels / use->edge <=
               fmax(4, WIDEST_PEN * (double)class_map_side(&reading->map));
}

static void mark_classes(Reading *reading, const Use *uses) {
    Survey *survey = &reading->survey;
    int commonest = 0;
    for (int i = 0; i < survey->count; i++)
        commonest = uses[i].pixels > uses[commonest].pixels ? i : commonest;
    for (int round = 0; round < 3; round++)
        for (int i = 0; i < survey->count; i++)
            if (i != commonest && survey->classes[i].rgb != COLOR_CLEAR && uses[i].edge > 0 &&
                (round ? clings_to_ink(reading, &uses[i])
                       : is_ink(reading, &uses[i], survey->classes[i].rgb)))
                survey->classes[i].kind = GUESS_STROKE;
    survey->classes[commonest].kind = GUESS_LAND;
}

void reading_ink_patches(Reading *reading, const Patches *patches, const bool *is_inked) {
    int ink = -1;
    for (int64_t i = 0; i < reading->map.width * reading->map.height; i++)
        if (is_inked[patches->of_pixel[i]]) {
            ink = ink < 0 ? reading_ink(reading) : ink;
            reading->map.classes[i] = (uint8_t)ink;
            reading->redraw |= REDRAW_INK;
        }
}

/* The sides that each patch shares with strokes. */
static void count_inked_sides(const Reading *reading, const Patches *patches, int64_t *sides) {
    const ClassMap *map = &reading->map;
    for (int64_t y = 0, i = 0; y < map->height; y++)
        for (int64_t x = 0; x < map->width; x++, i++)
            for (int axis = 0; axis < 2; axis++) {
                const int64_t other = axis ? (y ? i - map->width : i) : (x ? i - 1 : i);
                if (map->classes[other] == map->classes[i])
                    continue;
                sides[patches->of_pixel[i]] +=
                    reading->survey.classes[map->classes[other]].kind == GUESS_STROKE;
                sides[patches->of_pixel[other]] +=
                    reading->survey.classes[map->classes[i]].kind == GUESS_STROKE;
            }
}

static bool is_fine(const MapPatch *patch, double pen) {
    return 2 * (double)patch->pixels <= pen * (double)patch->edge && patch->depth <= pen;
}

static double widest_pen(const Reading *reading) {
    return fmax(4, WIDEST_PEN * (double)class_map_side(&reading->map));
}

/* Bits of letters, halos and rivers pass for paint. An islet has its outline all the way round, and
 * such a scrap has not. Where there would be more scraps than ink, they are the map's own detail.
 */
Status reading_ink_scraps(Reading *reading, Pool *pool) {
    Patches patches;
    TRY(patches_find(&reading->map, true, pool, &patches));
    bool *is_inked = POOL_ARRAY(pool, bool, patches.count);
    int64_t *sides = POOL_ARRAY(pool, int64_t, patches.count), ink = 0, scraps = 0;
    TRY(pool_status(pool));
    count_inked_sides(reading, &patches, sides);
    const double pen = widest_pen(reading);
    for (int64_t i = 0; i < patches.count; i++) {
        const MapPatch *patch = &patches.items[i];
        const bool is_stroke = reading->survey.classes[patch->class_index].kind == GUESS_STROKE;
        is_inked[i] = !is_stroke && sides[i] && is_fine(patch, pen) &&
                      (10 * sides[i] < 9 * patch->edge || patch->depth <= 2) &&
                      (double)patch->pixels <= SCRAP_PENS * pen * pen;
        ink += is_stroke ? patch->pixels : 0;
        scraps += is_inked[i] ? patch->pixels : 0;
    }
    if (scraps < ink)
        reading_ink_patches(reading, &patches, is_inked);
    return OK;
}

/* Words, lines and halos in a colour that is also a paint, such as white where there is snow. */
static Status ink_borrowed_colors(Reading *reading, const Patches *patches, const Use *uses,
                                  Pool *pool) {
    bool *is_inked = POOL_ARRAY(pool, bool, patches->count);
    int64_t *sides = POOL_ARRAY(pool, int64_t, patches->count);
    TRY(pool_status(pool));
    const double pen = widest_pen(reading);
    count_inked_sides(reading, patches, sides);
    for (int64_t i = 0; i < patches->count; i++) {
        const MapPatch *patch = &patches->items[i];
        const Guess *guess = &reading->survey.classes[patch->class_index];
        if (guess->kind == GUESS_STROKE || guess->rgb == COLOR_CLEAR)
            continue;
        const bool is_plain = is_black_or_white(guess->rgb);
        const bool is_halo = (is_plain || color_luma(guess->rgb) >= PALE_LUMA) &&
                             5 * sides[i] >= patch->edge && 5 * sides[i] <= 4 * patch->edge;
        const bool is_line = is_plain && guess->share < MOST_INK && is_even(patch) &&
                             !is_snow(reading, &uses[patch->class_index], guess->rgb) &&
                             patch->edge * patch->edge >= LONG_LINE * patch->pixels &&
                             !reading_is_grey(reading);
        is_inked[i] = (is_fine(patch, pen) && (is_halo || is_line)) ||
                      (has_words(&uses[patch->class_index]) &&
                       (patch->is_in_word || (is_plain && is_fine(patch, pen))));
    }

    reading_ink_patches(reading, patches, is_inked);
    return OK;
}

/* Whether a colour is so like the paper's that specks of it are grain. */
static bool is_faint(const Reading *reading, uint32_t rgb) {
    const Survey *survey = &reading->survey;
    for (const Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++)
        if (guess->share > 0.5 && guess->rgb != COLOR_CLEAR)
            return color_distance2(guess->rgb, rgb) < FAINT * FAINT;
    return false;
}

/* Where ink thins out, or compression rings, the colour passes for some paint's. */
static Status ink_smears(Reading *reading, Pool *pool) {
    Patches patches;
    const int radius = (int)(1 + class_map_side(&reading->map) / 1500);
    TRY(patches_find_thin(&reading->map, radius, pool, &patches));
    bool *is_inked = POOL_ARRAY(pool, bool, patches.count);
    bool *is_noise = POOL_ARRAY(pool, bool, patches.count);
    int64_t *sides = POOL_ARRAY(pool, int64_t, patches.count);
    TRY(pool_status(pool));
    count_inked_sides(reading, &patches, sides);
    const bool may_hide_ink = reading_share(reading, GUESS_STROKE) > 0;
    for (int64_t i = 0; i < patches.count; i++) {
        const MapPatch *patch = &patches.items[i];
        if (patch->class_index < PATCH_THIN)
            continue;
        const Guess *guess = &reading->survey.classes[patch->class_index - PATCH_THIN];
        if (guess->kind == GUESS_STROKE || guess->rgb == COLOR_CLEAR) {
            is_noise[i] = guess->rgb != COLOR_CLEAR && !patch_is_slender(patch) &&
                          is_faint(reading, guess->rgb);
            continue;
        }
        is_inked[i] = sides[i] || (may_hide_ink && patch_is_slender(patch) &&
                                   patch->pixels > 6 * SPECK_PIXELS * radius * radius);
        is_noise[i] = !is_inked[i] && (patch_is_slender(patch) ||
                                       patch->pixels <= 4 * SPECK_PIXELS * radius * radius);
    }
    reading_ink_patches(reading, &patches, is_inked);
    for (int64_t i = 0; i < reading->map.width * reading->map.height; i++)
        if (is_noise[patches.of_pixel[i]]) {
            reading->map.classes[i] = READING_NOISE;
            reading->redraw |= REDRAW_INK;
        }
    return reading_drop_noise(reading);
}

Status reading_find_ink(Reading *reading, Pool *pool) {
    Patches patches;
    Use *uses = POOL_ARRAY(pool, Use, reading->survey.count);
    TRY(patches_find(&reading->map, true, pool, &patches));
    TRY(patches_find_words(&reading->map, &patches));
    count_patches(reading, &patches, uses);
    count_crossings(reading, uses);
    mark_classes(reading, uses);
    if (reading->survey.count <= MOST_PAINTS_BY_HAND)
        TRY(ink_borrowed_colors(reading, &patches, uses, pool));
    pool_free(pool);
    if (!(reading->redraw & REDRAW_SOFT) &&
        !(reading->has_fringes && reading_share(reading, GUESS_STROKE) > 0))
        return OK;
    TRY(ink_smears(reading, pool));
    pool_free(pool);
    return reading_ink_scraps(reading, pool);
}
