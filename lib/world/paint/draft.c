#include "world/paint/draft.h"

#include <stdlib.h>

#include "base/json_write.h"
#include "base/numeric.h"
#include "grid/sphere.h"
#include "world/geology/usual_sea.h"
#include "world/solver/solve.h"

#define DRAFT_CELLS 3.2e6 /* a few seconds' work */
#define FINEST_CELL_M 2.0

/* Summits grow more slowly than worlds do, and on Earth they stop. */
#define SUMMIT_AT_100_KM_M 1500.0
#define SUMMIT_EXPONENT 0.45
#define HIGHEST_SUMMIT_M 6000.0
#define HIGHEST_CEILING_M 9216.0

/* With m = 0.5 a range's summits stand about this many times U / K, whatever its width. */
#define SUMMIT_PER_STEEPNESS 5.5
/* On cells so wide that neither creep nor the slope limit acts they stand twice as high. The excess
 * falls off with the root of U / K in cells, as measured on worlds of 16 to 40,000 km. */
#define UNLIMITED_SUMMIT_PER_STEEPNESS 11.0
#define LIMIT_PER_ROOT_CELLS 0.75
#define PLAIN_SHARE_OF_UPLIFT 0.02 /* of the highest class's */

/* K is lowered until creep shapes this many cells below a divide, or every cell would be a gully.
 */
#define HILLSLOPE_CELLS 2.0

/* A low world's preview is exaggerated to this slope. On large cells hillshade does better alone.
 */
#define GENERALISED_FROM_CELL_M 500.0
#define VISIBLE_SUMMIT_CELLS 35.0
#define MOST_EXAGGERATION 1e6 /* that hillshade takes */

#define MOST_RATE_MM_YR 990.0 /* within what planet.json takes */

/* Seas, on a world that is no miniature. The last two are in usual depths. */
#define SHELF_M 150.0
#define TRENCH_DEPTHS 1.4
#define FLOOR_DEPTHS 2.5 /* room for the trenches of plates */

#define PLANET_FROM_KM 2000.0 /* round: about the least body that its own weight makes a ball */

/* The words of "landscape" need a world of this width. Beyond the next two they turn, as
 * landscapes.jq has it, from those of a region to those of a planet. */
#define WORDS_FROM_KM 2.0
#define REGION_KM 200.0
#define CONTINENT_KM 3000.0
#define WORDS_USUAL_KM 32.0
#define WORDS_MOST_GROWTH 1.75
#define WORDS_EXPONENT 0.35       /* of their summits, with the width */
#define MOUNTAINS_SUMMIT_M 1100.0 /* at the usual width */
#define ALPINE_SUMMIT_M 1500.0
#define PLANET_MOUNTAINS_M 5000.0
#define PLANET_ALPINE_M 7000.0
#define NARROW_RANGE_SHARE 0.85 /* of those, which only a broad range reaches */

/* The Earth's land, banded at 250, 700 and 2000 m, has means of 145, 470, 1200 and 3100 m. */
#define LOWEST_TINT 0.056 /* of the highest's rate */
#define HIGHEST_TINT 1.7  /* of a range's, since a band is high all over */
#define PLATEAU_SHARE 0.9 /* of a summit */

/* The usual blend grows with the world, and from this width on would blur the Andes away. */
#define SHARPENED_FROM_KM 12000.0
#define RANGE_FRONT_M 36000.0

/* Faults grow with the world as its other geology does, and a throw is a share of what its class
 * rises in the million years that faults take by default. */
#define FAULT_AT_100_KM_KM 11.0
#define FAULT_CELLS 24.0 /* a shorter one has no room for a range front */
#define FAULTS_PER_SQUARE_LENGTH 0.45
#define THROW_SHARE 0.5

#define COAST_JITTER_PX 1.5
#define GLOBE_ASPECT_SLACK 0.01

double draft_round(double value, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*e", digits - 1, value);
    return strtod(text, NULL);
}

