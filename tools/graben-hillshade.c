/* hillshade: shaded relief (Horn 1981), with shadows, sky and a picture on request. */
#include <math.h>

#include "cli/inputs/daylight.h"
#include "cli/pass.h"
#include "draw/relief/generalise.h"
#include "draw/relief/horizon.h"
#include "draw/relief/tint.h"

static Light light = {.azimuth_deg = 315, .altitude_deg = 45, .exaggeration = 1};
enum { SKY_DIRECTIONS = 16, SKY_REACH = 128 };

static bool tint, shadows, sky, general;
static int64_t reach;
static double land_top_m = NAN;

static const Option options[] = {
    {"azimuth", OPTION_REAL(&light.azimuth_deg, -360, 360),
     "where the light comes from, in degrees clockwise from north"},
    {"altitude", OPTION_REAL(&light.altitude_deg, 0, 90), "the light's height, in degrees"},
    {"exaggeration", OPTION_REAL(&light.exaggeration, 0, 1e6), "multiplies every slope"},
    {"generalise", OPTION_FLAG(&general),
     "on coarse cells, bring out the large forms and choose an exaggeration from the ground"},
    {"multidirectional", OPTION_FLAG(&light.multidirectional),
     "blend four lights, so that no ridge hides along the light"},
    DAYLIGHT_OPTIONS,
    {"shadows", OPTION_FLAG(&shadows), "let the ground cast shadows"},
    {"sky", OPTION_FLAG(&sky), "also write the layer sky: how much of the sky's light arrives"},
    {"reach", OPTION_INTEGER(&reach, 1, FRAME_MAX_SIDE),
     "how many cells away ground can hide the light; by default any for shadows, and 128 for the "
     "sky"},
    {"tint", OPTION_FLAG(&tint), "also write the layer relief: a map coloured by height"},
    {"land-top-m", OPTION_REAL(&land_top_m, 0.001, 1e6),
     "the height of the tint's snow; by default a percentile of the land"},
    {0},
};

static const Tool tool = {"hillshade", "shaded and tinted relief", NULL, TOOL_PASS, options};

static void add_tint(Pass *pass, const float *height, const uint8_t *shade, Emphasis emphasis) {
    const Relief relief = {.frame = pass->frame,
                           .height = height,
                           .land = pass_find_mask(pass, "land"),
                           .depth = pass_find_f32(pass, "depth"),
                           .sediment = pass_find_mask(pass, "sediment"),
                           .water = pass_find_f32(pass, "water"),
                           .cover = pass_find_codes(pass, "water_cover"),
                           .biome = pass_find_codes(pass, "biome"),
                           .sea_ice = pass_find_codes(pass, "sea_ice"),
                           .salt = pass_find_mask(pass, "salt"),
                           .ice = pass_find_f32(pass, "ice"),
                           .dune = pass_find_f32(pass, "dune"),
                           .lava = pass_find_f32(pass, "lava"),
                           .emphasis = emphasis,
                           .shade = shade,
                           .altitude_deg = light.altitude_deg};
    if (isnan(land_top_m))
        check(tint_ceiling(&relief, &land_top_m));
    check(tint_relief(&relief, land_top_m, pass_make(pass, "relief", LAYER_RGB8, "1")));
}

static void place_light(void) {
    const Body body = daylight_body();
    if (body.altitude_deg < 0)
        die("the %s is %.1f degrees below the horizon then; choose another --hour",
            daylight_moment.moon ? "moon" : "sun", -body.altitude_deg);
    light.azimuth_deg = body.azimuth_deg;
    light.altitude_deg = body.altitude_deg;
}

static void add_horizons(Pass *pass, const float *height, uint8_t *shade) {
    const Frame *frame = pass->frame;
    uint8_t *open = sky ? pass_make(pass, "sky", LAYER_U8, "1") : NULL;
    if (shadows)
        horizon_shadows(frame, height, light, reach ? reach : frame->width + frame->height, shade);
    if (open)
        horizon_sky(frame, height, light.exaggeration, reach ? reach : SKY_REACH, SKY_DIRECTIONS,
                    open);
    const Layer *color = grid_find(&pass->in, "color");
    if (color && color->type == LAYER_RGB8)
        light_colors(frame, color->data, shade, open, pass_find_f32(pass, "water"),
                     light.altitude_deg, pass_make(pass, "lit", LAYER_RGB8, "1"));
}

static const float *generalised(const Frame *frame, const float *height, Emphasis *emphasis) {
    float *surface = tool_array(frame_cells(frame), sizeof *surface);
    check(generalise(frame, height, frame->cell_m, surface, emphasis));
    light.calms_poles = true;
    if (emphasis->land > 1)
        note("the land's slopes are exaggerated %.3g times, and the sea floor's %.3g",
             emphasis->land * light.exaggeration, emphasis->floor * light.exaggeration);
    return surface;
}

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    if (!tint && tool_given("land-top-m"))
        die("--land-top-m needs --tint");
    if (reach && !shadows && !sky)
        die("--reach needs --shadows or --sky");
    if (daylight_given())
        place_light();
    const float *height = pass_need_f32(pass, "height");
    uint8_t *shade = pass_make(pass, "shade", LAYER_U8, "1");
    Emphasis emphasis = {1, 1, 0};
    const float *surface = general ? generalised(pass->frame, height, &emphasis) : height;
    hillshade(pass->frame, surface, light, shade);
    add_horizons(pass, surface, shade);
    if (tint)
        add_tint(pass, height, shade, emphasis);
    if (!tint) /* the newest layer is the one that export takes unasked */
        check(grid_put(&pass->made,
                       grid_find(&pass->made, grid_find(&pass->made, "lit") ? "lit" : "shade")));
    pass_end(pass);
    if (tint && tool_given("land-top-m"))
        note("the tint's ceiling is %g m, as given by palette.land_top_m%s", land_top_m,
             by_hand(" or --land-top-m"));
    else if (tint)
        note("the tint's ceiling is %.4g m, percentile %g of the land, so even a plain gets snow; "
             "palette.land_top_m%s sets it",
             land_top_m, TINT_PERCENTILE, by_hand(" or --land-top-m"));
    return 0;
}
