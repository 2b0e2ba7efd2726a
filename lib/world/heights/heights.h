/* A heightmap as the ground of a world. graben-heights(1) gives the rules. */
#ifndef GRABEN_WORLD_HEIGHTS_HEIGHTS_H
#define GRABEN_WORLD_HEIGHTS_HEIGHTS_H

#include "grid/frame.h"

#define HEIGHTS_SEAS "open|all|none"
enum { SEA_OPEN, SEA_ALL, SEA_NONE };

typedef struct {
    int64_t filled_cells, drowned_cells; /* of voids */
    int64_t first_filled;
    int64_t sea_cells;
    double sea_share; /* by area */
    bool is_sea_flat; /* so that it says nothing of its floor */
} HeightsReport;

/* Gives every void a height, in place, and finds the land. */
Status heights_mend(const Frame *frame, int sea, float *height_m, uint8_t *land,
                    HeightsReport *report);

typedef struct {
    const Frame *frame;
    float *height_m;
    uint8_t *land;
    float *floor_m; /* or NULL */
} HeightsGround;

/* Gives `to` the land of `from`, with the sea at 0 and its heights in floor_m. It spoils `from`,
 * which has no floor_m of its own. */
Status heights_regrid(const HeightsGround *from, const HeightsGround *to);

/* Fails unless a painting of that many pixels has about the shape of the frame. */
Status heights_check_shape(const Frame *frame, int64_t width, int64_t height);

/* Where `painted_land` is wrong, gives cells the nearest class of their own side, if there is one.
 */
Status heights_settle_classes(const Frame *frame, const uint8_t *land, const uint8_t *painted_land,
                              uint8_t *classes, int64_t *changed);

/* The erosion that suits mended ground, and why. It `is_placed` if its file had a coordinate
 * system. */
typedef struct {
    double erosion;
    const char *reason;
} ErosionGuess;
Status heights_guess_erosion(const HeightsGround *ground, bool is_placed, ErosionGuess *guess);

#endif
