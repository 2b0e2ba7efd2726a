/* Guessing which land is high and which sea is deep, from the habits of map makers. */
#include "world/paint/reading.h"
#include "world/paint/tone.h"

#define LONE_RELIEF 0.8 /* land of one colour is hills, which get basins and faults */
#define SHALLOWEST_M 100.0
#define DEEPEST_M 800.0   /* a draft's heights go down to -1024 m */
#define BAND_CONTACT 0.25 /* of the shorter of two neighbouring bands' edges */

/* Brown is mountain; grey, white and pale blue are rock and ice, and white inland is the summits;
 * green is low. */
static double height_of_class(const Reading *reading, int index) {
    const uint32_t rgb = reading->survey.classes[index].rgb;
    const Tone tone = tone_of(rgb);
    if (rgb == COLOR_CLEAR)
        return 0.2;
    if (tone.saturation < 0.3)
        return tone.value > 0.85 && reading_contact(reading, index, GUESS_SEA) == 0 ? 1.1 : 0.8;
    if (tone.hue_deg > 10 && tone.hue_deg < 50 && tone.value < 0.7)
        return 1;
    return tone.hue_deg > 70 && tone.hue_deg < 170 ? 0.1 : 0.35;
}

/* Ranks the land by colour and by how much it keeps away from the sea. */
static void rank_colors(Reading *reading) {
    Survey *survey = &reading->survey;
    Guess *classes = survey->classes;
    const double land = reading_share(reading, GUESS_LAND);
    double scores[SURVEY_MAX_CLASSES] = {0}, shore = 1;
    for (int i = 0; i < survey->count; i++)
        shore += classes[i].kind == GUESS_LAND ? reading_contact(reading, i, GUESS_SEA) : 0;
    for (int i = 0; i < survey->count; i++)
        if (classes[i].kind == GUESS_LAND)
            scores[i] =
                height_of_class(reading, i) +
                1 / (1 + reading_contact(reading, i, GUESS_SEA) / shore * land / classes[i].share);
    /* Half by the share of the land that scores lower, so that every map gets plains and ranges. */
    double highest = 0;
    for (int i = 0; i < survey->count; i++) {
        if (classes[i].kind != GUESS_LAND)
            continue;
        double below = classes[i].share / 2;
        for (int j = 0; j < survey->count; j++)
            below += classes[j].kind == GUESS_LAND && scores[j] < scores[i] ? classes[j].share : 0;
        classes[i].relief = (below / land + height_of_class(reading, i)) / 2;
        highest = fmax(highest, classes[i].relief);
    }
    for (int i = 0; i < survey->count && highest > 0; i++)
        classes[i].relief = classes[i].share == land ? LONE_RELIEF : classes[i].relief / highest;
}

/* Lighter is higher, unless the lightest lines the shore and the darkest keeps inland, as on a map
 * that is shaded in pencil. The lowest band stands one step above the sea. Returns false, and ranks
 * nothing, unless the land is in several greys. */
static bool rank_greys(Reading *reading) {
    Survey *survey = &reading->survey;
    Guess *classes = survey->classes;
    int darkest = -1, lightest = -1, count = 0;
    double shore = 0;
    for (int i = 0; i < survey->count; i++) {
        if (classes[i].kind != GUESS_LAND)
            continue;
        if (!color_is_neutral(classes[i].rgb))
            return false;
        const int grey = color_luma(classes[i].rgb);
        darkest = !count || grey < color_luma(classes[darkest].rgb) ? i : darkest;
        lightest = !count || grey > color_luma(classes[lightest].rgb) ? i : lightest;
        shore += reading_contact(reading, i, GUESS_SEA);
        count++;
    }
    if (!count || darkest == lightest)
        return false;
    survey->is_darker_higher = reading_contact(reading, lightest, GUESS_SEA) > 0.5 * shore &&
                               reading_contact(reading, darkest, GUESS_SEA) < 0.25 * shore;
    const int lowest = color_luma(classes[survey->is_darker_higher ? lightest : darkest].rgb);
    const double span = color_luma(classes[lightest].rgb) - color_luma(classes[darkest].rgb);
    for (int i = 0; i < survey->count; i++)
        if (classes[i].kind == GUESS_LAND) {
            classes[i].relief = fabs((double)(color_luma(classes[i].rgb) - lowest)) / span;
            classes[i].height = (1 + (count - 1) * classes[i].relief) / count;
        }
    return true;
}

static double edge_of(const Reading *reading, int index) {
    return 1 + reading_contact(reading, index, GUESS_SEA) +
           reading_contact(reading, index, GUESS_LAND);
}

static void set_depth(Guess *sea, int rank, int seas) {
    sea->depth_m =
        round(SHALLOWEST_M * portable_pow(DEEPEST_M / SHALLOWEST_M, (double)rank / (seas - 1)));
}

/* Seas whose shades follow each other as contours do are in that order, from the end that lines the
 * shore. Returns false, and ranks nothing, unless each lies along the next. */
static bool rank_bands(Reading *reading, int seas) {
    Guess *classes = reading->survey.classes;
    int order[SURVEY_MAX_CLASSES] = {0};
    for (int i = 0, count = 0; i < reading->survey.count; i++) {
        if (classes[i].kind != GUESS_SEA)
            continue;
        if (classes[i].rgb == COLOR_CLEAR)
            return false;
        int at = count++;
        for (; at && color_luma(classes[order[at - 1]].rgb) > color_luma(classes[i].rgb); at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    for (int k = 1; k < seas; k++)
        if (reading->contacts[order[k - 1]][order[k]] <
            BAND_CONTACT * fmin(edge_of(reading, order[k - 1]), edge_of(reading, order[k])))
            return false;
    const bool is_darker_deeper = reading_contact(reading, order[seas - 1], GUESS_LAND) >
                                  reading_contact(reading, order[0], GUESS_LAND);
    for (int k = 0; k < seas; k++)
        set_depth(&classes[order[k]], is_darker_deeper ? seas - 1 - k : k, seas);
    return true;
}

/* Outward from the land: next is the sea that has most of its edge on what is placed already. */
static void rank_depths(Reading *reading) {
    Survey *survey = &reading->survey;
    Guess *classes = survey->classes;
    int seas = 0;
    for (int i = 0; i < survey->count; i++)
        seas += classes[i].kind == GUESS_SEA;
    if (seas > 2 && rank_bands(reading, seas))
        return;
    for (int rank = 0; rank < seas && seas > 1; rank++) {
        int next = 0;
        double most = -INFINITY;
        for (int i = 0; i < survey->count; i++) {
            if (classes[i].kind != GUESS_SEA || classes[i].depth_m > 0)
                continue;
            double placed = 0, edge = 1;
            for (int j = 0; j < survey->count; j++) {
                edge += reading->contacts[i][j];
                if (classes[j].kind == GUESS_LAND || classes[j].depth_m > 0)
                    placed += reading->contacts[i][j];
            }
            /* The open sea, which holds the border, comes after a shelf along a part of the coast.
             */
            const double score = placed / edge - reading->border[i] / 2;
            next = score > most ? i : next;
            most = fmax(score, most);
        }
        set_depth(&classes[next], rank, seas);
    }
}

void reading_guess_heights(Reading *reading) {
    if (!rank_greys(reading)) {
        rank_colors(reading);
        reading_guess_landscapes(reading);
    }
    rank_depths(reading);
}
