/* walk: where one can stand, the regions that this makes, and the places that cannot be reached. */

#include "base/records.h"
#include "cli/export/bundle.h"
#include "cli/inputs/mosaic.h"
#include "cli/inputs/walker.h"
#include "cli/pass.h"
#include "cli/places.h"
#include "cli/system.h"
#include "tile/walk/tables.h"
#include "walk/output.h"

static Regions regions = {.gait = {.cell_m = 1,
                                   .slope_deg = 38,
                                   .step_m = 0.5,
                                   .wade_m = 0.8,
                                   .jump_m = 4,
                                   .climb_m = 1.2,
                                   .drop_m = 3,
                                   .min_region_m2 = 25}};
static List place_texts;
static const char *check_folder, *check_source;
static bool bare, strict;

static const Option options[] = {
    {"cell-m", OPTION_REAL(&regions.gait.cell_m, 0.1, 100), "the spacing of the bits"},
    {"slope-deg", OPTION_REAL(&regions.gait.slope_deg, 0, 89),
     "the steepest ground that can be walked"},
    {"step-m", OPTION_REAL(&regions.gait.step_m, 0, 1000),
     "the tallest step that can be walked up or down"},
    {"wade-m", OPTION_REAL(&regions.gait.wade_m, 0, 1e6), "the deepest water that can be waded"},
    {"jump-m", OPTION_REAL(&regions.gait.jump_m, 0, 32),
     "the longest jump, between cell centres; 0 for none"},
    {"climb-m", OPTION_REAL(&regions.gait.climb_m, 0, 1000), "the most that a jump rises"},
    {"drop-m", OPTION_REAL(&regions.gait.drop_m, 0, 1000), "the most that a jump falls"},
    {"min-region-m2", OPTION_REAL(&regions.gait.min_region_m2, 0, 1e12),
     "smaller regions get no number and no jumps"},
    {"place", OPTION_TEXTS(&place_texts, "SPEC"),
     "once for each town or spawn point: EAST,NORTH[,LANDMASS] NAME"},
    {"strict", OPTION_FLAG(&strict), "exit 1 if a place cannot be reached"},
    {"bare", OPTION_FLAG(&bare),
     "leave out the instances of each scatter.txt that lies beside a grid"},
    WALKER_OPTIONS,
    GROUND_OPTIONS,
    {"check", OPTION_PATH(&check_folder, "DIR"), "only check that a folder's runs and bits agree"},
    {"source", OPTION_PATH(&check_source, "PATH"), "passed by graben check, and not read"},
    {0},
};

static const Tool tool = {"walk", "walkable ground, its regions and its jumps", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, options};

static void read_places(const Mosaic *ground) {
    regions.places = tool_array(place_texts.count + 1, sizeof(Destination));
    for (Destination *place = regions.places; regions.place_count < place_texts.count; place++) {
        const char *text = word_at(&place_texts, regions.place_count++);
        char *name = tool_format("%s", text), *numbers = next_field(&name, ' ');
        if (!next_real(&numbers, ',', -1e12, 1e12, &place->east_m) ||
            !next_real(&numbers, ',', -1e12, 1e12, &place->north_m) ||
            (*numbers && !parse_integer(numbers, &place->landmass)) || !is_printable_line(name))
            die("--place takes EAST,NORTH[,LANDMASS] NAME, not \"%s\"", text);
        mosaic_from_map(ground, &place->east_m, &place->north_m);
        place->name = *name ? name : text;
    }
}

static bool report_places(void) {
    int64_t off = 0, lost = 0;
    for (const Destination *place = regions.places; place < regions.places + regions.place_count;
         place++) {
        off += place->reach == PLACE_OFF_TILES;
        lost += place->reach == PLACE_SHUT_IN || place->reach == PLACE_APART;
        if (place->reach == PLACE_SHUT_IN)
            warn_at(place->east_m, place->north_m,
                    "%s cannot be reached: no ground within %g m of it can be walked; move it to "
                    "gentler ground",
                    place->name, PLACE_SNAP_M);
        else if (place->reach == PLACE_APART)
            warn_at(place->east_m, place->north_m,
                    "%s cannot be reached from %s; paint a road or a pass between them, or move it",
                    place->name, regions.places[place->start].name);
        else if (place->reach == PLACE_BY_JUMPS)
            note("%s can be reached from %s only by jumping", place->name,
                 regions.places[place->start].name);
    }
    if (off)
        note("%lld of %lld places lie outside the tiles, and were not tried", (long long)off,
             (long long)regions.place_count);
    return !lost;
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (check_folder)
        return walk_output_check(check_folder) ? 0 : EXIT_DIFFERENT;
    Mosaic *ground = open_ground(command);
    need_flat(mosaic_frame(ground), input_name(only_input(command)));
    read_places(ground);
    Frame *windows = tool_array(mosaic_tile_count(ground), sizeof *windows);
    int64_t count = 0;
    static Probe probe;
    static Walker body;
    walker_open(ground, regions.gait.step_m, regions.gait.slope_deg, &probe, &body);
    if (probe.underground)
        walker_survey(&probe, &body, &regions);
    bundle_open(command->out, "walk");
    for (int64_t tile = 0; tile < mosaic_tile_count(ground); tile++) {
        windows[count] = walkable_frame(ground, tile, &regions.gait);
        if (windows[count].width > 0 && windows[count].height > 0)
            walk_output_add(ground, &windows[count++], !bare && command->inputs.count, &regions);
    }
    if (!count)
        die("the ground is smaller than a cell of %g m; lower --cell-m", regions.gait.cell_m);
    check(regions_finish(&regions));
    for (int64_t i = 0; i < count; i++)
        walk_output_finish(&windows[i], &regions);
    static Text json, areas, jumps;
    walk_add_json(&json, &regions, windows, count);
    walk_add_regions(&areas, &regions);
    walk_add_jumps(&jumps, &regions);
    bundle_put_text("walk.json", &json);
    bundle_put_text("regions.csv", &areas);
    bundle_put_text("jumps.csv", &jumps);
    if (probe.underground) {
        static Text caves, floors;
        walker_add_caves(&probe, &regions, &caves, &floors);
        bundle_put_text("caves.csv", &caves);
        bundle_put_text("floors.csv", &floors);
    }
    bundle_close();
    return report_places() || !strict ? 0 : EXIT_DIFFERENT;
}
