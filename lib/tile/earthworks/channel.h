/* River channels at a tile's spacing. A sample depends only on its own ground and on the rivers. */
#ifndef GRABEN_TILE_EARTHWORKS_CHANNEL_H
#define GRABEN_TILE_EARTHWORKS_CHANNEL_H

#include "grid/frame.h"
#include "mosaic/water/waters.h"

/* One end of a segment of river. Its place is in cells from the frame's first sample, and is a
 * multiple of 1/256, so that its distance from a sample is the same in every frame. */
typedef struct {
    double x, y;
    float surface_m, half_width_m, depth_m;
    int32_t reach; /* its id */
} ChannelEnd;

typedef struct {
    ChannelEnd from, to;
} ChannelSegment;

/* The box that holds every river that can change a frame. */
Extent channel_box(const Frame *frame);

/* Appends the segments that can change a frame. */
Status channel_segments(const Frame *frame, const Waters *waters, List *segments);

/* Cuts the beds and banks, and fills the beds. `water_m` is depth: lakes and the sea keep their
 * levels. */
Status channel_cut(const Frame *frame, const List *segments, float *height_m, float *water_m);

/* The first sample along a segment that was wet `before`, and where all its width is dry `after`;
 * -1 if there is none. */
int64_t channel_find_dam(const Frame *frame, const ChannelSegment *segment, const float *before_m,
                         const float *after_m);

#endif
