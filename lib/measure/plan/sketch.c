#include "base/numeric.h"
#include "base/parallel.h"
#include "base/vector.h"
#include "flow/lake.h"
#include "grid/sphere.h"
#include "measure/plan/plan.h"

/* Beyond this many of the sketch's cells from a divide, its rivers are as steep as the bake's. */
#define RESOLVED_CELLS 8

/* Finer cells raise the ground round a top by a share of what they add to the top, and by more for
 * each doubling, as its rivers wind further. */
FITTED double MIDDLE_SHARE = 0.269;
FITTED double WINDING_SHARE = 0.112;
FITTED double WINDING_FROM_DOUBLINGS = 0.69;
#define TOP_WINDING 0.5 /* of that: a top gains it even where its slopes are at their limit */
#define LEAST_HEIGHT_SHARE 0.25

static int64_t edge(int64_t index, int64_t coarse, int64_t fine) {
    return index * fine / coarse;
}

/* From a cell's place among `from` to that of its centre among `to`. */
static int64_t centre_among(int64_t index, int64_t from, int64_t to) {
    return (2 * index + 1) * to / (2 * from);
}

static int64_t window_cell(const Proposal *p, const Frame *window, int64_t x, int64_t y) {
    return (window->row - p->frame->row + y) * p->frame->width +
           (window->column - p->frame->column + x) % p->frame->width;
}

int64_t sketch_at(const Proposal *p, const Sketch *sketch, int64_t cell) {
    const Frame *window = &sketch->window, *coarse = &sketch->frame;
    const int64_t x = wrap_i64(cell - (window->column - p->frame->column), p->frame->width),
                  y = cell / p->frame->width - (window->row - p->frame->row);
    return centre_among(y, window->height, coarse->height) * coarse->width +
           centre_among(x, window->width, coarse->width);
}

int64_t sketch_cell(const Proposal *p, const Sketch *sketch, int64_t at) {
    const Frame *window = &sketch->window, *coarse = &sketch->frame;
    return window_cell(p, window, centre_among(at % coarse->width, coarse->width, window->width),
                       centre_among(at / coarse->width, coarse->height, window->height));
}

typedef struct {
    double uplift, erodibility;
    int64_t land, negative, bad; /* the last is one past a cell that the solver would refuse */
} Sums;

static void sum_cells(const Proposal *p, int64_t first, int64_t end, Sums *sums) {
    for (int64_t cell = first; cell < end; cell++) {
        if (!p->land[cell])
            continue;
        const float rate = p->uplift_mm_yr[cell], k = proposal_k_mult(p, cell);
        if (!isfinite(rate) || !isfinite(k) || k < 0)
            sums->bad = cell + 1;
        sums->land++;
        sums->negative += rate < 0 && !(p->lake && p->lake[cell]);
        sums->uplift += max_f(rate, 0);
        sums->erodibility += k * proposal_wetting(p, cell);
    }
}

static Sums gather_cell(const Proposal *p, const Sketch *sketch, int64_t x, int64_t y) {
    const Frame *fine = &sketch->window, *coarse = &sketch->frame;
    const int64_t left = edge(x, coarse->width, fine->width),
                  right = edge(x + 1, coarse->width, fine->width);
    const int64_t top = edge(y, coarse->height, fine->height),
                  bottom = edge(y + 1, coarse->height, fine->height);
    Sums sums = {0};
    const int64_t width = p->frame->width, start = window_cell(p, fine, left, top);
    const int64_t over_seam = max_i64(start % width + right - left - width, 0);
    for (int64_t first = start; first < start + (bottom - top) * width; first += width) {
        const int64_t end = first + right - left - over_seam;
        sum_cells(p, first, end, &sums);
        sum_cells(p, end - width, end - width + over_seam, &sums);
    }
    const int64_t cell = y * coarse->width + x, cells = (right - left) * (bottom - top);
    sketch->land[cell] = sums.land == cells;
    sketch->land_share[cell] = (float)sums.land / (float)cells;
    sketch->uplift_mm_yr[cell] = (float)(sums.uplift / (double)max_i64(sums.land, 1));
    sketch->erodibility[cell] = (float)(sums.erodibility / (double)max_i64(sums.land, 1));
    return sums;
}

/* On a sphere with no sea, they are all that takes the water. */
static void drown_closed_lakes(const Proposal *p, const Sketch *sketch) {
    for (int64_t cell = 0; cell < frame_cells(p->frame); cell++)
        if (p->lake[cell] == LAKE_CLOSED)
            sketch->land[sketch_at(p, sketch, cell)] = 0;
}

