#include "base/numeric.h"
#include "base/parallel.h"
#include "plan/plan.h"

enum { LEAST_FACTOR = 4, LEAST_YOUNG_FACTOR = 2, MOST_CELLS = 1 << 20 };

/* Beyond this many of the sketch's cells from a divide, its rivers are as steep as the bake's. */
#define RESOLVED_CELLS 8

/* Of what finer cells add to a top, the share that they add to the ground round it. */
#define MIDDLE_SHARE 0.16

static int64_t edge(int64_t index, int64_t coarse, int64_t fine) {
    return index * fine / coarse;
}

int64_t cell_under(const Frame *from, int64_t cell, const Frame *to) {
    const int64_t x = (2 * (cell % from->width) + 1) * to->width / (2 * from->width);
    const int64_t y = (2 * (cell / from->width) + 1) * to->height / (2 * from->height);
    return y * to->width + x;
}

typedef struct {
    double uplift, erodibility;
    int64_t land, negative, bad; /* the last is one past a cell that the solver would refuse */
} Sums;

static void sum_cells(const Proposal *p, int64_t first, int64_t end, Sums *sums) {
    for (int64_t cell = first; cell < end; cell++) {
        if (!p->land[cell])
            continue;
        const float rate = p->uplift_mm_yr[cell], k = p->erodibility ? p->erodibility[cell] : 1;
        if (!isfinite(rate) || !isfinite(k) || k < 0)
            sums->bad = cell + 1;
        sums->land++;
        sums->negative += rate < 0 && !(p->lake && p->lake[cell]);
        sums->uplift += max_f(rate, 0);
        sums->erodibility += k;
    }
}

static Sums gather_cell(const Proposal *p, const Sketch *sketch, int64_t x, int64_t y) {
    const Frame *fine = p->frame, *coarse = &sketch->frame;
    const int64_t left = edge(x, coarse->width, fine->width),
                  right = edge(x + 1, coarse->width, fine->width);
    const int64_t top = edge(y, coarse->height, fine->height),
                  bottom = edge(y + 1, coarse->height, fine->height);
    Sums sums = {0};
    for (int64_t row = top; row < bottom; row++)
        sum_cells(p, row * fine->width + left, row * fine->width + right, &sums);
    const int64_t cell = y * coarse->width + x, cells = (right - left) * (bottom - top);
    sketch->land[cell] = sums.land == cells;
    if (sketch->age_myr && sketch->land[cell])
        sketch->age_myr[cell] = p->age_myr[cell_under(coarse, cell, fine)];
    sketch->land_share[cell] = (float)sums.land / (float)cells;
    sketch->uplift_mm_yr[cell] = (float)(sums.uplift / (double)max_i64(sums.land, 1));
    sketch->erodibility[cell] = (float)(sums.erodibility / (double)max_i64(sums.land, 1));
    return sums;
}

Status sketch_make(const Proposal *p, bool is_young, Pool *pool, Sketch *sketch) {
    const Frame *fine = p->frame;
    const double factor = fmax(sqrt((double)frame_cells(fine) / MOST_CELLS),
                               is_young ? LEAST_YOUNG_FACTOR : LEAST_FACTOR);
    const int64_t width = (int64_t)ceil((double)fine->width / factor),
                  height = (int64_t)ceil((double)fine->height / factor), cells = width * height;
    *sketch = (Sketch){frame_of_world(width, height, fine->cell_m * factor, frame_wraps(fine)),
                       .land = POOL_ARRAY(pool, uint8_t, cells),
                       .age_myr = is_young ? POOL_ARRAY(pool, float, cells) : NULL,
                       .land_share = POOL_ARRAY(pool, float, cells),
                       .uplift_mm_yr = POOL_ARRAY(pool, float, cells),
                       .erodibility = POOL_ARRAY(pool, float, cells),
                       .height_m = POOL_ARRAY(pool, float, cells)};
    TRY(pool_status(pool));
    int64_t negative = 0, bad = 0;
    PARALLEL_ROWS_WITH(frame_cells(fine), reduction(+ : negative) reduction(max : bad))
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++) {
            const Sums sums = gather_cell(p, sketch, x, y);
            negative += sums.negative;
            bad = max_i64(bad, sums.bad);
        }
    sketch->negative_rates = negative;
    return bad ? FAIL("the land at column %lld, row %lld needs a finite uplift, and an erodibility "
                      "of 0 or more",
                      (long long)((bad - 1) % fine->width), (long long)((bad - 1) / fine->width))
               : OK;
}

Status sketch_solve(const Proposal *p, const double *gains, const Sketch *sketch) {
    const int64_t cells = frame_cells(&sketch->frame);
    Pool pool = {0};
    float *uplift = POOL_ARRAY(&pool, float, cells), *discharge = POOL_ARRAY(&pool, float, cells);
    Status status = pool_status(&pool);
    for (int64_t i = 0; !status.failed && i < cells; i++)
        if (sketch->land[i])
            uplift[i] = sketch->uplift_mm_yr[i] *
                        (float)gains[proposal_class_at(p, cell_under(&sketch->frame, i, p->frame))];
    SolveOptions model = *p->model;
    model.method = METHOD_STEADY;
    model.iterations = 0;
    const SolveData data = {.frame = &sketch->frame,
                            .land = sketch->land,
                            .uplift_mm_yr = uplift,
                            .erodibility = sketch->erodibility,
                            .age_myr = sketch->age_myr,
                            .height_m = sketch->height_m,
                            .discharge_m3_yr = discharge};
    SolveReport report;
    if (!status.failed)
        status = solve_steady(&model, &data, &report);
    pool_free(&pool);
    return status;
}

double sketch_slope(const Sketch *sketch, int64_t at) {
    const Frame *frame = &sketch->frame;
    const int64_t x = at % frame->width, y = at / frame->width;
    const float *row = sketch->height_m + y * frame->width;
    const double east = row[extend_i64(x + 1, frame->width, frame->wrap)] -
                        row[extend_i64(x - 1, frame->width, frame->wrap)],
                 south = row[x + (y + 1 < frame->height ? frame->width : 0)] -
                         row[x - (y > 0 ? frame->width : 0)];
    return sqrt(east * east + south * south) / (2 * frame->cell_m);
}

Standing sketch_standing(const Proposal *p, const Sketch *sketch, int64_t cell, double gain) {
    const int64_t at = cell_under(p->frame, cell, &sketch->frame);
    const double coarse_m = sketch->frame.cell_m, height_m = sketch->height_m[at];
    Ground ground = {gain * p->uplift_mm_yr[cell], p->erodibility ? p->erodibility[cell] : 1,
                     p->frame->cell_m};
    double added_m;
    if (sketch->land[at]) {
        added_m = predict_summit_m(p->model, ground, RESOLVED_CELLS * coarse_m);
        ground.cell_m = coarse_m;
        added_m -= predict_summit_m(p->model, ground, RESOLVED_CELLS * coarse_m);
    } else {
        added_m = predict_summit_m(p->model, ground, coarse_m * sqrt(sketch->land_share[at]) / 2);
    }
    return (Standing){height_m + MIDDLE_SHARE * added_m, height_m + added_m};
}
