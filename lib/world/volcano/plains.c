/* Silt and ponded lava fill a hollow dead level. This gives them the fall of a flood plain, without
 * which a millimetre of anything laid on the way out would put them all under water. */
#include "flow/lake.h"
#include "flow/lattice.h"
#include "grid/cells.h"
#include "world/volcano/plot.h"

#define PLAIN_SLOPE 5e-4F

enum { PLAIN_OTHER, PLAIN_LEVEL, PLAIN_HELD };

static int64_t receiver_of(const Frame *frame, const uint8_t *receivers, int64_t cell) {
    return receivers[cell] ? frame_neighbour(frame, cell, __builtin_ctz(receivers[cell])) : -1;
}

/* Water keeps its level, and so does its way out. */
static void hold_waters(const VolcanoGround *g, const uint8_t *receivers, const float *filled_m,
                        uint8_t *kinds) {
    for (int64_t i = 0; i < frame_cells(g->frame); i++) {
        const bool is_water = g->lake[i] != LAKE_NONE || filled_m[i] > g->height_m[i] ||
                              (g->course_m && g->course_m[i] > 0);
        for (int64_t cell = i; is_water && cell >= 0 && kinds[cell] != PLAIN_HELD;
             cell = receiver_of(g->frame, receivers, cell))
            kinds[cell] = PLAIN_HELD;
    }
}

/* Raises what drains to a cell, where that is level or has been left below it. */
static void raise_donors(const VolcanoGround *g, const uint8_t *receivers, const uint8_t *kinds,
                         int64_t cell, List *raised) {
    const float breadth = (float)frame_row_breadth(g->frame, frame_centre(g->frame, cell).y);
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t donor = frame_neighbour(g->frame, cell, k);
        if (donor < 0 || kinds[donor] == PLAIN_HELD || receivers[donor] != 1 << (k ^ 4))
            continue;
        const float nearness =
            breadth < 1 ? 1 / neighbour_distance(k, breadth) : neighbour_nearness(k);
        const float least_m = g->height_m[cell] + PLAIN_SLOPE * (float)g->frame->cell_m / nearness;
        if (kinds[donor] == PLAIN_LEVEL ? g->height_m[donor] < least_m
                                        : g->height_m[donor] < g->height_m[cell]) {
            g->height_m[donor] = least_m;
            LIST_PUSH(raised, int64_t, donor);
        }
    }
}

Status plains_grade(const VolcanoGround *g, const uint8_t *receivers, const float *filled_m,
                    uint8_t *kinds) {
    const int64_t cells = frame_cells(g->frame);
    for (int64_t i = 0; i < cells; i++) {
        const int64_t next =
            g->height_m[i] > g->before_m[i] ? receiver_of(g->frame, receivers, i) : -1;
        kinds[i] = next >= 0 && g->height_m[next] == g->height_m[i] ? PLAIN_LEVEL : PLAIN_OTHER;
    }
    hold_waters(g, receivers, filled_m, kinds);
    List raised = {0};
    for (int64_t i = 0; i < cells; i++) {
        const int64_t foot = kinds[i] == PLAIN_LEVEL ? receiver_of(g->frame, receivers, i) : -1;
        if (foot >= 0 && kinds[foot] != PLAIN_LEVEL)
            raise_donors(g, receivers, kinds, foot, &raised);
        while (raised.count)
            raise_donors(g, receivers, kinds, ((const int64_t *)raised.items)[--raised.count],
                         &raised);
    }
    return list_end(&raised);
}
