#include "tile/chart/features.h"

#include "base/parallel.h"
#include "grid/extent.h"
#include "world/earthworks/areas.h"

/* The overlay is drawn again on finer pixels, since the chart's do not line up with its own. */
enum { PIXELS_PER_PIXEL = 3, MOST_PIXELS = 4096, MAP_SAMPLES_PER_PIXEL = 16 };

/* Appends the vertices, and returns whether any is on the chart. If none is, it takes them back. */
static bool add_vertices(const Local *local, Extent chart, const Waters *globe, WaterRing span,
                         Waters *waters) {
    const int64_t first = waters->vertices.count;
    bool touches = false;
    for (int64_t i = span.first; i < span.first + span.count; i++) {
        WaterVertex vertex = *waters_vertex(globe, i);
        const Vec3 at = local_from_map(local, (Vec3){vertex.x, vertex.y, 0});
        vertex.x = clamp_d(at.x, -1e9, 1e9);
        vertex.y = clamp_d(at.y, -1e9, 1e9);
        touches |= at.x >= 0 && at.x <= chart.east && at.y >= 0 && at.y <= chart.north;
        LIST_PUSH(&waters->vertices, WaterVertex, vertex);
    }
    waters->vertices.count = touches ? waters->vertices.count : first;
    return touches && !list_status(&waters->vertices).failed;
}

Status chart_waters(const Frame *chart, const Waters *globe, Waters *waters) {
    const Local local = local_of(chart);
    const Extent all = extent_of_frame(chart);
    for (int64_t i = 0; i < globe->reaches.count; i++) {
        Reach reach = *waters_reach(globe, i);
        if (!add_vertices(&local, all, globe, (WaterRing){reach.first, reach.count}, waters))
            continue;
        reach.first = waters->vertices.count - reach.count;
        reach.box = waters_box(waters, reach.first, reach.count);
        LIST_PUSH(&waters->reaches, Reach, reach);
    }
    for (int64_t i = 0; i < globe->lakes.count; i++) {
        const Lake *was = waters_lake(globe, i);
        if (!add_vertices(&local, all, globe, (WaterRing){was->first, was->count}, waters))
            continue;
        Lake lake = *was;
        lake.first = waters->vertices.count - lake.count;
        lake.first_ring = waters->rings.count;
        lake.box = waters_box(waters, lake.first, lake.count);
        LIST_PUSH(&waters->lakes, Lake, lake);
        for (int64_t r = 0; r < lake.rings; r++) {
            const WaterRing ring = *waters_ring(globe, was->first_ring + r);
            LIST_PUSH(&waters->rings, WaterRing,
                      (WaterRing){ring.first - was->first + lake.first, ring.count});
        }
    }
    return waters_status(waters);
}

/* Each new pixel has the mark that a tile of the flat map would have at its centre. */
static Status draw_areas(const Local *local, const Earthworks *works, const Frame *pixels,
                         Pool *pool, uint8_t *marks) {
    const int64_t columns = works->columns * MAP_SAMPLES_PER_PIXEL;
    const Frame fine = frame_of_world(columns, (columns + 1) / 2,
                                      works->map.width_m / (double)columns, works->map.wrap);
    Areas areas;
    TRY(areas_start(&areas, &fine, works, pool));
    PARALLEL_FOR(y, 0, pixels->height, frame_cells(pixels)) {
        for (int64_t x = 0; x < pixels->width; x++) {
            const Vec3 at = point_from_world(
                &fine,
                local_to_map(local, (Vec3){frame_east_m(pixels, x), frame_north_m(pixels, y), 0}));
            areas_read(&areas, nearest_i64(at.x), clamp_i64(nearest_i64(at.y), 0, fine.height - 1),
                       1, marks + y * pixels->width + x);
        }
    }
    return OK;
}

static Status chart_areas(const Local *local, const Frame *chart, Earthworks *works) {
    const double side_m = frame_world_width_m(chart);
    const double count = fmin(
        ceil(side_m / works->map.width_m * (double)works->columns * PIXELS_PER_PIXEL), MOST_PIXELS);
    const Frame pixels = frame_of_world((int64_t)count, (int64_t)count, side_m / count, false);
    Pool pool = {0};
    uint8_t *marks = POOL_ARRAY(&pool, uint8_t, frame_cells(&pixels));
    TRY(pool_status(&pool));
    Status status = works->patches.count ? draw_areas(local, works, &pixels, &pool, marks) : OK;
    works->map = map_size(&pixels);
    works->columns = works->rows = pixels.width;
    works->patches.count = 0;
    status = status.failed ? status : earthworks_add_areas(works, marks);
    pool_free(&pool);
    return status;
}

Status chart_works(const Frame *chart, Earthworks *works) {
    const Local local = local_of(chart);
    TRY(chart_areas(&local, chart, works));
    Work *items = works->works.items;
    for (int64_t i = 0; i < works->works.count; i++) {
        items[i].from = local_from_map(&local, items[i].from);
        items[i].to = local_from_map(&local, items[i].to);
    }
    return earthworks_keep(works, extent_of_frame(chart));
}
