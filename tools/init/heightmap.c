#include "init/heightmap.h"

#include <stdlib.h>
#include <string.h>

#include "base/json_write.h"
#include "cli/tool.h"
#include "field/regrid.h"
#include "field/sheet.h"
#include "formats/packed_grid.h"
#include "formats/picture.h"

#define BLOCKOUT_CELLS 1e6 /* enough for valleys, however few pixels it has */
#define MOST_CELLS 16e6    /* beyond these, the first build would take minutes */
#define TILE_SAMPLES 16e6  /* about 1.6 GB of tiles */
#define FINEST_TILE_M 2.0
#define TILE_SIDE_SAMPLES 2000
#define TOWNS_AT_100_KM2 8.0
#define LEAST_STEPS 24 /* in the relief; coarser terraces are the author's, and not the codes' */

enum { MOST_PAINTING_PX = 8192, SEA_RGB = 0x1b3a6b, LAND_RGB = 0x7fb069 };

static void mend(HeightmapDraft *map, int sea) {
    const Frame *frame = &map->raster.frame;
    memory_copy(map->ground.height_m, map->raster.height_m,
                frame_cells(frame) * (int64_t)sizeof(float));
    check(
        heights_mend(frame, map->sea = sea, map->ground.height_m, map->ground.land, &map->report));
}

static int64_t disagreement(const HeightmapDraft *map) {
    int64_t count = 0;
    for (int64_t i = 0; i < frame_cells(&map->raster.frame); i++)
        count += !map->raster.land[i] != !map->ground.land[i];
    return count;
}

/* The rule that comes nearest to a grid's own layer. */
static void follow_land(HeightmapDraft *map) {
    int best = SEA_OPEN;
    int64_t least = disagreement(map);
    for (int sea = SEA_ALL; sea <= SEA_NONE && least; sea++) {
        mend(map, sea);
        best = disagreement(map) < least ? sea : best;
        least = min_i64(least, disagreement(map));
    }
    mend(map, best);
    if (least)
        warn("the heights decide land and sea, and differ from the grid's layer land in %lld cells",
             (long long)least);
}

static void settle_sea_and_erosion(HeightmapDraft *map) {
    const bool is_told = map->sea >= 0;
    mend(map, is_told ? map->sea : SEA_OPEN);
    if (!is_told && map->raster.land)
        follow_land(map);
    if (isnan(map->erosion)) {
        ErosionGuess guess;
        check(heights_guess_erosion(&map->ground, map->raster.is_placed, &guess));
        map->erosion = guess.erosion;
        note(
            "took it for %s, and set erosion to %g; --erosion overrules that, from 0 for none to 1",
            guess.reason, guess.erosion);
    }
    if (!is_told && !map->raster.land && map->erosion > 0 && !map->raster.is_placed)
        mend(map, SEA_ALL); /* whoever draws an inland sea at 0 m means water */
}

static void settle_cells(HeightmapDraft *map, Draft *draft) {
    const Frame *frame = &map->raster.frame;
    const double cells = (double)frame_cells(frame);
    draft->width_km = frame_world_width_m(frame) / 1000;
    draft->wrap = frame->wrap;
    draft->sphere = frame->sphere;
    if (isnan(draft->cell_m) && map->erosion > 0 && (cells < BLOCKOUT_CELLS || cells > MOST_CELLS))
        draft->cell_m = draft_round(
            fmax(frame->cell_m * sqrt(cells / clamp_d(cells, BLOCKOUT_CELLS, MOST_CELLS)),
                 fmin(frame->cell_m, 2 * FINEST_TILE_M)),
            2);
    else if (isnan(draft->cell_m))
        draft->cell_m = frame->cell_m;
    check(regrid_frame(frame, frame_world_width_m(frame), draft->cell_m, &map->world));
}

void heightmap_study(HeightmapDraft *map, Draft *draft) {
    const Frame *frame = &map->raster.frame;
    const int64_t cells = frame_cells(frame);
    map->ground =
        (HeightsGround){frame, tool_array(cells, sizeof(float)), tool_array(cells, 1), NULL};
    settle_sea_and_erosion(map);
    settle_cells(map, draft);
    map->low_m = map->lowest_land_m = INFINITY;
    map->top_m = -INFINITY;
    for (int64_t i = 0; i < cells; i++) {
        const float height_m = map->ground.height_m[i];
        map->low_m = min_f(map->low_m, height_m);
        map->top_m = max_f(map->top_m, height_m);
        map->lowest_land_m = min_f(map->lowest_land_m, map->ground.land[i] ? height_m : INFINITY);
    }
    if (map->report.sea_cells == cells || map->top_m == map->low_m)
        die("the heightmap %s, so there is no ground to build on; check its --range",
            map->top_m > map->low_m ? "has nothing above 0 m"
                                    : tool_format("is level, at %g m", map->top_m));
    note("the heights run from %.6g to %.6g m; %s", map->low_m, map->top_m,
         !map->report.sea_cells ? "there is no sea, so rivers will leave by the edges"
                                : tool_format("%.3g %% is sea, %s", 100 * map->report.sea_share,
                                              map->report.is_sea_flat ? "which will get a floor"
                                                                      : "whose floor is kept"));
    if (map->report.filled_cells)
        note("%lld samples have no data, and will be filled from their surroundings",
             (long long)map->report.filled_cells);
}

