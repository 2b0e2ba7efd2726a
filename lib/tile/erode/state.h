/* The state of erosion, which its steps share. */
#ifndef GRABEN_TILE_ERODE_STATE_H
#define GRABEN_TILE_ERODE_STATE_H

#include "tile/erode/erode.h"
#include "tile/refine/strip.h"

enum { SPARE_PLANES = 3 };

typedef struct {
    Frame frame; /* the window with its margin */
    CoreBox window;
    const ErodeInput *input;
    const ErodeOptions *options;
    float *bed_m, *loose_m; /* the ground is their sum; a hole's bed is NaN */
    uint8_t *give;          /* from 0, where nothing may change, to 255 */
    uint8_t *hardness;
    void *spare[SPARE_PLANES]; /* of four bytes a sample */
} ErodeState;

/* The input's heights at `count` cells from (x, y) of the state's frame, wherever that is. */
void erode_read_heights(const ErodeState *state, int64_t x, int64_t y, int64_t count,
                        float *heights_m);

/* The same for another of its layers, whose samples are of `size` bytes. NULL reads as 0. */
void erode_read_layer(const ErodeState *state, const void *layer, size_t size, int64_t x, int64_t y,
                      int64_t count, void *values);

/* Fills in `bed_m`, `give`, and the `hardness` of the rock before its beds are known. */
void erode_load(const ErodeState *state);

/* Each step leaves exact values in `box`, given exact ones for as far round it as it says. */

/* Gives the smooth slopes of the input gullies and fans. It reads only the input. */
int64_t furrow_reach(const Frame *frame);
Status erode_furrow(const ErodeState *state);

/* Marks the slopes that are straight from top to foot, as a blockout's are. */
void erode_find_ruled(const ErodeState *state, uint8_t *ruled);

/* Wears those and walls back, unevenly. `bare` starts as `ruled`, and ends as the share of rock. */
int64_t retreat_reach(int64_t rounds);
void erode_retreat(ErodeState *state, CoreBox exact, uint8_t *bare);

/* Wears the soft beds back from under the hard, and shatters steep faces. `bare` is of the state's
 * frame, or NULL to take the input's. */
enum { WEATHER_REACH = 1 };
void erode_weather(ErodeState *state, CoreBox box, const uint8_t *bare);

/* Lets loose ground slide to the angle of repose, for as far as `reach` allows. */
void erode_slide(ErodeState *state, CoreBox box, int64_t reach);

/* Counts the samples that drain through each, from up to `path` upstream, which is a power of 2.
 * Reaches `path`, and returns the spare plane that has the counts. */
const uint32_t *erode_drain(ErodeState *state, CoreBox box, int64_t path);

/* Cuts rills where the water gathers. Reaches 2. */
enum { RILL_REACH = 2 };
void erode_cut_rills(const ErodeState *state, CoreBox box, const uint32_t *drained, int64_t path);

/* The window's flow, from the counts and from the streams that tile found. Reaches 1. */
void erode_write_flow(const ErodeState *state, const uint32_t *drained, float *flow_m2);

/* Writes the window's height and deposit, with no spike or pit of one cell. */
enum { MEND_REACH = 1 };
void erode_mend(const ErodeState *state, const Eroded *result);

/* Writes its wear and soil, and the budget, from those alone. */
void erode_account(const ErodeState *state, Eroded *result);

#endif
