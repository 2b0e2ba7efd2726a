/* Relief on the open sea's floor. It is all in proportion to the depth, and averages to none. */
#include "base/parallel.h"
#include "field/regrid.h"
#include "world/coast/basin.h"

/* Deviations, as shares of the depth. */
#define SWELL 0.04F
#define BANKS 0.13F  /* of a shelf */
#define HILLS 0.017F /* where no sediment from the land has buried them */
#define TALLEST_SEAMOUNT 0.6F

#define SEAMOUNT_FOOT 1.7F /* the noise above which one rises, where the floor is swollen most */

/* In depths of the shelf's edge: from a continent's floor to an ocean's. */
#define SHELF_BREAKS 1.5F
#define OCEAN_BREAKS 5.0F

#define FREE_SHARE 0.7F /* of the deepest that is allowed, above which nothing is held back */

enum { SWELLS, ROUGH, SEAMOUNTS, NOISES, RUN = 256 };

typedef struct {
    float strength, break_m, scale;
} Relief;

SIMD_KERNEL(relieve_run,
            (Relief relief, const float *swells, const float *rough, const float *peaks,
             const float *offshore, int64_t count, float *depth_m),
            (relief, swells, rough, peaks, offshore, count, depth_m)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float ocean =
            smoothstep_f(SHELF_BREAKS * relief.break_m, OCEAN_BREAKS * relief.break_m, depth_m[i]);
        const float swell = clamp_f(swells[i], -3, 3), hill = clamp_f(rough[i], -3, 3);
        const float bare =
            smoothstep_f(0.3F, 2, offshore[i] / relief.scale) * smoothstep_f(1.6F, -1.2F, swell);
        const float peak = max_f(peaks[i] - SEAMOUNT_FOOT - 0.8F * (1 - bare), 0);
        const float deep = (1 + SWELL * swell + HILLS * (0.1F + bare) * hill) *
                           (1 - TALLEST_SEAMOUNT * peak * peak / (0.5F + peak * peak));
        const float shelf = 1 + BANKS * (0.6F * swell + 0.8F * hill);
        depth_m[i] *= lerp_f(1, lerp_f(shelf, deep, ocean), relief.strength);
    }
}

static void add_noise(const Basin *basin) {
    const Frame *frame = basin->frame;
    const CoastOptions *options = basin->shore->options;
    const double scale_m = basin->scale * frame->cell_m;
    const Fractal noises[NOISES] = {
        shore_noise(basin->shore, frame, NOISE_SWELL, 12 * scale_m, 3, 0.55),
        shore_noise(basin->shore, frame, NOISE_ROUGH, 1.1 * scale_m, 6, 0.6),
        shore_noise(basin->shore, frame, NOISE_SEAMOUNTS, 1.0 * scale_m, 3, 0.6)};
    const Relief relief = {basin->largeness * (float)options->noise, (float)options->break_m,
                           basin->scale};
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, i = y * frame->width; x < frame->width; x += RUN, i += RUN) {
            const int64_t count = min_i64(RUN, frame->width - x);
            float values[NOISES][RUN] = {{0}};
            for (int n = 0; n < NOISES; n++)
                fractal_add_row(&noises[n], (double)x + 0.5, (double)y + 0.5, 1, count, 1,
                                values[n]);
            relieve_run(relief, values[SWELLS], values[ROUGH], values[SEAMOUNTS],
                        basin->offshore + i, count, basin->depth_m + i);
        }
}

static void add_plates(const Basin *basin, float *ratios) {
    const float break_m = (float)basin->shore->options->break_m;
    regrid_values(basin->shore->frame, basin->shore->data->seabed, basin->frame, ratios);
    done_with(basin->shore, basin->shore->data->seabed);
    PARALLEL_CELLS(frame_cells(basin->frame))
    for (int64_t i = 0; i < frame_cells(basin->frame); i++)
        if (ratios[i] > 0)
            basin->depth_m[i] *= lerp_f(
                1, min_f(ratios[i], 100),
                smoothstep_f(SHELF_BREAKS * break_m, OCEAN_BREAKS * break_m, basin->depth_m[i]));
}

/* Eases the floor off toward the deepest that is allowed, unless the painting itself is deeper. */
static void hold_back(const Basin *basin) {
    const int64_t nodes = frame_cells(basin->frame);
    const float deepest_m = (float)basin->shore->options->deepest_m;
    float painted_m = 0, raised_m = 0;
    PARALLEL_CELLS_WITH(nodes, reduction(max : painted_m))
    for (int64_t i = 0; i < nodes; i++)
        painted_m = max_f(painted_m, basin->painted_m[i]);
    if (painted_m >= deepest_m)
        return;
    const float free_m = max_f(painted_m, FREE_SHARE * deepest_m);
    PARALLEL_CELLS_WITH(nodes, reduction(max : raised_m))
    for (int64_t i = 0; i < nodes; i++)
        if (basin->depth_m[i] > free_m) {
            const float held_m =
                free_m + soft_min(basin->depth_m[i] - free_m, 0.9F * (deepest_m - free_m));
            raised_m = max_f(raised_m, basin->land[i] ? 0 : basin->depth_m[i] - held_m);
            basin->depth_m[i] = held_m;
        }
    basin->shore->report->raised_m = raised_m;
}

Status basin_relieve(const Basin *basin) {
    const bool has_plates = basin->shore->data->seabed;
    if (basin->largeness == 0 && !has_plates)
        return OK;
    Pool pool = {0};
    float *ratios = has_plates ? POOL_ARRAY(&pool, float, frame_cells(basin->frame)) : NULL;
    TRY(pool_status(&pool));
    if (basin->largeness > 0)
        add_noise(basin);
    if (has_plates)
        add_plates(basin, ratios);
    hold_back(basin);
    pool_free(&pool);
    return OK;
}
