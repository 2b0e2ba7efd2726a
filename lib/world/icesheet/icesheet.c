/* Finds the belts of cold ground, and raises their domes until they bury no peak and dam no sea. */
#include "base/parallel.h"
#include "field/window.h"
#include "flow/lake.h"
#include "grid/sphere.h"
#include "world/icesheet/belt.h"

#define BELT_MARGIN_M (12 * ICE_SPREAD_M)
#define LAKE_SHEETS 0.2  /* of the least sheet: a larger lake behind the ice breaks through it */
#define SNOW_M 3.0F      /* as on the firn of a glacier */
#define BARE_ICE_M 30.0F /* on thinner ice the snow gives out */

/* Each round may open valleys, and so lower the domes for the next. */
enum { MOST_ROUNDS = 4 };

/* The lowest open ground that the ice has flooded in a hollow, if that is wide; or -1. */
static int64_t burst_cell(const IceBelt *b, const Landmass *hollow, const float *level_m) {
    const IceSheetGround *g = &b->ground;
    int64_t lowest = -1;
    if (patch_km2(&g->frame, hollow) <= LAKE_SHEETS * b->options->least_km2)
        return -1;
    for (const Run *run = hollow->runs; run < hollow->runs + hollow->run_count; run++)
        for (int64_t i = run_start(&g->frame, run), n = run->length; n--; i++)
            if (b->is_open[i] && level_m[i] > b->bed_level_m[i] &&
                (lowest < 0 || g->bed_m[i] < g->bed_m[lowest]))
                lowest = i;
    return lowest;
}

/* `mask` holds the hollows. */
static Status open_valleys(IceBelt *b, const float *level_m) {
    const IceSheetGround *g = &b->ground;
    Landmasses hollows;
    TRY(landmasses_find(&g->frame, b->mask, &b->pool, &hollows));
    for (int64_t i = 0; i < hollows.count; i++) {
        const int64_t cell = burst_cell(b, &hollows.items[i], level_m);
        b->valleys += cell >= 0;
        outline_open_valley(b, cell);
    }
    for (int64_t i = 0; i < b->cells; i++)
        if (g->wish[i] == WISH_PEAK && !b->is_open[i] && (g->ice_m[i] > 0 || b->mask[i])) {
            b->valleys++;
            outline_open_valley(b, i);
        }
    return OK;
}

/* Ice fills the hollows within its outline, and water those that it has dammed outside. */
static void fill_hollows(IceBelt *b, const float *level_m) {
    const IceSheetGround *g = &b->ground;
    int64_t dammed = 0;
    PARALLEL_CELLS_WITH(b->cells, reduction(+ : dammed))
    for (int64_t i = 0; i < b->cells; i++) {
        if (!g->land[i] || (b->is_open[i] && level_m[i] == b->bed_level_m[i]))
            continue;
        const bool is_lake = b->mask[i] && b->is_open[i];
        dammed += is_lake;
        if (b->mask[i] && !is_lake) {
            g->ice_m[i] += level_m[i] - g->height_m[i];
            g->height_m[i] = level_m[i];
        }
        if (!(g->ice_m[i] > 0)) {
            g->lake[i] = is_lake ? LAKE_SPILLS : LAKE_NONE;
            g->lake_level_m[i] = is_lake ? level_m[i] : NAN;
        }
    }
    b->dammed_cells = dammed;
}

static Status raise_and_drain(IceBelt *b) {
    const IceSheetGround *g = &b->ground;
    float *level_m = b->spare[0];
    for (int round = 1;; round++) {
        const int64_t valleys = b->valleys;
        TRY(outline_widen_valleys(b));
        TRY(dome_raise(b));
        TRY(outline_route(b, g->height_m, level_m, NULL));
        PARALLEL_CELLS(b->cells)
        for (int64_t i = 0; i < b->cells; i++)
            b->mask[i] = b->mask[i] && level_m[i] > g->height_m[i];
        if (round < MOST_ROUNDS)
            TRY(open_valleys(b, level_m));
        if (b->valleys == valleys)
            break;
    }
    fill_hollows(b, level_m);
    return OK;
}

