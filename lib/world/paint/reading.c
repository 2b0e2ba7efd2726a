#include "world/paint/reading.h"

#include "base/parallel.h"
#include "field/dissolve.h"
#include "world/paint/blend.h"
#include "world/paint/classify.h"
#include "world/paint/tone.h"

enum {
    FOREIGN = 127,    /* for a while, the class of what is no blend of paints */
    FOREIGN_FIT = 28, /* in RGB, from the nearest blend */
    INK_SHADE = 30,   /* compression smears hues at an edge, but leaves its brightness */
    INK_FIT = 80,
    LEAST_INK_PENS = 24, /* in area */
    OWN_COLOR = 24,      /* a new class keeps this far from the others */
    USUAL_INK = 0x141414,
    HARD_EDGED_EXTRAS = 32, /* colours beyond its classes, in a picture with no fringes */
};

#define MOST_FOREIGN 0.2 /* of the map */

uint8_t reading_add_class(Reading *reading, uint32_t rgb, GuessKind kind) {
    Survey *survey = &reading->survey;
    for (int tries = 0; tries < 4096; tries++, rgb = (rgb + 0x17051d) & 0xffffff) {
        const int nearest = survey_nearest(survey, rgb);
        if (nearest < 0 ||
            color_distance2(survey->classes[nearest].rgb, rgb) > OWN_COLOR * OWN_COLOR)
            break;
    }
    survey->classes[survey->count] = (Guess){.rgb = rgb, .kind = kind};
    return (uint8_t)survey->count++;
}

uint8_t reading_ink(Reading *reading) {
    for (int i = 0; i < reading->survey.count; i++)
        if (reading->survey.classes[i].kind == GUESS_STROKE)
            return (uint8_t)i;
    return reading_add_class(reading, USUAL_INK, GUESS_STROKE);
}

double reading_share(const Reading *reading, GuessKind kind) {
    double share = 0;
    for (int i = 0; i < reading->survey.count; i++)
        share += reading->survey.classes[i].kind == kind ? reading->survey.classes[i].share : 0;
    return share;
}

double reading_contact(const Reading *reading, int index, GuessKind kind) {
    double sides = 0;
    for (int i = 0; i < reading->survey.count; i++)
        sides += reading->survey.classes[i].kind == kind ? reading->contacts[index][i] : 0;
    return sides;
}

bool reading_is_grey(const Reading *reading) {
    const Survey *survey = &reading->survey;
    for (const Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++)
        if (guess->kind != GUESS_STROKE && guess->rgb != COLOR_CLEAR &&
            !color_is_neutral(guess->rgb))
            return false;
    return true;
}

static Status dissolve(const Reading *reading, const ClassRole roles[256], uint8_t *classes) {
    const Frame frame = frame_of_world(reading->map.width, reading->map.height, 1, reading->wrap);
    int64_t count;
    return dissolve_classes(&frame, roles, classes, &count);
}

Status reading_drop_noise(Reading *reading) {
    uint8_t *classes = reading->map.classes;
    TRY(dissolve(reading, (ClassRole[256]){[READING_NOISE] = CLASS_DISSOLVES}, classes));
    if (classes[0] == READING_NOISE) /* there was nothing else */
        memory_set(classes, 0, reading->map.width * reading->map.height);
    return OK;
}

static void drop_unused(Reading *reading) {
    Survey *survey = &reading->survey;
    uint8_t *classes = reading->map.classes, places[256] = {0};
    const int64_t area = reading->map.width * reading->map.height;
    int64_t counts[256] = {0};
    for (int64_t i = 0; i < area; i++)
        counts[classes[i]]++;
    int kept = 0;
    for (int i = 0; i < survey->count; i++)
        if (counts[i]) {
            places[i] = (uint8_t)kept;
            survey->classes[kept] = survey->classes[i];
            survey->classes[kept++].share = (double)counts[i] / (double)area;
        }
    for (int64_t i = 0; i < area && kept < survey->count; i++)
        classes[i] = places[classes[i]];
    survey->count = kept;
}

Status reading_measure(Reading *reading) {
    drop_unused(reading);
    if (reading_share(reading, GUESS_LAND) + reading_share(reading, GUESS_SEA) == 0)
        reading->survey.classes[0].kind = GUESS_LAND; /* the strokes need some class to take */
    const int64_t width = reading->map.width, height = reading->map.height;
    uint8_t *ground = reading->ground;
    ClassRole roles[256] = {0};
    for (int i = 0; i < reading->survey.count; i++)
        roles[i] =
            reading->survey.classes[i].kind == GUESS_STROKE ? CLASS_DISSOLVES : CLASS_SPREADS;
    memory_copy(ground, reading->map.classes, width * height);
    TRY(dissolve(reading, roles, ground));
    memset(reading->border, 0, sizeof reading->border);
    memset(reading->contacts, 0, sizeof reading->contacts);
    const double side = 0.5 / (double)(width + (reading->wrap ? 0 : height));
    for (int64_t y = 0, i = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++, i++) {
            const uint8_t own = ground[i],
                          before[2] = {x ? ground[i - 1] : own, y ? ground[i - width] : own};
            for (int n = 0; n < 2; n++)
                if (before[n] != own) {
                    reading->contacts[own][before[n]]++;
                    reading->contacts[before[n]][own]++;
                }
            const int edges = !y + (y + 1 == height) + (reading->wrap ? 0 : !x + (x + 1 == width));
            if (edges)
                reading->border[own] += edges * side;
        }
    return OK;
}

