/* heights: a heightmap as the ground of a world, on that world's cells. */
#include <math.h>

#include "cli/inputs/projection.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "field/regrid.h"
#include "grid/local.h"
#include "world/heights/heights.h"
#include "world/paint/shore.h"

enum { FLOOR_AUTO, FLOOR_KEEP, FLOOR_LAY };

static double width_km = NAN, cell_m = NAN;
static int sea = SEA_OPEN, sea_floor = FLOOR_AUTO, projection = -1;
static const char *painted_path, *mask_path;
static bool wrap;

static const Option options[] = {
    {"width-km", OPTION_REAL(&width_km, 1e-6, 1e6), "the map's width; by default the input's"},
    {"cell-m", OPTION_REAL(&cell_m, FRAME_MIN_CELL_M, FRAME_MAX_CELL_M),
     "the size of a cell; by default that of a sample"},
    {"wrap", OPTION_FLAG(&wrap), "the east edge meets the west edge"},
    {"projection", OPTION_CHOICE(&projection, "flat|sphere"),
     "sphere takes the map for an equirectangular one of a globe; by default the input's"},
    {"sea", OPTION_CHOICE(&sea, HEIGHTS_SEAS), "which ground at or below 0 m is sea"},
    {"floor", OPTION_CHOICE(&sea_floor, "auto|keep|lay"),
     "keep the sea's heights as its floor, or have graben coast lay one; by default a flat sea "
     "gets one"},
    {"painted", OPTION_PATH(&painted_path, "GRID"), "classes to take, from graben classify"},
    {"coast-jitter-mask", OPTION_PATH(&mask_path, "PNG"),
     "a grey picture whose black pins the shore against waves and deltas"},
    {0},
};

static const Tool tool = {"heights", "a heightmap as the ground of a world", NULL,
                          TOOL_READS | TOOL_WRITES, options};

static Frame world_frame(const Frame *from) {
    const double own_m = frame_world_width_m(from);
    /* Kilometres do not give the metres back to the last digit. */
    const bool is_own = !(fabs(1000 * width_km / own_m - 1) > 1e-12);
    const double width_m = is_own ? own_m : 1000 * width_km;
    const double wanted_m = isnan(cell_m) ? width_m / (double)from->width : cell_m;
    Frame to;
    check(projection == PROJECTION_SPHERE
              ? sphere_fit(from->width, from->height, width_m, wanted_m, &to)
              : regrid_frame(from, width_m, wanted_m, &to));
    to.cell_m = is_own && to.width == from->width ? from->cell_m : to.cell_m;
    return to;
}

static int64_t take_classes(Pass *pass, const uint8_t *land) {
    static const ClassLabel two[] = {{"sea", 0x1b3a6b}, {"land", 0x7fb069}};
    const Frame *frame = pass->frame;
    if (!painted_path) {
        memory_copy(
            pass_make_like(pass, &(Layer){"class", "1", LAYER_U8, .labels = two, .label_count = 2}),
            land, frame_cells(frame));
        return 0;
    }
    output_refuse_input(pass->command->out, painted_path);
    const Grid *painted = load_grid(painted_path);
    const Frame *pixels = &painted->frame;
    const Layer *from = need_layer(painted, painted_path, "class"),
                *side = need_layer(painted, painted_path, "land");
    if (from->type != LAYER_U8 || side->type != LAYER_U8)
        die("%s is not as graben classify writes it", painted_path);
    check(heights_check_shape(frame, pixels->width, pixels->height));
    bool is_land[256] = {0};
    for (int64_t i = 0; i < frame_cells(pixels); i++)
        is_land[((const uint8_t *)from->data)[i]] = ((const uint8_t *)side->data)[i];
    uint8_t *classes = pass_make_like(pass, from);
    uint8_t *painted_land = tool_array(frame_cells(frame), 1);
    check(regrid_classes(pixels, from->data, is_land, frame, classes));
    for (int64_t i = 0; i < frame_cells(frame); i++)
        painted_land[i] = is_land[classes[i]];
    int64_t changed;
    check(heights_settle_classes(frame, land, painted_land, classes, &changed));
    return changed;
}

