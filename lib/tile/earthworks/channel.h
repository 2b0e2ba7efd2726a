/* River channels at a tile's spacing. A sample depends only on its own ground and on the rivers. */
#ifndef GRABEN_TILE_EARTHWORKS_CHANNEL_H
#define GRABEN_TILE_EARTHWORKS_CHANNEL_H

#include "tile/earthworks/course.h"

/* Cuts the beds and banks, and fills the beds. `water_m` is depth: lakes and the sea keep their
 * levels. Where `calm`, which may be NULL, is 255, a river has only its bed and banks. A dry
 * bed gets no water, and is 255 in `sand`, which may be NULL. */
Status channel_cut(const Frame *frame, const List *segments, const uint8_t *calm, float *height_m,
                   float *water_m, uint8_t *sand);

/* The first sample along a segment that was wet `before`, and where all its width is dry `after`;
 * -1 if there is none. */
int64_t channel_find_dam(const Frame *frame, const ChannelSegment *segment, const float *before_m,
                         const float *after_m);

#endif
