/* sample: height, normal and material at world points, by the one bilinear rule. */
#include <unistd.h>

#include "base/numeric.h"
#include "cli/inputs/mosaic.h"
#include "cli/inputs/points.h"
#include "cli/inputs/walker.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/places.h"
#include "grid/bilinear.h"
#include "mosaic/table.h"

static List at_texts, layer_names;
static const char *points_path;
static bool is_local, json, is_path, with_column;
static double step_m = 0.5, slope_deg = 38;
static Probe probe;
static Walker body;
static Local local; /* the chart that points are to be found on, if any */

static const Option options[] = {
    {"at", OPTION_TEXTS(&at_texts, "EAST,NORTH[,UP]"), "a point, in world metres; may be repeated"},
    {"points", OPTION_PATH(&points_path, "FILE"), "a table of points; - is standard input"},
    {"layer", OPTION_TEXTS(&layer_names, "NAME"), "a further layer to give; may be repeated"},
    LOCAL_OPTION(&is_local),
    {"json", OPTION_FLAG(&json), "write JSON, and not CSV"},
    {"path", OPTION_FLAG(&is_path),
     "in a volume: walk from each point toward the next, and give the places that are reached"},
    {"column", OPTION_FLAG(&with_column), "in a volume, with --json: give the solid intervals too"},
    {"step-m", OPTION_REAL(&step_m, 0, 1000), "in a volume: the tallest step, up or down"},
    {"slope-deg", OPTION_REAL(&slope_deg, 0, 89),
     "in a volume: the steepest floor that can be walked"},
    WALKER_OPTIONS,
    GROUND_OPTIONS,
    {0},
};

static const Tool tool = {"sample", "height, normal and material at points", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, options};

/* Points are visited in the order of a Z curve, so that each tile is opened about once. */
typedef struct {
    uint64_t key;
    int64_t index;
} Visit;

static int compare_visits(const void *a, const void *b) {
    return COMPARE(((const Visit *)a)->key, ((const Visit *)b)->key);
}

static uint64_t z_order(const Vec3 *point, double cell_m) {
    const uint64_t x = (uint64_t)(int64_t)(point->x / cell_m),
                   y = (uint64_t)(int64_t)(point->y / cell_m);
    uint64_t key = 0;
    for (int bit = 31; bit >= 0; bit--)
        key = key << 2 | (y >> bit & 1) << 1 | (x >> bit & 1);
    return key;
}

static List read_points(const Command *command) {
    List points = {0};
    if (!at_texts.count && !points_path)
        die("give a point with --at EAST,NORTH, or a table of them with --points");
    for (int64_t i = 0; i < at_texts.count; i++)
        points_add_flag(&points, "at", word_at(&at_texts, i));
    if (points_path && strcmp(points_path, "-") == 0 && strcmp(only_input(command), "-") == 0)
        die("the points and the ground cannot both come from standard input");
    if (points_path) {
        output_refuse_input(command->out, points_path);
        points_add_file(&points, points_path);
    }
    return points;
}

/* A body with no height given comes down from the sky. */
static const Stance *find_stances(Mosaic *ground, const List *points) {
    walker_open(ground, step_m, slope_deg, &probe, &body);
    if (!probe.underground && (is_path || with_column))
        die("--path and --column need ground with a volume; run graben volume first");
    if (with_column && !json)
        die("--column needs --json");
    Stance *stances = probe.underground ? tool_array(points->count, sizeof *stances) : NULL;
    for (int64_t i = 0; stances && i < points->count; i++) {
        const Vec3 *point = (const Vec3 *)points->items + i;
        stances[i] = is_path && i ? body_move(&probe, &body, stances[i - 1], point->x, point->y)
                                  : body_stand(&probe, &body, point->x, point->y,
                                               isnan(point->z) ? INFINITY : point->z);
    }
    return stances;
}

/* What lies beyond a sphere's chart is read from the globe. */
static const SampleTable *table_for(const Command *command, const SampleTable *table, Vec3 at) {
    static SampleTable globe;
    if (!local.is_chart || bilinear_covers(mosaic_frame(table->ground), at.x, at.y))
        return table;
    if (!globe.ground) {
        const char *path = tool_format("%s/world.grid", only_input(command));
        if (access(path, F_OK) != 0)
            return table;
        globe = *table;
        globe.like = table->ground;
        check(mosaic_open(path, &globe.ground));
    }
    return &globe;
}

/* `given` is the point as the user has it, and `at` as the table's ground has. */
static void add_row(const SampleTable *table, Vec3 given, Vec3 at, const Stance *stance,
                    Text *rows) {
    if (stance && (stance->east_m != at.x || stance->north_m != at.y)) {
        at = (Vec3){stance->east_m, stance->north_m, 0};
        given = local_to_map(&local, at);
    }
    check(table_begin_row(table, (Vec2){given.x, given.y}, posts_at(at.x, at.y), rows));
    if (stance)
        walker_add_fields(table, &probe, stance, rows);
    if (stance && with_column)
        walker_add_column(&probe, stance->cell, rows);
    text_add(rows, "%s", json ? "}" : "");
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    static List points, visits;
    points = read_points(command);
    const SampleTable table = {open_ground(command), layer_names.items, layer_names.count, json,
                               NULL};
    local = is_local ? local : local_of(mosaic_frame(table.ground));
    Vec3 *point = points.items, *given = tool_array(points.count, sizeof *given);
    const SampleTable **tables = tool_array(points.count, sizeof(const SampleTable *));
    for (int64_t i = 0; i < points.count; i++) {
        given[i] = point[i];
        point[i] = local_from_map(&local, given[i]);
        tables[i] =
            mosaic_layer(table.ground, "volume") ? &table : table_for(command, &table, point[i]);
        point[i] = tables[i] == &table ? point[i] : given[i];
        if (!bilinear_covers(mosaic_frame(tables[i]->ground), point[i].x, point[i].y))
            need_point_on(tables[i]->ground, tool_format("point %lld", (long long)i + 1),
                          point[i].x, point[i].y);
        LIST_PUSH(&visits, Visit,
                  (Visit){z_order(&point[i], mosaic_frame(table.ground)->cell_m), i});
    }
    check(list_status(&visits));
    list_sort(&visits, sizeof(Visit), compare_visits);

    static Text rows, text;
    int64_t(*spans)[2] = tool_array(points.count + 1, sizeof *spans);
    const Stance *stances = find_stances(table.ground, &points);
    check(table_begin_header(&table, &text));
    if (stances)
        walker_add_header(&table, &text);
    text_add(&text, "\n");
    for (int64_t i = 0; i < points.count; i++) {
        const int64_t index = ((const Visit *)visits.items)[i].index;
        spans[index][0] = rows.count;
        add_row(tables[index], given[index], point[index], stances ? &stances[index] : NULL, &rows);
        spans[index][1] = rows.count;
    }
    for (int64_t i = 0; i < points.count; i++) {
        text_add_bytes(&text, text_string(&rows) + spans[i][0],
                       (size_t)(spans[i][1] - spans[i][0]));
        text_add(&text, json && i + 1 < points.count ? ",\n" : "\n");
    }
    text_add(&text, "%s", json ? "]\n" : "");
    output_text(command->out, &text);
    return 0;
}
