#include "world/geology/basins.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "flow/area.h"
#include "grid/sphere.h"

enum { SEA, LAND, SEEN };
enum { LEAST_LAKE_CELLS = 6 }; /* fewer have no room for a bed */
#define LEAST_LAKE_DEPTH_M 2

/* A body of water: `count` runs from `first` in the list of all. */
typedef struct {
    int64_t first, count;
    double cells; /* its area */
    bool stays_sea;
} Body;

/* Lists, and marks as seen, the runs of sea that meet columns `x` to `end` of a row. */
static void see_runs(const Frame *frame, uint8_t *land, int64_t y, int64_t x, int64_t end,
                     List *runs) {
    uint8_t *row = land + y * frame->width;
    for (uint8_t *start; x < end && (start = memchr(row + x, SEA, (size_t)(end - x)));) {
        const uint8_t *after = memchr(start, LAND, (size_t)(row + frame->width - start));
        int64_t west = start - row;
        while (west > 0 && row[west - 1] != LAND)
            west--;
        x = after ? after - row : frame->width;
        memset(row + west, SEEN, (size_t)(x - west));
        LIST_PUSH(runs, Run, (Run){(int32_t)y, (int32_t)west, (int32_t)(x - west)});
    }
}

static double run_area_cells(const Frame *frame, const Run *run) {
    return run->length * frame_row_breadth(frame, run->row);
}

/* Follows a body from its first run, which is the last in the list. */
static Body follow_body(const Frame *frame, uint8_t *land, List *runs) {
    Body body = {.first = runs->count - 1};
    for (; body.first + body.count < runs->count; body.count++) {
        const Run run = ((const Run *)runs->items)[body.first + body.count];
        const int64_t end = run.column + run.length;
        const bool meets_side = run.column == 0 || end == frame->width;
        body.cells += run_area_cells(frame, &run);
        const bool meets_end = run.row == 0 || run.row == frame->height - 1;
        const bool meets_pole = frame->sphere && frame_wraps(frame) &&
                                wrap_i64(frame->row + run.row + 1, frame->world_height) < 2;
        body.stays_sea |= (meets_end && !meets_pole) || (meets_side && !frame_wraps(frame));
        if (meets_pole)
            see_runs(frame, land, run.row, 0, frame->width, runs);
        for (int64_t y = run.row - 1; y <= run.row + 1; y += 2)
            if (y >= 0 && y < frame->height)
                see_runs(frame, land, y, run.column, end, runs);
        const int64_t across = run.column == 0 ? frame->width - 1 : 0;
        if (meets_side && frame_wraps(frame))
            see_runs(frame, land, run.row, across, across + 1, runs);
    }
    return body;
}

static bool holds_marked_class(const Frame *frame, const uint8_t *classes, const bool *marked,
                               const Run *runs, int64_t count) {
    for (const Run *run = runs; run < runs + count; run++)
        for (int64_t x = run->column; x < run->column + run->length; x++)
            if (marked[classes[run->row * frame->width + x]])
                return true;
    return false;
}

static void add_lake(const Run *runs, int64_t count, double cells, Basins *basins) {
    basins->lakes++;
    basins->lake_cells += cells;
    for (int64_t i = 0; i < count; i++)
        LIST_PUSH(&basins->runs, Run, runs[i]);
}

static void settle_bodies(const Frame *frame, const Run *runs, Body *bodies, int64_t count,
                          uint8_t *land, Basins *basins) {
    Body *largest = bodies;
    bool has_sea = false;
    for (Body *body = bodies; body < bodies + count; body++) {
        has_sea |= body->stays_sea;
        largest = body->cells > largest->cells ? body : largest;
    }
    largest->stays_sea |= !has_sea;
    for (const Body *body = bodies; body < bodies + count; body++) {
        for (const Run *run = runs + body->first; run < runs + body->first + body->count; run++)
            memset(land + run_start(frame, run), body->stays_sea ? SEA : LAND, (size_t)run->length);
        if (!body->stays_sea && body->cells >= LEAST_LAKE_CELLS)
            add_lake(runs + body->first, body->count, body->cells, basins);
        basins->specks += !body->stays_sea && body->cells < LEAST_LAKE_CELLS;
    }
}

Status basins_enclose(const Frame *frame, const uint8_t *classes, const bool stays_sea[256],
                      double most_cells, uint8_t *land, Basins *basins) {
    *basins = (Basins){0};
    List runs = {0}, bodies = {0};
    const uint8_t *end = land + frame_cells(frame);
    for (const uint8_t *sea = land; (sea = memchr(sea, SEA, (size_t)(end - sea)));) {
        const int64_t x = (sea - land) % frame->width;
        see_runs(frame, land, (sea - land) / frame->width, x, x + 1, &runs);
        if (!runs.items || runs.refused_bytes > 0)
            break;
        Body body = follow_body(frame, land, &runs);
        body.stays_sea = body.stays_sea || body.cells >= most_cells ||
                         holds_marked_class(frame, classes, stays_sea,
                                            (const Run *)runs.items + body.first, body.count);
        LIST_PUSH(&bodies, Body, body);
    }
    const Status status = list_status(runs.refused_bytes > 0 ? &runs : &bodies);
    if (!status.failed && bodies.count)
        settle_bodies(frame, runs.items, bodies.items, bodies.count, land, basins);
    list_free(&runs);
    list_free(&bodies);
    return status.failed ? status : list_status(&basins->runs);
}

