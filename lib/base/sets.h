/* Disjoint sets (union-find). Each item has a parent, and starts as its own. The least item of a
 * set is its root, so labels do not depend on the order of the joins. */
#ifndef GRABEN_BASE_SETS_H
#define GRABEN_BASE_SETS_H

#include <stddef.h>
#include <stdint.h>

/* For parents that are members of structs, `size` bytes apart. */
static inline uint32_t sets_root_among(uint32_t *first_parent, size_t size, uint32_t item) {
    for (char *first = (char *)first_parent;;) {
        uint32_t *parent = (uint32_t *)(first + item * size);
        if (*parent == item)
            return item;
        item = *parent = *(uint32_t *)(first + *parent * size);
    }
}

static inline uint32_t sets_root(uint32_t *parents, int64_t item) {
    return sets_root_among(parents, sizeof *parents, (uint32_t)item);
}

static inline void sets_join(uint32_t *parents, int64_t a, int64_t b) {
    const uint32_t p = sets_root(parents, a), q = sets_root(parents, b);
    parents[p > q ? p : q] = p < q ? p : q;
}

static inline void sets_start(uint32_t *parents, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        parents[i] = (uint32_t)i;
}

#endif
