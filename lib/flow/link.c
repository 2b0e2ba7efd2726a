/* Choosing each cell's receivers. */
#include "flow/network.h"

#include "base/parallel.h"
#include "flow/fill.h"
#include "flow/flats.h"

SIMD_INLINE int32_t lower_neighbours(const float *z, int64_t stride) {
    int32_t receivers = 0;
    UNROLLED
    for (int k = 0; k < NEIGHBOURS; k++)
        receivers |= z[neighbour_offset(k, stride)] < *z ? 1 << k : 0;
    return receivers;
}

SIMD_INLINE int32_t steepest_neighbour(const float *z, int64_t stride, float breadth) {
    int32_t receiver = 0;
    float steepest = 0;
    UNROLLED
    for (int k = 0; k < NEIGHBOURS; k++) {
        const float slope =
            (*z - z[neighbour_offset(k, stride)]) * (1 / neighbour_distance(k, breadth));
        receiver = slope > steepest ? 1 << k : receiver;
        steepest = max_f(steepest, slope);
    }
    return receiver;
}

SIMD_INLINE Links link_cells(const float *z, const uint8_t *kind, int64_t stride, int64_t count,
                             float breadth, bool single, uint8_t *receivers) {
    int32_t stuck = 0, changed = 0;
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        const int32_t is_free = kind[x] & CELL_FREE;
        const int32_t found = -is_free & (single ? steepest_neighbour(z + x, stride, breadth)
                                                 : lower_neighbours(z + x, stride));
        stuck += is_free & (found == 0);
        changed += found != receivers[x];
        receivers[x] = (uint8_t)found;
    }
    return (Links){stuck, changed};
}

SIMD_KERNEL(link_row,
            (const float *z, const uint8_t *kind, int64_t stride, int64_t count, float breadth,
             bool single, uint8_t *receivers, Links *links),
            (z, kind, stride, count, breadth, single, receivers, links)) {
    *links = single ? link_cells(z, kind, stride, count, breadth, true, receivers)
                    : link_cells(z, kind, stride, count, breadth, false, receivers);
}

Links network_link(Network *network, float *height, bool single) {
    const Lattice *lattice = network->lattice;
    int64_t stuck = 0, changed = 0;
    lattice_mirror(lattice, height, sizeof *height);
    PARALLEL_FOR_WITH(y, 0, lattice->height, lattice->size, reduction(+ : stuck, changed)) {
        const Span span = lattice->spans[y];
        const int64_t at = lattice_at(lattice, span.first, y);
        Links links;
        link_row(height + at, lattice->kind + at, lattice->stride, span.end - span.first,
                 lattice_breadth(lattice, at), single, network->receivers + at, &links);
        stuck += links.stuck;
        changed += links.changed;
    }
    return (Links){stuck, changed};
}

Status network_fill_and_link(Network *network, float *bed, float *filled, bool single) {
    const Lattice *lattice = network->lattice;
    lattice_mirror(lattice, bed, sizeof *bed);
    TRY(flow_fill(lattice, bed, filled, network->order, network->receivers));
    memory_set(network->receivers, 0, lattice->size);
    if (network_link(network, filled, single).stuck == 0)
        return OK;
    return flow_drain_flats(lattice, filled, bed, network->column, network->row,
                            network->receivers);
}
