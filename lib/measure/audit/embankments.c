/* Rivers that stand above the ground beside them. A natural one may do so a little, on a fan or
 * behind a high bank. A drawn one is to be the lowest way down its valley. */
#include "measure/audit/walls.h"

enum { TEST_EMBANKED, TEST_PERCHED };

enum { EMBANKED_CELLS = 16, SIDE_CELLS = 16 }; /* the least length, and how far each side is read */
#define EMBANKMENT_SLOPE 0.15F                 /* steeper than the side of any fan */
#define BANK_RATIO 5.0F                        /* of the drop to the height of the bank */

enum { PERCHED_CELLS = 12, VALLEY_CELLS = 4 };
#define PERCH_SHARE 0.02F /* of the tolerance */

/* How far the ground falls below a river on one side, where it does so steeply and by much more
 * than the bank in between is high; or 0. */
static float embankment_m(const Walls *walls, Vec3 at, double east, double south) {
    float bank_m = 0, most_m = 0;
    for (int i = 1; i <= SIDE_CELLS; i++) {
        const Vec3 beside = {at.x + i * east, at.y + i * south, 0};
        const float drop_m =
            (float)at.z - walls_surface_m(walls, frame_cell_at(walls->frame, beside));
        if (isnan(drop_m))
            break;
        bank_m = max_f(bank_m, -drop_m);
        if (drop_m >= max_f(BANK_RATIO * bank_m, (float)walls->audit->tolerance_m) &&
            drop_m >=
                min_f(EMBANKMENT_SLOPE * (float)(i * walls->frame->cell_m), WALL_ANY_HEIGHT_M))
            most_m = max_f(most_m, drop_m);
    }
    return most_m;
}

static void mark_embanked(const Walls *walls, const Reach *reach) {
    const WaterVertex *v = waters_vertex(walls->audit->waters, reach->first);
    for (int64_t i = 1; i < reach->count; i++) {
        const Vec3 from = audit_point(walls->audit, &v[i - 1]),
                   to = audit_point(walls->audit, &v[i]);
        const double length = point_distance(from, to);
        for (int64_t step = 0; (double)step < length; step++) {
            const Vec3 at = point_between(from, to, (double)step / length);
            const double east = (to.y - from.y) / length, south = (from.x - to.x) / length;
            const float left_m = embankment_m(walls, at, east, south);
            const float drop_m =
                left_m > 0 ? min_f(left_m, embankment_m(walls, at, -east, -south)) : 0;
            if (drop_m > 0 && frame_cell_at(walls->frame, at) >= 0)
                walls_mark(walls, frame_cell_at(walls->frame, at), TEST_EMBANKED, drop_m);
        }
    }
}

/* Ground beside a drawn river may be lower than it only by lying above other water near by:
 * the same river downstream, another drawn one, a lake or the sea. */
static void mark_perched(const Walls *walls, int64_t cell) {
    enum { REACH = 2 * VALLEY_CELLS };
    const Frame *frame = walls->frame;
    float ground_m = INFINITY, water_m = INFINITY;
    for (int64_t y = -REACH; y <= REACH; y++)
        for (int64_t x = -REACH; x <= REACH; x++) {
            const int64_t other =
                frame_cell(frame, cell % frame->width + x, cell / frame->width + y);
            if (other < 0)
                continue;
            if (walls->audit->ground->course_m[other] > 0 || walls_is_water(walls, other))
                water_m = min_f(walls_surface_m(walls, other), water_m);
            else if (x * x + y * y <= (int64_t)VALLEY_CELLS * VALLEY_CELLS)
                ground_m = min_f(walls_surface_m(walls, other), ground_m);
        }
    if (water_m - ground_m > PERCH_SHARE * walls->audit->tolerance_m)
        walls_mark(walls, cell, TEST_PERCHED, walls_surface_m(walls, cell) - ground_m);
}

void walls_mark_rivers(Walls *walls) {
    const WaterAudit *audit = walls->audit;
    walls->least_cells[TEST_EMBANKED] = EMBANKED_CELLS;
    walls->least_cells[TEST_PERCHED] = PERCHED_CELLS;
    for (int64_t i = 0; i < audit->waters->reaches.count; i++)
        mark_embanked(walls, waters_reach(audit->waters, i));
    for (int64_t cell = 0; audit->ground->course_m && cell < frame_cells(walls->frame); cell++)
        if (audit->ground->course_m[cell] > 0 && !walls_is_water(walls, cell))
            mark_perched(walls, cell);
}