static double to_two_digits(double value) {
    return draft_round(value, 2);
}

bool draft_is_planet(double width_km, int64_t width_px, int64_t height_px) {
    Frame globe;
    return width_km >= PLANET_FROM_KM && !sphere_fit(width_px, height_px, 2, 1, &globe).failed;
}

void draft_shape(Json *json, const Draft *draft) {
    json_bool(json_break(json, 2), "wrap", draft->wrap);
    if (draft->sphere)
        json_string(json_break(json, 2), "projection", "sphere");
}

void draft_scale(Draft *draft, int64_t width_px, int64_t height_px) {
    const SolveOptions model = SOLVE_DEFAULTS;
    const double width_m = 1000 * draft->width_km, aspect = (double)height_px / (double)width_px;
    draft->aspect = aspect;
    if (isnan(draft->cell_m))
        draft->cell_m = to_two_digits(
            fmax(width_m * sqrt(aspect / DRAFT_CELLS), fmin(FINEST_CELL_M, width_m / 256)));
    draft->summit_m =
        fmin(SUMMIT_AT_100_KM_M * portable_pow(draft->width_km / 100, SUMMIT_EXPONENT),
             fmin(HIGHEST_SUMMIT_M, width_m / 8));
    const double k = model.diffusion_m2_yr /
                     (draft->cell_m * draft->cell_m * HILLSLOPE_CELLS * sqrt(HILLSLOPE_CELLS));
    draft->k_mult = to_two_digits(fmin(fmax(k / model.k, 0.01), 2));
    const double steepness_cells = draft->summit_m / SUMMIT_PER_STEEPNESS / draft->cell_m;
    const double per_steepness =
        fmax(SUMMIT_PER_STEEPNESS,
             UNLIMITED_SUMMIT_PER_STEEPNESS / (1 + LIMIT_PER_ROOT_CELLS * sqrt(steepness_cells)));
    draft->top_uplift_mm_yr =
        to_two_digits(1000 * draft->summit_m / per_steepness * model.k * draft->k_mult);
}

bool draft_has_words(const Draft *draft) {
    return !draft->has_heightmap && draft->width_km >= WORDS_FROM_KM;
}

static bool has_landscapes(const Draft *draft, const Survey *survey) {
    for (int i = 0; survey && i < survey->count; i++)
        if (survey->classes[i].landscape)
            return draft_has_words(draft);
    return false;
}

/* From a region's value to a planet's, as the world widens. */
static double widened(const Draft *draft, double of_region, double of_planet) {
    const double reach =
        portable_log(draft->width_km / REGION_KM) / portable_log(CONTINENT_KM / REGION_KM);
    return reach > 0 ? of_region * portable_pow(of_planet / of_region, fmin(reach, 1)) : of_region;
}

static double highest_summit_m(const Draft *draft, const Survey *survey) {
    const double growth =
        fmin(portable_pow(draft->width_km / WORDS_USUAL_KM, WORDS_EXPONENT), WORDS_MOST_GROWTH);
    double summit_m = 0;
    for (int i = 0; survey && draft_has_words(draft) && i < survey->count; i++) {
        const char *word = survey->classes[i].landscape;
        if (word && strcmp(word, "alpine") == 0)
            summit_m = fmax(summit_m, widened(draft, ALPINE_SUMMIT_M * growth, PLANET_ALPINE_M));
        else if (word)
            summit_m =
                fmax(summit_m, widened(draft, MOUNTAINS_SUMMIT_M * growth, PLANET_MOUNTAINS_M));
    }
    return summit_m > 0 ? summit_m : draft->summit_m;
}

/* Room above the summits. Those of a continent cannot stray as far as an island's. */
static double ceiling_above(double summit_m) {
    double ceiling_m = 64;
    while (ceiling_m < 2 * summit_m)
        ceiling_m *= 2;
    return fmin(ceiling_m, HIGHEST_CEILING_M);
}

