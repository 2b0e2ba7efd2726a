/* The open edges of given ground. Their cells keep their heights and take the water that reaches
 * them, as if the land went on beyond. */
#include "world/solver/level.h"

typedef struct {
    int64_t cell, inner;
    float step_m; /* the most that it may stand above the cell inside it */
} RimCell;

/* Edges are held only where there is no sea, so the box is the whole map. */
Status level_hold_edges(Level *level) {
    const Lattice *lattice = &level->lattice;
    const float critical_m = (float)level->problem->options->critical_slope * level->law.cell_m;
    const int64_t inward[4] = {lattice->stride, -1, -lattice->stride, 1};
    for (int side = 0; side < 4; side++) {
        const int64_t first = lattice_at(lattice, side == 1 ? lattice->width - 1 : 0,
                                         side == 2 ? lattice->height - 1 : 0);
        const int64_t count = side % 2 ? lattice->height : lattice->width;
        for (int64_t i = 0; level->problem->is_held[side] && i < count; i++) {
            const int64_t cell = first + i * (side % 2 ? lattice->stride : 1),
                          inner = cell + inward[side];
            const float step_m = just_above(level->height[cell] - level->height[inner]);
            lattice->kind[cell] &= (uint8_t)~CELL_FREE;
            LIST_PUSH(&level->rim, RimCell, (RimCell){cell, inner, max_f(step_m, critical_m)});
        }
    }
    return list_status(&level->rim);
}

void level_slump_edges(const Level *level) {
    const RimCell *rim = level->rim.items;
    float *height = level->height;
    for (int64_t i = 0; i < level->rim.count; i++)
        height[rim[i].cell] = min_f(height[rim[i].cell], height[rim[i].inner] + rim[i].step_m);
}