static void lay_snow(const IceBelt *b, IceSheetReport *report) {
    const IceSheetGround *g = &b->ground;
    const Frame *frame = &g->frame;
    for (int64_t y = 0; y < frame->height; y++) {
        int64_t iced = 0;
        for (int64_t i = y * frame->width; i < (y + 1) * frame->width; i++) {
            g->snowpack_m[i] = SNOW_M * min_f(g->ice_m[i] / BARE_ICE_M, 1);
            iced += g->ice_m[i] > 0;
            report->top_m = max_f(report->top_m, g->ice_m[i] > 0 ? g->height_m[i] : 0);
        }
        report->area_km2 += (double)iced * frame_row_breadth(frame, (double)y) * frame->cell_m *
                            frame->cell_m / 1e6;
    }
    report->valleys += b->valleys;
    report->dammed_cells += b->dammed_cells;
}

static Status cover(IceBelt *b, IceSheetReport *report) {
    b->is_open = POOL_ARRAY(&b->pool, uint8_t, b->cells);
    b->mask = POOL_ARRAY(&b->pool, uint8_t, b->cells);
    b->is_valley = POOL_ARRAY(&b->pool, uint8_t, b->cells);
    b->receivers = POOL_ARRAY(&b->pool, uint8_t, b->cells);
    b->bed_level_m = POOL_ARRAY(&b->pool, float, b->cells);
    for (int i = 0; i < COUNT_OF(b->spare); i++)
        b->spare[i] = POOL_ARRAY(&b->pool, float, b->cells);
    TRY(pool_status(&b->pool));
    TRY(outline_find(b));
    if (!memchr(b->is_open, 0, (size_t)b->cells))
        return OK;
    TRY(raise_and_drain(b));
    lay_snow(b, report);
    return OK;
}

static Status cover_rows(const IceSheetOptions *options, const IceSheetGround *g, Span rows,
                         IceSheetReport *report) {
    const int64_t first = rows.first * g->frame.width;
    IceBelt belt = {options,
                    {window_of_cells(&g->frame, 0, rows.first, g->frame.width, rows.end),
                     g->bed_m + first, g->year_c + first, g->summer_c + first, g->rain_m_yr + first,
                     g->land + first, g->wish + first, g->lake + first, g->lake_level_m + first,
                     g->height_m + first, g->ice_m + first, g->snowpack_m + first},
                    .cells = (rows.end - rows.first) * g->frame.width};
    const Status status = cover(&belt, report);
    pool_free(&belt.pool);
    return status;
}

static bool gathers_snow(const IceSheetOptions *options, const IceSheetGround *g, int64_t y) {
    for (int64_t i = y * g->frame.width; i < (y + 1) * g->frame.width; i++)
        if (g->land[i] && outline_surplus_m(options, g, i) > 0)
            return true;
    return false;
}

Status icesheets_grow(const IceSheetOptions *options, const IceSheetGround *ground,
                      IceSheetReport *report) {
    *report = (IceSheetReport){0};
    const int64_t height = ground->frame.height;
    const int64_t margin = 2 + (int64_t)fmin(BELT_MARGIN_M / ground->frame.cell_m, (double)height);
    Span rows = {0, 0};
    for (int64_t y = 0; y < height; y++) {
        if (!gathers_snow(options, ground, y))
            continue;
        if (rows.end && y - margin > rows.end)
            TRY(cover_rows(options, ground, rows, report));
        if (!rows.end || y - margin > rows.end)
            rows.first = max_i64(y - margin, 0);
        rows.end = min_i64(y + 1 + margin, height);
    }
    return rows.end ? cover_rows(options, ground, rows, report) : OK;
}