Status sketch_make(const Proposal *p, const Frame *window, double factor, Pool *pool,
                   Sketch *sketch) {
    Frame frame = frame_of_world((int64_t)ceil((double)window->width / factor),
                                 (int64_t)ceil((double)window->height / factor),
                                 window->cell_m * factor, frame_wraps(window));
    if (window->sphere && frame_cells(window) == window->world_width * window->world_height)
        TRY(sphere_fit(2, 1, frame_world_width_m(window),
                       frame_world_height_m(window) / (double)frame.height, &frame));
    const int64_t width = frame.width, height = frame.height, cells = width * height;
    *sketch = (Sketch){*window,
                       frame,
                       .land = POOL_ARRAY(pool, uint8_t, cells),
                       .age_myr = POOL_ARRAY(pool, float, cells),
                       .fitted_mm_yr = POOL_ARRAY(pool, float, cells),
                       .land_share = POOL_ARRAY(pool, float, cells),
                       .uplift_mm_yr = POOL_ARRAY(pool, float, cells),
                       .erodibility = POOL_ARRAY(pool, float, cells),
                       .height_m = POOL_ARRAY(pool, float, cells)};
    TRY(pool_status(pool));
    int64_t negative = 0, bad = 0;
    PARALLEL_FOR_WITH(y, 0, height, frame_cells(window),
                      reduction(+ : negative) reduction(max : bad))
        for (int64_t x = 0; x < width; x++) {
            const Sums sums = gather_cell(p, sketch, x, y);
            negative += sums.negative;
            bad = max_i64(bad, sums.bad);
        }
    sketch->negative_rates = negative;
    if (frame.sphere && p->lake && !memchr(sketch->land, 0, (size_t)cells))
        drown_closed_lakes(p, sketch);
    return bad ? FAIL("the land at column %lld, row %lld needs a finite uplift, and an erodibility "
                      "of 0 or more",
                      (long long)((bad - 1) % p->frame->width),
                      (long long)((bad - 1) / p->frame->width))
               : OK;
}

static bool is_cut_edge(const Proposal *p, const Sketch *sketch, int64_t x, int64_t y) {
    const Frame *window = &sketch->window, *grid = p->frame;
    const bool wraps = frame_wraps(grid);
    return (y == 0 && window->row > grid->row) ||
           (y == sketch->frame.height - 1 &&
            window->row + window->height < grid->row + grid->height) ||
           (window->width < grid->width &&
            ((x == 0 && (wraps || window->column > grid->column)) ||
             (x == sketch->frame.width - 1 &&
              (wraps || window->column + window->width < grid->column + grid->width))));
}

Status sketch_pin_rim(const Proposal *p, const Sketch *whole, Pool *pool, Sketch *sketch) {
    const int64_t width = sketch->frame.width, cells = frame_cells(&sketch->frame);
    sketch->rim = POOL_ARRAY(pool, uint8_t, cells);
    sketch->rim_m = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    for (int64_t at = 0; at < cells; at++)
        if (sketch->land[at] && is_cut_edge(p, sketch, at % width, at / width)) {
            sketch->rim[at] = LAKE_CLOSED;
            sketch->rim_m[at] = whole->height_m[sketch_at(p, whole, sketch_cell(p, sketch, at))];
        }
    return OK;
}

static double added_to_top_m(const SolveOptions *model, Rates ground, double coarse_m) {
    const double fine_m = predict_summit_m(model, ground, RESOLVED_CELLS * coarse_m);
    ground.cell_m = coarse_m;
    return fine_m - predict_summit_m(model, ground, RESOLVED_CELLS * coarse_m);
}

/* What winding rivers add to ground of the sketch, over the root of its height. */
static double winding_of(const SolveOptions *model, Rates ground, double coarse_m) {
    const double doublings = portable_log(coarse_m / ground.cell_m) / portable_log(2);
    return WINDING_SHARE * (doublings - WINDING_FROM_DOUBLINGS) *
           sqrt(predict_river_rise_m(model, ground, RESOLVED_CELLS * coarse_m));
}

/* The sketch's height, as a share of the bake's, on ground where that is `height_m`. */
static double height_share(const SolveOptions *model, Rates ground, double coarse_m,
                           double height_m) {
    const double winding = winding_of(model, ground, coarse_m);
    const double rest_m =
        fmax(height_m - MIDDLE_SHARE * added_to_top_m(model, ground, coarse_m), 0);
    const double root = (sqrt(winding * winding + 4 * rest_m) - winding) / 2;
    return fmax(root * root / fmax(height_m, 1e-9), LEAST_HEIGHT_SHARE);
}

