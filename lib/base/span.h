/* Consecutive indices, given by their end or by their count. */
#ifndef GRABEN_BASE_SPAN_H
#define GRABEN_BASE_SPAN_H

#include <stdint.h>

typedef struct {
    int64_t first, end; /* the end is not included */
} Span;

typedef struct {
    int64_t first, count;
} Range;

#endif