double draft_floor_m(const Draft *draft) {
    const double depth_m = sea_usual_depth_m(1000 * draft->width_km);
    return depth_m > SEA_SMALL_DEPTH_M ? -512 * ceil(FLOOR_DEPTHS * depth_m / 512) : -1024;
}

/* A large world keeps only the order of the depths that were guessed. Its commonest deep sea has
 * the usual depth, and those before that lead down to it from a shelf. */
static double depth_of(const Draft *draft, const Survey *survey, const Guess *sea) {
    const double usual_m = sea_usual_depth_m(1000 * draft->width_km);
    if (!(sea->depth_m > 0) || usual_m == SEA_SMALL_DEPTH_M)
        return sea->depth_m > 0 ? sea->depth_m : usual_m;
    int rank = 0, ocean = 0;
    double most = -1;
    for (const Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++) {
        int shallower = 0;
        for (int i = 0; i < survey->count; i++)
            shallower +=
                survey->classes[i].depth_m > 0 && survey->classes[i].depth_m < guess->depth_m;
        rank = guess == sea ? shallower : rank;
        if (shallower && guess->share > most) {
            most = guess->share;
            ocean = shallower;
        }
    }
    const double beyond = rank - ocean;
    return to_two_digits(beyond >= 0
                             ? usual_m * (1 + (TRENCH_DEPTHS - 1) * 2 * beyond / (beyond + 1))
                             : SHELF_M + (usual_m - SHELF_M) * rank / ocean);
}

/* The rates at black and white that put 0 at the shore, and the top rate at the summit. */
static void add_uplift_range(Json *json, const Draft *draft) {
    const double per_white =
        fmin(draft->top_uplift_mm_yr / (draft->summit_grey - draft->shore_grey), MOST_RATE_MM_YR);
    if (draft->shore_grey > 0)
        json_string(json_break(json, 2), "_uplift",
                    "The rates at black and at white. Where the rate is not above 0 is sea.");
    JSON_REALS(json_break(json, 2), "uplift_range_mm_yr", "%.8g", 0 - per_white * draft->shore_grey,
               per_white * (1 - draft->shore_grey));
}

void draft_palette(Json *json, double top_m, double relief_m, double cell_m) {
    const double exaggeration =
        to_two_digits(fmin(VISIBLE_SUMMIT_CELLS * cell_m / relief_m, MOST_EXAGGERATION));
    json_object(json_break(json, 2), "palette");
    json_real(json, "land_top_m", "%g", to_two_digits(top_m));
    if (exaggeration > 1.2 && cell_m < GENERALISED_FROM_CELL_M)
        json_real(json, "exaggeration", "%g", exaggeration);
    json_end(json);
}

static int count_kind(const Survey *survey, GuessKind kind) {
    int count = 0;
    for (int i = 0; i < survey->count; i++)
        count += survey->classes[i].kind == kind;
    return count;
}

static void add_pipeline(Json *json, const Draft *draft, const Survey *survey) {
    const SolveOptions model = SOLVE_DEFAULTS;
    const bool is_vast = survey && draft->width_km >= CONTINENT_KM;
    const bool lacks_ranges = is_vast && count_kind(survey, GUESS_LAND) == 1;
    /* A shelf and an ocean show no ridges. */
    const bool has_plates =
        lacks_ranges || (is_vast && draft->wrap && count_kind(survey, GUESS_SEA) <= 2);
    const bool is_sharpened = survey && draft->width_km > SHARPENED_FROM_KM;
    if (survey && !has_plates && !is_sharpened)
        return;
    json_object(json_break(json, 2), "pipeline");
    if (lacks_ranges) {
        json_bool(json, "plates", true);
    } else if (has_plates) {
        json_object(json, "plates");
        json_real(json, "gain", "%g", 1); /* which leaves the land as it is painted */
        json_end(json);
    }
    if (is_sharpened) {
        json_object(json, "uplift");
        json_real(json, "blend_m", "%g", to_two_digits(fmax(RANGE_FRONT_M, draft->cell_m)));
        json_end(json);
    }
    if (!survey) {
        json_object(json, "fluvial");
        json_real(json, "k", "%g", model.k * draft->k_mult);
        json_end(json);
    }
    json_end(json);
}

