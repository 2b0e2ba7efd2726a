/* What becomes of the hollows that a volcano leaves. A crater ends its own streams, on a dry floor
 * or in a closed lake. Shallow hollows silt up, or pond their lava. */
#include "field/landmass.h"
#include "flow/area.h"
#include "flow/lake.h"
#include "world/volcano/plot.h"

/* A dammed valley that is deeper than this share of the radius is left for a lake. */
#define SILTED_SHARE 0.008
#define DEEPEST_SILT_M 40

/* A caldera, the crater of its inner cone, and the pits that are left in both. */
enum { MOST_ROUNDS = 3 };

typedef struct {
    VolcanoPlot *plot;
    const VolcanoGround *ground;
    const List *vents;
    uint8_t *free, *wet; /* the first is 0 where water ends */
    float *surface_m, *filled_m, *area;
} Settling;

static int64_t map_cell(const Settling *s, int64_t i) {
    return plot_on_map(s->ground->frame, s->plot, i % s->plot->frame.width,
                       i / s->plot->frame.width);
}

static const Vent *vent_in(const Settling *s, const Landmass *hollow) {
    for (int64_t v = 0; v < s->vents->count; v++) {
        const Vent *vent = (const Vent *)s->vents->items + v;
        const int64_t cell = plot_cell(s->plot, vent->at);
        for (const Run *run = hollow->runs; run < hollow->runs + hollow->run_count; run++)
            if (cell >= run_start(&s->plot->frame, run) &&
                cell < run_start(&s->plot->frame, run) + run->length)
                return vent;
    }
    return NULL;
}

/* Marks the water that stands round a hollow's lowest cell, up to `level_m`. */
static Status close_lake(Settling *s, int64_t lowest, float level_m) {
    List queue = {0};
    LIST_PUSH(&queue, int64_t, lowest);
    s->free[lowest] = 0;
    for (int64_t next = 0; next < queue.count; next++) {
        const int64_t i = ((const int64_t *)queue.items)[next];
        s->plot->level_m[i] = s->surface_m[i] = level_m;
        int64_t around[NEIGHBOURS];
        cells_around(&s->plot->frame, i, around);
        for (int k = 0; k < NEIGHBOURS; k++)
            if (around[k] >= 0 && s->free[around[k]] && s->surface_m[around[k]] <= level_m) {
                s->free[around[k]] = 0;
                LIST_PUSH(&queue, int64_t, around[k]);
            }
    }
    return list_end(&queue);
}

static void silt_up(const Settling *s, const Landmass *hollow) {
    VolcanoPlot *plot = s->plot;
    for (const Run *run = hollow->runs; run < hollow->runs + hollow->run_count; run++)
        for (int64_t i = run_start(&plot->frame, run), n = run->length; n--; i++) {
            plot->lava_m[i] += plot->lava_m[i] > 0 ? s->filled_m[i] - plot->height_m[i] : 0;
            plot->height_m[i] = s->surface_m[i] = s->filled_m[i];
        }
}

static Status settle_hollow(Settling *s, const Landmass *hollow, bool *has_closed) {
    const VolcanoPlot *plot = s->plot;
    int64_t lowest = run_start(&plot->frame, hollow->runs);
    bool is_new = false, is_held = false;
    for (const Run *run = hollow->runs; run < hollow->runs + hollow->run_count; run++)
        for (int64_t i = run_start(&plot->frame, run), n = run->length; n--; i++) {
            lowest = s->surface_m[i] < s->surface_m[lowest] ? i : lowest;
            is_new |= plot->height_m[i] != plot->before_m[i];
            is_held |= plot->kind[i] == PLOT_HELD;
        }
    if (!is_new || is_held)
        return OK;
    const float depth_m = s->filled_m[lowest] - s->surface_m[lowest];
    const Vent *vent = vent_in(s, hollow);
    if (vent) {
        *has_closed = true;
        return close_lake(s, lowest, s->surface_m[lowest] + 0.98F * (float)vent->lake * depth_m);
    }
    if (depth_m < fmin(SILTED_SHARE * plot->volcano->wish.radius_m, DEEPEST_SILT_M))
        silt_up(s, hollow);
    return OK;
}

Status plot_drain(VolcanoPlot *plot, const List *vents, const VolcanoGround *ground) {
    const int64_t cells = frame_cells(&plot->frame);
    Settling s = {.plot = plot, .ground = ground, .vents = vents};
    s.free = POOL_ARRAY(&plot->pool, uint8_t, cells);
    s.wet = POOL_ARRAY(&plot->pool, uint8_t, cells);
    s.surface_m = plot_field(plot);
    s.filled_m = plot_field(plot);
    s.area = plot_field(plot);
    plot->level_m = plot_field(plot);
    TRY(pool_status(&plot->pool));
    for (int64_t i = 0; i < cells; i++) {
        const int64_t cell = plot->kind[i] == PLOT_VOID ? -1 : map_cell(&s, i);
        const bool is_sea = cell >= 0 && ground->old_land && plot->height_m[i] <= 0 &&
                            plot->kind[i] != PLOT_LAND && !ground->old_land[cell];
        s.free[i] = cell >= 0 && !is_sea && ground->lake[cell] != LAKE_CLOSED;
        plot->level_m[i] = NAN;
        s.surface_m[i] = cell < 0 ? NAN : plot->height_m[i];
    }
    bool has_closed = true;
    for (int round = 0; has_closed && round < MOST_ROUNDS; round++) {
        AreaReport report;
        TRY(flow_area(&plot->frame, s.surface_m, s.free, (AreaOptions){.open_edges = true}, s.area,
                      s.filled_m, &report));
        for (int64_t i = 0; i < cells; i++)
            s.wet[i] = s.free[i] && s.filled_m[i] > s.surface_m[i];
        Landmasses hollows;
        TRY(landmasses_find(&plot->frame, s.wet, &plot->pool, &hollows));
        has_closed = false;
        for (int64_t i = 0; i < hollows.count; i++)
            TRY(settle_hollow(&s, &hollows.items[i], &has_closed));
    }
    return OK;
}
