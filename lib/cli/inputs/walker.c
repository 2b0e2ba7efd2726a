#include "cli/inputs/walker.h"

#include "base/numeric.h"
#include "cli/tool.h"
#include "tile/volume/floors.h"

double walker_head_m = 1.8;
List walker_slopes;

static List floors, doorways;

/* A rock's name stands for its hard beds too, unless a later flag names those. */
static void set_slope(const Pile *pile, const char *text, Walker *body) {
    const char *equals = strrchr(text, '=');
    double degrees;
    if (!equals || !parse_real(equals + 1, &degrees) || degrees < 0 || degrees > 89)
        die("--material-slope takes MATERIAL=DEG, from 0 to 89 degrees, not \"%s\"", text);
    const char *name = tool_format("%.*s", (int)(equals - text), text), *names = "";
    bool found = false;
    for (int i = 0; i < pile->materials; i++) {
        names = tool_format("%s%s%s", names, i ? ", " : "", pile->labels[i].name);
        if (strcmp(pile->labels[i].name, name) == 0 ||
            (i < pile->bedded && strcmp(pile->labels[i & ~1].name, name) == 0)) {
            body->steepest[i] = sin_deg(degrees) / cos_deg(degrees);
            found = true;
        }
    }
    if (!found)
        die("--material-slope: the volume has no material \"%s\" (it has: %s)", name, names);
}

void walker_open(Mosaic *ground, double step_m, double slope_deg, Probe *probe, Walker *body) {
    check(underground_open(ground, &probe->underground));
    if (!probe->underground && (tool_given("head-m") || walker_slopes.count))
        warn("the ground has no volume, so --head-m and --material-slope have no effect");
    *body = (Walker){step_m, walker_head_m, {0}};
    for (int i = 0; i < COUNT_OF(body->steepest); i++)
        body->steepest[i] = sin_deg(slope_deg) / cos_deg(slope_deg);
    for (int64_t i = 0; probe->underground && i < walker_slopes.count; i++)
        set_slope(underground_pile(probe->underground), word_at(&walker_slopes, i), body);
}

void walker_add_header(const SampleTable *table, Text *text) {
    text_add(text, "%s", table->json ? "" : ",floor_m,roof_m,floor_material,footing");
}

void walker_add_fields(const SampleTable *table, Probe *probe, const Stance *stance, Text *text) {
    const bool stands = !isnan(stance->floor_m);
    text_add(text, table->json ? ",\"floor_m\":" : ",");
    table_add_number(table, (float)stance->floor_m, text);
    text_add(text, table->json ? ",\"roof_m\":" : ",");
    table_add_number(
        table, stands && stance->gap.roof != SKY ? (float)m_of_steps(stance->gap.roof) : NAN, text);
    text_add(text, table->json ? ",\"floor_material\":" : ",");
    if (stands)
        table_add_label(table, mosaic_layer(table->ground, "volume"), stance->gap.material, text);
    else
        table_add_number(table, NAN, text);
    text_add(text, table->json ? ",\"footing\":\"%s\"" : ",%s", footing_name(stance->footing));
    check(underground_status(probe->underground));
}

void walker_add_column(Probe *probe, Cell cell, Text *text) {
    const Column *column = probe_column(probe, cell);
    List intervals = {0};
    if (column)
        column_intervals(probe->pile, column, &intervals);
    check(list_status(&intervals));
    text_add(text, ",\"column\":[");
    for (int64_t i = 0; i < intervals.count; i++) {
        const Slab *slab = (const Slab *)intervals.items + i;
        text_add(text, "%s[%.15g,%.15g,", i ? "," : "", m_of_steps(slab->foot),
                 m_of_steps(slab->top));
        text_add_json(text, probe->pile->labels[slab->material].name);
        text_add(text, "]");
    }
    text_add(text, "]");
    list_free(&intervals);
}

static double centre_m(const Probe *probe, int64_t index) {
    return ((double)index + 0.5) * mosaic_frame(underground_mosaic(probe->underground))->cell_m;
}

