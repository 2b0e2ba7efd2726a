/* The search for walls and fins. Each test marks single cells, which rough ground passes here and
 * there by chance, so only a long string of marked cells is a fault. */
#ifndef GRABEN_MEASURE_AUDIT_WALLS_H
#define GRABEN_MEASURE_AUDIT_WALLS_H

#include "measure/audit/audit.h"

/* However large the cells, a step this high counts as steep. */
#define WALL_ANY_HEIGHT_M 1000.0F

enum { WALL_MOST_TESTS = 8 };

typedef struct {
    const WaterAudit *audit;
    const Frame *frame;
    uint8_t *marks;                       /* bit i: the cell passes test i */
    float *height_m;                      /* of each marked cell, above the ground beside it */
    int64_t least_cells[WALL_MOST_TESTS]; /* the length of a string that is a fault, by test */
} Walls;

static inline bool walls_is_water(const Walls *walls, int64_t cell) {
    const WaterGround *g = walls->audit->ground;
    return cell >= 0 && ((g->land && !g->land[cell]) || walls->audit->seen[cell] & SEEN_LAKE);
}

/* Of the ground, or of the sea or the lake on it; NaN off the map. */
static inline float walls_surface_m(const Walls *walls, int64_t cell) {
    const WaterGround *g = walls->audit->ground;
    if (!walls_is_water(walls, cell))
        return cell < 0 ? NAN : g->height[cell];
    if (g->land && !g->land[cell])
        return 0;
    if (ground_has_lake(g, cell))
        return g->lake_level[cell];
    return g->height[cell] + (walls->audit->water_m ? walls->audit->water_m[cell] : 0);
}

static inline void walls_mark(const Walls *walls, int64_t cell, int test, float height_m) {
    walls->marks[cell] |= (uint8_t)(1 << test);
    walls->height_m[cell] = max_f(walls->height_m[cell], height_m);
}

/* Each marks the cells and sets the lengths: for thin ground, and for rivers above their ground. */
void walls_mark_fins(Walls *walls);
void walls_mark_rivers(Walls *walls);

#endif
