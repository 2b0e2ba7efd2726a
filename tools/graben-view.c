/* view: a perspective picture of the ground, under a sky that follows the sun. */
#include "cli/inputs/daylight.h"
#include "cli/inputs/dune_forms.h"
#include "cli/inputs/mosaic.h"
#include "cli/inputs/points.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/places.h"
#include "cli/system.h"
#include "draw/view/view.h"
#include "formats/picture.h"
#include "grid/bilinear.h"
#include "grid/seam.h"

#define TALLEST_PROP_M 60.0   /* tiles too far off to show one of these are not read for any */
#define SUN_OFF_YAW_DEG 105.0 /* side light shows the most form */

static Shot shot = {.yaw_deg = NAN,
                    .pitch_deg = NAN,
                    .fov_deg = 55,
                    .clouds = 0.35,
                    .exposure = 1,
                    .seed = 1,
                    .light = {.azimuth_deg = NAN, .altitude_deg = 24, .lit_share = 1}};
static double position_m[2] = {NAN, NAN}, above_m = NAN, height_m = NAN, size_px[2] = {1600, 900},
              haze_km = 60;
static const char *look_at;
static bool bare;

static const Option options[] = {
    {"position-m", OPTION_REALS(position_m, "EAST,NORTH", -1e12, 1e12),
     "of the camera; by default one that shows the highest ground"},
    {"above-m", OPTION_REAL(&above_m, 0.1, 1e6),
     "the camera's height over the ground or the water; by default 100"},
    {"height-m", OPTION_REAL(&height_m, -1e6, 1e6), "or its height over the sea"},
    {"look-at-m", OPTION_TEXT(&look_at, "EAST,NORTH[,UP]"),
     "the middle of the picture; on the ground, unless UP is given"},
    {"yaw-deg", OPTION_REAL(&shot.yaw_deg, -360, 360), "the way it faces, clockwise from north"},
    {"pitch-deg", OPTION_REAL(&shot.pitch_deg, -90, 90), "its tilt up from level"},
    {"fov-deg", OPTION_REAL(&shot.fov_deg, 1, 140), "from the left edge to the right"},
    {"size-px", OPTION_REALS(size_px, "WIDTH,HEIGHT", 1, VIEW_MAX_SIDE), "of the picture"},
    {"azimuth", OPTION_REAL(&shot.light.azimuth_deg, -360, 360),
     "where the light comes from; by default the camera's left"},
    {"altitude", OPTION_REAL(&shot.light.altitude_deg, -90, 90), "the light's height, in degrees"},
    DAYLIGHT_OPTIONS,
    {"haze-km", OPTION_REAL(&haze_km, 0.01, 1e6),
     "the distance at sea level that leaves about a third of the contrast"},
    {"clouds", OPTION_REAL(&shot.clouds, 0, 1), "about the share of the sky that they cover"},
    {"exposure", OPTION_REAL(&shot.exposure, 0.01, 100), "multiplies the light"},
    {"seed", OPTION_SEED(&shot.seed), "seed of the clouds"},
    {"bare", OPTION_FLAG(&bare),
     "leave out the instances of each scatter.txt that lies beside a grid"},
    GROUND_OPTIONS,
    {0},
};

static const Tool tool = {"view", "a perspective picture of the ground", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, options};

static Vec3 on_ground(Mosaic *ground, double east_m, double north_m) {
    Vec3 point = {east_m, north_m, 0};
    check(view_surface(ground, east_m, north_m, &point.z));
    return point;
}

static Vec3 given_target(Mosaic *ground) {
    static List points;
    points_add_flag(&points, "look-at-m", look_at);
    Vec3 *given = points.items;
    mosaic_from_map(ground, &given->x, &given->y);
    if (!isnan(given->z))
        return (Vec3){given->x, given->y, given->z};
    need_point_on(ground, "--look-at-m", given->x, given->y);
    return on_ground(ground, given->x, given->y);
}

