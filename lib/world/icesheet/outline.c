/* Where the sheets lie. */
#include "base/hash.h"
#include "base/parallel.h"
#include "field/blur.h"
#include "field/distance.h"
#include "field/fractal.h"
#include "flow/area.h"
#include "flow/lake.h"
#include "grid/cells.h"
#include "world/icesheet/belt.h"

/* Ground counts as no higher than this. Where only mountains reach the snowline, their ice melts in
 * the valleys, and they have glaciers and no sheet. */
#define HIGHEST_CRADLE_M 1400.0F
#define LOWEST_CRADLE_M 300.0F /* nor lower than this, since ice lifts its own surface */
/* How far the mean of the melting season, of four months or so, is from the year's to the warmest
 * month's. */
#define MELTING_SHARE 0.8F
#define MOST_SURPLUS_M 1000.0F
#define LOCAL_SHARE 0.15F /* of a cell's own surplus, so that the margin follows the ground */
/* A wide sheet chills the land round it and flows out over it, and a narrow one is warmed. This is
 * the surplus gained where all the land nearby has ice, over that where none has. */
#define CHILL_M 1200.0F
#define CHILL_REACH_M 500e3
#define EVEN_COVER 0.4F /* the share of ice at which nothing is gained or lost */
/* Lobes, without which a margin on a plain would follow a parallel. */
#define LOBE_M 500e3
#define LOBE_SURPLUS_M 150.0F
#define VALLEY_M 40e3F /* from a river that crosses a sheet to the ice on each side, on average */
#define OASIS_SHEETS 4 /* bare ground that ice encloses is overrun, up to so many least sheets */

enum { USE_LOBES = 0x1ce5, USE_BANKS, NOISE_OCTAVES = 5 };

/* The summer in which a year's snow just lasts. At the snowlines of glaciers, Ohmura and others
 * (1992) found P = 645 + 296 T + 9 T^2, in mm. */
static float balance_c(float rain_m_yr) {
    return (sqrtf(296 * 296 + 36 * (1000 * clamp_f(rain_m_yr, 0, 3) - 645)) - 296) / 18;
}

float outline_surplus_m(const IceSheetOptions *options, const IceSheetGround *g, int64_t cell) {
    if (g->wish[cell] == WISH_ICE)
        return MOST_SURPLUS_M;
    const float bed_m = g->bed_m[cell];
    const float spare_c =
        balance_c(g->rain_m_yr[cell]) - lerp_f(g->year_c[cell], g->summer_c[cell], MELTING_SHARE);
    const float surplus_m = spare_c * 1000 / (float)options->lapse_c_km +
                            clamp_f(bed_m, LOWEST_CRADLE_M, HIGHEST_CRADLE_M) - bed_m;
    return clamp_f(surplus_m, -MOST_SURPLUS_M, MOST_SURPLUS_M); /* NaN gives the first */
}

static void add_noise(const IceBelt *b, uint32_t use, double wavelength_m, float amplitude,
                      float *values) {
    const Frame *frame = &b->ground.frame;
    const Fractal noise = fractal_make(frame, fmax(wavelength_m / frame->cell_m, 3), NOISE_OCTAVES,
                                       0.5, hash_stream((uint64_t)b->options->seed, use));
    PARALLEL_FOR(y, 0, frame->height, b->cells)
        fractal_add_row(&noise, (double)frame->column + 0.5, (double)(frame->row + y) + 0.5, 1,
                        frame->width, amplitude, values + y * frame->width);
}

static Status gather_snow(IceBelt *b) {
    const IceSheetGround *g = &b->ground;
    float *own_m = b->spare[0], *mean_m = b->spare[1], *weights = b->spare[2];
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++) {
        weights[i] = g->land[i];
        mean_m[i] = own_m[i] = g->land[i] ? outline_surplus_m(b->options, g, i) : 0;
    }
    TRY(blur_frame_weighted(&g->frame, mean_m, weights, ICE_SPREAD_M / g->frame.cell_m));
    add_noise(b, USE_LOBES, LOBE_M, LOBE_SURPLUS_M, mean_m);
    float *cover = mean_m;
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++) {
        own_m[i] = lerp_f(mean_m[i], own_m[i], LOCAL_SHARE);
        weights[i] = g->land[i];
        cover[i] = g->land[i] && own_m[i] > 0;
    }
    TRY(blur_frame_weighted(&g->frame, cover, weights, CHILL_REACH_M / g->frame.cell_m));
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++)
        b->is_open[i] = !g->land[i] || !(own_m[i] + CHILL_M * (cover[i] - EVEN_COVER) > 0);
    return OK;
}