void walker_survey(Probe *probe, const Walker *body, Regions *regions) {
    check(floors_survey(probe->underground, body, &floors, &doorways));
    for (int64_t i = 0; i < doorways.count; i++) {
        const Doorway *doorway = (const Doorway *)doorways.items + i;
        LIST_PUSH(&regions->doors, Door,
                  (Door){doorway->cave, centre_m(probe, doorway->cell.east),
                         centre_m(probe, doorway->cell.north), -1});
    }
    check(list_status(&regions->doors));
}

typedef struct {
    int64_t number, cells, roofed;
    int32_t low, high, region;
    const Doorway *mouth;
} CaveTally;

/* The tallies are by a cave's first floor. */
static CaveTally *tally_caves(const Regions *regions) {
    CaveTally *tallies = tool_array(floors.count + 1, sizeof *tallies);
    for (int64_t i = 0; i < floors.count; i++) {
        const Floor *floor = (const Floor *)floors.items + i;
        CaveTally *tally = &tallies[floor->cave];
        tally->low = tally->cells && tally->low < floor->gap.floor ? tally->low : floor->gap.floor;
        tally->high =
            tally->cells && tally->high > floor->gap.floor ? tally->high : floor->gap.floor;
        tally->cells++;
        tally->roofed += floor->gap.roof != SKY;
    }
    for (int64_t i = 0; i < doorways.count; i++) {
        const Door *door = (const Door *)regions->doors.items + i;
        CaveTally *tally = &tallies[door->cave];
        if (door->patch >= 0 && !tally->mouth) {
            tally->region = regions_of_patch(regions, door->patch);
            tally->mouth = (const Doorway *)doorways.items + i;
        }
    }
    return tallies;
}

void walker_add_caves(const Probe *probe, const Regions *regions, Text *caves, Text *rows) {
    const SampleTable table = {.ground = underground_mosaic(probe->underground)};
    const double cell_m2 = mosaic_frame(table.ground)->cell_m * mosaic_frame(table.ground)->cell_m;
    CaveTally *tallies = tally_caves(regions);
    int64_t count = 0, sealed = 0;
    text_add(caves,
             "cave,area_m2,lowest_m,highest_m,region,mouth_east_m,mouth_north_m,mouth_height_m\n");
    text_add(rows, "east_m,north_m,floor_m,roof_m,cave,material\n");
    for (int64_t i = 0; i < floors.count; i++) {
        CaveTally *tally = &tallies[i];
        if ((double)tally->roofed * cell_m2 >= fmax(regions->gait.min_region_m2, cell_m2)) {
            tally->number = ++count;
            sealed += !tally->region;
            text_add(caves, "%lld,%.15g,%.15g,%.15g,%d", (long long)count,
                     (double)tally->cells * cell_m2, m_of_steps(tally->low),
                     m_of_steps(tally->high), tally->region);
            if (tally->mouth)
                text_add(caves, ",%.15g,%.15g,%.15g\n", centre_m(probe, tally->mouth->cell.east),
                         centre_m(probe, tally->mouth->cell.north),
                         m_of_steps(tally->mouth->floor));
            else
                text_add(caves, ",,,\n");
        }
        const Floor *floor = (const Floor *)floors.items + i;
        text_add(rows, "%.15g,%.15g,%.15g,", centre_m(probe, floor->cell.east),
                 centre_m(probe, floor->cell.north), m_of_steps(floor->gap.floor));
        table_add_number(&table, floor->gap.roof == SKY ? NAN : (float)m_of_steps(floor->gap.roof),
                         rows);
        text_add(rows, ",%lld,", (long long)tallies[floor->cave].number);
        table_add_label(&table, mosaic_layer(table.ground, "volume"), floor->gap.material, rows);
        text_add(rows, "\n");
    }
    note("caves: %lld, of which %lld cannot be walked into", (long long)count, (long long)sealed);
}
