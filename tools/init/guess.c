#include "init/guess.h"

#include <string.h>

#include "cli/inputs/projection.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "init/load.h"
#include "world/paint/grain.h"
#include "world/paint/proof.h"

enum { SEA_COLOR_RADIUS = 40 };

#define SUMMIT_QUANTILE 0.9999 /* a few stray pixels do not set the scale */
#define DIM_SHARE 0.125        /* of the 16-bit scale: bands within it are stretched apart */

static void take_sea_as_given(const char *sea, Survey *survey) {
    survey->sea_reason = "what --sea names";
    for (char *rest = tool_format("%s", sea); *rest && strcmp(sea, "none") != 0;) {
        rest += strspn(rest, " ");
        const char *word = next_field(&rest, ',');
        uint32_t rgb = COLOR_CLEAR;
        if (strcmp(word, "transparent") != 0 && !parse_color(word, &rgb))
            die("--sea takes hex colours such as '#1b3a6b', not \"%s\"", word);
        const int nearest = survey_nearest(survey, rgb);
        if (nearest < 0)
            die("--sea names %s, but the painting has no such pixels", word);
        if (color_distance2(survey->classes[nearest].rgb, rgb) >
            SEA_COLOR_RADIUS * SEA_COLOR_RADIUS)
            die("--sea names %s, but the painting's nearest colour is #%06x", word,
                survey->classes[nearest].rgb);
        survey->classes[nearest].kind = GUESS_SEA;
    }
}

/* `shore` is on the 8-bit scale of the classes' colours. */
static void take_sea_below(int shore, Survey *survey) {
    survey->sea_reason = "the greys up to --sea-level";
    for (Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++)
        if (guess->rgb == COLOR_CLEAR ||
            (guess->kind == GUESS_LAND && color_luma(guess->rgb) <= shore))
            guess->kind = GUESS_SEA;
}

static void check_sea_level(const Told *told, const Greys *greys) {
    const long long level = told->sea_level;
    if (level >= greys->high)
        die("--sea-level %lld leaves no land: the greys of %s run from %d to %d", level,
            input_name(told->path), greys->low, greys->high);
    if (greys->white > 255 && level > 0 && level <= 255 && level < greys->low &&
        257 * level >= greys->low && 257 * level < greys->high)
        die("%s has 16 bits, and its greys run from %d to %d; for %lld of 255, give --sea-level "
            "%lld",
            input_name(told->path), greys->low, greys->high, level, 257 * level);
}

static GreyShore shore_as_told(const Told *told, const Greys *greys) {
    uint32_t rgb = 0;
    if (told->sea_level >= 0)
        return (GreyShore){(int)told->sea_level, "--sea-level"};
    if (!told->sea) {
        GreyShore shore;
        check(greys_find_shore(greys, &shore));
        return shore;
    }
    if (strcmp(told->sea, "none") == 0 || strcmp(told->sea, "transparent") == 0)
        return (GreyShore){greys->low - 1, "--sea"};
    if (!parse_color(told->sea, &rgb))
        die("a map of uplift has one shore; give its grey with --sea-level, or add --as classes");
    return (GreyShore){color_luma(rgb) * (greys->white / 255), "--sea"};
}

static void guess_uplift(const Told *told, const Census *census, Pool *pool, Draft *draft,
                         Guessed *guessed) {
    const Greys *greys = &guessed->greys;
    guessed->shore = shore_as_told(told, greys);
    const int shore = guessed->shore.code;
    if (!greys->opaque || shore >= greys->high)
        die("%s has no grey lighter than its sea, and so no land", input_name(told->path));
    const double sea = 1 - greys_share_above(greys, shore) *
                               (double)(greys->width * greys->height) / (double)greys->opaque;
    guessed->summit = greys_quantile(greys, sea + SUMMIT_QUANTILE * (1 - sea));
    /* Half a code up, so that no rounding moves a pixel across the shore. */
    draft->shore_grey = shore ? (shore + 0.5) / greys->white : 0;
    draft->summit_grey = (double)guessed->summit / greys->white;
    Picture proof;
    check(proof_of_greys(census, greys, shore, guessed->summit, pool, &proof));
    check(picture_encode(&proof, &guessed->proof));
}

