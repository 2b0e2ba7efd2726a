/* Taking a record from an overlay. */
#include "world/keep/record.h"

#include "base/parallel.h"
#include "field/window.h"

#define WORKS_BUCKET_M 16.0

typedef struct {
    Record *record;
    const Lock *lock;
    const Overlay *overlay;
    const Earthworks *works;
    const Terrain *ground;
    SpatialHash starts; /* of the works */
    List found;
    uint8_t *is_taken; /* by work */
    Pool pool;
} Taking;

static Vec3 rounded(Vec3 in_works, Vec3 in_json) {
    return (Vec3){coordinate_of_code(code_of_coordinate(in_works.x, in_json.x)),
                  coordinate_of_code(code_of_coordinate(in_works.y, in_json.y)),
                  nearbyint(in_works.z * 1000) / 1000};
}

/* The works give a leg to the millimetre, with its banks and its order. */
static Status take_leg(Taking *taking, int mark, Vec3 from, Vec3 to, Leg *leg) {
    const Work *works = taking->works->works.items;
    int64_t best = -1;
    spatial_hash_find(&taking->starts, from, JSON_SLACK_M, &taking->found);
    for (int64_t i = 0; i < taking->found.count; i++) {
        const int64_t id = spatial_hash_id(&taking->found, i);
        if (!taking->is_taken[id] && (best < 0 || id < best) && works[id].mark == mark &&
            is_near(works[id].from, from, JSON_SLACK_M) && is_near(works[id].to, to, JSON_SLACK_M))
            best = id;
    }
    if (best < 0)
        return FAIL("it has no work for the road or pad at %.0f, %.0f m", from.x, from.y);
    taking->is_taken[best] = 1;
    *leg = (Leg){.from = rounded(works[best].from, from),
                 .to = rounded(works[best].to, to),
                 .banks_m = works[best].banks_m,
                 .order = best + 1};
    return OK;
}

/* A place with no pad has no work, but the road that ends there has. */
static Vec3 centre_by_roads(const Taking *taking, Vec3 centre) {
    const Work *works = taking->works->works.items;
    for (int64_t i = 0; i < 2 * taking->works->works.count; i++) {
        Vec3 end = i % 2 ? works[i / 2].to : works[i / 2].from;
        end.x = map_near(&taking->overlay->map, end.x, centre.x);
        if (point_distance(end, centre) <= JSON_SLACK_M)
            return rounded((Vec3){end.x, end.y, centre.z}, centre);
    }
    return rounded(centre, centre);
}

static Status take_place(Taking *taking, const Blob *blob) {
    if (!mark_is_place(overlay_kind(taking->overlay, blob->mark)) ||
        (taking->lock->is_valleys ? !blob->is_generated && blob->pad_radius_m == 0
                                  : !lock_holds_place(taking->lock, blob)))
        return OK;
    RecordPlace place = {.blob = *blob};
    if (blob->pad_radius_m > 0)
        TRY(take_leg(taking, blob->mark, blob->centre, blob->centre, &place.pad));
    else
        place.pad.from = place.pad.to = centre_by_roads(taking, blob->centre);
    place.blob.centre = place.pad.from;
    place.subgrade = subgrade_of_place(taking->ground, &place.blob, &taking->found);
    LIST_PUSH(&taking->record->places, RecordPlace, place);
    return OK;
}

/* `legs` are the path's, of which those from `first` up to `end` are taken. */
static void take_run(Taking *taking, const Path *path, const Leg *legs, int64_t first,
                     int64_t end) {
    Record *record = taking->record;
    const RecordRoad road = {
        path->mark,
        path->is_generated,
        {first > 0, end < path->line.count - 1},
        path_width_m(taking->overlay, path),
        ((const Work *)taking->works->works.items)[legs[first].order - 1].grade,
        path->length_m,
        path->steepest_deg,
        record->points.count,
        end - first + 1};
    LIST_PUSH(&record->roads, RecordRoad, road);
    for (int64_t i = first; i <= end; i++) {
        Leg leg = legs[min_i64(i, end - 1)];
        leg.from = i < end ? leg.from : leg.to;
        const Subgrade subgrade =
            subgrade_of_road(taking->ground, &taking->overlay->marks->items[path->mark],
                             road.width_m, leg.from, &taking->found);
        LIST_PUSH(&record->points, RecordPoint, (RecordPoint){leg, subgrade});
    }
}

