#include "check/water.h"

#include "cli/inputs/evidence.h"
#include "cli/inputs/geojson.h"
#include "cli/inputs/history.h"
#include "cli/inputs/solve.h"
#include "cli/inputs/water_layers.h"
#include "cli/inputs/waters.h"
#include "cli/output.h"
#include "measure/audit/audit.h"
#include "world/rivers/rivers.h"

#define REACH_KEYS "id,into,into_id,discharge_m3_s,inflow_m3_s,arms,dry"
#define LAKE_KEYS "id,into,into_id,discharge_m3_s,level_m,kind"
enum { ID, INTO, INTO_ID, DISCHARGE, INFLOW, ARMS, DRY, LEVEL = INFLOW, KIND };

typedef struct {
    const char *path;
    const Frame *frame;
    const Features *all;
    int64_t index;
} Reading;

static const Feature *feature_of(const Reading *r) {
    return (const Feature *)r->all->features.items + r->index;
}

_Noreturn static void refuse(const Reading *r, const char *needed) {
    die("%s: .features[%lld] needs %s, as graben rivers writes", r->path, (long long)r->index,
        needed);
}

static float number_of(const Reading *r, int key, const char *name) {
    double value;
    if (!parse_real(feature_of(r)->values[key], &value))
        refuse(r, tool_format("a number as its %s", name));
    return (float)value;
}

/* 0 for anything that is not an id. */
static int32_t id_of(const char *word) {
    int64_t id;
    return parse_integer(word, &id) && id > 0 && id <= INT32_MAX ? (int32_t)id : 0;
}

static int16_t into_of(const Reading *r) {
    if (!id_of(feature_of(r)->values[ID]))
        refuse(r, "a whole number above 0 as its id");
    for (int into = 0; into < INTO_KINDS; into++)
        if (strcmp(feature_of(r)->values[INTO], into_word(into)) == 0)
            return (int16_t)into;
    refuse(r, "a word such as \"reach\" or \"sea\" as its into");
}

static int32_t arms_of(const Reading *r) {
    const Feature *feature = feature_of(r);
    if (strcmp(feature->values[ARMS], "-") == 0)
        return 1;
    int32_t arms = 0;
    for (char *rest = tool_format("%s", feature->values[ARMS]); *rest; arms++)
        if (id_of(next_field(&rest, ',')) - arms != id_of(feature->values[INTO_ID]))
            refuse(r, "arms that count up from its into_id");
    return arms;
}

static WaterRing add_part(const Reading *r, int64_t index, Waters *waters) {
    const Range part = ((const Range *)r->all->parts.items)[feature_of(r)->parts.first + index];
    const WaterRing added = {waters->vertices.count, part.count};
    for (int64_t i = 0; i < part.count; i++) {
        const Vec3 point =
            point_to_world(r->frame, ((const Vec3 *)r->all->points.items)[part.first + i]);
        if (isnan(point.z) || part.count < 2)
            refuse(r, "two positions or more, each with a height");
        LIST_PUSH(&waters->vertices, WaterVertex,
                  (WaterVertex){.x = point.x, .y = point.y, .z = (float)point.z});
    }
    check(list_status(&waters->vertices));
    return added;
}

static void read_reach(const Reading *r, Waters *waters) {
    const Feature *feature = feature_of(r);
    if (strcmp(feature->type, "linestring") != 0 || feature->parts.count != 1)
        refuse(r, "one LineString");
    const WaterRing line = add_part(r, 0, waters);
    Reach reach = {.first = line.first, .count = line.count, .id = id_of(feature->values[ID])};
    reach.into = into_of(r);
    reach.into_id = id_of(feature->values[INTO_ID]);
    reach.arms = arms_of(r);
    reach.inflow_m3_s = number_of(r, INFLOW, "inflow_m3_s");
    reach.discharge_m3_s = number_of(r, DISCHARGE, "discharge_m3_s");
    reach.depth_m = strcmp(feature->values[DRY], "true") != 0; /* only whether it has any counts */
    LIST_PUSH(&waters->reaches, Reach, reach);
}

static void read_lake(const Reading *r, Waters *waters) {
    const Feature *feature = feature_of(r);
    if (strcmp(feature->type, "polygon") != 0 || !feature->parts.count)
        refuse(r, "a Polygon");
    Lake lake = {.first = waters->vertices.count,
                 .first_ring = waters->rings.count,
                 .rings = feature->parts.count,
                 .id = id_of(feature->values[ID]),
                 .into_id = id_of(feature->values[INTO_ID])};
    lake.into = into_of(r);
    lake.kind = strcmp(feature->values[KIND], "pan") == 0 ? LAKE_KIND_PAN : LAKE_KIND_FRESH;
    lake.level_m = number_of(r, LEVEL, "level_m");
    lake.discharge_m3_s = number_of(r, DISCHARGE, "discharge_m3_s");
    for (int64_t i = 0; i < lake.rings; i++)
        LIST_PUSH(&waters->rings, WaterRing, add_part(r, i, waters));
    lake.count = waters->vertices.count - lake.first;
    lake.box = waters_box(waters, lake.first, lake.count);
    LIST_PUSH(&waters->lakes, Lake, lake);
}

