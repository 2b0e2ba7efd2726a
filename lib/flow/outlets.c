#include "flow/outlets.h"

void outlets_open_void(const Lattice *lattice, float *height, int64_t x, int64_t y) {
    height[lattice_at(lattice, x, y)] = WALL_HEIGHT;
    for (int i = 0; i < 9; i++) {
        const int64_t column = extend_i64(x + i % 3 - 1, lattice->width, lattice->wrap);
        lattice->kind[lattice_at(lattice, column, y + i / 3 - 1)] = 0;
    }
}

static bool keeps_water(const Lattice *lattice, const float *height, Edges edges, int64_t cell) {
    bool keeps = edges.held && edges.held[cell] & edges.held_bits;
    for (int k = 0; k < NEIGHBOURS; k++)
        keeps |= height[cell + neighbour_offset(k, lattice->stride)] < height[cell];
    return keeps && !edges.always;
}

static void open_lowest_if_closed(const Lattice *lattice, const float *height) {
    int64_t lowest = lattice_at(lattice, 0, 0);
    for (int64_t y = 0; y < lattice->height; y++)
        for (int64_t cell = lattice_at(lattice, 0, y), n = lattice->width; n--; cell++) {
            if (!(lattice->kind[cell] & CELL_FREE))
                return;
            lowest = height[cell] < height[lowest] ? cell : lowest;
        }
    lattice->kind[lowest] = 0;
}

void outlets_open_edges(const Lattice *lattice, float *height, Edges edges) {
    float margin[4];
    for (int side = 0; side < 4; side++)
        margin[side] = edges.is_inland[side] ? -MAX_HEIGHT : WALL_HEIGHT;
    lattice_set_margin(lattice, height, margin);
    for (int side = 0; side < 4; side++) {
        if (edges.is_inland[side] || (side % 2 ? lattice->wrap : lattice->is_pole[side / 2]))
            continue;
        const int64_t first = lattice_at(lattice, side == 1 ? lattice->width - 1 : 0,
                                         side == 2 ? lattice->height - 1 : 0);
        for (int64_t i = 0; i < (side % 2 ? lattice->height : lattice->width); i++) {
            const int64_t cell = first + i * (side % 2 ? lattice->stride : 1);
            if (!keeps_water(lattice, height, edges, cell))
                lattice->kind[cell] = 0;
        }
    }
    if (lattice->wrap && lattice->is_pole[0] && lattice->is_pole[1])
        open_lowest_if_closed(lattice, height);
}
