#include "world/heights/heights.h"

#include "base/parallel.h"
#include "field/dissolve.h"
#include "field/landmass.h"
#include "field/regrid.h"
#include "field/sheet.h"
#include "flow/sea.h"
#include "grid/sphere.h"

#define SHORE_M 10.0F    /* a void that is mostly ringed by lower ground than this may be a sea */
#define FLAT_SEA_M 1.0F  /* a DEM's sea is at 0, give or take its noise */
#define LEVEL_SHARE 0.98 /* of a sea that is flat at any other depth */
#define LEAST_LAND_M 0.01F
#define SHAPE_SLACK 0.02
#define HIGHEST_M 1e6F

enum { UNSETTLED = 255 };

static bool is_drowned(const Frame *frame, const float *height_m, const Landmass *hole) {
    bool is_open = false;
    int64_t votes = 0;
    for (const Run *run = hole->runs; run < hole->runs + hole->run_count; run++)
        for (int64_t cell = run_start(frame, run), left = run->length; left--; cell++)
            for (int k = 0; k < 8; k += 2) {
                const int64_t beside = frame_neighbour(frame, cell, k);
                is_open |= beside < 0 || frame->sphere; /* which has no edge to be open to */
                if (beside >= 0 && !isnan(height_m[beside]))
                    votes += fabsf(height_m[beside]) < SHORE_M ? 1 : -1;
            }
    return is_open && votes > 0;
}

/* Many a DEM has no data for its sea. `mask` is scratch. */
static Status drown_voids(const Frame *frame, float *height_m, uint8_t *mask, int64_t *count) {
    for (int64_t i = 0; i < frame_cells(frame); i++)
        mask[i] = (bool)isnan(height_m[i]);
    Pool pool = {0};
    Landmasses holes = {0};
    const Status status = landmasses_find(frame, mask, &pool, &holes);
    for (int64_t i = 0; !status.failed && i < holes.count; i++) {
        const Landmass *hole = &holes.items[i];
        if (!is_drowned(frame, height_m, hole))
            continue;
        for (const Run *run = hole->runs; run < hole->runs + hole->run_count; run++)
            memset(height_m + run_start(frame, run), 0, (size_t)run->length * sizeof *height_m);
        *count += hole->cells;
    }
    pool_free(&pool);
    return status;
}

static void survey_sea(const Frame *frame, const float *height_m, const uint8_t *land,
                       HeightsReport *report) {
    float lowest = 0;
    int64_t shallow = 0, level = 0;
    for (int64_t i = 0; i < frame_cells(frame); i++)
        if (!land[i]) {
            level = height_m[i] < lowest ? 1 : level + (height_m[i] == lowest);
            lowest = min_f(lowest, height_m[i]);
            shallow += height_m[i] >= -FLAT_SEA_M;
            report->sea_cells++;
        }
    double sea = 0, all = 0;
    for (int64_t y = 0; y < frame->height; y++) {
        int64_t count = 0;
        for (int64_t x = 0; x < frame->width; x++)
            count += !land[y * frame->width + x];
        sea += frame_row_breadth(frame, (double)y) * (double)count;
        all += frame_row_breadth(frame, (double)y) * (double)frame->width;
    }
    report->sea_share = sea / all;
    report->is_sea_flat = 2 * shallow >= report->sea_cells ||
                          (double)level >= LEVEL_SHARE * (double)report->sea_cells;
}

