/* Guessing which classes are sea, from their hue, their extent and their hold on the border. */
#include "world/paint/reading.h"
#include "world/paint/tone.h"

#define OCEAN_SHARE 0.12   /* a blue that covers this much is water */
#define BACKDROP_SHARE 0.3 /* a grey that covers this much may be a sea, wherever it lies */
#define FIRM_HOLD 0.85     /* of the border */
#define STRONG_BLUE 0.35   /* in saturation: a paler blue is as often ice or rock */

static bool is_paint(const Guess *guess) {
    return guess->rgb != COLOR_CLEAR && guess->kind != GUESS_STROKE;
}

static double claim_of(const Reading *reading, int index) {
    return reading->survey.classes[index].share + reading->border[index];
}

/* The paint with the best claim to be what the rest is painted on, or -1. */
static int find_backdrop(const Reading *reading) {
    int best = -1;
    for (int i = 0; i < reading->survey.count; i++)
        if (is_paint(&reading->survey.classes[i]) &&
            (best < 0 || claim_of(reading, i) > claim_of(reading, best)))
            best = i;
    return best;
}

static bool is_water_blue(const Reading *reading, int index) {
    const Guess *guess = &reading->survey.classes[index];
    return is_paint(guess) && color_is_bluish(guess->rgb) &&
           (tone_of(guess->rgb).saturation >= STRONG_BLUE || index == find_backdrop(reading) ||
            reading->border[index] >= 0.3);
}

static double edge_of(const Reading *reading, int index) {
    return reading_contact(reading, index, GUESS_SEA) + reading_contact(reading, index, GUESS_LAND);
}

/* Whether a class is a shelf: it lines most of the sea's edge, and has other land behind it. */
static bool lines_the_sea(const Reading *reading, int index) {
    double shore = 0;
    for (int i = 0; i < reading->survey.count; i++)
        if (reading->survey.classes[i].kind == GUESS_SEA)
            shore += reading_contact(reading, i, GUESS_LAND);
    const double on_sea = reading_contact(reading, index, GUESS_SEA);
    return on_sea >= 0.5 * shore && on_sea > 0 &&
           reading_contact(reading, index, GUESS_LAND) >= 0.4 * on_sea &&
           reading_share(reading, GUESS_LAND) >= 1.25 * reading->survey.classes[index].share;
}

/* Bands between the sea and the land, in the sea's own hue or in any blue. A blue that is neither
 * narrow nor more than the backdrop is a country. */
static void take_shelves(Reading *reading, const Guess *backdrop) {
    Guess *classes = reading->survey.classes;
    for (int round = 0; round < reading->survey.count; round++)
        for (int i = 0; i < reading->survey.count; i++) {
            const Tone tone = tone_of(classes[i].rgb);
            const bool is_blue =
                tone.hue_deg >= 160 && tone.hue_deg <= 260 && tone.saturation >= 0.06;
            const bool is_watery =
                !backdrop ? is_blue
                : is_blue ? classes[i].share > backdrop->share ||
                                3 * classes[i].share < reading_share(reading, GUESS_LAND)
                          : color_is_neutral(backdrop->rgb) && color_is_neutral(classes[i].rgb);
            if (is_paint(&classes[i]) && classes[i].kind == GUESS_LAND && is_watery &&
                lines_the_sea(reading, i))
                classes[i].kind = GUESS_SEA;
        }
}

/* Of blues alone, the sea is the backdrop and those that are more like it than the least like. */
static void part_blues(Reading *reading, int backdrop) {
    Guess *classes = reading->survey.classes;
    int least_like = backdrop;
    for (int i = 0; i < reading->survey.count; i++)
        if (is_paint(&classes[i]) &&
            color_distance2(classes[i].rgb, classes[backdrop].rgb) >
                color_distance2(classes[least_like].rgb, classes[backdrop].rgb))
            least_like = i;
    for (int i = 0; i < reading->survey.count; i++)
        if (is_paint(&classes[i]) && color_distance2(classes[i].rgb, classes[least_like].rgb) <
                                         color_distance2(classes[i].rgb, classes[backdrop].rgb))
            classes[i].kind = GUESS_LAND;
    reading->survey.sea_reason = "the blue that holds the border";
}

static void take_blues(Reading *reading, const char *reason) {
    for (int i = 0; i < reading->survey.count; i++)
        if (is_water_blue(reading, i))
            reading->survey.classes[i].kind = GUESS_SEA;
    take_shelves(reading, NULL);
    reading->survey.sea_reason = reason;
}

/* On a sea that is not blue, a lone blue is a lake if it keeps away from the shore. */
static void take_backdrop(Reading *reading, int backdrop) {
    Survey *survey = &reading->survey;
    survey->classes[backdrop].kind = GUESS_SEA;
    survey->sea_reason = reading->redraw & REDRAW_OUTLINE   ? "the paper outside the outlines"
                         : reading->border[backdrop] >= 0.5 ? "the colour that holds the border"
                                                            : "the commonest colour";
    take_shelves(reading, &survey->classes[backdrop]);
    int blues = 0, blue = 0;
    for (int i = 0; i < survey->count; i++)
        if (is_water_blue(reading, i) && survey->classes[i].kind == GUESS_LAND) {
            blues++;
            blue = i;
        }
    if (blues == 1 && reading_contact(reading, blue, GUESS_SEA) < 0.1 * edge_of(reading, blue))
        survey->classes[blue].kind = GUESS_SEA;
}