void draft_planet(Text *text, const Draft *draft, const Survey *survey) {
    const double summit_m = highest_summit_m(draft, survey);
    Json *json = &(Json){.text = text};
    json_object(json, NULL);
    json_string(json_break(json, 2), "_about",
                "graben-world(5) describes every key. Keys that start with _ are comments.");
    json_integer(json_break(json, 2), "seed", (int64_t)draft->seed);
    json_string(json_break(json, 2), "painting", draft->painting);
    if (draft->proof)
        json_string(json_break(json, 2), "_guess", draft->proof);
    if (survey)
        json_string(json_break(json, 2), "legend", "legend.json");
    else
        add_uplift_range(json, draft);
    json_real(json_break(json, 2), "width_km", NULL, draft->width_km);
    draft_shape(json, draft);
    json_real(json_break(json, 2), "cell_m", NULL, draft->cell_m);
    if (draft->wrap && !draft->sphere && fabs(draft->aspect - 0.5) < GLOBE_ASPECT_SLACK)
        JSON_REALS(json_break(json, 2), "latitude_deg", "%g", -90, 90);
    if (survey)
        json_real(json_break(json, 2), "coast_jitter_px", "%g", COAST_JITTER_PX);
    JSON_REALS(json_break(json, 2), "elevation_m", "%g", draft_floor_m(draft),
               ceiling_above(summit_m));
    add_pipeline(json, draft, survey);
    draft_palette(json, has_landscapes(draft, survey) ? NARROW_RANGE_SHARE * summit_m : summit_m,
                  summit_m, draft->cell_m);
    json_finish(json);
}

static const char *word_for(const Draft *draft, const Guess *guess) {
    if (guess->name)
        return guess->name;
    if (guess->kind != GUESS_LAND)
        return guess->kind == GUESS_SEA ? "sea" : "outline";
    if (guess->rgb == COLOR_CLEAR)
        return "unpainted";
    if (guess->height > 0) /* a band's rate goes by its height, which need not make it a plain */
        return guess->relief < HILLS_FROM_RELIEF       ? "lowland"
               : guess->relief < MOUNTAINS_FROM_RELIEF ? "upland"
                                                       : "highland";
    return guess->landscape && draft_has_words(draft) ? guess->landscape
                                                      : survey_relief_word(guess->relief);
}

static void add_faults(Json *json, const Draft *draft, double uplift_mm_yr) {
    const double length_km =
        to_two_digits(FAULT_AT_100_KM_KM * portable_pow(draft->width_km / 100, 0.8));
    if (1000 * length_km < FAULT_CELLS * draft->cell_m || length_km >= draft->width_km / 2)
        return;
    json_object(json_break(json, 6), "faults");
    json_real(json, "per_1000km2", "%g",
              to_two_digits(1000 * FAULTS_PER_SQUARE_LENGTH / (length_km * length_km)));
    json_real(json, "throw_m", "%g", to_two_digits(THROW_SHARE * 1000 * uplift_mm_yr));
    json_real(json, "length_km", "%g", length_km);
    json_end(json);
}