/* Coarse ground stands lower, so it is made as much younger. Then as much of it is cut. */
static void load_rates(const Proposal *p, const double *gains, const Sketch *sketch, int64_t at) {
    const int64_t cell = sketch_cell(p, sketch, at);
    const Rates ground = {sketch->uplift_mm_yr[at] * gains[proposal_class_at(p, cell)],
                          sketch->erodibility[at], p->frame->cell_m};
    const double age_myr = proposal_age_myr(p, cell);
    sketch->fitted_mm_yr[at] = (float)ground.uplift_mm_yr;
    if (age_myr > 0)
        sketch->age_myr[at] = (float)(age_myr * height_share(p->model, ground, sketch->frame.cell_m,
                                                             1e3 * age_myr * ground.uplift_mm_yr));
}

static double sketch_risen_m(const Sketch *sketch, int64_t at) {
    return sketch->age_myr[at] > 0 ? 1e3 * sketch->age_myr[at] * sketch->fitted_mm_yr[at]
                                   : INFINITY;
}

Status sketch_solve(const Proposal *p, const double *gains, const Sketch *sketch) {
    const int64_t cells = frame_cells(&sketch->frame), width = sketch->frame.width;
    Pool pool = {0};
    float *discharge = POOL_ARRAY(&pool, float, cells);
    Status status = pool_status(&pool);
    PARALLEL_FOR(y, 0, sketch->frame.height, cells)
        for (int64_t at = y * width; at < (y + 1) * width; at++)
            if (sketch->land[at])
                load_rates(p, gains, sketch, at);
    SolveOptions model = *p->model;
    model.method = METHOD_STEADY;
    model.iterations = 0;
    const SolveData data = {.frame = &sketch->frame,
                            .land = sketch->land,
                            .uplift_mm_yr = sketch->fitted_mm_yr,
                            .erodibility = sketch->erodibility,
                            .age_myr = sketch->age_myr,
                            .rock_frame = &sketch->window,
                            .lake = sketch->rim,
                            .closed_level_m = sketch->rim_m,
                            .height_m = sketch->height_m,
                            .discharge_m3_yr = discharge};
    SolveReport report;
    if (!status.failed)
        status = solve_steady(&model, &data, &report);
    pool_free(&pool);
    return status;
}

static double height_as_steady_m(const Proposal *p, const Sketch *sketch, int64_t at) {
    return steady_height_m(p->model, sketch_risen_m(sketch, at), sketch->height_m[at]);
}

double sketch_slope(const Proposal *p, const Sketch *sketch, int64_t at) {
    const Frame *frame = &sketch->frame;
    const int64_t x = at % frame->width, y = at / frame->width;
    const int64_t beside[4] = {at - x + extend_i64(x + 1, frame->width, frame->wrap),
                               at - x + extend_i64(x - 1, frame->width, frame->wrap),
                               at + (y + 1 < frame->height ? frame->width : 0),
                               at - (y > 0 ? frame->width : 0)};
    double z[4];
    for (int i = 0; i < 4; i++)
        z[i] = steady_height_m(p->model, sketch_risen_m(sketch, at), sketch->height_m[beside[i]]);
    const double east = (z[0] - z[1]) / frame_row_breadth(frame, (double)y), south = z[2] - z[3];
    return length_of(east, south) / (2 * frame->cell_m);
}

double sketch_top_m(const Proposal *p, const Sketch *sketch, int64_t cell, double gain) {
    const int64_t at = sketch_at(p, sketch, cell);
    const Rates ground = proposal_ground(p, cell, gain);
    const double coarse_m = sketch->frame.cell_m;
    const double height_m = height_as_steady_m(p, sketch, at);
    const double added_m =
        sketch->land[at]
            ? fmax(added_to_top_m(p->model, ground, coarse_m),
                   TOP_WINDING * winding_of(p->model, ground, coarse_m) * sqrt(fmax(height_m, 0)))
            : predict_summit_m(p->model, ground, coarse_m * sqrt(sketch->land_share[at]) / 2);
    return young_height_m(p->model, proposal_risen_m(p, cell, gain), height_m + added_m);
}

double sketch_kept_share(const Proposal *p, const Sketch *sketch, int64_t cell, double gain,
                         double reach_m) {
    const int64_t at = sketch_at(p, sketch, cell);
    const double risen_m = proposal_risen_m(p, cell, gain), sketched_m = sketch_risen_m(sketch, at);
    if (isinf(risen_m) || !(risen_m > 0))
        return 1;
    const double steady_m = sketch->land[at] && isfinite(sketched_m) && sketched_m > 0
                                ? height_as_steady_m(p, sketch, at) * risen_m / sketched_m
                                : MIDDLE_SHARE * sketch_top_m(p, sketch, cell, gain);
    reach_m = fmax(reach_m, 1e-6 * risen_m);
    return (young_height_m(p->model, risen_m, steady_m + reach_m) -
            young_height_m(p->model, risen_m, steady_m - reach_m)) /
           (2 * reach_m);
}
