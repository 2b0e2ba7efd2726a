#include "world/paint/draft.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "world/solver/solve.h"

#define DRAFT_CELLS 3.2e6 /* a few seconds' work */
#define FINEST_CELL_M 2.0

/* Summits grow more slowly than worlds do, and on Earth they stop. */
#define SUMMIT_AT_100_KM_M 1500.0
#define SUMMIT_EXPONENT 0.45
#define HIGHEST_SUMMIT_M 6000.0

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

/* Slopes are as low as cells are wide, so a large world's preview is exaggerated to this one. */
#define VISIBLE_SUMMIT_CELLS 35.0

#define USUAL_DEPTH_M 512.0
#define HILLS_FROM_RELIEF 0.5
#define MOUNTAINS_FROM_RELIEF 0.85

/* Faults grow with the world as its other geology does, and a throw is a share of what its class
 * rises in the million years that faults take by default. */
#define FAULT_AT_100_KM_KM 11.0
#define FAULT_CELLS 24.0 /* a shorter one has no room for a range front */
#define FAULTS_PER_SQUARE_LENGTH 0.45
#define THROW_SHARE 0.5

#define COAST_JITTER_PX 1.5
#define GLOBE_ASPECT_SLACK 0.01

static double to_two_digits(double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.1e", value);
    return strtod(digits, NULL);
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

void draft_planet(Text *json, const Draft *draft, const Survey *survey) {
    const SolveOptions model = SOLVE_DEFAULTS;
    double ceiling_m = 64;
    while (ceiling_m < 2 * draft->summit_m)
        ceiling_m *= 2;
    text_add(json, "{\n  \"_about\": \"graben-world(5) describes every key. Keys that start with _ "
                   "are comments.\",\n");
    text_add(json, "  \"seed\": %lld,\n  \"painting\": \"painting.png\",\n",
             (long long)draft->seed);
    if (survey)
        text_add(json, "  \"legend\": \"legend.json\",\n");
    else
        text_add(json, "  \"uplift_range_mm_yr\": [0, %g],\n", draft->top_uplift_mm_yr);
    text_add(json, "  \"width_km\": %s,\n  \"wrap\": %s,\n  \"cell_m\": %s,\n",
             digits_of_double(draft->width_km).text, draft->wrap ? "true" : "false",
             digits_of_double(draft->cell_m).text);
    if (draft->wrap && fabs(draft->aspect - 0.5) < GLOBE_ASPECT_SLACK)
        text_add(json, "  \"latitude_deg\": [-90, 90],\n");
    if (survey)
        text_add(json, "  \"coast_jitter_px\": %g,\n", COAST_JITTER_PX);
    text_add(json, "  \"elevation_m\": [-1024, %g],\n", ceiling_m);
    if (!survey)
        text_add(json, "  \"pipeline\": { \"fluvial\": { \"k\": %g } },\n",
                 model.k * draft->k_mult);
    const double exaggeration =
        to_two_digits(VISIBLE_SUMMIT_CELLS * draft->cell_m / draft->summit_m);
    text_add(json, "  \"palette\": { \"land_top_m\": %g", to_two_digits(draft->summit_m));
    if (exaggeration > 1.2)
        text_add(json, ", \"exaggeration\": %g", exaggeration);
    text_add(json, " }\n}\n");
}

static const char *word_for(const Guess *guess) {
    if (guess->name)
        return guess->name;
    if (guess->kind != GUESS_LAND)
        return guess->kind == GUESS_SEA ? "sea" : "outline";
    return guess->rgb == COLOR_CLEAR               ? "unpainted"
           : guess->relief < HILLS_FROM_RELIEF     ? "plain"
           : guess->relief < MOUNTAINS_FROM_RELIEF ? "hills"
                                                   : "mountains";
}

static void add_faults(Text *json, const Draft *draft, double uplift_mm_yr) {
    const double length_km =
        to_two_digits(FAULT_AT_100_KM_KM * portable_pow(draft->width_km / 100, 0.8));
    if (1000 * length_km >= FAULT_CELLS * draft->cell_m && length_km < draft->width_km / 2)
        text_add(json,
                 ",\n      \"faults\": { \"per_1000km2\": %g, \"throw_m\": %g, \"length_km\": %g }",
                 to_two_digits(1000 * FAULTS_PER_SQUARE_LENGTH / (length_km * length_km)),
                 to_two_digits(THROW_SHARE * 1000 * uplift_mm_yr), length_km);
}

/* Plains get a few hill masses, hills get basins and faults, and mountains stay as painted. */
static void add_geology(Text *json, const Draft *draft, const Guess *guess) {
    const double rate =
        draft->top_uplift_mm_yr * portable_pow(PLAIN_SHARE_OF_UPLIFT, 1 - guess->relief);
    const bool is_plain = guess->relief < HILLS_FROM_RELIEF;
    const bool is_mountain = guess->relief >= MOUNTAINS_FROM_RELIEF;
    const double highest = is_mountain ? rate
                           : is_plain  ? rate + 0.08 * draft->top_uplift_mm_yr
                                       : 1.3 * rate;
    text_add(json, ",\n      \"uplift_mm_yr\": %g, \"k_mult\": %g, \"lithology_mix\": %g",
             to_two_digits(highest), draft->k_mult, is_mountain ? 0.3 : 0.6);
    if (!is_mountain)
        text_add(json, ",\n      \"massif\": { \"floor_mm_yr\": %g, \"fraction\": %g }",
                 to_two_digits((is_plain ? 0.7 : 0.5) * rate), is_plain ? 0.15 : 0.5);
    if (!is_plain && !is_mountain)
        add_faults(json, draft, rate);
}

static void add_class(Text *json, const Draft *draft, const Survey *survey, const Guess *guess) {
    int namesakes = 0;
    for (const Guess *other = survey->classes; other < guess; other++)
        namesakes += strcmp(word_for(other), word_for(guess)) == 0;
    text_add(json, namesakes ? "    { \"name\": \"%s %d\", " : "    { \"name\": \"%s\", ",
             word_for(guess), namesakes + 1);
    if (guess->rgb == COLOR_CLEAR)
        text_add(json, "\"transparent\": true, ");
    else
        text_add(json, "\"color\": \"#%06x\", ", guess->rgb);
    text_add(json, "\"_share\": \"%.2f %%\"", 100 * guess->share);
    if (guess->kind == GUESS_LAND)
        add_geology(json, draft, guess);
    else if (guess->kind == GUESS_SEA)
        text_add(json, ", \"sea\": true, \"depth_m\": %g",
                 guess->depth_m > 0 ? guess->depth_m : USUAL_DEPTH_M);
    else
        text_add(json, ", \"stroke\": true");
    text_add(json, " }");
}

void draft_legend(Text *json, const Draft *draft, const Survey *survey) {
    text_add(json, "{\n  \"_about\": \"A first draft. Relief grows with "
                   "uplift_mm_yr / k_mult.\",\n"
                   "  \"classes\": [\n");
    for (int i = 0; i < survey->count; i++) {
        add_class(json, draft, survey, &survey->classes[i]);
        text_add(json, i + 1 < survey->count ? ",\n" : "\n");
    }
    text_add(json, "  ]\n}\n");
}
