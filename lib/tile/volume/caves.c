#include "tile/volume/caves.h"

#include "base/parallel.h"
#include "formats/geojson.h"
#include "grid/cells.h"

#define SEA_SPACING_M 170.0
#define KARST_REACH_M 1100.0 /* from a site's square, for a cave's passages */
#define SEA_REACH_M 200.0

enum { STREAM_KARST = 0xca7e0, STREAM_SEA };

static double to_the_mm(double metres) {
    return floor(metres * 1000 + 0.5) / 1000;
}

void caves_add_station(Caves *caves, CaveStation station) {
    LIST_PUSH(&caves->stations, CaveStation,
              (CaveStation){{to_the_mm(station.at.x), to_the_mm(station.at.y)},
                            to_the_mm(station.floor_m),
                            to_the_mm(station.radius_m),
                            to_the_mm(station.height_m)});
}

void caves_add_passage(Caves *caves, PassageKind kind, int64_t cave, int level, int64_t first) {
    if (caves->stations.count - first >= 2)
        LIST_PUSH(&caves->passages, Passage,
                  (Passage){kind, cave, level, first, caves->stations.count - first});
}

void caves_free(Caves *caves) {
    list_free(&caves->passages);
    list_free(&caves->stations);
}

static Status gather(Caves *all, Caves *more) {
    for (int64_t i = 0; i < more->passages.count; i++)
        ((Passage *)more->passages.items)[i].first += all->stations.count;
    const Status stations = list_gather(&all->stations, &more->stations, 1, sizeof(CaveStation));
    TRY(list_gather(&all->passages, &more->passages, 1, sizeof(Passage)));
    return stations;
}

/* A whole number of squares spans the world, so they meet at its seam. */
static Status plan_squares(CaveSite model, bool at_sea, Caves *caves) {
    const Frame *frame = &model.coarse->frame;
    const CaveOptions *options = model.options;
    const double width_m = frame_world_width_m(frame);
    const double across =
        fmax(floor(width_m / (at_sea ? SEA_SPACING_M : options->spacing_m) + 0.5), 1);
    const double side_m = width_m / across;
    const double down = ceil(frame_world_height_m(frame) / side_m);
    const Extent near = extent_grown(model.window, at_sea ? SEA_REACH_M : KARST_REACH_M);
    double west = floor(near.west / side_m), east = ceil(near.east / side_m);
    if (!frame->wrap || east - west >= across) {
        west = frame->wrap ? 0 : fmax(west, 0);
        east = frame->wrap ? across : fmin(east, across);
    }
    const double south = fmax(floor(near.south / side_m), 0);
    const double columns = fmax(east - west, 0);
    const double rows = fmax(fmin(ceil(near.north / side_m), down) - south, 0);
    if (columns * rows > CAVES_MAX_SITES)
        return FAIL(
            "the window holds %.0f sites for caves, and the limit is %d; take a smaller one",
            columns * rows, CAVES_MAX_SITES);
    const int64_t count = (int64_t)(columns * rows);
    const uint32_t seed = hash_stream((uint64_t)options->seed, at_sea ? STREAM_SEA : STREAM_KARST);
    Pool pool = {0};
    Caves *found = POOL_ARRAY(&pool, Caves, count + 1);
    TRY(pool_status(&pool));
    PARALLEL_JOBS(count * 1000)
    for (int64_t i = 0; i < count; i++) {
        const int64_t x = wrap_i64((int64_t)west + i % (int64_t)columns, (int64_t)across);
        const int64_t y = (int64_t)south + i / (int64_t)columns;
        CaveSite site = model;
        site.square = (Extent){(double)x * side_m, (double)y * side_m, (double)(x + 1) * side_m,
                               (double)(y + 1) * side_m};
        site.number = 2 * (y * (int64_t)across + x) + 1 + at_sea;
        site.dice = hash_at(seed, (int32_t)x, (int32_t)y);
        if (dice_roll(&site.dice, 0, 1) < (at_sea ? options->sea_caves : options->karst))
            (at_sea ? sea_cave_plan : karst_plan)(&site, &found[i]);
    }
    Status status = OK;
    for (int64_t i = 0; i < count; i++) {
        const Status gathered = gather(caves, &found[i]);
        if (gathered.failed)
            status = gathered;
    }
    pool_free(&pool);
    return status;
}

Status caves_plan(const CoarseGround *coarse, const CaveOptions *options, Extent window,
                  Caves *caves) {
    const CaveSite model = {.coarse = coarse, .options = options, .window = window};
    TRY(plan_squares(model, false, caves));
    return plan_squares(model, true, caves);
}

static void add_feature(Json *json, const Caves *caves, const Passage *passage,
                        const Frame *frame) {
    static const char *const KINDS[] = {"sink",    "stream", "spring", "gallery",
                                        "chamber", "sea",    "tunnel"};
    static const char *const LISTS[] = {"width_m", "height_m", "coordinates"};
    const int decimals = frame_decimals(frame, frame->cell_m * 1000);
    geojson_feature(json);
    json_string(json, "kind", KINDS[passage->kind]);
    json_integer(json, "cave", passage->cave);
    json_integer(json, "level", passage->level);
    for (int list = 0; list < COUNT_OF(LISTS); list++) {
        if (list == 2)
            geojson_geometry(json, "LineString");
        json_compact_array(json, LISTS[list]);
        for (int64_t i = 0; i < passage->count; i++) {
            const CaveStation *station = caves_station(
                caves,
                passage->first + (passage->kind == PASSAGE_SPRING ? passage->count - 1 - i : i));
            const Vec3 point = point_to_file(
                frame, point_from_world(frame, (Vec3){station->at.x, station->at.y, 0}));
            if (list < 2)
                json_real(json, NULL, "%.10g", list ? station->height_m : 2 * station->radius_m);
            else
                json_raw(json, NULL, "[%.*f,%.*f,%.10g]", decimals, point.x, decimals, point.y,
                         station->floor_m);
        }
        json_end(json);
    }
    geojson_end_feature(json);
}

void caves_add_geojson(Text *text, const Caves *caves, const Frame *frame, Extent window) {
    Json json = {.text = text};
    geojson_begin(&json);
    geojson_begin_features(&json, frame);
    for (int64_t i = 0; i < caves->passages.count; i++) {
        const Passage *passage = (const Passage *)caves->passages.items + i;
        if (extents_touch(frame, window, passage_extent(caves, passage, 0)))
            add_feature(&json, caves, passage, frame);
    }
    geojson_end(&json);
}
