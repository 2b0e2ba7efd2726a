/* The fine sediment, and the sand that no beach had room for, drapes the sea floor. */
#include "base/parallel.h"
#include "world/coast/shore.h"

#define MOST_FILL 0.25 /* of the water's depth */

#define KEPT_FILL_SHARE 0.02

/* Sums are of integers, so that they are the same from any column and on any number of threads. */
#define TICKS_PER_M 0x1p20F

typedef struct {
    int64_t room, laid; /* in ticks */
    int64_t deeper[COAST_DEPTH_BANDS];
} RowSums;

/* What a cell would take at a fill of 1. It is 0 on land, and levels off below the shelf's edge. */
SIMD_INLINE float room_m(float height_m, uint8_t land, float break_m) {
    const float depth_m = land ? 0 : -height_m - SHALLOWEST_M;
    return depth_m * break_m / (depth_m + break_m);
}

SIMD_KERNEL(sum_room,
            (const float *height_m, const uint8_t *land, int64_t count, float break_m,
             RowSums *sums),
            (height_m, land, count, break_m, sums)) {
    int64_t room = 0;
    for (int64_t i = 0; i < count; i++)
        room += (int32_t)(room_m(height_m[i], land[i], break_m) * TICKS_PER_M);
    sums->room = room;
}

SIMD_KERNEL(drape,
            (float *height_m, const uint8_t *land, int64_t count, float break_m, float fill,
             RowSums *sums),
            (height_m, land, count, break_m, fill, sums)) {
    int64_t laid = 0;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float old_m = height_m[i], new_m = old_m + fill * room_m(old_m, land[i], break_m);
        laid += (int32_t)((land[i] ? 0 : new_m - old_m) * TICKS_PER_M + 0.5F);
        height_m[i] = new_m;
    }
    sums->laid = laid;
    for (int band = 0; band < COAST_DEPTH_BANDS; band++) {
        const float top_m = band ? -coast_band_end_m(band - 1) : 0;
        int32_t deeper = 0;
        for (int64_t i = 0; i < count; i++)
            deeper += (land[i] == SEA) & (height_m[i] <= top_m);
        sums->deeper[band] = deeper;
    }
}

Status mud_settle(Shore *shore) {
    const int64_t width = shore->frame->width, rows = shore->frame->height;
    const CoastData *data = shore->data;
    CoastReport *report = shore->report;
    const float break_m = (float)fmin(shore->options->break_m, 2000); /* ticks fit 32 bits */
    const double tick_m3 = cell_area_m2(shore) / TICKS_PER_M;
    const float *breadths = shore->line.tangents.breadths;
    RowSums *sums = POOL_ARRAY(&shore->pool, RowSums, rows);
    TRY(pool_status(&shore->pool));
    PARALLEL_FOR(y, 0, rows, width * rows)
        sum_room(data->height_m + y * width, data->land + y * width, width, break_m, &sums[y]);
    double room_m3 = 0;
    for (int64_t y = 0; y < rows && !data->floor_m; y++) /* a survey has its mud already */
        room_m3 += (double)sums[y].room * tick_m3 * breadths[y];

    const double mud_m3 =
        fmax(0, report->cliffs_m3 + report->rivers_m3 - report->beaches_m3 - report->deltas_m3);
    report->surplus_m3 = fmax(0, mud_m3 - MOST_FILL * room_m3);
    const double asked = room_m3 > 0 ? fmin(mud_m3 / room_m3, MOST_FILL) : 0;
    const bool keeps = fabs(shore->options->mud_fill - asked) <= KEPT_FILL_SHARE * asked;
    const float fill = (float)(report->mud_fill = keeps ? shore->options->mud_fill : asked);
    PARALLEL_FOR(y, 0, rows, width * rows)
        drape(data->height_m + y * width, data->land + y * width, width, break_m, fill, &sums[y]);
    for (int64_t y = 0; y < rows; y++) {
        report->mud_m3 += (double)sums[y].laid * tick_m3 * breadths[y];
        report->sea_cells += (double)sums[y].deeper[0] * breadths[y];
        for (int band = 0; band < COAST_DEPTH_BANDS; band++)
            report->band_cells[band] +=
                (double)(sums[y].deeper[band] -
                         (band + 1 < COAST_DEPTH_BANDS ? sums[y].deeper[band + 1] : 0)) *
                breadths[y];
    }
    return OK;
}
