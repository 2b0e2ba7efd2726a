/* Finding a flat painting's classes among its colours. */
#include "world/paint/survey.h"

#include "grid/sphere.h"

#include "base/numeric.h"

enum {
    SAME_PAINT = 10,    /* colours this close are one paint, spoilt by compression or a profile */
    DISTINCT_MARK = 48, /* a thin mark needs a colour this far from every blend of the paints */
    MAX_MARK_COLORS = 4096,
    MAX_MARKS = 16,
    ADDED_LATER = 5, /* room for transparency, for ink, and for what an outline holds */
    INK = 64,        /* no channel of an outline is brighter */
};

bool survey_wraps(const Census *census) {
    int64_t matching = 0;
    for (const uint32_t *row = census->pixels;
         row < census->pixels + census->width * census->height; row += census->width)
        matching +=
            color_distance2(census->paints[row[0]].rgb,
                            census->paints[row[census->width - 1]].rgb) <= SAME_PAINT * SAME_PAINT;
    const double aspect = (double)census->width / (double)census->height;
    return aspect > 1.8 && aspect < 2.2 && (double)matching >= 0.7 * (double)census->height;
}

void survey_weigh(const Frame *frame, const uint8_t *classes, Survey *survey) {
    double areas[256] = {0}, all = 0;
    for (int64_t y = 0; y < frame->height; y++) {
        const double breadth = frame_row_breadth(frame, (double)y);
        for (int64_t x = 0; x < frame->width; x++)
            areas[classes[y * frame->width + x]] += breadth;
        all += breadth * (double)frame->width;
    }
    for (int i = 0; i < survey->count; i++)
        survey->classes[i].share = areas[i] / all;
}

int survey_nearest(const Survey *survey, uint32_t rgb) {
    int nearest = -1;
    for (int i = 0; i < survey->count; i++)
        if ((survey->classes[i].rgb == COLOR_CLEAR) == (rgb == COLOR_CLEAR) &&
            (nearest < 0 || color_distance2(survey->classes[i].rgb, rgb) <
                                color_distance2(survey->classes[nearest].rgb, rgb)))
            nearest = i;
    return nearest;
}

/* The squared distance from a colour to the nearest blend of two others. */
static double from_blend2(uint32_t rgb, uint32_t a, uint32_t b) {
    const double to_a = color_distance2(rgb, a), to_b = color_distance2(rgb, b),
                 apart = color_distance2(a, b);
    const double along = (to_a - to_b + apart) / 2;
    return along <= 0 || along >= apart ? fmin(to_a, to_b) : to_a - along * along / apart;
}

static bool is_distinct(const Survey *survey, uint32_t rgb) {
    for (const Guess *a = survey->classes; a < survey->classes + survey->count; a++)
        for (const Guess *b = survey->classes; b <= a; b++)
            if (a->rgb != COLOR_CLEAR && b->rgb != COLOR_CLEAR &&
                from_blend2(rgb, a->rgb, b->rgb) < DISTINCT_MARK * DISTINCT_MARK)
                return false;
    return true;
}

static bool is_ink(uint32_t rgb) {
    return rgb != COLOR_CLEAR && color_channel(rgb, 0) < INK && color_channel(rgb, 1) < INK &&
           color_channel(rgb, 2) < INK;
}

/* Colours that fill no square: outlines, one-pixel islands, or all of a noisy picture. */
static void add_marks(const Census *census, Survey *survey) {
    const int64_t listed = min_i64(census->count, MAX_MARK_COLORS);
    const int limit = survey->count + MAX_MARKS;
    const bool has_paint = survey_nearest(survey, 0) >= 0;
    /* Ink goes first, or its blends with the paints would pass for marks of their own. */
    for (int64_t i = 0; i < listed && has_paint; i++)
        if (is_ink(census->paints[i].rgb) && is_distinct(survey, census->paints[i].rgb)) {
            survey->classes[survey->count++] =
                (Guess){.rgb = census->paints[i].rgb, .kind = GUESS_STROKE};
            break;
        }
    for (int64_t i = 0; i < listed && survey->count < limit; i++)
        if (census->paints[i].rgb != COLOR_CLEAR && is_distinct(survey, census->paints[i].rgb))
            survey->classes[survey->count++] = (Guess){.rgb = census->paints[i].rgb};
}

int survey_flat_classes(const Census *census, Survey *survey) {
    *survey = (Survey){0};
    for (const Paint *paint = census->paints; paint < census->paints + census->count; paint++) {
        const bool is_paint =
            paint->is_flat && survey->count < SURVEY_MAX_CLASSES - MAX_MARKS - ADDED_LATER;
        if (!is_paint && paint->rgb != COLOR_CLEAR)
            continue;
        const int nearest = survey_nearest(survey, paint->rgb);
        if (nearest < 0 ||
            color_distance2(survey->classes[nearest].rgb, paint->rgb) > SAME_PAINT * SAME_PAINT)
            survey->classes[survey->count++] = (Guess){.rgb = paint->rgb};
    }
    const int paints = survey->count;
    add_marks(census, survey);
    return survey->count - paints;
}

void survey_palette(const Survey *survey, Palette *palette) {
    *palette = (Palette){.transparent = survey_nearest(survey, COLOR_CLEAR)};
    for (int i = 0; i < survey->count; i++)
        if (i != palette->transparent)
            palette->swatches[palette->swatch_count++] =
                (Swatch){survey->classes[i].rgb, (uint8_t)i};
}