static void guess_classes(const Told *told, const Census *census, const Census *smooth,
                          bool is_stretched, Pool *pool, const Draft *draft, Guessed *guessed) {
    Reading *reading = guessed->reading = tool_array(1, sizeof *reading);
    const Greys *greys = &guessed->greys;
    check(reading_start(census, smooth, draft->wrap, pool, reading));
    if (told->sea) {
        take_sea_as_given(told->sea, &reading->survey);
    } else if (told->sea_level >= 0) {
        const int64_t low = is_stretched ? greys->low : 0,
                      span = is_stretched ? greys->high - greys->low : greys->white;
        take_sea_below(
            told->sea_level < low ? -1 : (int)((255 * (told->sea_level - low) + span / 2) / span),
            &reading->survey);
    } else {
        reading_guess_sea(reading);
    }
    check(reading_find_rivers(reading));
    if (reading_share(reading, GUESS_LAND) == 0 && reading->survey.count > 1 && !told->sea &&
        told->sea_level < 0)
        die("found no land in %s: all is sea or ink, and no line closes round any of it; close the "
            "gaps in the coast, fill the land with a colour, or name the sea's with --sea",
            input_name(told->path));
    if (draft->sphere) {
        Frame globe = frame_of_world(census->width, census->height, 1, true);
        globe.sphere = true;
        survey_weigh(&globe, reading->map.classes, &reading->survey);
    }
    reading_guess_heights(reading);
    Picture picture;
    if (reading->redraw || is_stretched) {
        Text *redrawn = tool_array(1, sizeof *redrawn);
        check(reading_redraw(reading, pool, &picture));
        picture_pack(&picture);
        check(picture_encode(&picture, redrawn));
        guessed->redrawn = redrawn;
    }
    check(proof_of_classes(census, reading, pool, &picture));
    check(picture_encode(&picture, &guessed->proof));
}

void guess_map(const Told *told, Draft *draft, Guessed *guessed) {
    Pool *pool = tool_array(1, sizeof *pool);
    Picture picture, deep;
    Census census, smooth;
    Greys *greys = &guessed->greys;
    guessed->png = load_as_png(told->path);
    check_in(input_name(told->path), picture_decode(guessed->png, 8, pool, &picture));
    guessed->width = picture.width;
    guessed->height = picture.height;
    const bool is_grey = greys_are_all(&picture);
    if (!is_grey && (told->as == AS_UPLIFT || told->sea_level >= 0))
        die("%s needs a greyscale picture, and %s has colours; name its sea with --sea",
            told->as == AS_UPLIFT ? "--as uplift" : "--sea-level", input_name(told->path));
    deep = picture;
    if (is_grey && picture.file_bits == 16)
        check(picture_decode(guessed->png, 16, pool, &deep));
    if (is_grey)
        check(greys_take(&deep, pool, greys));
    if (told->sea_level >= 0)
        check_sea_level(told, greys);
    const bool is_stretched = greys->white > 255 && greys->high > greys->low &&
                              greys->high - greys->low < DIM_SHARE * greys->white;
    if (is_stretched)
        check(greys_stretch(greys, pool, &picture));
    check(census_take(&picture, pool, &census));
    check(grain_remove(&census, pool, &smooth));
    draft->wrap = draft->wrap || (!told->no_wrap && survey_wraps(&smooth));
    draft->sphere =
        told->projection < 0
            ? draft->wrap && draft_is_planet(draft->width_km, picture.width, picture.height)
            : told->projection == PROJECTION_SPHERE;
    const bool names_seas = told->sea && strchr(told->sea, ',');
    if (told->as == AS_GUESSED ? is_grey && !names_seas && greys_are_heights(&smooth)
                               : told->as == AS_UPLIFT)
        guess_uplift(told, &census, pool, draft, guessed);
    else
        guess_classes(told, &census, &smooth, is_stretched, pool, draft, guessed);
}
