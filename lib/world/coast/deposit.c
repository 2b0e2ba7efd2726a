#include "world/coast/deposit.h"

#include "base/parallel.h"

#define FRONT_DEPTH_M 2.5F /* half way out */
#define THICKEST_M 600.0F  /* which the sediment layer can hold */
#define ISLET_FRONTS 12    /* the longest shore of an islet that new land may tie on */
#define SHRINK 0.75F

enum { MOST_SHRINKS = 12 };

/* The surface, were the cell to end up as land or as sea. */
static float surface_m(const Deposit *deposit, const Covered *at, bool land) {
    if (land)
        return BERM_M * (at->inside + 0.05F) / (at->inside + 2 * deposit->front);
    /* Water that had to stay open inside the outline is a channel, as deep as a front would be. */
    const float out = at->inside > 0 ? 0.25F : -at->inside / deposit->front;
    if (out >= 1)
        return at->old_m;
    const float front_m = -SHALLOWEST_M - FRONT_DEPTH_M * out / (1 - out);
    /* Off a deep floor that curve alone would end in a wall. */
    const float toe = smoothstep_f(0.2F, 1, out);
    return clamp_f(min_f(front_m, lerp_f(front_m, at->old_m, toe)), at->old_m,
                   at->old_m + THICKEST_M);
}

/* Gives a little more than the volume that the discs will take. */
static Status survey(const Shore *shore, Deposit *deposit, double *volume_m3) {
    const int64_t width = shore->frame->width;
    deposit->covered.count = 0;
    TRY(discs_cover(&shore->line.tangents, deposit->discs, deposit->count, deposit->front,
                    shore->data->land, &deposit->covered));
    int64_t total_mm = 0;
    PARALLEL_FOR_WITH(i, 0, deposit->covered.count, deposit->covered.count,
                      reduction(+ : total_mm)) {
        Covered *at = (Covered *)deposit->covered.items + i;
        const int64_t x = at->cell % width, y = at->cell / width;
        at->old_m = shore->data->height_m[at->cell];
        if (deposit->noise) /* it fades down the front, which is smooth */
            at->inside +=
                deposit->noise_cells * smoothstep_f(-0.45F * deposit->front, 0, at->inside) *
                clamp_f(fractal_at(deposit->noise, (double)x, noise_row(shore->frame, y)) / 2, -1,
                        1);
        if (at->old_m < -THICKEST_M)
            at->inside = min_f(at->inside, 0);
        const float top_m = at->inside > 0 ? BERM_M : surface_m(deposit, at, false);
        total_mm += (int64_t)ceilf(1000 * breadth_at(shore, at->cell) * (top_m - at->old_m));
    }
    *volume_m3 = 1e-3 * (double)total_mm * cell_area_m2(shore);
    return OK;
}

Status deposit_lay(Shore *shore, Deposit *deposit) {
    const CoastData *data = shore->data;
    CoastReport *report = shore->report;
    const double left_m3 =
        report->cliffs_m3 + report->rivers_m3 - report->deltas_m3 - report->beaches_m3;
    for (int shrinks = 0;; shrinks++) {
        double volume_m3;
        TRY(survey(shore, deposit, &volume_m3));
        if (volume_m3 <= left_m3 || !deposit->count)
            break;
        for (Disc *disc = deposit->discs; disc < deposit->discs + deposit->count; disc++)
            disc->radius = SHRINK * (disc->radius + deposit->front) - deposit->front;
        if (shrinks == MOST_SHRINKS)
            deposit->count = 0;
    }
    TRY(shore_move(shore, &deposit->covered, NEW_LAND, (int64_t)(ISLET_FRONTS * deposit->front),
                   &report->gained_cells));
    PARALLEL_CELLS(deposit->covered.count)
    for (int64_t i = 0; i < deposit->covered.count; i++) {
        const Covered *at = (const Covered *)deposit->covered.items + i;
        data->height_m[at->cell] = surface_m(deposit, at, data->land[at->cell]);
    }
    return OK;
}

double deposit_finish(const Shore *shore, Deposit *deposit) {
    const CoastData *data = shore->data;
    int64_t total_um = 0;
    PARALLEL_FOR_WITH(i, 0, deposit->covered.count, deposit->covered.count,
                      reduction(+ : total_um)) {
        const Covered *at = (const Covered *)deposit->covered.items + i;
        const double thickness_m = (double)data->height_m[at->cell] - at->old_m;
        total_um += llround(1e6 * breadth_at(shore, at->cell) * thickness_m);
        data->land[at->cell] = data->land[at->cell] != SEA;
        data->sediment_cm[at->cell] = (uint16_t)min_i64(
            data->sediment_cm[at->cell] + (int64_t)ceil(100 * thickness_m), UINT16_MAX);
    }
    list_free(&deposit->covered);
    return 1e-6 * (double)total_um * cell_area_m2(shore);
}
