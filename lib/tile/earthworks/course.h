/* The world's rivers as segments over a tile, with the shape that each has there: how it swells and
 * bends, how far it has planed its valley, where it falls, and the loops that it has left. */
#ifndef GRABEN_TILE_EARTHWORKS_COURSE_H
#define GRABEN_TILE_EARTHWORKS_COURSE_H

#include "grid/frame.h"
#include "mosaic/water/waters.h"

typedef enum { CHANNEL_RIVER, CHANNEL_OXBOW, CHANNEL_DRY } ChannelKind;

enum { CHANNEL_TREADS = 2 }; /* the floodplain and the terrace above it */

/* One end of a segment. Its place is in cells from the frame's first sample, and is a multiple of
 * 1/256, so that its distance from a sample is the same in every frame. */
typedef struct {
    double x, y;
    float surface_m, half_width_m, depth_m;
    float lowland; /* from 0 in a torrent to 1 on a plain */
    float levee_m;
    float bend;                       /* up to 1 where it turns hard right, and -1 left */
    float step;                       /* the share of the next segment's drop that is a fall */
    float tread_m[CHANNEL_TREADS][2]; /* how far each reaches from the left bank and the right */
    float scroll;                     /* the bend of the whole meander, as `bend` is of the bank */
    int16_t kind;
    int16_t is_dry; /* a river's bed that holds no water */
    int32_t reach;  /* its id */
} ChannelEnd;

typedef struct {
    ChannelEnd from, to;
} ChannelSegment;

/* How far from the water a bank is shaped. */
float channel_bank_m(float half_width_m, float cell_m);

/* How far from its line a segment changes anything. */
double channel_span_cells(const Frame *frame, const ChannelSegment *segment);

#define CHANNEL_RISER_M 14.0F /* past a tread, the room for the scarp behind it */

/* The box that holds every river that can change a frame. */
Extent channel_box(const Frame *frame);

/* Appends the segments that can change a frame. */
Status channel_segments(const Frame *frame, const Waters *waters, List *segments);

#endif
