/* hillshade: shaded relief (Horn 1981), and a tinted picture on request. */
#include <math.h>

#include "cli/ground.h"
#include "render/hillshade.h"
#include "render/tint.h"

static Light light = {.azimuth_deg = 315, .altitude_deg = 45, .exaggeration = 1};
static bool tint;
static double land_top_m = NAN;

static const Option options[] = {
    {"azimuth", OPTION_REAL(&light.azimuth_deg, -360, 360),
     "where the light comes from, in degrees clockwise from north"},
    {"altitude", OPTION_REAL(&light.altitude_deg, 0, 90), "the light's height, in degrees"},
    {"exaggeration", OPTION_REAL(&light.exaggeration, 0, 1e6), "multiplies every slope"},
    {"multidirectional", OPTION_FLAG(&light.multidirectional),
     "blend four lights, so that no ridge hides along the light"},
    {"tint", OPTION_FLAG(&tint), "also write the layer relief: a map coloured by height"},
    {"land-top-m", OPTION_REAL(&land_top_m, 0.001, 1e6),
     "the height of the tint's snow; by default a percentile of the land"},
    {0},
};

static const Tool tool = {"hillshade", "shaded and tinted relief", NULL, TOOL_PASS, options};

static void add_tint(Pass *pass, const float *height, const uint8_t *shade) {
    const Relief relief = {.frame = pass->frame,
                           .height = height,
                           .land = pass_find_mask(pass, "land"),
                           .depth = pass_find_f32(pass, "depth"),
                           .sediment = pass_find_mask(pass, "sediment"),
                           .water = pass_find_f32(pass, "water"),
                           .cover = ground_find_codes(pass, "water_cover"),
                           .shade = shade,
                           .altitude_deg = light.altitude_deg};
    if (isnan(land_top_m))
        check(tint_ceiling(&relief, &land_top_m));
    check(tint_relief(&relief, land_top_m, pass_make(pass, "relief", LAYER_RGB8, "1")));
}

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    if (!tint && tool_given("land-top-m"))
        die("--land-top-m needs --tint");
    const float *height = pass_need_f32(pass, "height");
    uint8_t *shade = pass_make(pass, "shade", LAYER_U8, "1");
    hillshade(pass->frame, height, light, shade);
    if (tint)
        add_tint(pass, height, shade);
    pass_end(pass);
    if (tint && tool_given("land-top-m"))
        note("the tint's ceiling is %g m, as given by palette.land_top_m or --land-top-m",
             land_top_m);
    else if (tint)
        note("the tint's ceiling is %.4g m, percentile %g of the land, so even a plain gets snow; "
             "palette.land_top_m or --land-top-m sets it",
             land_top_m, TINT_PERCENTILE);
    return 0;
}