static Status overrun_oases(IceBelt *b) {
    const Frame *frame = &b->ground.frame;
    Landmasses patches;
    TRY(landmasses_find(frame, b->is_open, &b->pool, &patches));
    for (const Landmass *p = patches.items; p < patches.items + patches.count; p++) {
        bool is_oasis = patch_km2(frame, p) < OASIS_SHEETS * b->options->least_km2;
        for (const Run *run = p->runs; is_oasis && run < p->runs + p->run_count; run++)
            is_oasis = !memchr(b->ground.land + run_start(frame, run), 0, (size_t)run->length) &&
                       (frame->sphere || (run->row > 0 && run->row + 1 < frame->height)) &&
                       (frame_wraps(frame) ||
                        (run->column > 0 && run->column + run->length < frame->width));
        for (const Run *run = p->runs; is_oasis && run < p->runs + p->run_count; run++)
            memset(b->is_open + run_start(frame, run), 0, (size_t)run->length);
    }
    return OK;
}

static Status drop_caps(IceBelt *b) {
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++)
        b->mask[i] = !b->is_open[i];
    Landmasses patches;
    TRY(landmasses_find(&b->ground.frame, b->mask, &b->pool, &patches));
    for (const Landmass *p = patches.items; p < patches.items + patches.count; p++)
        if (patch_km2(&b->ground.frame, p) < b->options->least_km2)
            landmass_mark(&b->ground.frame, p, b->is_open);
    return OK;
}

Status outline_route(IceBelt *b, const float *height_m, float *level_m, uint8_t *receivers) {
    const IceSheetGround *g = &b->ground;
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++)
        b->mask[i] = g->land[i] && !(g->lake[i] == LAKE_CLOSED && b->is_open[i]);
    const AreaOptions options = {.steepness =
                                     receivers ? &(Steepness){.receiver = receivers} : NULL};
    AreaReport report;
    return flow_area(&g->frame, height_m, b->mask, options, b->spare[1], level_m, &report);
}

/* Each receiver is used once, so no way is walked twice. */
void outline_open_valley(IceBelt *b, int64_t cell) {
    while (cell >= 0) {
        const unsigned receiver = b->receivers[cell];
        b->is_valley[cell] |= !b->is_open[cell];
        b->is_open[cell] = 1;
        b->receivers[cell] = 0;
        cell = receiver ? frame_neighbour(&b->ground.frame, cell, __builtin_ctz(receiver)) : -1;
    }
}

Status outline_widen_valleys(IceBelt *b) {
    if (!memchr(b->is_valley, 1, (size_t)b->cells))
        return OK;
    float *distance = b->spare[0], *noise = b->spare[1];
    const float usual = max_f(VALLEY_M / (float)b->ground.frame.cell_m, 1.5F);
    TRY(distance_to_mask(&b->ground.frame, b->is_valley, 2 * usual, distance));
    memory_set(noise, 0, b->cells * (int64_t)sizeof *noise);
    add_noise(b, USE_BANKS, 4 * VALLEY_M, 0.4F, noise);
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++)
        b->is_open[i] |= distance[i] < usual * clamp_f(1 + noise[i], 0.5F, 2);
    return drop_caps(b);
}

Status outline_find(IceBelt *b) {
    TRY(gather_snow(b));
    TRY(overrun_oases(b));
    TRY(drop_caps(b));
    if (!memchr(b->is_open, 0, (size_t)b->cells))
        return OK;
    /* With no receivers, a valley is its first cell. */
    TRY(outline_route(b, b->ground.bed_m, b->bed_level_m,
                      b->options->keeps_heights ? NULL : b->receivers));
    memory_copy(b->mask, b->is_open, b->cells);
    for (int64_t i = 0; i < b->cells; i++)
        if (b->ground.wish[i] == WISH_BARE && !b->mask[i])
            outline_open_valley(b, i);
    return OK;
}