/* What no blend of paints explains is ink, if enough of it stands out, and is otherwise noise. */
static Status unmix(const Census *census, const Palette *palette, Pool *pool, Reading *reading) {
    Blends blends;
    TRY(blends_start(census, palette, reading->wrap, pool, &blends));
    uint8_t *classes = reading->map.classes;
    const int64_t area = census->width * census->height, pen = census_pen_px(census);
    const float fit = FOREIGN_FIT + (float)blends.plateaus.level / 2;
    int64_t inked = 0, sums[3] = {0};
    PARALLEL_FOR_WITH(y, 0, census->height, area, reduction(+ : inked, sums))
        for (int64_t x = 0, i = y * census->width; x < census->width; x++, i++) {
            const uint32_t rgb = census->paints[census->pixels[i]].rgb;
            const Blend blend = rgb == COLOR_CLEAR ? (Blend){(uint8_t)palette->transparent, 0, 0}
                                : !palette->swatch_count ? (Blend){0, INFINITY, INFINITY}
                                                         : blend_at(&blends, x, y);
            classes[i] = blend.misfit > fit ? READING_NOISE : blend.class_index;
            if (blend.misfit <= fit || (blend.shade < INK_SHADE && blend.misfit < INK_FIT))
                continue;
            classes[i] = FOREIGN;
            inked++;
            for (int c = 0; c < 3; c++)
                sums[c] += color_channel(rgb, c);
        }
    uint32_t mean = 0;
    for (int c = 0; c < 3 && inked; c++)
        mean = mean << 8 | (uint32_t)(sums[c] / inked);
    const uint8_t ink = inked < (palette->swatch_count ? LEAST_INK_PENS * pen * pen : 1)
                            ? READING_NOISE
                            : reading_add_class(reading, mean, GUESS_STROKE);
    for (int64_t i = 0; i < area; i++)
        classes[i] = classes[i] == FOREIGN ? ink : classes[i];
    return reading_drop_noise(reading);
}

/* A flat painting is read as classify will read it. Thin marks with fringes are not flat. */
static Status find_paints(const Census *census, const Census *smooth, Pool *pool,
                          Reading *reading) {
    Palette *palette = POOL_ARRAY(pool, Palette, 1);
    TRY(pool_status(pool));
    Survey *survey = &reading->survey;
    const int marks = survey_flat_classes(census, survey);
    survey_palette(survey, palette);
    reading->has_fringes = census->count > survey->count + HARD_EDGED_EXTRAS;
    bool is_soft = smooth->pixels != census->pixels || (marks && reading->has_fringes);
    if (!is_soft)
        TRY(classify_finds_softness(census, palette, &is_soft));
    if (is_soft) {
        Census calm = *smooth;
        if (smooth->pixels == census->pixels)
            TRY(grain_calm(census, pool, &calm));
        reading->redraw |= REDRAW_SOFT;
        TRY(survey_soft_classes(&calm, survey, palette));
        TRY(survey->count ? unmix(&calm, palette, pool, reading) : OK);
        if (survey->count) {
            drop_unused(reading);
            if (reading_share(reading, GUESS_STROKE) <= MOST_FOREIGN)
                return OK;
        }
        /* So much is level nowhere that it is no ink: its commonest colours will have to do. */
        survey_flat_classes(smooth, survey);
        survey_palette(survey, palette);
    }
    ClassifyReport report;
    return classify(smooth, palette, reading->wrap, reading->map.classes, &report);
}

Status reading_start(const Census *census, const Census *smooth, bool wrap, Pool *pool,
                     Reading *reading) {
    const int64_t area = census->width * census->height;
    *reading = (Reading){.map = {census->width, census->height, POOL_ARRAY(pool, uint8_t, area)},
                         .ground = POOL_ARRAY(pool, uint8_t, area),
                         .wrap = wrap};
    TRY(pool_status(pool));
    Status (*const steps[])(Reading *, Pool *) = {reading_find_ink, reading_trim_margin,
                                                  reading_fill_outlines};
    Pool scratch = {0};
    Status status = find_paints(census, smooth, &scratch, reading);
    for (int i = 0; i < COUNT_OF(steps) && !status.failed; i++) {
        pool_free(&scratch);
        drop_unused(reading);
        status = steps[i](reading, &scratch);
    }
    pool_free(&scratch);
    TRY(status);
    return reading_measure(reading);
}

Status reading_redraw(const Reading *reading, Pool *pool, Picture *picture) {
    const int64_t area = reading->map.width * reading->map.height;
    uint8_t *pixels = POOL_ARRAY(pool, uint8_t, 4 * area);
    TRY(pool_status(pool));
    *picture = (Picture){reading->map.width, reading->map.height, 4, 8, .pixels = pixels};
    PARALLEL_CELLS(area)
    for (int64_t i = 0; i < area; i++) {
        const uint32_t rgb = reading->survey.classes[reading->map.classes[i]].rgb;
        for (int c = 0; c < 3; c++)
            pixels[4 * i + c] = (uint8_t)color_channel(rgb, c);
        pixels[4 * i + 3] = rgb == COLOR_CLEAR ? 0 : 255;
    }
    return OK;
}
