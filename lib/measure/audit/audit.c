/* The rules that each reach keeps by itself, and that for drawn rivers. */
#include "measure/audit/audit.h"

#include <stdarg.h>

#include "grid/sphere.h"
#include "world/rivers/crossings.h"

/* A drawn river may be missed by this many cells, since lines are smoothed. */
enum { DRAWN_CELLS = 3 };

void audit_fault(WaterAudit *audit, WaterRule rule, const WaterVertex *at, const char *format,
                 ...) {
    WaterFaults *faults = &audit->faults[rule];
    if (faults->count++)
        return;
    char what[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    snprintf(faults->first, sizeof faults->first, "%s at %s", what,
             place_of(audit->ground->frame, audit_point(audit, at)).text);
}

/* How far a point is above the highest, or below the lowest, of the nine cells round it. Water
 * counts as ground from its bed to its surface. */
static double off_ground_m(const WaterGround *g, Vec3 point) {
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 9; i++) {
        const int64_t cell = frame_cell(g->frame, nearest_i64(point.x) + i % 3 - 1,
                                        nearest_i64(point.y) + i / 3 - 1);
        if (cell < 0 || isnan(g->height[cell]))
            continue;
        float surface = g->height[cell];
        if (g->land && !g->land[cell])
            surface = 0;
        else if (ground_has_lake(g, cell))
            surface = g->lake_level[cell];
        low = min_f(low, min_f(surface, g->height[cell]));
        high = max_f(high, surface);
    }
    return point.z > high ? point.z - high : fmin(point.z - low, 0);
}

/* Every cell's length of the line is tried, and not only its vertices. */
static void audit_lie(WaterAudit *audit, const Reach *reach) {
    const WaterVertex *v = waters_vertex(audit->waters, reach->first);
    WaterVertex worst_at = *v;
    double worst_m = 0;
    for (int64_t i = 1; i < reach->count; i++) {
        const Vec3 from = audit_point(audit, &v[i - 1]), to = audit_point(audit, &v[i]);
        const int64_t steps = (int64_t)point_distance(from, to) + 1;
        for (int64_t step = i > 1; step <= steps; step++) {
            const Vec3 point = point_between(from, to, (double)step / (double)steps);
            const int64_t cell = frame_cell_at(audit->ground->frame, point);
            const double off_m = cell < 0 ? INFINITY : off_ground_m(audit->ground, point);
            if (cell >= 0 && !reach_is_dry(reach))
                audit->seen[cell] |= SEEN_RIVER;
            if (fabs(off_m) > fabs(worst_m)) {
                const Vec3 world = point_to_world(audit->ground->frame, point);
                worst_at = (WaterVertex){.x = world.x, .y = world.y};
                worst_m = off_m;
            }
        }
    }
    audit->worst_m = fmax(audit->worst_m, fabs(worst_m));
    if (isinf(worst_m))
        audit_fault(audit, RULE_ON_GROUND, &worst_at, "reach %d has no ground under it", reach->id);
    else if (fabs(worst_m) > audit->tolerance_m)
        audit_fault(audit, RULE_ON_GROUND, &worst_at, "reach %d lies %.3g m %s the ground",
                    reach->id, fabs(worst_m), worst_m > 0 ? "above" : "below");
}

/* The line is smoothed, and so shorter than the way from cell to cell, by at most this. */
#define STAIRS 1.5

static void allow_loss(WaterAudit *audit, int64_t index) {
    const WaterGround *g = audit->ground;
    const Reach *reach = waters_reach(audit->waters, index);
    const WaterVertex *v = waters_vertex(audit->waters, reach->first);
    double length_m = g->frame->cell_m;
    float deficit_m_yr = 0;
    for (int64_t i = 0; ground_has_balance(g) && i < reach->count; i++) {
        const Vec3 at = audit_point(audit, &v[i]);
        const int64_t cell = frame_cell_at(g->frame, at);
        int64_t around[NEIGHBOURS + 1] = {[NEIGHBOURS] = cell};
        if (cell < 0)
            continue;
        cells_around(g->frame, cell, around);
        for (int k = 0; k <= NEIGHBOURS; k++)
            if (around[k] >= 0 && ground_deficit_m_yr(g, around[k]) > deficit_m_yr)
                deficit_m_yr = ground_deficit_m_yr(g, around[k]);
        length_m += i ? frame_distance_m(g->frame, audit_point(audit, &v[i - 1]), at) : 0;
    }
    audit->losses[index] = transit_loss(deficit_m_yr, STAIRS * length_m);
}

static void audit_descent(WaterAudit *audit, const Reach *reach) {
    const WaterVertex *v = waters_vertex(audit->waters, reach->first);
    for (int64_t i = 1; i < reach->count; i++)
        if (v[i].z > v[i - 1].z) {
            audit_fault(audit, RULE_DESCENDS, &v[i], "reach %d climbs %.3g m", reach->id,
                        v[i].z - v[i - 1].z);
            return;
        }
}

static bool has_water_near(const WaterAudit *audit, int64_t cell) {
    enum { SIDE = 2 * DRAWN_CELLS + 1 };
    const WaterGround *g = audit->ground;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int64_t other = frame_cell(g->frame, cell % g->frame->width + i % SIDE - DRAWN_CELLS,
                                         cell / g->frame->width + i / SIDE - DRAWN_CELLS);
        if (other >= 0 && (audit->seen[other] || (g->land && !g->land[other])))
            return true;
    }
    return false;
}

static void audit_drawn(WaterAudit *audit) {
    const WaterGround *g = audit->ground;
    for (int64_t cell = 0; g->course_m && cell < frame_cells(g->frame); cell++)
        if (g->course_m[cell] > 0 && !has_water_near(audit, cell)) {
            const Vec3 world = point_to_world(g->frame, frame_centre(g->frame, cell));
            audit_fault(audit, RULE_DRAWN, &(WaterVertex){.x = world.x, .y = world.y},
                        "a drawn river is dry");
        }
}

static Status audit_crossings(WaterAudit *audit) {
    List crossings = {0};
    const Status status =
        crossings_find(audit->ground->frame, audit->waters, JOIN_CELLS, &crossings);
    for (int64_t i = 0; i < crossings.count; i++) {
        const Crossing *crossing = (const Crossing *)crossings.items + i;
        audit_fault(audit, RULE_APART, &crossing->at, "reach %d crosses reach %d", crossing->ids[0],
                    crossing->ids[1]);
    }
    list_free(&crossings);
    return status;
}

static Status audit_all(WaterAudit *audit, Pool *pool) {
    audit->seen = POOL_ARRAY(pool, uint8_t, frame_cells(audit->ground->frame));
    audit->losses =
        POOL_ARRAY(pool, double, audit->waters->reaches.count + audit->waters->lakes.count);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < audit->waters->reaches.count; i++) {
        allow_loss(audit, i);
        audit_descent(audit, waters_reach(audit->waters, i));
        audit_lie(audit, waters_reach(audit->waters, i));
    }
    TRY(audit_lakes(audit));
    TRY(audit_network(audit, pool));
    TRY(audit_crossings(audit));
    audit_drawn(audit);
    TRY(audit_walls(audit, RULE_NO_WALL));
    return audit_walls(audit, RULE_NO_FIN);
}

Status water_audit(WaterAudit *audit) {
    Pool pool = {0};
    const Status status = audit_all(audit, &pool);
    pool_free(&pool);
    audit->seen = NULL;
    audit->losses = NULL;
    return status;
}