Status heights_mend(const Frame *frame, int sea, float *height_m, uint8_t *land,
                    HeightsReport *report) {
    const int64_t cells = frame_cells(frame);
    *report = (HeightsReport){0};
    bool has_voids = false;
    for (int64_t i = 0; i < cells; i++) {
        if (fabsf(height_m[i]) > HIGHEST_M)
            return FAIL("a height of %g m at column %lld, row %lld is not ground; make it no data",
                        height_m[i], (long long)(i % frame->width), (long long)(i / frame->width));
        has_voids |= isnan(height_m[i]) != 0;
    }
    if (has_voids && sea != SEA_NONE)
        TRY(drown_voids(frame, height_m, land, &report->drowned_cells));
    for (int64_t i = cells - 1; has_voids && i >= 0; i--)
        if (isnan(height_m[i])) {
            report->filled_cells++;
            report->first_filled = i;
        }
    if (report->filled_cells)
        TRY(sheet_fill_voids(frame, height_m));
    if (sea == SEA_NONE || !(report->drowned_cells || sea_is_in_doubt(frame, height_m)))
        memory_set(land, 1, cells);
    else if (sea == SEA_OPEN)
        TRY(sea_find(frame, height_m, land));
    else
        for (int64_t i = 0; i < cells; i++)
            land[i] = height_m[i] > 0;
    survey_sea(frame, height_m, land, report);
    return OK;
}

static void take_values(const Frame *from, const float *values, const Frame *to, float *result) {
    if (from->width == to->width && from->height == to->height)
        memory_copy(result, values, frame_cells(to) * (int64_t)sizeof *result);
    else
        regrid_values(from, values, to, result);
}

/* The shore is regridded as an outline, since the contour at 0 m of a flat sea is all stairs. */
Status heights_regrid(const HeightsGround *from, const HeightsGround *to) {
    const bool is_same = from->frame->width == to->frame->width;
    TRY(regrid_classes(from->frame, from->land, NULL, to->frame, to->land));
    if (to->floor_m)
        take_values(from->frame, from->height_m, to->frame, to->floor_m);
    PARALLEL_CELLS(frame_cells(from->frame))
    for (int64_t i = 0; i < frame_cells(from->frame); i++)
        from->height_m[i] = from->land[i] ? from->height_m[i] : 0;
    take_values(from->frame, from->height_m, to->frame, to->height_m);
    PARALLEL_CELLS(frame_cells(to->frame))
    for (int64_t i = 0; i < frame_cells(to->frame); i++) {
        if (!to->land[i])
            to->height_m[i] = 0;
        else if (!is_same && to->height_m[i] == 0)
            to->height_m[i] = LEAST_LAND_M;
        if (to->floor_m)
            to->floor_m[i] = to->land[i] ? NAN : min_f(to->floor_m[i], 0);
    }
    return OK;
}

Status heights_check_shape(const Frame *frame, int64_t width, int64_t height) {
    const double rows = (double)(width * frame->height) / (double)frame->width;
    return fabs((double)height - rows) <= 1 + SHAPE_SLACK * rows
               ? OK
               : FAIL("the painting is %lld x %lld pixels, which is not the heightmap's shape; "
                      "make it %lld x %.0f",
                      (long long)width, (long long)height, (long long)width, rows);
}

static Status settle_side(const Frame *frame, uint8_t side, const uint8_t *land,
                          const uint8_t *painted_land, uint8_t *classes, uint8_t *spread) {
    ClassRole roles[256] = {[UNSETTLED] = CLASS_DISSOLVES};
    bool is_needed = false;
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        spread[i] = painted_land[i] == side ? classes[i] : UNSETTLED;
        is_needed |= land[i] == side && painted_land[i] != side;
    }
    int64_t ignored;
    return is_needed ? dissolve_classes(frame, roles, spread, &ignored) : OK;
}

Status heights_settle_classes(const Frame *frame, const uint8_t *land, const uint8_t *painted_land,
                              uint8_t *classes, int64_t *changed) {
    const int64_t cells = frame_cells(frame);
    Pool pool = {0};
    uint8_t *spread = POOL_ARRAY(&pool, uint8_t, 2 * cells);
    Status status = pool_status(&pool);
    for (uint8_t side = 0; side < 2 && !status.failed; side++)
        status = settle_side(frame, side, land, painted_land, classes, spread + side * cells);
    *changed = 0;
    for (int64_t i = 0; i < cells && !status.failed; i++) {
        const uint8_t class = spread[land[i] * cells + i];
        *changed += class != UNSETTLED && class != classes[i];
        classes[i] = class == UNSETTLED ? classes[i] : class;
    }
    pool_free(&pool);
    return status;
}