const Text *heightmap_file(const HeightmapDraft *map) {
    if (map->raster.png)
        return map->raster.png;
    Grid *grid = tool_array(1, sizeof *grid);
    Text *text = tool_array(1, sizeof *text);
    grid->frame = map->raster.frame;
    grid->frame.wrap = grid->frame.sphere; /* of any other, planet.json says */
    check(grid_put(grid, &(Layer){"height", "m", LAYER_F32, .data = map->raster.height_m}));
    text_add(text, PACKED_HEIGHTS_SIGNATURE);
    check(grid_pack(grid, text));
    return text;
}

const Text *heightmap_painting(const HeightmapDraft *map, Survey *survey) {
    const Frame *from = &map->raster.frame;
    const int64_t longest = max_i64(map->world.width, map->world.height);
    Frame frame;
    check(regrid_frame(from, frame_world_width_m(from),
                       map->world.cell_m * (double)ceil_div(longest, MOST_PAINTING_PX), &frame));
    const int64_t cells = frame_cells(&frame);
    uint8_t *land = tool_array(cells, 1);
    check(regrid_classes(from, map->ground.land, NULL, &frame, land));
    const Picture picture = {.width = frame.width,
                             .height = frame.height,
                             .channels = 3,
                             .bits = 8,
                             .pixels = tool_array(cells, 3)};
    for (int64_t i = 0; i < 3 * cells; i++)
        picture.pixels[i] = (uint8_t)((land[i / 3] ? LAND_RGB : SEA_RGB) >> 8 * (2 - i % 3));
    const double sea = map->report.sea_share;
    *survey = (Survey){
        {{SEA_RGB, GUESS_SEA, sea, .name = "sea"}, {LAND_RGB, GUESS_LAND, 1 - sea, .name = "land"}},
        .count = 2};
    Text *text = tool_array(1, sizeof *text);
    check(picture_encode(&picture, text));
    return text;
}

/* With room for sculpting, for a floor, and for the ridges that erosion raises. */
static void add_elevation(Json *json, const HeightmapDraft *map, const Draft *draft, double top_m) {
    const double floor_m =
        map->report.sea_cells && map->report.is_sea_flat ? draft_floor_m(draft) : map->low_m;
    const double room_m = 32 + 0.05 * (top_m - floor_m);
    const double base_m = map->report.sea_cells ? 0 : map->low_m;
    const double ridge_m = top_m + 0.5 * map->erosion * map->erosion * (top_m - base_m);
    JSON_REALS(json_break(json, 2), "elevation_m", "%g", 64 * floor((floor_m - room_m) / 64),
               64 * ceil((ridge_m + room_m) / 64));
}

/* Tiles over the whole map, as fine as a first export has room for. */
static void add_tiles(Json *json, const Frame *world) {
    const double most = floor(sqrt(TILE_SAMPLES / (double)frame_cells(world)));
    const double split = fmax(fmin(most, floor(world->cell_m / FINEST_TILE_M)), 1);
    const double cell_m = world->cell_m / split;
    const double across = split * (double)min_i64(world->width, world->height);
    const double side = ceil(across / ceil(across / TILE_SIDE_SAMPLES)); /* so that few overhang */
    if (cell_m > 1.5 * FINEST_TILE_M)
        json_string(json_break(json, 2), "_tiles",
                    "These cover the whole map. For a level, set their cell_m to 2 and give a "
                    "window_m.");
    json_object(json_break(json, 2), "tiles");
    json_real(json, "cell_m", "%.9g", fmin(cell_m, 1e6));
    json_real(json, "size_m", "%.9g",
              clamp_d(fmax(side, TILE_SIDE_SAMPLES / 2.0) * cell_m, 1, 1e9));
    json_end(json);
}

static bool has_code_terraces(const HeightmapDraft *map) {
    const float step = sheet_least_step(&map->raster.frame, map->raster.height_m);
    const float relief = map->top_m - map->low_m;
    return step * LEAST_STEPS < relief && step * UINT8_MAX > 0.99F * relief;
}