static Status take_road(Taking *taking, const Path *path) {
    const int64_t count = path->line.count - 1;
    Leg *legs = POOL_ARRAY(&taking->pool, Leg, count);
    TRY(pool_status(&taking->pool));
    for (int64_t i = 0; i < count; i++)
        TRY(take_leg(taking, path->mark, *line_at(&path->line, i), *line_at(&path->line, i + 1),
                     &legs[i]));
    int64_t first = -1, end = 0;
    double outside_m = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!lock_holds_point(taking->lock, leg_middle(&legs[i]))) {
            outside_m += point_distance(legs[i].from, legs[i].to);
            continue;
        }
        if (first >= 0 && outside_m > lock_detour_m(taking->lock)) {
            take_run(taking, path, legs, first, end);
            first = -1;
        }
        first = first < 0 ? i : first;
        end = i + 1;
        outside_m = 0;
    }
    if (first >= 0)
        take_run(taking, path, legs, first, end);
    pool_drop(&taking->pool, legs);
    return OK;
}

static Status take_all(Taking *taking) {
    const Overlay *overlay = taking->overlay;
    const List *works = &taking->works->works;
    Record *record = taking->record;
    taking->is_taken = POOL_ARRAY(&taking->pool, uint8_t, works->count);
    TRY(pool_status(&taking->pool));
    TRY(spatial_hash_start(&taking->starts, &overlay->map, WORKS_BUCKET_M, works->count));
    for (int64_t i = 0; i < works->count; i++)
        spatial_hash_add(&taking->starts, i, ((const Work *)works->items)[i].from, 0);
    for (int64_t i = 0; i < overlay->blobs.count; i++)
        TRY(take_place(taking, overlay_blob(overlay, i)));
    for (int64_t p = 0; p < overlay->paths.count; p++)
        if (overlay_is_road(overlay, p))
            TRY(take_road(taking, overlay_path(overlay, p)));
    for (int64_t i = 0; i < overlay->bridges.count; i++) {
        const Bridge *bridge = (const Bridge *)overlay->bridges.items + i;
        if (lock_holds_point(taking->lock, point_between(bridge->from, bridge->to, 0.5)))
            LIST_PUSH(&record->bridges, Bridge, *bridge);
    }
    TRY(list_status(&record->places));
    TRY(list_status(&record->roads));
    TRY(list_status(&record->points));
    return list_status(&record->bridges);
}

Status record_take(Record *record, const Lock *lock, const Overlay *overlay,
                   const Earthworks *works, const Terrain *ground) {
    Taking taking = {record, lock, overlay, works, .ground = ground};
    const Status status = take_all(&taking);
    pool_free(&taking.pool);
    const Status searched = list_end(&taking.found);
    TRY(spatial_hash_free(&taking.starts));
    return status.failed ? status : searched;
}

Status record_take_pixels(Record *record, const Lock *lock, const Overlay *overlay,
                          const Terrain *ground) {
    Grid *grid = &record->pixels;
    const Frame *window = &grid->frame;
    grid->frame = lock->is_valleys ? overlay->pixels : lock_pixel_window(lock, overlay);
    void *areas, *other;
    TRY(grid_make(grid, &(Layer){"areas", "1", .type = LAYER_U8}, &areas));
    TRY(grid_make(grid,
                  lock->is_valleys ? &(Layer){"step", "1", .type = LAYER_U16}
                                   : &(Layer){"painted", "1", .type = LAYER_U8},
                  &other));
    PARALLEL_FOR(y, 0, window->height, frame_cells(window))
        for (int64_t x = 0, i = y * window->width; x < window->width; x++, i++) {
            const int64_t pixel = window_cell(&overlay->pixels, window, x, y);
            if (lock->is_valleys)
                ((uint16_t *)other)[i] = wood_step(overlay, ground, pixel);
            else
                ((uint8_t *)other)[i] = overlay->painted[pixel];
            ((uint8_t *)areas)[i] =
                lock->is_valleys && overlay->painted[pixel] ? 0 : overlay->areas[pixel];
        }
    return OK;
}

void record_free(Record *record) {
    list_free(&record->places);
    list_free(&record->roads);
    list_free(&record->points);
    list_free(&record->bridges);
    grid_free(&record->pixels);
    pool_free(&record->pool);
}