static int compare_reaches(const void *a, const void *b) {
    return COMPARE(((const Reach *)a)->id, ((const Reach *)b)->id);
}

static int compare_lakes(const void *a, const void *b) {
    return COMPARE(((const Lake *)a)->id, ((const Lake *)b)->id);
}

static void sort_by_id(const char *path, List *list, size_t size,
                       int (*compare)(const void *, const void *)) {
    list_sort(list, size, compare);
    const char *item = list->items;
    for (int64_t i = 1; i < list->count; i++, item += size)
        if (compare(item, item + size) == 0)
            die("%s: two features have one id; run graben rivers again", path);
}

static const Waters *read_waters(const WaterFiles *files, const Frame *frame) {
    Waters *waters = tool_array(1, sizeof *waters);
    waters->wrap_m = frame_turn_m(frame);
    Reading r = {files->rivers, frame, geojson_read(files->rivers, REACH_KEYS, frame), 0};
    for (; r.index < r.all->features.count; r.index++)
        read_reach(&r, waters);
    if (files->lakes)
        r = (Reading){files->lakes, frame, geojson_read(files->lakes, LAKE_KEYS, frame), 0};
    for (; r.index < r.all->features.count; r.index++)
        read_lake(&r, waters);
    check(waters_status(waters));
    sort_by_id(files->rivers, &waters->reaches, sizeof(Reach), compare_reaches);
    sort_by_id(files->lakes, &waters->lakes, sizeof(Lake), compare_lakes);
    return waters;
}

/* The one that graben rivers last recorded in a grid's history, or else its default. */
static double tolerance_of(const Grid *grid) {
    WaterOptions options = {.tolerance_m = NAN};
    water_options_settle(&options, grid->frame.cell_m);
    const List lines = history_lines(grid, "rivers");
    for (int64_t i = 0; i < lines.count; i++)
        options.tolerance_m =
            history_number(word_at(&lines, i), "--tolerance-m", options.tolerance_m);
    return options.tolerance_m;
}

static bool add_verdict(Text *text, const char *rule, const WaterFaults *faults) {
    text_add(text, "%s  %s", faults->count ? "FAIL" : "ok  ", rule);
    if (faults->count)
        text_add(text, ": %s", faults->first);
    if (faults->count > 1)
        text_add(text, ", and %lld more", (long long)faults->count - 1);
    text_add(text, "\n");
    return !faults->count;
}

/* The table has checksums, so it also shows whether whole rivers have gone from the GeoJSON. */
static bool add_table_verdict(Text *text, const char *path, const Waters *waters) {
    const Waters table = waters_load(path, WATER_EVERYWHERE);
    WaterFaults faults = {table.reaches.count != waters->reaches.count ||
                              table.lakes.count != waters->lakes.count,
                          ""};
    snprintf(faults.first, sizeof faults.first, "it has %lld and %lld",
             (long long)table.reaches.count, (long long)table.lakes.count);
    return add_verdict(text, "the table has as many reaches and lakes", &faults);
}

bool water_check(const Command *command, const WaterFiles *files) {
    Command *reading = tool_array(1, sizeof *reading);
    LIST_PUSH(&reading->inputs, const char *, files->grid);
    check(list_status(&reading->inputs));
    Pass *pass = pass_read(reading);
    const WaterGround ground = ground_read(pass);
    WaterAudit audit = {.ground = &ground,
                        .beds = solve_beds(pass),
                        .water_m = pass_find_f32(pass, "water"),
                        .waters = read_waters(files, pass->frame),
                        .tolerance_m = isnan(files->tolerance_m) ? tolerance_of(&pass->in)
                                                                 : files->tolerance_m};
    check(water_audit(&audit));
    const char *const rules[WATER_RULES] = {
        "every reach descends",
        tool_format("every reach lies within %g m of the ground (the furthest: %.3g m)",
                    audit.tolerance_m, audit.worst_m),
        "every reach ends in the sea, a lake, an edge or another reach",
        "no reach crosses another, or itself",
        ground_has_balance(&ground) ? "no discharge is lost, but what can evaporate"
                                    : "no discharge is lost",
        "every lake is level",
        "no river is perched on a wall or an embankment",
        "the ground has no wall or fin",
        "every drawn river has water"};
    Text *text = tool_array(1, sizeof *text);
    text_add(text, "reaches: %lld; lakes: %lld\n", (long long)audit.waters->reaches.count,
             (long long)audit.waters->lakes.count);
    bool holds = true;
    for (int rule = 0; rule < WATER_RULES; rule++)
        if (rule == RULE_NO_FIN && history_asks_for_blades(&pass->in))
            text_add(text, "skip  %s: the solve was asked for slopes as steep as walls\n",
                     rules[rule]);
        else if (rule != RULE_DRAWN || ground.course_m)
            holds &= add_verdict(text, rules[rule], &audit.faults[rule]);
    if (files->table)
        holds &= add_table_verdict(text, files->table, audit.waters);
    if (!holds || !command->quiet)
        output_text(NULL, text);
    return holds;
}
