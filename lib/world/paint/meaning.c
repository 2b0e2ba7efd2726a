/* Guessing which classes are sea, and which land is high, from the habits of map makers. */
#include "world/paint/survey.h"

#include <math.h>

#define OCEAN_SHARE 0.12   /* a blue that covers this much is sea whatever else there is */
#define BACKDROP_SHARE 0.3 /* a grey that covers this much may be a sea */

typedef struct {
    double hue_deg, saturation, value;
} Tone;

static Tone tone_of(uint32_t rgb) {
    const double r = color_channel(rgb, 0), g = color_channel(rgb, 1), b = color_channel(rgb, 2);
    const double most = fmax(r, fmax(g, b)), spread = most - fmin(r, fmin(g, b));
    if (spread == 0)
        return (Tone){0, 0, most / 255};
    const double sixths = most == r   ? (g - b) / spread
                          : most == g ? 2 + (b - r) / spread
                                      : 4 + (r - g) / spread;
    return (Tone){60 * sixths, spread / most, most / 255};
}

static bool is_paint(const Guess *guess) {
    return guess->rgb != COLOR_CLEAR && guess->kind != GUESS_STROKE;
}

static bool is_neutral(uint32_t rgb) {
    return tone_of(rgb).saturation < 0.1 || tone_of(rgb).value < 0.1;
}

/* A pale blue is more often ice or rock, unless it is the map's main colour. */
static bool is_blue(const Guess *guess, const Guess *main) {
    const Tone tone = tone_of(guess->rgb);
    return is_paint(guess) && !is_neutral(guess->rgb) && tone.hue_deg >= 170 &&
           tone.hue_deg <= 255 && (tone.saturation >= 0.35 || guess == main);
}

static bool is_all_grey(const Survey *survey) {
    for (const Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++)
        if (is_paint(guess) && !is_neutral(guess->rgb))
            return false;
    return true;
}

/* Greys beyond the main one are bands of depth, and then the sea is that half of the scale. */
static void take_greys(Survey *survey, const Guess *main) {
    const double value = tone_of(main->rgb).value, toward = value < 0.5 ? -1 : 1;
    bool is_banded = false;
    for (const Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++)
        is_banded |= is_paint(guess) && (tone_of(guess->rgb).value - value) * toward > 0;
    is_banded = is_banded && is_all_grey(survey);
    for (Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++)
        if (guess == main ||
            (is_banded && is_paint(guess) && (tone_of(guess->rgb).value - 0.5) * toward > 0))
            guess->kind = GUESS_SEA;
    survey->sea_reason = is_banded ? "the commonest grey, and those on its half of the scale"
                                   : "the commonest colour";
}

void survey_guess_sea(Survey *survey) {
    const Guess *main = NULL;
    for (const Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++)
        main = is_paint(guess) && (!main || guess->share > main->share) ? guess : main;
    double most_blue = 0;
    for (const Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++)
        most_blue = fmax(most_blue, is_blue(guess, main) ? guess->share : 0);
    const int clear = survey_nearest(survey, COLOR_CLEAR);
    const bool has_backdrop = main && is_neutral(main->rgb) && main->share >= BACKDROP_SHARE;
    if (most_blue < OCEAN_SHARE && clear >= 0 &&
        (!has_backdrop || survey->classes[clear].share > main->share)) {
        survey->classes[clear].kind = GUESS_SEA;
        survey->sea_reason = "what is transparent or blue";
    } else if (most_blue < OCEAN_SHARE && has_backdrop) {
        take_greys(survey, main);
        return;
    } else {
        survey->sea_reason = "what is blue";
    }
    for (Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++)
        guess->kind = is_blue(guess, main) ? GUESS_SEA : guess->kind;
}

/* Brown is mountain; grey, white and pale blue are rock and ice; green is low. */
static double height_of_color(uint32_t rgb) {
    const Tone tone = tone_of(rgb);
    if (rgb == COLOR_CLEAR)
        return 0.2;
    if (tone.saturation < 0.3)
        return 0.8;
    if (tone.hue_deg > 10 && tone.hue_deg < 50 && tone.value < 0.7)
        return 1;
    return tone.hue_deg > 70 && tone.hue_deg < 170 ? 0.1 : 0.35;
}

/* Counts, for each class, the sides that its pixels share with the sea. */
static Status count_shores(const Census *census, const Survey *survey, double *shores) {
    Pool pool = {0};
    uint8_t *class_of = POOL_ARRAY(&pool, uint8_t, census->count);
    TRY(pool_status(&pool));
    for (int64_t i = 0; i < census->count; i++)
        class_of[i] = (uint8_t)survey_nearest(survey, census->paints[i].rgb);
    /* Two pixels apart, to step over a fringe or an outline. */
    const int64_t steps[2] = {2, 2 * census->width}, total = census->width * census->height;
    for (int axis = 0; axis < 2; axis++)
        for (int64_t i = 0; i + steps[axis] < total; i++) {
            if (census->pixels[i] == census->pixels[i + steps[axis]])
                continue;
            const int a = class_of[census->pixels[i]],
                      b = class_of[census->pixels[i + steps[axis]]];
            shores[a] += survey->classes[b].kind == GUESS_SEA;
            shores[b] += survey->classes[a].kind == GUESS_SEA;
        }
    pool_free(&pool);
    return OK;
}

Status survey_guess_relief(const Census *census, Survey *survey) {
    double shores[SURVEY_MAX_CLASSES] = {0}, scores[SURVEY_MAX_CLASSES] = {0}, land = 0, shore = 1;
    TRY(count_shores(census, survey, shores));
    Guess *classes = survey->classes;
    for (int i = 0; i < survey->count; i++) {
        land += classes[i].kind == GUESS_LAND ? classes[i].share : 0;
        shore += classes[i].kind == GUESS_LAND ? shores[i] : 0;
    }
    for (int i = 0; i < survey->count; i++)
        if (classes[i].kind == GUESS_LAND)
            scores[i] = height_of_color(classes[i].rgb) +
                        1 / (1 + shores[i] / shore * land / classes[i].share);
    /* Half by the share of the land that scores lower, so that every map gets plains and ranges. */
    const double by_color = is_all_grey(survey) ? 0 : 0.5;
    double highest = 0;
    for (int i = 0; i < survey->count; i++) {
        if (classes[i].kind != GUESS_LAND)
            continue;
        double below = classes[i].share / 2;
        for (int j = 0; j < survey->count; j++)
            below += classes[j].kind == GUESS_LAND && scores[j] < scores[i] ? classes[j].share : 0;
        classes[i].relief =
            (1 - by_color) * below / land + by_color * height_of_color(classes[i].rgb);
        highest = fmax(highest, classes[i].relief);
    }
    for (int i = 0; i < survey->count && highest > 0; i++)
        classes[i].relief /= highest;
    return OK;
}
