#include "flow/sea.h"

#include "base/parallel.h"
#include "field/landmass.h"
#include "flow/area.h"
#include "flow/lake.h"
#include "grid/sphere.h"

#define SPECK 0.01 /* of a map: a heightmap's lowest cell is often at 0 m, and is no sea */

/* Of a globe, which has no edge to join. The Black Sea, which a map's cells may cut off, is 0.0008
 * of the Earth, and the Qattara hollow 0.00004. */
#define LEAST_SEA_SHARE 0.0003

bool sea_is_in_doubt(const Frame *frame, const float *height) {
    int64_t below = 0, level = 0;
    PARALLEL_CELLS_WITH(frame_cells(frame), reduction(+ : below, level))
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        below += height[i] < 0;
        level += height[i] == 0;
    }
    return below || (double)level > SPECK * (double)frame_cells(frame);
}

static bool is_sea(const Frame *frame, const float *height, const Landmass *piece) {
    const bool is_globe = frame_as_world(frame).sphere;
    bool is_open = false, is_water = false;
    double cells = 0;
    for (const Run *run = piece->runs; run < piece->runs + piece->run_count; run++) {
        is_open |=
            run->row == 0 || run->row == frame->height - 1 ||
            (!frame_wraps(frame) && (!run->column || run->column + run->length == frame->width));
        cells += run->length * frame_row_breadth(frame, run->row);
        for (int64_t x = 0; x < run->length && !is_water; x++)
            is_water = height[run_start(frame, run) + x] <= 0;
    }
    return is_water &&
           (is_globe ? cells > LEAST_SEA_SHARE * 2 / PI * (double)frame_cells(frame) : is_open);
}

Status sea_find(const Frame *frame, const float *height, uint8_t *land) {
    const int64_t cells = frame_cells(frame);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        land[i] = (uint8_t) !(height[i] > 0);
    Pool pool = {0};
    Landmasses low = {0};
    const Status status =
        memchr(land, 0, (size_t)cells) ? landmasses_find(frame, land, &pool, &low) : OK;
    memory_set(land, 1, cells);
    for (int64_t i = 0; !status.failed && i < low.count; i++) {
        const Landmass *piece = &low.items[i];
        if (is_sea(frame, height, piece))
            for (const Run *run = piece->runs; run < piece->runs + piece->run_count; run++)
                memset(land + run_start(frame, run), 0, (size_t)run->length);
    }
    pool_free(&pool);
    return status;
}

SeaShare sea_share(const Frame *frame, const float *height, const uint8_t *land) {
    double sea = 0, low = 0, all = 0;
    for (int64_t y = 0; y < frame->height; y++) {
        const double breadth = frame_row_breadth(frame, (double)y);
        for (int64_t i = y * frame->width; i < (y + 1) * frame->width; i++) {
            sea += !land[i] && !isnan(height[i]) ? breadth : 0;
            low += land[i] && height[i] < 0 ? breadth : 0;
        }
        all += breadth * (double)frame->width;
    }
    const double percent = 100 / all;
    SeaShare share = {.has_low_land = low > 0};
    snprintf(share.text, sizeof share.text,
             "%.3g %% of the map is sea, and %.3g %% is land below 0 m", percent * sea,
             percent * low);
    return share;
}

typedef struct {
    const Frame *frame;
    const float *height;
    const uint8_t *land;
    uint8_t *lake, *mask;
    float *level_m, *area, *filled;
} Closing;

static bool close_hollow(const Closing *c, const Landmass *hollow, double depth_m) {
    const Run *end = hollow->runs + hollow->run_count;
    float floor_m = INFINITY;
    for (const Run *run = hollow->runs; run < end; run++)
        for (int64_t i = run_start(c->frame, run), n = run->length; n--; i++) {
            if (c->lake[i] == LAKE_SPILLS)
                return false;
            floor_m = min_f(floor_m, c->height[i]);
        }
    if (!(c->filled[run_start(c->frame, hollow->runs)] - floor_m > depth_m))
        return false;
    for (const Run *run = hollow->runs; run < end; run++)
        for (int64_t i = run_start(c->frame, run), n = run->length; n--; i++)
            if (c->height[i] == floor_m) {
                c->lake[i] = LAKE_CLOSED;
                c->level_m[i] = floor_m;
            }
    return true;
}

static Status close_deepest(const Closing *c, double depth_m, int64_t *count) {
    const int64_t cells = frame_cells(c->frame);
    for (int64_t i = 0; i < cells; i++)
        c->mask[i] = c->land[i] && c->lake[i] != LAKE_CLOSED;
    AreaReport report;
    TRY(flow_area(c->frame, c->height, c->mask, (AreaOptions){.open_edges = true}, c->area,
                  c->filled, &report));
    for (int64_t i = 0; i < cells; i++)
        c->mask[i] = c->mask[i] && c->filled[i] > c->height[i];
    Pool pool = {0};
    Landmasses hollows;
    const Status status = landmasses_find(c->frame, c->mask, &pool, &hollows);
    for (int64_t i = 0; !status.failed && i < hollows.count; i++)
        *count += close_hollow(c, &hollows.items[i], depth_m);
    pool_free(&pool);
    return status;
}

/* Once a basin is dry, the hollows within it come to light. */
Status sea_close_basins(const Frame *frame, const float *height, const uint8_t *land,
                        double depth_m, uint8_t *lake, float *level_m, int64_t *count) {
    Pool pool = {0};
    Closing c = {frame, height, land, lake, .level_m = level_m};
    c.mask = POOL_ARRAY(&pool, uint8_t, frame_cells(frame));
    c.area = POOL_ARRAY(&pool, float, frame_cells(frame));
    c.filled = POOL_ARRAY(&pool, float, frame_cells(frame));
    Status status = pool_status(&pool);
    *count = 0;
    for (int64_t before = -1; !status.failed && *count > before;) {
        before = *count;
        status = close_deepest(&c, depth_m, count);
    }
    pool_free(&pool);
    return status;
}
