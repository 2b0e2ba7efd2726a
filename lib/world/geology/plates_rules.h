/* What the files that make plates share. */
#ifndef GRABEN_WORLD_GEOLOGY_PLATES_RULES_H
#define GRABEN_WORLD_GEOLOGY_PLATES_RULES_H

#include "grid/sphere.h"
#include "world/geology/plates.h"

#define GLOBE_RADIUS (1 / (2 * PI)) /* in world widths */

enum { PLATES_PIECE = 1024 };

/* The shorter way, if `period` is 1 and not 0. */
SIMD_INLINE float eastward(float from, float to, float period) {
    const float east = to - from;
    return east - period * (float)floor_i32(east + 0.5F);
}

static inline float period_of(const Frame *frame) {
    return frame->wrap && !frame->sphere;
}

/* The places of a frame's cells, as a Plate has them. */
typedef struct {
    const Frame *frame;
    double row_step;
    Vec2f *meridians; /* on a sphere, the cosine and sine of each column's longitude */
} Places;

typedef struct {
    float along[3][PLATES_PIECE];
} PlaceRun;

Status places_make(const Tectonics *t, const Frame *frame, Pool *pool, Places *places);

/* Those of at most PLATES_PIECE cells, eastward from (x, y). */
void places_read(const Places *places, int64_t x, int64_t y, int64_t count, PlaceRun *piece);

/* The plates at places that have been bent. */
void tectonics_nearest(const Tectonics *t, const PlaceRun *bent, int64_t count, uint8_t *result);

/* The side of a cell, between two plates. */
typedef struct {
    const Plate *a, *b; /* to its west or north, and beyond it */
    float x, y;         /* in cells from the frame's corner */
    Vec3 place;
    Vec2f normal;  /* of the boundary, east and south, from `a` to `b` */
    float length;  /* along the boundary, so that a diagonal weighs no more than a row */
    float closing; /* negative where they part */
    float speed;   /* of one past the other */
} PlateContact;

/* Appends each in a whole world to a List of PlateContact. */
Status contacts_find(const Tectonics *t, const Frame *frame, const uint8_t *plate, List *contacts);

/* Adds to the cell that is `behind` cells along a contact's normal, so that a blur spreads it. */
void contact_drop(const Frame *frame, const PlateContact *contact, float behind, float amount,
                  float *field);

/* Blurs what was dropped, so that a line of sources of 1 peaks at 1, and varies it along its
 * length. */
Status contacts_spread(const Tectonics *t, const Frame *frame, double sigma_belts, float *field);

Plate globe_place(bool is_continent, float u, float v);

/* `offset` is east, and toward the equator. */
Plate globe_place_beside(const Plate *mate, Vec2 offset);

/* East and south, and as long as the chord between them. */
Vec2f globe_bearing(const Plate *from, const Plate *to);

/* The turning that gives a plate its velocity at its seed. */
Vec3 globe_spin(const Plate *plate, uint32_t seed);

/* Fills in a contact that has its plates and its `x` and `y`. */
void globe_measure(const Frame *globe, bool is_level, PlateContact *contact);
Vec2f globe_behind(const Frame *globe, const PlateContact *contact, float cells);

#endif
