/* Moving solved ground by a smooth amount, while its water keeps running the way that it did. */
#include "base/parallel.h"
#include "flow/network.h"
#include "world/dissect/tier.h"

#define LEAST_FALL_SHARE 0.25F /* of a cell's old fall: a river that is tilted back aggrades */

typedef struct {
    Lattice lattice;
    Network network;
    float *old_m, *new_m;
    Pool pool;
} Tilt;

static void keep_falling(void *context, const int64_t *cells, int count) {
    const Tilt *t = context;
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i];
        float least_m = INFINITY;
        for (int k = 0; k < NEIGHBOURS; k++)
            if (t->network.receivers[cell] & 1 << k) {
                const int64_t below = lattice_beside(&t->lattice, cell, k);
                const float fall_m = LEAST_FALL_SHARE * (t->old_m[cell] - t->old_m[below]);
                least_m = min_f(least_m, just_above(t->new_m[below] + fall_m));
            }
        t->new_m[cell] = isinf(least_m) ? t->new_m[cell] : max_f(t->new_m[cell], least_m);
    }
}

static Status tilt_with(Tilt *t, const uint8_t *outlets, const float *rise_m, Tier *tier) {
    const Frame *frame = &tier->frame;
    TRY(lattice_create(&t->lattice, frame->width, frame->height, frame->wrap, &t->pool));
    t->old_m = POOL_ARRAY(&t->pool, float, t->lattice.size);
    t->new_m = POOL_ARRAY(&t->pool, float, t->lattice.size);
    float *bed_m = t->new_m;
    TRY(network_create(&t->network, &t->lattice, &t->pool));
    TRY(pool_status(&t->pool));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, i = y * frame->width; x < frame->width; x++, i++) {
            const int64_t cell = lattice_at(&t->lattice, x, y);
            t->lattice.kind[cell] = tier->land[i] && !outlets[i] ? CELL_FREE : 0;
            bed_m[cell] = tier->height_m[i];
        }
    lattice_finish(&t->lattice);
    TRY(network_fill_and_link(&t->network, bed_m, t->old_m, false));
    TRY(network_accumulate(&t->network, t->old_m, (Split){1, INFINITY}, NULL));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, i = y * frame->width; x < frame->width; x++, i++)
            t->new_m[lattice_at(&t->lattice, x, y)] += tier->land[i] ? rise_m[i] : 0;
    network_climb(&t->network, (Reads){t->new_m, sizeof(float), t->old_m}, keep_falling, t);
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        memcpy(tier->height_m + y * frame->width, t->new_m + lattice_at(&t->lattice, 0, y),
               (size_t)frame->width * sizeof(float));
    return OK;
}

Status tier_tilt(const uint8_t *outlets, const float *rise_m, Tier *tier) {
    Tilt tilt = {0};
    const Status status = tilt_with(&tilt, outlets, rise_m, tier);
    network_free(&tilt.network);
    pool_free(&tilt.pool);
    return status;
}
