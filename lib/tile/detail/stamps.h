/* Landforms as shapes that can be stamped on a lattice of any spacing. Their edges are straight
 * lines in no direction of any grid, and stay sharp however fine the samples. */
#ifndef GRABEN_TILE_DETAIL_STAMPS_H
#define GRABEN_TILE_DETAIL_STAMPS_H

#include "base/memory.h"
#include "grid/frame.h"

/* A stamp's place. It is the same from either side of the seam, but for `turn`. */
typedef struct {
    double east_m, north_m;
    int32_t turn;  /* how many times round the world it lies from there */
    float reach_m; /* the stamp changes nothing further off than this, along either axis */
} Anchor;

/* The place `east` and `south` cells from the centre of a frame's cell. */
Anchor anchor_at(const Frame *frame, int64_t x, int64_t y, float east, float south);

typedef struct {
    float radius_m;
    float depth_m; /* for a stream, of its bed below its banks */
    float bed_m;   /* a stream's only */
} StrokeEnd;

/* A stretch of a gully, a fan or a stream. */
typedef struct {
    Anchor middle;
    float east_m, south_m; /* from its head to its foot */
    StrokeEnd head, foot;
    /* Its section is u (1 + (1 - u) (a + b u)), as u goes from 0 at the rim to 1 on the axis. */
    float a, b;
    float mark; /* what it leaves beside its depth: for a stream, the area that it drains */
} LandStroke;

/* Sets a section between a V with straight sides, one with convex shoulders, and a rounded trough.
 */
static inline void stroke_set_section(LandStroke *stroke, float straight, float rounded) {
    stroke->a = (straight - 1) * (1 - rounded) - rounded;
    stroke->b = 2 * rounded;
}

/* Gives a stroke its place, from its ends in cells from a frame's cell. Set its radii first. */
void stroke_place(LandStroke *stroke, const Frame *frame, int64_t x, int64_t y, const float head[2],
                  const float foot[2]);

enum { CRAG_FACES = 6 };

/* A block of rock: the least of its faces, each a plane above the ground that it stands on. */
typedef struct {
    Anchor middle;
    float height_m[CRAG_FACES], east[CRAG_FACES], south[CRAG_FACES];
} Crag;

/* Stamps of one kind, in sheaves that threads fill and that a band of rows can skip. */
typedef struct {
    List items;
    double south_m, north_m;
} Sheaf;

typedef struct {
    Sheaf *sheaves;
    int64_t count;
} Stamps;

Status stamps_begin(Stamps *stamps, int64_t sheaves, Pool *pool);

/* Call when all are added. `size` is a LandStroke's or a Crag's. */
Status stamps_finish(Stamps *stamps, size_t size);
void stamps_free(Stamps *stamps);

/* Rows of a frame that are being stamped. Each plane has STAMP_LANES spare floats after a row. */
enum { STAMP_LANES = 16 };
typedef struct {
    const Frame *frame;
    int64_t top, bottom, pitch;
} StampBand;

/* Each keeps the greatest that any stamp gives, so their order is free. `marks` gets a stroke's
 * mark on its axis, falling to 0 at its rim. */
void stamp_strokes(const Stamps *strokes, const StampBand *band, float *depth_m, float *marks);
void stamp_crags(const Stamps *crags, const StampBand *band, float *height_m);

/* A stream draws the ground down to its bed, from this far off at least. `area_m2` is set along its
 * thread. */
#define STREAM_NOTCH_M 12.0F
void stamp_streams(const Stamps *streams, const StampBand *band, const float *ground_m,
                   float *depth_m, float *area_m2);

#endif