/* A build imports a PNG afresh, so it needs the flags that init had. */
static void add_import(Json *json, const HeightmapDraft *map) {
    const bool smooths =
        tool_given("smooth-terraces") || (map->erosion > 0 && has_code_terraces(map));
    if (!smooths && !tool_given("format") && !tool_given("nodata"))
        return;
    json_object(json, "import");
    for (const Option *option = map->import_options; option->name; option++) {
        const void *value = option->value.variable;
        if (!tool_given(option->name))
            continue;
        if (strcmp(option->name, "format") == 0)
            json_string(json, "format", *(const char *const *)value);
        else if (strcmp(option->name, "nodata") == 0)
            json_real(json, "nodata", NULL, *(const double *)value);
    }
    if (smooths)
        json_bool(json, "smooth_terraces", true);
    json_end(json);
}

const Text *heightmap_planet(const HeightmapDraft *map, const Draft *draft) {
    const GivenRaster *raster = &map->raster;
    const bool has_range = raster->png && !isnan(raster->range[0]);
    Text *text = tool_array(1, sizeof *text);
    Json *json = &(Json){.text = text};
    json_object(json, NULL);
    json_string(json_break(json, 2), "_about",
                "graben-world(5) and graben-heights(1) describe the keys. Those that start with _ "
                "are comments.");
    json_integer(json_break(json, 2), "seed", draft->seed);
    json_string(json_break(json, 2), "heightmap", map->name);
    if (has_range)
        json_reals(json_break(json, 2), "height_range_m", NULL, raster->range, 2);
    json_real(json_break(json, 2), "erosion", NULL, map->erosion);
    json_string(json_break(json, 2), "painting", draft->painting);
    if (draft->proof)
        json_string(json_break(json, 2), "_guess", draft->proof);
    json_string(json_break(json, 2), "legend", "legend.json");
    json_string(json_break(json, 2), "marks", "marks.json");
    json_real(json_break(json, 2), "width_km", JSON_PLAIN, draft->width_km);
    draft_shape(json, draft);
    json_real(json_break(json, 2), "cell_m", JSON_PLAIN, draft->cell_m);
    if (!isnan(raster->latitude_deg[0]))
        json_reals(json_break(json, 2), "latitude_deg", NULL, raster->latitude_deg, 2);
    else if (draft->wrap && !draft->sphere &&
             llabs(raster->frame.width - 2 * raster->frame.height) <= 1)
        JSON_REALS(json_break(json, 2), "latitude_deg", "%g", -90, 90);
    /* The author may yet paint up to white. */
    add_elevation(json, map, draft,
                  has_range ? fmax(raster->range[0], raster->range[1]) : map->top_m);
    if (!draft->sphere)
        add_tiles(json, &map->world);
    json_object(json_break(json, 2), "pipeline");
    if (raster->png)
        add_import(json, map);
    json_object(json, "heights");
    json_string(json, "sea", map->sea == SEA_OPEN ? "open" : map->sea == SEA_ALL ? "all" : "none");
    json_end(json);
    json_end(json);
    draft_palette(json, fmax(map->top_m, 1), map->top_m - map->lowest_land_m, draft->cell_m);
    json_finish(json);
    return text;
}

const Text *heightmap_marks(const HeightmapDraft *map) {
    const Frame *frame = &map->raster.frame;
    const double land_km2 =
        (double)(frame_cells(frame) - map->report.sea_cells) * frame->cell_m * frame->cell_m / 1e6;
    Text *text = tool_array(1, sizeof *text);
    text_add(text,
             "{\n"
             "  \"_about\": \"Every mark is generated. graben-marks(5) describes the keys.\",\n"
             "  \"marks\": [\n"
             "    {\"name\": \"town\", \"kind\": \"settlement\", \"color\": \"#d0342c\", "
             "\"pad_radius_m\": %.0f,\n"
             "     \"generate\": {\"count\": %.0f, \"max_slope_deg\": 15}},\n"
             "    {\"name\": \"road\", \"kind\": \"road\", \"color\": \"#e8c170\", \"width_m\": 6, "
             "\"generate\": {}},\n"
             "    {\"name\": \"woods\", \"kind\": \"forest\", \"color\": \"#1f5c2e\", "
             "\"generate\": {\"cover\": 0.35}}\n"
             "  ]\n"
             "}\n",
             clamp_d(15 * sqrt(land_km2), 10, 60),
             clamp_d(TOWNS_AT_100_KM2 * sqrt(land_km2 / 100), 2, 40));
    return text;
}
