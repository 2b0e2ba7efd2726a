/* Which mark of an overlay lies at each sample of a finer grid. */
#ifndef GRABEN_WORLD_EARTHWORKS_AREAS_H
#define GRABEN_WORLD_EARTHWORKS_AREAS_H

#include "field/noise.h"
#include "world/earthworks/earthworks.h"

/* A sample depends on the four pixels round it, and on this many more on each side. */
enum { AREAS_REACH_PX = 3, AREAS_OCTAVES = 4, AREAS_MAX_RUN = 64 };

typedef struct {
    const Frame *frame;
    const Earthworks *works;
    uint8_t *marks; /* of the overlay's pixels */
    Noise noises[AREAS_OCTAVES][2];
    int octaves;
} Areas;

Status areas_start(Areas *areas, const Frame *frame, const Earthworks *works, Pool *pool);

/* The marks of up to AREAS_MAX_RUN samples, from (x, y) of the frame eastward. */
void areas_read(const Areas *areas, int64_t x, int64_t y, int64_t count, uint8_t *marks);

#endif
