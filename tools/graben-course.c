/* course: an author's drawn rivers, as a layer for solve to follow. */
#include "cli/inputs/geojson.h"
#include "cli/inputs/locks.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "formats/picture.h"
#include "world/courses/course.h"
#include "world/meet/courses.h"

/* A hand that draws on the whole map misses by about this much. */
#define SNAP_SHARE_OF_WIDTH 0.01
#define LEAST_SNAP_CELLS 4
/* Points this far apart leave a river room to wind, and still pass through each. */
#define EXACT_APART_CELLS 16

enum { MAX_PLACES = 5, MAX_WARNINGS = 20 };

static List line_files, world_files;
static const char *mask;
static double snap_m = NAN, meander = 1;
static int64_t seed = 1;
static bool skip_undrained;

static List lock_paths;

static const Option options[] = {
    {"lines", OPTION_PATHS(&line_files, "FILE"),
     "rivers as GeoJSON lines, in the grid's coordinate system, or else in world metres"},
    {"world-lines", OPTION_PATHS(&world_files, "FILE"), "the same, always in world metres"},
    {"mask", OPTION_PATH(&mask, "FILE"), "rivers as strokes in a PNG that covers the world"},
    {"snap-m", OPTION_REAL(&snap_m, 0, 1e9),
     "extend a line that stops this far short of water or of another line; by default 1 % of the "
     "world's width, or 4 cells if that is more"},
    {"skip-undrained", OPTION_FLAG(&skip_undrained),
     "leave out a line that cannot drain, with a warning instead of an error"},
    {"meander", OPTION_REAL(&meander, 0, 2),
     "multiplies the swing of the bends between the drawn points; 0 keeps the lines straight"},
    {"seed", OPTION_SEED(&seed), "chooses the bends"},
    LOCK_OPTION(&lock_paths),
    {0},
};

static const Tool tool = {"course", "drawn rivers as a layer", NULL, TOOL_PASS, options};

static const char *places(const Frame *frame, const List *points, int64_t first, int64_t count) {
    const char *text = "";
    for (int64_t i = 0; i < min_i64(count, MAX_PLACES); i++)
        text = tool_format("%s%s%s", text, i ? ", " : "",
                           place_of(frame, ((const Vec3 *)points->items)[first + i]).text);
    return count > MAX_PLACES ? tool_format("%s and %lld more", text, (long long)count - MAX_PLACES)
                              : text;
}

static bool crosses_land(const Drawing *drawing, Vec3 from, Vec3 to) {
    const int64_t steps = (int64_t)point_distance(from, to) + 1;
    for (int64_t i = 0; i <= steps; i++) {
        const int64_t cell =
            frame_cell_at(drawing->frame, point_between(from, to, (double)i / (double)steps));
        if (cell >= 0 && drawing->land[cell])
            return true;
    }
    return false;
}

/* A warning at each point. The last stands for all that are left. */
static void warn_of(const Frame *frame, const List *points, const char *fault, const char *remedy) {
    for (int64_t i = 0; i < min_i64(points->count, MAX_WARNINGS); i++) {
        const Vec3 at = point_to_world(frame, ((const Vec3 *)points->items)[i]);
        warn_at(at.x, at.y, "%s at %s; %s", fault,
                places(frame, points, i, i + 1 < MAX_WARNINGS ? 1 : points->count - i), remedy);
    }
}

static void object(const Frame *frame, const List *points, const char *fault, const char *remedy) {
    if (points->count && !skip_undrained)
        die("%s at %s; %s, or give --skip-undrained", fault,
            places(frame, points, 0, points->count), remedy);
    warn_of(frame, points, fault, remedy);
}

