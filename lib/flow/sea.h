/* Where the sea is on ground that does not say, and which of its basins stay dry. */
#ifndef GRABEN_FLOW_SEA_H
#define GRABEN_FLOW_SEA_H

#include "grid/frame.h"

/* Whether the tools would differ over ground that has no land layer: some of it is below 0 m, or
 * more than a speck is at 0 m. */
bool sea_is_in_doubt(const Frame *frame, const float *height);

/* The sea is ground at or below 0 m that joins an edge of the map, or a hole that does. On a whole
 * globe it is each stretch of such ground that is the size of a sea. A map with nothing above 0 m
 * has none. `land` gets 0 there and in those holes, and 1 elsewhere. */
Status sea_find(const Frame *frame, const float *height, uint8_t *land);

/* How much is sea, and how much lies as low but is not, for a message. */
typedef struct {
    char text[96];
    bool has_low_land;
} SeaShare;
SeaShare sea_share(const Frame *frame, const float *height, const uint8_t *land);

/* Ends the rivers of each hollow that is deeper than `depth_m` on its floor, which becomes a closed
 * lake with no depth. `lake` and `level_m` keep the lakes that they have. */
Status sea_close_basins(const Frame *frame, const float *height, const uint8_t *land,
                        double depth_m, uint8_t *lake, float *level_m, int64_t *count);

#endif
