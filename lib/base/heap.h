/* Binary heaps in a List. A push that finds no memory is dropped, as in any List. */
#ifndef GRABEN_BASE_HEAP_H
#define GRABEN_BASE_HEAP_H

#include "base/memory.h"
#include "base/numeric.h"

typedef bool HeapOrder(const void *first, const void *second);

/* These are always inlined, so that the size and the order cost nothing. */
SIMD_INLINE void heap_push(List *heap, const void *item, size_t size, HeapOrder *precedes) {
    if (heap->count == heap->capacity && !list_reserve(heap, 1, size))
        return;
    char *items = heap->items;
    size_t at = (size_t)heap->count++;
    for (; at && precedes(item, items + (at - 1) / 2 * size); at = (at - 1) / 2)
        memcpy(items + at * size, items + (at - 1) / 2 * size, size);
    memcpy(items + at * size, item, size);
}

SIMD_INLINE void heap_pop(List *heap, void *first, size_t size, HeapOrder *precedes) {
    char *items = heap->items;
    const size_t count = (size_t)--heap->count;
    const char *last = items + count * size;
    memcpy(first, items, size);
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += precedes(items + (child + 1) * size, items + child * size); /* `last` at worst */
        if (!precedes(items + child * size, last))
            break;
        memcpy(items + at * size, items + child * size, size);
    }
    memmove(items + at * size, last, size);
}

/* The priority queue of Dijkstra's method. Each key is a cost above a number of 32 bits, so that
 * ties fall the same way everywhere. */
static inline bool queue_precedes(const void *first, const void *second) {
    return *(const uint64_t *)first < *(const uint64_t *)second;
}

static inline void queue_push(List *queue, float cost, int64_t number) {
    const uint64_t key = (uint64_t)float_rank(cost) << 32 | (uint32_t)number;
    heap_push(queue, &key, sizeof key, queue_precedes);
}

/* Returns the number with the least cost. */
static inline int64_t queue_pop(List *queue, float *cost) {
    uint64_t key;
    heap_pop(queue, &key, sizeof key, queue_precedes);
    *cost = rank_float((uint32_t)(key >> 32));
    return (uint32_t)key;
}

#endif
