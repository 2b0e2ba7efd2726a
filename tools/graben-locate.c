/* locate: where on the globe a grid lies, or a place on it. */
#include "base/json_write.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "formats/gdal/warp.h"
#include "grid/local.h"

static double position_m[2] = {NAN, NAN}, cell[2] = {NAN, NAN}, degrees[2] = {NAN, NAN};

static const Option options[] = {
    {"position-m", OPTION_REALS(position_m, "EAST,NORTH", -1e12, 1e12), "a place in world metres"},
    {"cell", OPTION_REALS(cell, "COLUMN,ROW", -1e9, 1e9), "the centre of one of the grid's cells"},
    {"degrees", OPTION_REALS(degrees, "LONGITUDE,LATITUDE", -360, 360), "a place on the globe"},
    {0},
};

static const Tool tool = {"locate", "a grid's latitudes, or a place in metres, cells and degrees",
                          NULL, TOOL_READS | TOOL_WRITES, options};

static bool is_on_globe(const Frame *frame) {
    return frame->georeferenced && frame->crs;
}

static void need_globe(const Pass *pass) {
    if (!is_on_globe(pass->frame))
        die("%s has no coordinate system; graben import --crs gives it one", pass->source);
}

static void add_latitudes(const Pass *pass, Text *text) {
    need_globe(pass);
    const Frame frame = frame_as_world(pass->frame);
    double latitude_deg[2];
    check_in(pass->source, warp_latitudes(&frame, latitude_deg));
    text_add(text, "%.4f,%.4f\n", latitude_deg[0], latitude_deg[1]);
}

/* As grid/cells.h has it. On a sphere's chart, world metres are those of the globe's map. */
static Vec3 given_point(const Pass *pass) {
    const Frame *frame = pass->frame;
    const Local chart = local_of(frame);
    if (!isnan(cell[0]))
        return (Vec3){cell[0], cell[1], 0};
    if (!isnan(position_m[0]))
        return point_from_world(frame,
                                local_from_map(&chart, (Vec3){position_m[0], position_m[1], 0}));
    need_globe(pass);
    if (fabs(degrees[1]) > 90)
        die("--degrees takes the longitude first, and %g is no latitude", degrees[1]);
    Vec3 place = {degrees[0], degrees[1], 0};
    check_in(pass->source, warp_degrees(frame, true, &place));
    return point_from_file(frame, place);
}

static void add_place(const Pass *pass, Text *text) {
    const Frame *frame = pass->frame;
    const Local chart = local_of(frame);
    Vec3 point = given_point(pass);
    point.x = seam_wrap(point.x + 0.5, frame_turn_cells(frame)) - 0.5;
    if (!(fabs(2 * point.x + 1 - (double)frame->width) <= (double)frame->width + 1e-6 &&
          fabs(2 * point.y + 1 - (double)frame->height) <= (double)frame->height + 1e-6))
        die("that place is off %s: at column %.0f, row %.0f of %lld x %lld", pass->source,
            floor(point.x + 0.5), floor(point.y + 0.5), (long long)frame->width,
            (long long)frame->height);
    const Vec3 own_m = point_to_world(frame, point), map_m = local_to_map(&chart, own_m);
    Json *json = &(Json){.text = text};
    json_object(json, NULL);
    JSON_REALS(json, "position_m", "%.3f", seam_wrap(map_m.x, frame_turn_m(frame)), map_m.y);
    if (chart.is_chart)
        JSON_REALS(json, "local_m", "%.3f", own_m.x, own_m.y);
    JSON_REALS(json, "cell", "%.0f", (double)clamp_i64(nearest_i64(point.x), 0, frame->width - 1),
               (double)clamp_i64(nearest_i64(point.y), 0, frame->height - 1));
    if (is_on_globe(frame)) {
        Vec3 place = point_to_file(frame, point);
        check_in(pass->source, warp_degrees(frame, false, &place));
        JSON_REALS(json, "degrees", "%.8f", seam_offset(0, place.x, 360), place.y);
    }
    json_end(json);
    text_add(text, "\n");
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    const int places = !isnan(position_m[0]) + !isnan(cell[0]) + !isnan(degrees[0]);
    if (places > 1)
        die("give one of --position-m, --cell and --degrees");
    refuse_replacing_inputs(command);
    Text *text = tool_array(1, sizeof *text);
    (places ? add_place : add_latitudes)(pass_read(command), text);
    output_text(command->out, text);
    return 0;
}