/* The grey below the one wide gap among a map's evenly stepped greys, or -1. */
static int grey_below_gap(const Survey *survey) {
    bool is_used[256] = {0};
    for (const Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++)
        is_used[color_luma(guess->rgb)] |= is_paint(guess);
    int count = 0, last = 0, widest = 0, second = 0, below = -1, place = 0;
    for (int grey = 0; grey < 256; grey++) {
        if (!is_used[grey])
            continue;
        const int gap = count ? grey - last : 0;
        second = gap > widest ? widest : gap > second ? gap : second;
        if (gap > widest) {
            widest = gap;
            below = last;
            place = count;
        }
        last = grey;
        count++;
    }
    return place >= 2 && count - place >= 2 && 4 * widest >= 7 * second && below < 128 ? below : -1;
}

/* Darker is lower, so the darkest is sea, unless another grey plainly lies round the rest. Greys
 * beyond such a backdrop are bands of depth, and then the sea is that half of the scale. */
static void take_greys(Reading *reading, int backdrop) {
    Survey *survey = &reading->survey;
    Guess *classes = survey->classes;
    int darkest = backdrop, lightest = backdrop;
    for (int i = 0; i < survey->count; i++) {
        if (!is_paint(&classes[i]))
            continue;
        darkest = color_luma(classes[i].rgb) < color_luma(classes[darkest].rgb) ? i : darkest;
        lightest = color_luma(classes[i].rgb) > color_luma(classes[lightest].rgb) ? i : lightest;
    }
    if (classes[backdrop].share < (backdrop == lightest ? OCEAN_SHARE : BACKDROP_SHARE) ||
        reading->border[darkest] >= (backdrop == lightest ? 0.3 : 0.6 * reading->border[backdrop]))
        backdrop = darkest;
    const int grey = color_luma(classes[backdrop].rgb), gap = grey_below_gap(survey);
    const bool has_gap = gap >= grey, is_banded = backdrop != darkest && backdrop != lightest;
    for (int i = 0; i < survey->count; i++) {
        const int own = color_luma(classes[i].rgb);
        if (is_paint(&classes[i]) && (has_gap     ? own <= gap
                                      : is_banded ? (own < 128) == (grey < 128)
                                                  : i == backdrop))
            classes[i].kind = GUESS_SEA;
    }
    if (reading_share(reading, GUESS_LAND) == 0) /* all are on one half */
        for (int i = 0; i < survey->count; i++)
            if (is_paint(&classes[i]) && color_luma(classes[i].rgb) > grey)
                classes[i].kind = GUESS_LAND;
    survey->sea_reason = has_gap     ? "the greys below a gap in their steps"
                         : is_banded ? "the commonest grey, and those on its half of the scale"
                         : backdrop == darkest ? "the darkest grey"
                                               : "the grey that holds the border";
}

/* Green is land wherever it lies, and so are the stronger colours of earth. */
static bool may_be_sea(const Reading *reading, int backdrop) {
    const Guess *guess = &reading->survey.classes[backdrop];
    const Tone tone = tone_of(guess->rgb);
    if (color_is_neutral(guess->rgb))
        return guess->share >= BACKDROP_SHARE || reading->border[backdrop] >= FIRM_HOLD;
    const bool is_earth = tone.hue_deg > 10 && tone.hue_deg <= 65;
    return !color_is_green(guess->rgb) && !color_is_bluish(guess->rgb) &&
           (is_earth ? tone.saturation < 0.45 && reading->border[backdrop] >= 0.7
                     : reading->border[backdrop] >= 0.5);
}

void reading_guess_sea(Reading *reading) {
    Survey *survey = &reading->survey;
    const int backdrop = find_backdrop(reading), clear = survey_nearest(survey, COLOR_CLEAR);
    double most_blue = 0, blue_hold = 0;
    int paints = 0;
    for (int i = 0; i < survey->count; i++) {
        paints += is_paint(&survey->classes[i]);
        most_blue = fmax(most_blue, is_water_blue(reading, i) ? survey->classes[i].share : 0);
        blue_hold += is_water_blue(reading, i) ? reading->border[i] : 0;
    }
    const bool has_ocean = most_blue >= OCEAN_SHARE || blue_hold >= 0.2;
    const bool has_backdrop = backdrop >= 0 && may_be_sea(reading, backdrop) &&
                              (!has_ocean || reading->border[backdrop] >= FIRM_HOLD);
    if (clear >= 0 && (reading->border[clear] >= FIRM_HOLD ||
                       (!has_ocean && (!has_backdrop ||
                                       claim_of(reading, clear) > claim_of(reading, backdrop))))) {
        survey->classes[clear].kind = GUESS_SEA;
        take_blues(reading, "what is transparent or blue");
    } else if (reading->redraw & REDRAW_OUTLINE) {
        int paper = 0;
        for (int i = 0; i < survey->count - 1; i++) /* the last is what the outlines hold */
            paper = claim_of(reading, i) > claim_of(reading, paper) ? i : paper;
        take_backdrop(reading, paper);
    } else if (paints > 1 && reading_is_grey(reading)) {
        take_greys(reading, backdrop);
    } else if (has_backdrop) {
        take_backdrop(reading, backdrop);
    } else {
        take_blues(reading, "what is blue");
    }
    if (reading_share(reading, GUESS_LAND) > 0 || backdrop < 0)
        return;
    if (clear >= 0)
        for (int i = 0; i < survey->count; i++)
            survey->classes[i].kind =
                is_paint(&survey->classes[i]) ? GUESS_LAND : survey->classes[i].kind;
    else if (paints > 1)
        part_blues(reading, backdrop);
}
