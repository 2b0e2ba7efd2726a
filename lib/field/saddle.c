/* As a flood falls, islands appear at the summits and join at the saddles. They join only side to
 * side, since water passes between cells that meet at a corner. */
#include "field/saddle.h"

#include "base/heap.h"
#include "base/sets.h"
#include "grid/cells.h"

Status saddle_rises(const Frame *frame, const float *height_m, float *rise_m) {
    const int64_t cells = frame_cells(frame);
    Pool pool = {0};
    uint32_t *islands = POOL_ARRAY(&pool, uint32_t, cells);
    float *summit_m = POOL_ARRAY(&pool, float, cells); /* by an island's root */
    uint8_t *is_dry = POOL_ARRAY(&pool, uint8_t, cells);
    const Status status = pool_status(&pool);
    List queue = {0};
    for (int64_t cell = 0; cell < cells && !status.failed; cell++) {
        islands[cell] = (uint32_t)cell;
        summit_m[cell] = height_m[cell];
        if (!isnan(height_m[cell]))
            queue_push(&queue, -height_m[cell], cell);
    }
    while (queue.count) {
        float depth_m;
        const int64_t cell = queue_pop(&queue, &depth_m);
        is_dry[cell] = 1;
        for (int k = 0; k < NEIGHBOURS; k += 2) {
            const int64_t next = frame_neighbour(frame, cell, k);
            if (next < 0 || !is_dry[next] || sets_root(islands, next) == sets_root(islands, cell))
                continue;
            const float own_m = summit_m[sets_root(islands, cell)],
                        other_m = summit_m[sets_root(islands, next)];
            rise_m[cell] = max_f(rise_m[cell], min_f(own_m, other_m) - height_m[cell]);
            sets_join(islands, cell, next);
            summit_m[sets_root(islands, cell)] = max_f(own_m, other_m);
        }
    }
    pool_free(&pool);
    TRY(list_end(&queue));
    return status;
}
