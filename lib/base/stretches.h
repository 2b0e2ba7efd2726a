/* A loop that is run again and again over much the same data. Each thread begins with the same
 * share of it every time, and so finds that in its own cache; then it helps with the others'. */
#ifndef GRABEN_BASE_STRETCHES_H
#define GRABEN_BASE_STRETCHES_H

#include <stdint.h>

typedef void StretchWork(void *context, int64_t first, int64_t end);

/* Covers [0, count) once, in stretches. */
void stretches_each(int64_t count, int threads, StretchWork *work, void *context);

#endif
