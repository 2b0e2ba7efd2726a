/* Reading a region's ground: what it spans, and the samples of its files. */
#ifndef GRABEN_EXPORT_ENGINES_SAMPLE_H
#define GRABEN_EXPORT_ENGINES_SAMPLE_H

#include "export/engines/region.h"

/* A band of rows is one thread's job, and what it reads and writes stays in that core's cache. */
enum { BAND_ROWS = 32 };

Posts band_of(Posts posts, int64_t band);

/* Every few bands, gives back the memory of the ground that was read. */
void band_finish(const Region *region, int64_t band);

/* Sets `heights_m`, `missing` and `has_holes` from every vertex. */
Status sample_heights(Region *region);

/* Sets `block_relief_m`, for an engine that has blocks. */
Status sample_blocks(Region *region);

/* Sets an unset `elevation_m` to a round range that holds the heights. Fails if one that is set
 * does not hold them, and names one that would. */
Status sample_fit_elevation(Region *region, const float heights_m[2]);

/* Limits each chunk to so many materials, with fades of that width. */
Status sample_limits(Region *region, int limit, double fade_m, uint64_t favoured, Pool *pool);

/* With the limits applied. Ground that has no materials is all material 0. */
Status sample_mixes(const Region *region, Posts posts, Mix *mixes);

/* 1 where the layer `hole` is set or there is no height. `heights` is filled on the way. */
Status sample_holes(const Region *region, Posts posts, float *heights, uint8_t *holes);

/* The height that a vertex with no data is given: the sea's, if the range allows. */
double sample_missing_m(const Region *region);

uint32_t sample_control_word(Mix mix, bool is_hole);

#endif
