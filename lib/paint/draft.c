#include "paint/draft.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "fluvial/solve.h"

#define DRAFT_CELLS 3.2e6 /* a few seconds' work */
#define FINEST_CELL_M 2.0

/* Summits grow more slowly than worlds do, and on Earth they stop. */
#define SUMMIT_AT_100_KM_M 1500.0
#define SUMMIT_EXPONENT 0.45
#define HIGHEST_SUMMIT_M 6000.0

/* With m = 0.5 a range's summits stand about this many times U / K, whatever its width. */
#define SUMMIT_PER_STEEPNESS 5.5
#define PLAIN_SHARE_OF_UPLIFT 0.02 /* of the highest class's */

/* K is lowered until creep shapes this many cells below a divide, or every cell would be a gully.
 */
#define HILLSLOPE_CELLS 2.0

/* Slopes are as low as cells are wide, so a large world's preview is exaggerated to this one. */
#define VISIBLE_SUMMIT_CELLS 35.0

static double to_two_digits(double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.1e", value);
    return strtod(digits, NULL);
}

void draft_scale(Draft *draft, const Census *census) {
    const SolveOptions model = SOLVE_DEFAULTS;
    const double width_m = 1000 * draft->width_km,
                 aspect = (double)census->height / (double)census->width;
    if (isnan(draft->cell_m))
        draft->cell_m = to_two_digits(
            fmax(width_m * sqrt(aspect / DRAFT_CELLS), fmin(FINEST_CELL_M, width_m / 256)));
    draft->summit_m =
        fmin(SUMMIT_AT_100_KM_M * portable_pow(draft->width_km / 100, SUMMIT_EXPONENT),
             fmin(HIGHEST_SUMMIT_M, width_m / 8));
    const double k = model.diffusion_m2_yr /
                     (draft->cell_m * draft->cell_m * HILLSLOPE_CELLS * sqrt(HILLSLOPE_CELLS));
    draft->k_mult = to_two_digits(fmin(fmax(k / model.k, 0.01), 2));
    draft->top_uplift_mm_yr =
        to_two_digits(1000 * draft->summit_m / SUMMIT_PER_STEEPNESS * model.k * draft->k_mult);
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
    if (guess->kind != GUESS_LAND)
        return guess->kind == GUESS_SEA ? "sea" : "outline";
    return guess->rgb == COLOR_CLEAR ? "unpainted"
           : guess->relief < 0.5     ? "plain"
           : guess->relief < 0.85    ? "hills"
                                     : "mountains";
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
    if (guess->kind == GUESS_LAND)
        text_add(json, "\"uplift_mm_yr\": %g, \"k_mult\": %g",
                 to_two_digits(draft->top_uplift_mm_yr *
                               portable_pow(PLAIN_SHARE_OF_UPLIFT, 1 - guess->relief)),
                 draft->k_mult);
    else
        text_add(json,
                 guess->kind == GUESS_SEA ? "\"sea\": true, \"depth_m\": 512" : "\"stroke\": true");
    text_add(json, ", \"_share\": \"%.2f %%\" }", 100 * guess->share);
}

void draft_legend(Text *json, const Draft *draft, const Survey *survey) {
    text_add(json, "{\n  \"_about\": \"A draft from the painting's colours. Relief grows with "
                   "uplift_mm_yr / k_mult.\",\n"
                   "  \"classes\": [\n");
    for (int i = 0; i < survey->count; i++) {
        add_class(json, draft, survey, &survey->classes[i]);
        text_add(json, i + 1 < survey->count ? ",\n" : "\n");
    }
    text_add(json, "  ]\n}\n");
}
