#include "world/settle/settle.h"

#include "base/hash.h"
#include "world/settle/route.h"

enum { SEED_STREAM = 0x6d61726b, PAD_SAMPLES = 4 };

void settle_level(const Terrain *ground, Blob *blob) {
    double sum_m = 0, count = 0;
    for (int north = -PAD_SAMPLES; north <= PAD_SAMPLES; north++)
        for (int east = -PAD_SAMPLES; east <= PAD_SAMPLES; east++) {
            const Vec3 at =
                map_step(&ground->map, blob->centre, blob->pad_radius_m * east / PAD_SAMPLES,
                         blob->pad_radius_m * north / PAD_SAMPLES);
            if (length_of(east, north) <= PAD_SAMPLES) {
                sum_m += terrain_height(ground, at);
                count++;
            }
        }
    blob->centre.z = sum_m / count;
}

static void draft_road(Overlay *overlay, const Path *path) {
    const double pixel_m = overlay_pixel_m(overlay);
    for (int64_t i = 1; i < path->line.count; i++) {
        const Vec3 a = *line_at(&path->line, i - 1), b = *line_at(&path->line, i);
        const int64_t steps = 1 + (int64_t)(2 * point_distance(a, b) / pixel_m);
        for (int64_t step = 0; step <= steps; step++) {
            const int64_t pixel = raster_under(&overlay->pixels, &overlay->map,
                                               point_between(a, b, (double)step / (double)steps));
            if (pixel >= 0 && !overlay->painted[pixel] &&
                overlay_kind(overlay, overlay->drafted[pixel]) != MARK_SETTLEMENT)
                overlay->drafted[pixel] = (uint8_t)path->mark;
        }
    }
}

static bool generates(const Overlay *overlay, int mark, MarkKind kind) {
    return overlay_kind(overlay, mark) == kind && overlay->marks->items[mark].generate.is_on;
}

/* From the mark's kind, and its place among those of that kind that generate. So a new name or
 * colour moves nothing, and nor does a mark of another kind, or one that is added at the end. */
static uint32_t seed_of(const Overlay *overlay, int mark, int64_t seed) {
    const MarkKind kind = overlay_kind(overlay, mark);
    uint32_t hash = hash_stream((uint64_t)seed, SEED_STREAM);
    for (const char *letter = kind == MARK_FOREST ? "woods" : "town"; *letter; letter++)
        hash = hash_mix(hash + (uint8_t)*letter);
    for (int earlier = 1; earlier < mark; earlier++)
        hash = generates(overlay, earlier, kind) ? hash_mix(hash + 1) : hash;
    return hash;
}

int settle_road_mark(const Overlay *overlay) {
    int road = 0;
    for (int mark = 1; mark < overlay->marks->count; mark++)
        road = generates(overlay, mark, MARK_ROAD) ? mark : road;
    return road;
}

Status settle_all_towns(Overlay *overlay, const Blocks *blocks, int64_t seed,
                        SettleReport *report) {
    for (int mark = 1; mark < overlay->marks->count; mark++)
        if (generates(overlay, mark, MARK_SETTLEMENT) &&
            !overlay->marks->items[mark].generate.is_listed &&
            (double)report->towns[mark] < overlay->marks->items[mark].generate.count)
            TRY(settle_towns(overlay, blocks, mark, seed_of(overlay, mark, seed),
                             &report->towns[mark]));
    return OK;
}

Status settle_all_woods(Overlay *overlay, const Blocks *blocks, int64_t seed,
                        SettleReport *report) {
    for (int mark = 1; mark < overlay->marks->count; mark++)
        if (generates(overlay, mark, MARK_FOREST))
            TRY(settle_woods(overlay, blocks, mark, seed_of(overlay, mark, seed), report));
    return OK;
}

void settle_blobs(Overlay *overlay, const Blocks *blocks) {
    const Terrain *ground = blocks->ground;
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob *blob = overlay_blob(overlay, i);
        blob->landmass =
            landmass_holding(&blocks->masses, ground->frame, terrain_cell(ground, blob->centre));
        if (!mark_is_place(overlay_kind(overlay, blob->mark)))
            settle_level(ground, blob);
    }
}

static Status generate(Overlay *overlay, const Terrain *ground, int64_t seed, Blocks *blocks,
                       SettleReport *report) {
    const int road = settle_road_mark(overlay);
    TRY(blocks_survey(blocks, ground, overlay->marks->items[road].generate.not_class));
    TRY(settle_all_towns(overlay, blocks, seed, report));
    TRY(settle_all_woods(overlay, blocks, seed, report));
    settle_blobs(overlay, blocks);
    return road ? settle_roads(overlay, blocks, road) : OK;
}

/* A painted river lies on the ground, and runs from its higher end. */
static void lay_river(const Terrain *ground, Line *line) {
    for (int64_t i = 0; i < line->count; i++)
        line_at(line, i)->z = terrain_height(ground, *line_at(line, i));
    if (line_at(line, 0)->z < line_last(line)->z)
        line_reverse(line);
}

Status settle_lines(Overlay *overlay, const Terrain *ground) {
    for (int64_t i = 0; i < overlay->paths.count; i++) {
        Path *path = overlay_path(overlay, i);
        if (overlay_kind(overlay, path->mark) == MARK_RIVER)
            lay_river(ground, &path->line);
        else if (!path->legs.count)
            line_resample_true(&ground->map, &path->line, route_step_m(ground) / 2);
        TRY(list_status(&path->line));
    }
    return OK;
}

Status settle_finish(Overlay *overlay) {
    for (int64_t i = 0; i < overlay->paths.count; i++)
        if (overlay_path(overlay, i)->is_generated)
            draft_road(overlay, overlay_path(overlay, i));
    return overlay_number(overlay);
}

Status settle(Overlay *overlay, const Terrain *ground, int64_t seed, SettleReport *report) {
    *report = (SettleReport){0};
    if (overlay->marks->count == 1)
        return OK;
    TRY(settle_listed_places(overlay, ground));
    settle_count_named(overlay, report);
    TRY(settle_painted_places(overlay, ground));
    TRY(settle_painted_roads(overlay, ground, &report->stretches));
    Blocks blocks = {0};
    const Status status = generate(overlay, ground, seed, &blocks, report);
    pool_free(&blocks.pool);
    TRY(status);
    TRY(settle_lines(overlay, ground));
    return settle_finish(overlay);
}
