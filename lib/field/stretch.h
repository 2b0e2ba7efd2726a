/* Stretches of equal bytes, as rows of classes and masks mostly are. */
#ifndef GRABEN_FIELD_STRETCH_H
#define GRABEN_FIELD_STRETCH_H

#include <stdint.h>
#include <string.h>

enum { STRETCH_WORD = sizeof(uint64_t) }; /* the bytes that are compared at once */

/* How many cells from the first have its byte in both rows: from 1 to `most`. */
static inline int64_t stretch_of_both(const uint8_t *a, const uint8_t *b, int64_t most) {
    int64_t count = 1;
    while (count + STRETCH_WORD <= most && !memcmp(a + count - 1, a + count, STRETCH_WORD) &&
           !memcmp(b + count - 1, b + count, STRETCH_WORD))
        count += STRETCH_WORD;
    while (count < most && a[count] == *a && b[count] == *b)
        count++;
    return count;
}

static inline int64_t stretch_of(const uint8_t *bytes, int64_t most) {
    return stretch_of_both(bytes, bytes, most);
}

/* The next cell of `row` after `x`, or `width`. It skips only cells that are like their four
 * neighbours, and never the row's last. */
static inline int64_t stretch_next_edge(const uint8_t *north, const uint8_t *row,
                                        const uint8_t *south, int64_t x, int64_t width) {
    while (x + 1 + STRETCH_WORD < width && !memcmp(row + x + 1, row + x, STRETCH_WORD) &&
           !memcmp(row + x + 1, row + x + 2, STRETCH_WORD) &&
           !memcmp(row + x + 1, north + x + 1, STRETCH_WORD) &&
           !memcmp(row + x + 1, south + x + 1, STRETCH_WORD))
        x += STRETCH_WORD;
    return x + 1;
}

#endif
