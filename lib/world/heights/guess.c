/* Real ground is rough nearly everywhere, and drains. A blockout is smooth or level nearly
 * everywhere, and noise is rough but full of hollows. */
#include "field/blur.h"
#include "field/histogram.h"
#include "field/regrid.h"
#include "flow/area.h"
#include "grid/cells.h"
#include "world/heights/heights.h"

/* On so few cells, and so blurred, the steps between 8-bit codes have all but gone. */
#define MOST_SIDE_CELLS 160
#define BLUR_CELLS 1.5

/* Roughness is the median fourth difference over the mean slope. A dome has none, as it curves
 * evenly. Eleven DEMs had 0.024 to 0.13, and smooth blockouts 0.006 to 0.016. */
#define SMOOTH_BELOW 0.02
#define LEVEL_ABOVE 0.5  /* of the land */
#define HOLLOW_ABOVE 0.1 /* likewise */
#define NOISE_EROSION 0.6

enum { INSET_CELLS = 4 }; /* from the shore and the edges, which the blur bends */

static bool is_inland(const Frame *frame, const uint8_t *land, int64_t x, int64_t y) {
    for (int k = 0; k < 8; k++) {
        const int64_t cell = frame_cell(frame, x + INSET_CELLS * neighbour_east(k),
                                        y + INSET_CELLS * neighbour_south(k));
        if (cell < 0 || !land[cell])
            return false;
    }
    return land[y * frame->width + x];
}

static float laplacian(const float *z, int64_t width) {
    return z[-1] + z[1] + z[-width] + z[width] - 4 * *z;
}

static float fourth_difference(const float *z, int64_t width) {
    return laplacian(z - 1, width) + laplacian(z + 1, width) + laplacian(z - width, width) +
           laplacian(z + width, width) - 4 * laplacian(z, width);
}

static Status guess_with(const HeightsGround *ground, Pool *pool, ErosionGuess *guess) {
    const Frame *from = ground->frame;
    const double factor = sqrt((double)frame_cells(from)) / MOST_SIDE_CELLS;
    Frame frame;
    TRY(regrid_frame(from, frame_world_width_m(from),
                     from->cell_m * clamp_d(factor, 1, (double)from->width), &frame));
    frame.wrap = frame.sphere = false;
    const int64_t width = frame.width, cells = frame_cells(&frame);
    float *z = POOL_ARRAY(pool, float, 3 * cells);
    uint8_t *land = POOL_ARRAY(pool, uint8_t, cells);
    Histogram *differences = POOL_ARRAY(pool, Histogram, 1);
    TRY(pool_status(pool));
    float *blurred = z + cells, *filled = blurred + cells;
    regrid_values(from, ground->height_m, &frame, z);
    TRY(regrid_classes(from, ground->land, NULL, &frame, land));
    AreaReport ignored;
    TRY(flow_area(&frame, z, land, (AreaOptions){.open_edges = true}, blurred, filled, &ignored));
    memory_copy(blurred, z, cells * (int64_t)sizeof *z);
    TRY(blur(blurred, width, frame.height, false, BLUR_CELLS));
    double count = 0, slopes = 0, hollow = 0, level = 0;
    for (int64_t i = 0; i < cells; i++) {
        if (!is_inland(&frame, land, i % width, i / width))
            continue;
        const float east = z[i + 1] - z[i - 1], south = z[i + width] - z[i - width];
        differences->counts[histogram_bin(fabsf(fourth_difference(blurred + i, width)))]++;
        count++;
        slopes += sqrtf(east * east + south * south) / 2;
        level += east == 0 && south == 0;
        hollow += filled[i] > z[i];
    }
    const double roughness = histogram_quantile(differences, 0.5) * count / slopes;
    if (!(roughness >= SMOOTH_BELOW) || level > LEVEL_ABOVE * count)
        *guess = (ErosionGuess){1, "a blockout, since it is mostly smooth or level"};
    else if (hollow > HOLLOW_ABOVE * count)
        *guess = (ErosionGuess){NOISE_EROSION, "noise, since it is rough but full of hollows"};
    else
        *guess = (ErosionGuess){0, "real ground, since it is rough and drains"};
    return OK;
}

Status heights_guess_erosion(const HeightsGround *ground, bool is_placed, ErosionGuess *guess) {
    *guess = (ErosionGuess){0, "real ground, since it has a place on the globe"};
    if (is_placed)
        return OK;
    Pool pool = {0};
    const Status status = guess_with(ground, &pool, guess);
    pool_free(&pool);
    return status;
}