/* Returns whether the file has any feature. */
static bool read_lines(const char *lines, const Frame *placed, const Drawing *drawing,
                       List *strokes) {
    List *astray = tool_array(1, sizeof *astray); /* the start of each line that touches no land */
    const Features *all = geojson_read(lines, "kind,width_m", placed);
    const Feature *features = all->features.items;
    int64_t others = 0;
    for (int64_t f = 0; f < all->features.count; f++) {
        const char *kind = features[f].values[0];
        if (strcmp(kind, "-") != 0 && strcmp(kind, "river") != 0)
            continue;
        const bool is_line = strcmp(features[f].type, "linestring") == 0;
        others += !is_line;
        double width_m;
        if (!parse_real(features[f].values[1], &width_m) || width_m < 0)
            width_m = 0;
        for (int64_t p = 0; is_line && p < features[f].parts.count; p++) {
            const Range part = ((const Range *)all->parts.items)[features[f].parts.first + p];
            const Vec3 *points = (const Vec3 *)all->points.items + part.first;
            bool on_land = false;
            for (int64_t i = 1; i < part.count; i++) {
                const bool is_exact =
                    width_m == 0 && point_distance(points[i - 1], points[i]) > EXACT_APART_CELLS;
                const double leeway =
                    is_exact ? 0 : stroke_leeway(width_m / drawing->frame->cell_m);
                LIST_PUSH(strokes, Stroke, (Stroke){points[i - 1], points[i], leeway});
                on_land = on_land || crosses_land(drawing, points[i - 1], points[i]);
            }
            if (!on_land)
                LIST_PUSH(astray, Vec3, points[0]);
        }
    }
    if (others && others == all->features.count)
        die("%s holds no lines; draw each river as a LineString", lines);
    if (others)
        warn("%s: left out %lld features that are not lines; draw each river as a LineString",
             lines, (long long)others);
    check(list_status(strokes));
    check(list_status(astray));
    object(drawing->frame, astray, tool_format("%s: a line touches no land", lines),
           "draw it on land, in metres from the map's south-west corner");
    return all->features.count > 0;
}

static void read_mask(const Frame *frame, List *strokes) {
    Picture picture;
    check_in(mask, picture_decode(read_file(mask, PICTURE_MAX_FILE_BYTES), 8,
                                  tool_array(1, sizeof(Pool)), &picture));
    const double rows = (double)(picture.width * frame->world_height) / (double)frame->world_width;
    check_in(mask, strokes_of_mask(frame, picture.pixels, picture.width, picture.height, strokes));
    if (fabs((double)picture.height - rows) > 1 + 0.02 * rows)
        warn("%s: stretched its %lld rows over a map whose shape would need %.0f; give it the "
             "painting's shape",
             mask, (long long)picture.height, rows);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    const int64_t placed_count = line_files.count;
    for (int64_t i = 0; i < world_files.count; i++)
        LIST_PUSH(&line_files, const char *, word_at(&world_files, i));
    if (!line_files.count && !mask)
        die("give the rivers as --lines FILE.geojson or --mask FILE.png");
    output_refuse_terminal(command->out);
    const char *source = NULL;
    for (int64_t i = 0; i < line_files.count + (mask != NULL); i++) {
        const char *path = i < line_files.count ? word_at(&line_files, i) : mask;
        output_refuse_input(command->out, path);
        source = source ? tool_format("%s + %s", source, path) : path;
    }
    Pass *pass = pass_read(command);
    const Frame *frame = pass->frame;
    need_layer(&pass->in, pass->source, "land");
    if (isnan(snap_m))
        snap_m = frame->cell_m *
                 fmax(SNAP_SHARE_OF_WIDTH * (double)frame->world_width, LEAST_SNAP_CELLS);
    static List strokes;
    static CourseReport report;
    const Drawing drawing = {frame,
                             pass_find_mask(pass, "land"),
                             pass_find_codes(pass, "lake"),
                             &strokes,
                             snap_m,
                             meander,
                             seed};
    Frame plain = *frame;
    plain.georeferenced = false;
    bool is_drawn = mask; /* an overlay need have no river */
    for (int64_t i = 0; i < line_files.count; i++)
        is_drawn |= read_lines(word_at(&line_files, i), i < placed_count ? frame : &plain, &drawing,
                               &strokes);
    if (mask)
        read_mask(frame, &strokes);
    float *course_m = pass_make(pass, "course", LAYER_F32, "m");
    check(course_trace(&drawing, course_m, &report));
    const Kept *kept = lock_paths.count ? locks_open(&lock_paths, frame) : NULL;
    for (int64_t i = 0; i < lock_paths.count; i++)
        check(courses_follow_kept(frame, &kept[i], course_m));
    object(
        frame, &report.undrained, tool_format("%s: a line cannot drain", source),
        tool_format("draw it to within %.6g m of the sea, a lake or a line that drains", snap_m));
    pass_end(pass);
    warn_of(frame, &report.cuts,
            tool_format("%s: parted a line that has two ways to the water", source),
            "end it short of one of them");
    warn_of(frame, &report.specks, tool_format("%s: left out specks", source),
            "erase them, or draw them out into lines");
    if (is_drawn && !report.rivers && !report.undrained.count)
        warn("%s: 0 drawn rivers came of it; draw a line from high ground down to the sea", source);
    else
        note("%lld drawn river%s on %lld cells; extended %lld line%s", (long long)report.rivers,
             report.rivers == 1 ? "" : "s", (long long)report.cells, (long long)report.extended,
             report.extended == 1 ? "" : "s");
    return 0;
}