/* Plains get a few hill masses, hills get basins and faults, and mountains stay as painted. */
static void add_geology(Json *json, const Draft *draft, const Guess *guess) {
    const double rate =
        draft->top_uplift_mm_yr * portable_pow(PLAIN_SHARE_OF_UPLIFT, 1 - guess->relief);
    const bool is_plain = guess->relief < HILLS_FROM_RELIEF;
    const bool is_mountain = guess->relief >= MOUNTAINS_FROM_RELIEF;
    const double highest = is_mountain ? rate
                           : is_plain  ? rate + 0.08 * draft->top_uplift_mm_yr
                                       : 1.3 * rate;
    json_real(json_break(json, 6), "uplift_mm_yr", "%g", to_two_digits(highest));
    json_real(json, "k_mult", "%g", draft->k_mult);
    json_real(json, "lithology_mix", "%g", is_mountain ? 0.3 : 0.6);
    if (!is_mountain) {
        json_object(json_break(json, 6), "massif");
        json_real(json, "floor_mm_yr", "%g", to_two_digits((is_plain ? 0.7 : 0.5) * rate));
        json_real(json, "fraction", "%g", is_plain ? 0.15 : 0.5);
        json_end(json);
    }
    if (!is_plain && !is_mountain)
        add_faults(json, draft, rate);
}

/* The author drew the relief, band by band, so no massif or fault disturbs its order. On a wide map
 * each band is some times the last, as tints of height are, and the highest is young enough to keep
 * its high plains. */
static void add_band(Json *json, const Draft *draft, const Guess *guess) {
    const double tint = portable_pow(LOWEST_TINT, 1 - guess->relief) * HIGHEST_TINT;
    const double rate = widened(draft, guess->height, fmin(tint, HIGHEST_TINT * guess->height)) *
                        draft->top_uplift_mm_yr;
    json_real(json_break(json, 6), "uplift_mm_yr", "%g", draft_round(rate, 3));
    json_real(json, "k_mult", "%g", draft->k_mult);
    json_real(json, "lithology_mix", "%g", 0.3);
    if (draft->width_km >= CONTINENT_KM)
        json_real(json, "age_myr", "%g",
                  to_two_digits(PLATEAU_SHARE * draft->summit_m / 1000 /
                                (HIGHEST_TINT * draft->top_uplift_mm_yr)));
}

static void add_class(Json *json, const Draft *draft, const Survey *survey, const Guess *guess) {
    int namesakes = 0;
    for (const Guess *other = survey->classes; other < guess; other++)
        namesakes += strcmp(word_for(draft, other), word_for(draft, guess)) == 0;
    char name[64];
    snprintf(name, sizeof name, namesakes ? "%s %d" : "%s", word_for(draft, guess), namesakes + 1);
    json_object(json_break(json, 4), NULL);
    json_string(json, "name", name);
    if (guess->rgb == COLOR_CLEAR)
        json_bool(json, "transparent", true);
    else
        json_color(json, "color", guess->rgb);
    json_real(json, "_share", "\"%.2f %%\"", 100 * guess->share);
    if (guess->kind == GUESS_LAND && draft->has_heightmap)
        json_real(json, "lithology_mix", "%g", 0.3);
    else if (guess->landscape && draft_has_words(draft))
        json_string(json, "landscape", guess->landscape);
    else if (guess->kind == GUESS_LAND)
        (guess->height > 0 ? add_band : add_geology)(json, draft, guess);
    else
        json_bool(json, guess->kind == GUESS_SEA ? "sea" : "stroke", true);
    if (guess->kind == GUESS_SEA && !draft->has_heightmap)
        json_real(json, "depth_m", "%g", depth_of(draft, survey, guess));
    json_end(json);
}

void draft_legend(Text *text, const Draft *draft, const Survey *survey) {
    Json *json = &(Json){.text = text};
    json_object(json, NULL);
    json_string(
        json_break(json, 2), "_about",
        draft->has_heightmap
            ? "The heightmap gives the ground and its shore. A class may choose its surface."
        : has_landscapes(draft, survey)
            ? "A first draft. A landscape is plain, hills, mountains, alpine, canyon, badlands, "
              "dunes or volcano; graben make plan shows their keys."
            : "A first draft. Relief grows with uplift_mm_yr / k_mult.");
    json_array(json_break(json, 2), "classes");
    for (int i = 0; i < survey->count; i++)
        add_class(json, draft, survey, &survey->classes[i]);
    json_end(json_break(json, 2));
    json_finish(json);
}
