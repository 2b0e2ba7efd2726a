/* Each lake is level: its shore, and every cell inside that. */
#include "measure/audit/audit.h"

#include "grid/sphere.h"

typedef struct {
    int64_t row;
    double x;
} Crossing;

static int compare_crossings(const void *a, const void *b) {
    const Crossing *p = a, *q = b;
    return p->row != q->row ? COMPARE(p->row, q->row) : COMPARE(p->x, q->x);
}

/* Where the rings cross the rows of cell centres, in pairs that have the lake between them. */
static Status find_crossings(const WaterAudit *audit, const Lake *lake, List *crossings) {
    crossings->count = 0;
    for (int64_t r = 0; r < lake->rings; r++) {
        const WaterRing *ring = waters_ring(audit->waters, lake->first_ring + r);
        const WaterVertex *v = waters_vertex(audit->waters, ring->first);
        for (int64_t i = 0; i < ring->count; i++) {
            const Vec3 a = audit_point(audit, &v[i]);
            const Vec3 b = audit_point(audit, &v[(i + 1) % ring->count]);
            for (int64_t row = (int64_t)ceil(fmin(a.y, b.y)); (double)row < fmax(a.y, b.y); row++)
                LIST_PUSH(
                    crossings, Crossing,
                    (Crossing){row, point_between(a, b, ((double)row - a.y) / (b.y - a.y)).x});
        }
    }
    list_sort(crossings, sizeof(Crossing), compare_crossings);
    return list_status(crossings);
}

/* The height of a cell's water, by the first layer that disagrees with `level_m`. */
static double level_at(const WaterAudit *audit, int64_t cell, double level_m) {
    const WaterGround *g = audit->ground;
    if (ground_has_lake(g, cell) && !heights_agree(level_m, g->lake_level[cell]))
        return g->lake_level[cell];
    if (audit->water_m)
        return (double)g->height[cell] + audit->water_m[cell];
    return g->height[cell] <= level_m ? level_m : g->height[cell];
}

static WaterVertex vertex_of(const Frame *frame, int64_t cell) {
    const Vec3 world = point_to_world(frame, frame_centre(frame, cell));
    return (WaterVertex){.x = world.x, .y = world.y};
}

static void audit_pan_cell(WaterAudit *audit, const Lake *pan, int64_t cell) {
    const WaterVertex at = vertex_of(audit->ground->frame, cell);
    if (ground_has_lake(audit->ground, cell))
        audit_fault(audit, RULE_LEVEL, &at, "pan %d lies under a lake", pan->id);
}

static void audit_cells(WaterAudit *audit, const Lake *lake, const List *crossings) {
    const Frame *frame = audit->ground->frame;
    const Crossing *all = crossings->items;
    bool is_level = true;
    double *loss_m3_s =
        &audit->losses[audit->waters->reaches.count + (lake - waters_lake(audit->waters, 0))];
    for (int64_t i = 0; i + 1 < crossings->count; i += 2) {
        const double cell_m2 =
            frame->cell_m * frame->cell_m * frame_row_breadth(frame, (double)all[i].row);
        for (int64_t x = (int64_t)ceil(all[i].x); (double)x < all[i + 1].x; x++) {
            const int64_t cell = frame_cell(frame, x, all[i].row);
            if (cell < 0)
                continue;
            *loss_m3_s +=
                cell_m2 * max_f(ground_deficit_m_yr(audit->ground, cell), 0) / SECONDS_PER_YEAR;
            if (lake_is_pan(lake)) {
                audit_pan_cell(audit, lake, cell);
                continue;
            }
            audit->seen[cell] |= SEEN_LAKE;
            const double level_m = level_at(audit, cell, lake->level_m);
            if (!is_level || heights_agree(lake->level_m, level_m))
                continue;
            const WaterVertex at = vertex_of(frame, cell);
            audit_fault(audit, RULE_LEVEL, &at,
                        "lake %d has the level %.7g m, and stands at %.7g m", lake->id,
                        lake->level_m, level_m);
            is_level = false;
        }
    }
}

static void audit_shore(WaterAudit *audit, const Lake *lake) {
    const WaterVertex *v = waters_vertex(audit->waters, lake->first);
    for (int64_t i = 0; i < lake->count; i++)
        if (!heights_agree(v[i].z, lake->level_m)) {
            audit_fault(audit, RULE_LEVEL, &v[i],
                        "lake %d has the level %.7g m, and its shore is at %.7g m", lake->id,
                        lake->level_m, v[i].z);
            return;
        }
}

Status audit_lakes(WaterAudit *audit) {
    const WaterGround *g = audit->ground;
    List crossings = {0};
    Status status = OK;
    for (int64_t i = 0; i < audit->waters->lakes.count && !status.failed; i++) {
        const Lake *lake = waters_lake(audit->waters, i);
        audit_shore(audit, lake);
        status = find_crossings(audit, lake, &crossings);
        audit_cells(audit, lake, &crossings);
    }
    list_free(&crossings);
    for (int64_t cell = 0; g->lake && cell < frame_cells(g->frame); cell++)
        if (ground_has_lake(g, cell) && !(audit->seen[cell] & SEEN_LAKE)) {
            const WaterVertex at = vertex_of(g->frame, cell);
            audit_fault(audit, RULE_LEVEL, &at, "a lake's cell lies in no polygon");
            break;
        }
    return status;
}