static double area_cells(const Frame *frame, const Landmass *patch) {
    double cells = 0;
    for (const Run *run = patch->runs; run < patch->runs + patch->run_count; run++)
        cells += run_area_cells(frame, run);
    return cells;
}

static bool is_inland(const Frame *frame, const uint8_t *land, const Landmass *patch) {
    for (const Run *run = patch->runs; run < patch->runs + patch->run_count; run++)
        for (int64_t y = max_i64(run->row - 1, 0); y <= min_i64(run->row + 1, frame->height - 1);
             y++)
            for (int64_t x = run->column - 1; x <= run->column + run->length; x++)
                if (!land[y * frame->width + extend_i64(x, frame->width, frame_wraps(frame))])
                    return false;
    return true;
}

Status basins_find_sinking(const Frame *frame, const uint8_t *land, const float *before,
                           const float *after, Basins *basins) {
    *basins = (Basins){0};
    Pool pool = {0};
    uint8_t *sinks = POOL_ARRAY(&pool, uint8_t, frame_cells(frame));
    TRY(pool_status(&pool));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t i = y * frame->width, end = i + frame->width; i < end; i++)
            if (after[i] < 0 && before[i] >= 0)
                sinks[i] = 1;
    Landmasses patches;
    const Status status = landmasses_find(frame, sinks, &pool, &patches);
    for (int64_t i = 0; !status.failed && i < patches.count; i++) {
        const Landmass *patch = &patches.items[i];
        const double cells = area_cells(frame, patch);
        if (cells >= LEAST_LAKE_CELLS && is_inland(frame, land, patch))
            add_lake(patch->runs, patch->run_count, cells, basins);
    }
    pool_free(&pool);
    return status.failed ? status : list_status(&basins->runs);
}

/* A puddle between hummocks is left for the rivers to cross. */
static bool is_struck_and_deep(const Struck *s, const Landmass *hollow, const float *filled) {
    bool is_struck = false, is_deep = false;
    for (const Run *run = hollow->runs; run < hollow->runs + hollow->run_count; run++)
        for (int64_t i = run_start(s->frame, run), n = run->length; n--; i++) {
            is_struck |= s->after[i] != s->before[i];
            is_deep |= filled[i] - s->after[i] >= LEAST_LAKE_DEPTH_M;
        }
    return is_struck && is_deep;
}

static void flood(const Struck *s, const Landmass *hollow, const float *filled) {
    for (const Run *run = hollow->runs; run < hollow->runs + hollow->run_count; run++)
        for (int64_t i = run_start(s->frame, run), n = run->length; n--; i++) {
            s->lake[i] = LAKE_SPILLS;
            s->level_m[i] = filled[i];
        }
}

static Status flood_hollows(const Struck *s, Pool *pool, int64_t *lakes) {
    const int64_t cells = frame_cells(s->frame);
    float *area = POOL_ARRAY(pool, float, cells), *filled = POOL_ARRAY(pool, float, cells);
    uint8_t *mask = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < cells; i++)
        mask[i] = (!s->land || s->land[i]) && s->lake[i] != LAKE_CLOSED;
    AreaReport report;
    TRY(flow_area(s->frame, s->after, mask, (AreaOptions){.open_edges = !s->land}, area, filled,
                  &report));
    for (int64_t i = 0; i < cells; i++)
        mask[i] = mask[i] && filled[i] > s->after[i];
    Landmasses hollows;
    TRY(landmasses_find(s->frame, mask, pool, &hollows));
    for (int64_t i = 0; i < hollows.count; i++) {
        const Landmass *hollow = &hollows.items[i];
        if (area_cells(s->frame, hollow) >= LEAST_LAKE_CELLS &&
            is_struck_and_deep(s, hollow, filled)) {
            flood(s, hollow, filled);
            ++*lakes;
        }
    }
    return OK;
}

Status basins_flood_struck(const Struck *struck, bool is_dry, int64_t *lakes) {
    *lakes = 0;
    for (int64_t i = 0; i < frame_cells(struck->frame); i++)
        if (struck->lake[i] == LAKE_SPILLS && struck->after[i] != struck->before[i]) {
            struck->lake[i] = LAKE_NONE;
            struck->level_m[i] = NAN;
        }
    Pool pool = {0};
    const Status status = is_dry ? OK : flood_hollows(struck, &pool, lakes);
    pool_free(&pool);
    return status;
}

void basins_mark(const Frame *frame, const Basins *basins, uint8_t *lake) {
    for (int64_t i = 0; i < basins->runs.count; i++) {
        const Run *run = (const Run *)basins->runs.items + i;
        uint8_t *cells = lake + run_start(frame, run);
        for (int64_t x = 0; x < run->length; x++)
            cells[x] = cells[x] == LAKE_NONE ? LAKE_SPILLS : cells[x];
    }
}
