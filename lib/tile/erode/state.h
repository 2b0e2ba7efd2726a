/* The state of erosion, which its steps share. */
#ifndef GRABEN_TILE_ERODE_STATE_H
#define GRABEN_TILE_ERODE_STATE_H

#include "tile/erode/erode.h"
#include "tile/refine/strip.h"

/* Heights are whole numbers of units, modulo 2^32: only differences between neighbours are used.
 * Water carries grains, each of which the 3 x 3 brush can spread with no remainder. */
#define UNITS_PER_CELL 65536.0F
enum { GRAIN_UNITS = 16 };

/* The water and grains that lie on a plot of 2 x 2 cells between rounds, and set off as one droplet
 * in the next. Plots are fixed in the world. */
typedef struct {
    uint32_t water, grains;
} Puddle;

typedef struct {
    Frame frame; /* the window with its margin */
    CoreBox window;
    const ErodeOptions *options;
    uint32_t *height, *loose;   /* `loose` is the part of the height that is not bedrock */
    uint32_t *spare;            /* the frozen surface's velocities, and then the next heights */
    uint32_t *wetted, *dropped; /* this round's tallies */
    uint8_t *give;              /* from 0, where nothing may change, to 255 */
    uint8_t *hardness;
    Puddle *puddles, *next_puddles;
    int32_t *plot_of_column, *column_of_plot;
    int64_t plot_columns, plot_rows;
    int64_t washed_units, steps;
} ErodeState;

static inline int64_t erode_plot_row(const ErodeState *state, int64_t y) {
    return (y + (state->frame.row & 1)) / 2;
}

SIMD_INLINE float units_between(uint32_t high, uint32_t low) {
    return (float)(int32_t)(high - low);
}

static inline bool erode_in_window(const ErodeState *state, int64_t x, int64_t y) {
    const CoreBox box = state->window;
    return x >= box.left && x < box.left + box.width && y >= box.top && y < box.top + box.height;
}

SIMD_INLINE uint32_t units_of_height(float height_m, float cell_m) {
    const float cells = tamed(height_m / cell_m);
    const int32_t whole = (int32_t)cells;
    return ((uint32_t)whole << 16) + (uint32_t)(int32_t)((cells - (float)whole) * UNITS_PER_CELL);
}

/* The input's heights at `count` cells from (x, y) of the state's frame, wherever that is. */
void erode_read_heights(const ErodeState *state, const ErodeInput *input, int64_t x, int64_t y,
                        int32_t count, float *heights_m);

/* Fills in `give`, and the `hardness` of the rock before its beds are known. */
void erode_read_masks(const ErodeState *state, const ErodeInput *input);

/* Adds the grains of `count` cells from (x, y) to their puddles. */
void erode_wash(const ErodeState *state, int64_t x, int64_t y, int64_t count,
                const uint32_t *grains);

/* Each step leaves exact values in `box`, given exact ones for as far round it as it says. */

/* Leaves in `spare`, as floats, the metres by which smooth slopes are to be furrowed. */
void erode_furrow(ErodeState *state, const ErodeInput *input, CoreBox box);

/* Loads the ground, less what `spare` says, and wears the soft beds back from under the hard. */
void erode_weather(ErodeState *state, const ErodeInput *input, CoreBox box);

/* Runs a round's droplets. */
enum { DROPLETS_REACH = ERODE_STEPS + 2 };
void erode_run_droplets(ErodeState *state, CoreBox box, int number);

/* Cuts where the water ran, and lays what it dropped. Reaches 1 in the tallies, and 2 in the
 * heights, which the droplets left as they were. */
void erode_shape_bed(ErodeState *state, CoreBox box, float cutting);

/* Lets rock fall, and loose ground slide and creep. */
enum { TALUS_REACH = 2 };
void erode_slide(ErodeState *state, CoreBox box);

/* Writes the window's layers in metres, with no spike or pit of one cell. Reaches 1. */
void erode_finish(const ErodeState *state, const ErodeInput *input, Eroded *result);

#endif
