/* A patch of a drainage that grows by its cheapest neighbour, as rising water does. */
#ifndef GRABEN_WORLD_RIVERS_GROWTH_H
#define GRABEN_WORLD_RIVERS_GROWTH_H

#include "base/heap.h"
#include "world/rivers/drainage.h"

/* Starts as {0}. It borrows the drainage's scratch until growth_end. */
typedef struct {
    List met, taken;                                                     /* of int64_t */
    List queue;                                                          /* of places in `met` */
    float (*cost)(const Drainage *d, int64_t cell, const void *context); /* NULL for the height */
    const void *context;
} Growth;

static inline void growth_meet(const Drainage *d, Growth *growth, int64_t cell) {
    if (d->scratch[cell] || growth->met.refused_bytes > 0)
        return;
    LIST_PUSH(&growth->met, int64_t, cell);
    d->scratch[cell] = growth->met.refused_bytes == 0;
    if (d->scratch[cell])
        queue_push(&growth->queue,
                   growth->cost ? growth->cost(d, cell, growth->context) : d->surface[cell],
                   growth->met.count - 1);
}

/* The cheapest cell that has been met and not yet offered, or -1. */
static inline int64_t growth_next(Growth *growth) {
    float z;
    return growth->queue.count ? ((const int64_t *)growth->met.items)[queue_pop(&growth->queue, &z)]
                               : -1;
}

static inline void growth_take(const Drainage *d, Growth *growth, int64_t cell) {
    LIST_PUSH(&growth->taken, int64_t, cell);
    for (int k = 0; k < NEIGHBOURS; k++)
        growth_meet(d, growth, drainage_step(d, cell, k));
}

static inline void growth_end(const Drainage *d, Growth *growth) {
    for (int64_t i = 0; i < growth->met.count; i++)
        d->scratch[((const int64_t *)growth->met.items)[i]] = 0;
    growth->met.count = growth->taken.count = growth->queue.count = 0;
}

static inline Status growth_free(Growth *growth) {
    const Status met = list_end(&growth->met), taken = list_end(&growth->taken);
    TRY(list_end(&growth->queue));
    return met.failed ? met : taken;
}

#endif
