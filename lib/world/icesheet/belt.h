/* The rows of a map that hold cold ground, as a window, and the steps that cover it with ice. */
#ifndef GRABEN_WORLD_ICESHEET_BELT_H
#define GRABEN_WORLD_ICESHEET_BELT_H

#include "field/landmass.h"
#include "world/icesheet/icesheet.h"

/* The deviation of the blur by which ice evens out its gains and losses. */
#define ICE_SPREAD_M 80e3

typedef struct {
    const IceSheetOptions *options;
    IceSheetGround ground;
    int64_t cells;
    uint8_t *is_open;   /* to the sky: 0 within a sheet's outline */
    uint8_t *is_valley; /* opened since the climate drew that */
    uint8_t *receivers; /* of the bed */
    float *bed_level_m; /* the bed, with its hollows filled */
    uint8_t *mask;      /* scratch */
    float *spare[3];    /* likewise */
    int64_t valleys, dammed_cells;
    Pool pool;
} IceBelt;

/* How far a cell of land would stand above the snowline, with the ice that spreads onto it. */
float outline_surplus_m(const IceSheetOptions *options, const IceSheetGround *ground, int64_t cell);

/* Sets `is_open` from the climate and the wishes. */
Status outline_find(IceBelt *belt);

/* Fills the hollows of a surface. `receivers` may be NULL. It leaves `mask` 0 at the outlets, and
 * spoils the second spare. */
Status outline_route(IceBelt *belt, const float *height_m, float *level_m, uint8_t *receivers);

/* Opens the bed's way down from a cell. */
void outline_open_valley(IceBelt *belt, int64_t cell);

/* Draws the ice back from those ways, which are one cell wide. */
Status outline_widen_valleys(IceBelt *belt);

/* Writes the heights and the ice of the outline as it is now. */
Status dome_raise(IceBelt *belt);

static inline double patch_km2(const Frame *frame, const Landmass *patch) {
    return landmass_true_cells(frame, patch) * frame->cell_m * frame->cell_m / 1e6;
}

#endif
