/* What the stages of coast_shape share. They run in the order of this file. */
#ifndef GRABEN_WORLD_COAST_SHORE_H
#define GRABEN_WORLD_COAST_SHORE_H

#include "field/fractal.h"
#include "world/coast/coast.h"
#include "world/coast/discs.h"

#define SHALLOWEST_M 0.05F /* of any sea cell */

/* The values of the land layer while the stages run. */
enum { SEA, LAND, NEW_LAND };

enum {
    NOISE_SHELF,
    NOISE_SLOPE,
    NOISE_ABYSS,
    NOISE_CLIFF,
    NOISE_ARMS,
    NOISE_LOBES,
    NOISE_SWALES,
    NOISE_BRUSH,
    NOISE_SWELL,
    NOISE_ROUGH,
    NOISE_SEAMOUNTS
};

/* A river mouth that builds a delta. */
typedef struct {
    const Chain *chain;
    int64_t slot;
    float length; /* in cells */
} Mouth;

typedef struct {
    const CoastOptions *options;
    const CoastData *data;
    const Frame *frame;
    CoastReport *report;
    Pool pool;
    Waterline line; /* as it was before anything moved */

    /* One for each slot. Lengths are in cells. */
    Vec2f *point;  /* on the shore, free of the grid's stairs; it retreats with its cliff */
    Vec2f *normal; /* seaward */
    float *length;
    float *exposure; /* 0 to 1 */
    float *freedom;  /* 0 where the shore must stay as it is, rising to 1 */
    float *sand_m3;  /* what enters the drift here */
    Disc *discs;     /* scratch */

    List mouths; /* of Mouth */
} Shore;

static inline float in_cells(const Shore *shore, double metres) {
    return (float)(metres / shore->frame->cell_m);
}

static inline double cell_area_m2(const Shore *shore) {
    return shore->frame->cell_m * shore->frame->cell_m;
}

/* A cell's true area over that. */
static inline float breadth_at(const Shore *shore, int64_t cell) {
    return shore->frame->sphere ? shore->line.tangents.breadths[cell / shore->frame->width] : 1;
}

static inline void done_with(const Shore *shore, const void *input) {
    if (input && shore->data->done_with)
        shore->data->done_with(shore->data->context, input);
}

static inline float painted_depth_m(const Shore *shore, int64_t cell) {
    const float *depth_m = shore->data->depth_m;
    return depth_m && depth_m[cell] > 0 ? min_f(depth_m[cell], 1e5F)
                                        : (float)shore->options->depth_m;
}

/* Where a row's noise is read: at its top, but on a sphere that of the first is a single point. */
static inline double noise_row(const Frame *frame, int64_t y) {
    return (double)y + (frame->sphere ? 0.5 : 0);
}

/* Noise for one of the uses above, on `frame`'s cells. */
Fractal shore_noise(const Shore *shore, const Frame *frame, int use, double wavelength_m,
                    int octaves, double gain);

/* Whether a cell must keep its side of the shore: it is pinned, or it is or touches a lake or land
 * that is not above the sea. */
bool shore_is_fixed(const Shore *shore, int64_t cell);

/* How far the cells stay on the `side` that a ray from a slot's point enters, up to `limit`. */
float shore_run(const Shore *shore, int64_t slot, Vec2f direction, int side, float limit);

/* Turns the covered cells with `inside` above 0 to `side`, the furthest inside first, but for those
 * that are fixed or that would join, split, make or remove any land or water. New land may take in
 * an islet whose shore is under `islet_slots`, which must be 0 for the sea. */
Status shore_move(const Shore *shore, const List *covered, uint8_t side, int64_t islet_slots,
                  double *moved);

/* Puts what the rivers bring to each slot in `sand_m3`. */
void rivers_measure(Shore *shore);

/* Sets the height of every cell: the land's as it was, and the sea's to a bare floor. */
Status floor_lay(Shore *shore);

void surf_measure_exposure(Shore *shore);

/* Sends the rivers' sand to the drift, finds the mouths, and takes the freedom from their shores.
 */
Status rivers_supply(Shore *shore);

Status surf_cut_cliffs(Shore *shore);
Status surf_draw_exposure(Shore *shore);
Status deltas_build(Shore *shore);
Status beaches_build(Shore *shore);

/* Spreads what the shore did not keep over the sea floor, and counts the sea's depths. */
Status mud_settle(Shore *shore);

#endif
