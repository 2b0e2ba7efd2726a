/* Shores and the sea floor, over a whole world. graben-coast(1) describes the model. */
#ifndef GRABEN_WORLD_COAST_COAST_H
#define GRABEN_WORLD_COAST_COAST_H

#include "grid/frame.h"

typedef struct {
    double break_m;       /* depth of the shelf's edge */
    double depth_m;       /* of the abyss, where no layer gives one */
    double deepest_m;     /* that the floor's relief may reach, or 0 */
    double margin_m;      /* the most that shelf and slope span together */
    double fetch_m;       /* of open water that raises full surf */
    double swell_deg;     /* where the strongest waves come from, clockwise from north */
    double retreat_m;     /* of a fully exposed cliff in rock of erodibility 1 */
    double beach_m;       /* width of a full beach */
    double drift_m;       /* how far sand travels along the shore */
    double delta_m;       /* length of the largest delta */
    double river_yield_m; /* the sediment of each m3/yr of discharge, in m3 */
    double strength;      /* scales the usual values of the last five, but for the drift */
    double mud_fill;      /* of the sea's room; taken if the sediment asks for about as much */
    double noise;         /* 0 to 1 */
    int64_t seed;
} CoastOptions;

/* Gives each length that is NaN a value that suits the world's size, then checks the limits. */
Status coast_settle(const Frame *frame, CoastOptions *options);

typedef struct {
    const Frame *frame;
    const float *old_height_m;
    const uint8_t *old_land;
    const float *depth_m, *discharge_m3_yr, *erodibility, *course_m; /* each may be NULL */
    const float *seabed;  /* or NULL: what plates multiply the depth by */
    const float *floor_m; /* or NULL: surveyed heights of the sea floor, and NaN elsewhere */
    const uint8_t *jitter, *lake; /* and these */

    /* The results, which start zeroed. */
    float *height_m;
    uint8_t *land;
    uint16_t *sediment_cm;
    uint8_t *exposure;     /* 255 is full surf */
    uint8_t *distributary; /* bit k: an arm of a delta runs to neighbour k, as in flow/lattice.h */

    /* If given, it is told of each input that will not be read again. */
    void (*done_with)(void *context, const void *input);
    void *context;
} CoastData;

enum { COAST_DEPTH_BANDS = 4 };

/* The depth at which each band but the last ends. */
static inline float coast_band_end_m(int band) {
    return (const float[]){50, 200, 1000}[band];
}

typedef struct {
    double cliffs_m3, rivers_m3;          /* supplied */
    double beaches_m3, deltas_m3, mud_m3; /* laid down, each summed from the heights */
    double surplus_m3;                    /* for which the sea had no room */
    double mud_fill;
    int64_t deltas;
    int64_t replaced_cells; /* of sea that had a height of its own */
    /* Areas, in the cells of the equator. */
    double lost_cells, gained_cells; /* of land */
    double sea_cells, band_cells[COAST_DEPTH_BANDS];
    double raised_m; /* the most that `deepest_m` took off the floor's relief */
} CoastReport;

Status coast_shape(const CoastOptions *options, const CoastData *data, CoastReport *report);

#endif