static void place_camera(Mosaic *ground) {
    const Frame *frame = mosaic_frame(ground);
    Vec3 target = look_at ? given_target(ground) : (Vec3){NAN, NAN, NAN};
    mosaic_from_map(ground, &position_m[0], &position_m[1]);
    if (isnan(position_m[0]))
        check(view_choose(ground, &target, &shot.eye));
    else
        shot.eye = vec_add(on_ground(ground, position_m[0], position_m[1]), (Vec3){0, 0, 100});
    const double under_m = on_ground(ground, shot.eye.x, shot.eye.y).z;
    shot.eye.z = !isnan(height_m) ? height_m : !isnan(above_m) ? under_m + above_m : shot.eye.z;
    if (shot.eye.z <= under_m && bilinear_covers(frame, shot.eye.x, shot.eye.y))
        die("the camera is buried: the surface there is at %.1f m; raise --height-m, or give "
            "--above-m",
            under_m);
    Vec3 aim = isnan(target.x) ? (Vec3){0, 1, -0.1} : vec_along(target, shot.eye, -1);

    /* A chart's north is true only on its middle line. */
    const Local local = local_of(frame);
    const double north_deg = local_north_deg(&local, shot.eye);
    aim.x = seam_nearest(aim.x, 0, frame_turn_m(frame));
    shot.yaw_deg = isnan(shot.yaw_deg) ? angle_deg(aim.x, aim.y) : shot.yaw_deg + north_deg;
    shot.light.azimuth_deg += north_deg;
    shot.pitch_deg = isnan(shot.pitch_deg) ? angle_deg(aim.z, sqrt(aim.x * aim.x + aim.y * aim.y))
                                           : shot.pitch_deg;
    const Vec3 on_map = local_to_map(&local, shot.eye);
    if (isnan(position_m[0]))
        note("the camera is --position-m %.0f,%.0f --height-m %.0f --yaw-deg %.1f --pitch-deg %.1f",
             on_map.x, on_map.y, shot.eye.z, shot.yaw_deg - north_deg, shot.pitch_deg);
}

/* Ripples show only near the camera, so they take the wind there. */
static void find_wind(Mosaic *ground) {
    static Erg erg;
    const Layer *layer = mosaic_layer(ground, erg_layer_name(ERG_FORM));
    if (!layer)
        return;
    uint8_t form;
    erg.frame = mosaic_frame(ground);
    dune_forms_read(layer, "the ground", &erg);
    check(mosaic_labels(ground, layer->name, posts_at(shot.eye.x, shot.eye.y), &form));
    shot.downwind = form ? dune_downwind(&erg.forms[form]) : shot.downwind;
}

static void read_instances(const Command *command, const Mosaic *ground, Instances *instances) {
    for (int64_t i = 0; i < mosaic_tile_count(ground) && command->inputs.count; i++) {
        const Frame tile = mosaic_tile_frame(ground, i);
        if (bilinear_distance_m(&tile, shot.eye.x, shot.eye.y) <
            view_range_m(&shot, TALLEST_PROP_M))
            check(instances_read_beside(mosaic_tile_path(ground, i), instances));
    }
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    output_refuse_terminal(command->out);
    if (!isnan(above_m) && !isnan(height_m))
        die("give --above-m or --height-m, not both");
    if (size_px[0] != floor(size_px[0]) || size_px[1] != floor(size_px[1]))
        die("--size-px takes whole numbers");
    if (daylight_given())
        shot.light = daylight_body();
    if (shot.light.altitude_deg < (daylight_moment.moon ? 0 : -8))
        warn("the light is far below the horizon, so the picture is dark; try another --hour");
    Mosaic *ground = open_ground(command);
    need_flat(mosaic_frame(ground), input_name(only_input(command)));
    if (!mosaic_layer(ground, "color"))
        note("the ground has no layer \"color\", so it is drawn as clay; graben splat makes one");
    warn_of_clay(ground);
    shot.width = (int64_t)size_px[0];
    shot.height = (int64_t)size_px[1];
    shot.haze_m = 1000 * haze_km;
    shot.moon = daylight_moment.moon;
    place_camera(ground);
    find_wind(ground);
    if (isnan(shot.light.azimuth_deg))
        shot.light.azimuth_deg = shot.yaw_deg - SUN_OFF_YAW_DEG;

    static Instances instances;
    if (!bare)
        read_instances(command, ground, &instances);
    const Picture picture = {.width = shot.width,
                             .height = shot.height,
                             .channels = 3,
                             .bits = 8,
                             .pixels = tool_array(shot.width * shot.height, 3)};
    check(view_render(ground, &instances, &shot, picture.pixels));
    output_close(picture_write(&picture, output_open(command->out)));
    return 0;
}
