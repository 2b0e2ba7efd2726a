/* The priority queue of Dijkstra's method: a List of keys, each a cost above a number, so that ties
 * fall the same way everywhere. */
#ifndef GRABEN_BASE_HEAP_H
#define GRABEN_BASE_HEAP_H

#include "base/memory.h"
#include "base/numeric.h"

static inline void queue_push(List *queue, float cost, int64_t number) {
    if (queue->count == queue->capacity && !list_reserve(queue, 1, sizeof(uint64_t)))
        return;
    const uint64_t key = (uint64_t)float_rank(cost) << 32 | (uint32_t)number;
    uint64_t *keys = queue->items;
    int64_t hole = queue->count++;
    while (hole && key < keys[(hole - 1) / 2]) {
        keys[hole] = keys[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    keys[hole] = key;
}

/* Returns the number with the least cost. */
static inline int64_t queue_pop(List *queue, float *cost) {
    uint64_t *keys = queue->items;
    const int64_t count = --queue->count;
    const uint64_t least = keys[0], moved = keys[count];
    int64_t hole = 0;
    while (2 * hole + 1 < count) {
        const int64_t child = 2 * hole + 1 + (keys[2 * hole + 2] < keys[2 * hole + 1]);
        if (keys[child] >= moved)
            break;
        keys[hole] = keys[child];
        hole = child;
    }
    keys[hole] = moved;
    *cost = rank_float((uint32_t)(least >> 32));
    return (uint32_t)least;
}

/* Frees it, and fails if a push found no memory. */
static inline Status queue_free(List *queue) {
    const Status status = list_status(queue);
    list_free(queue);
    return status;
}

#endif