static void take_mask(Pass *pass) {
    output_refuse_input(pass->command->out, mask_path);
    Picture mask;
    check_in(mask_path, picture_decode(read_file(mask_path, PICTURE_MAX_FILE_BYTES), 8,
                                       tool_array(1, sizeof(Pool)), &mask));
    shore_read_mask(&mask, pass->frame, pass_make(pass, "jitter", LAYER_U8, "1"));
}

static void tell(const Frame *from, const Frame *to, const HeightsReport *report, bool has_floor) {
    const double percent = 100 / (double)frame_cells(from);
    const double scale = frame_world_width_m(to) / frame_world_width_m(from);
    note("%lld x %lld cells of %.6g m, %s; %.3g %% is sea%s", (long long)to->width,
         (long long)to->height, to->cell_m,
         to->width == from->width ? "one for each sample" : "resampled", 100 * report->sea_share,
         !report->sea_cells ? ", so rivers leave by the edges"
         : has_floor        ? ", whose floor is kept"
                            : ", which is to get a floor");
    if (report->drowned_cells)
        note("took %lld samples with no data for sea, since they lie off a low shore",
             (long long)report->drowned_cells);
    if (report->filled_cells)
        warn_at(scale * frame_east_m(from, report->first_filled % from->width),
                scale * frame_north_m(from, report->first_filled / from->width),
                "the heightmap has no data in %lld samples (%.2g %%), which are filled from their "
                "surroundings; mend the file if those places matter",
                (long long)report->filled_cells, percent * (double)report->filled_cells);
    if (from->georeferenced && fabs(scale - 1) > 0.001)
        warn("the heightmap is %.6g km wide on the ground, and --width-km stretches it %.3g times; "
             "leave --width-km out to keep its slopes",
             frame_world_width_m(from) / 1000, scale);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    output_refuse_terminal(command->out);
    Pass *in = pass_read(command);
    Frame own = frame_as_world(in->frame);
    if (local_of(&own).is_chart) /* it keeps its place, but its metres are now its own */
        own.crs = tool_format("%s +type=crs", own.crs);
    own.wrap |= wrap || projection == PROJECTION_SPHERE;
    if (projection == PROJECTION_FLAT)
        projection_flatten(&own);
    else if (projection == PROJECTION_SPHERE && own.width == 2 * own.height)
        own.sphere = true;
    const Frame frame = world_frame(&own);
    const int64_t cells = frame_cells(&own);
    const HeightsGround from = {&own, tool_array(cells, sizeof(float)), tool_array(cells, 1), NULL};
    memory_copy(from.height_m, pass_need_f32(in, "height"), cells * (int64_t)sizeof(float));
    HeightsReport report;
    check_in(in->source, heights_mend(&own, sea, from.height_m, from.land, &report));

    Pass *pass = pass_create(command, &frame, &in->in);
    const bool has_floor = report.sea_cells && (sea_floor == FLOOR_AUTO ? !report.is_sea_flat
                                                                        : sea_floor == FLOOR_KEEP);
    HeightsGround to = {&frame, .land = pass_make(pass, "land", LAYER_U8, "1")};
    to.floor_m = has_floor ? pass_make(pass, "floor", LAYER_F32, "m") : NULL;
    to.height_m = pass_make(pass, "height", LAYER_F32, "m");
    check(heights_regrid(&from, &to));
    const int64_t changed = take_classes(pass, to.land);
    if (mask_path)
        take_mask(pass);
    pass_end(pass);
    tell(&own, &frame, &report, has_floor);
    if (changed)
        note("%lld cells were painted on the wrong side of the shore, and took the classes beside "
             "them",
             (long long)changed);
    return 0;
}
