/* The shape of a fresh crater. */
#include "world/geology/impact.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/blur.h"
#include "field/chart_change.h"
#include "field/fractal.h"
#include "grid/seam.h"

enum { USE_IMPACT = 711, OCTAVES = 8 };

/* A simple crater is a fifth as deep as it is wide, and a complex one deepens only slowly. */
#define DEPTH_PER_DIAMETER 0.2
#define COMPLEX_DEPTH_EXPONENT 0.3
#define RIM_PER_DEPTH 0.25F
#define COMPLEX_RIM_PER_DEPTH 0.4F
#define COMPLEX_FLOOR_RADII 0.6F
#define PEAK_RADII 0.15F
#define PEAK_PER_DEPTH 0.65F
#define RIM_STRAY 0.014F    /* in radii; a slumped wall strays twice as far */
#define HUMMOCK_SHARE 0.08F /* of the ejecta's thickness */
#define SHORE_RADII 0.12    /* how far inland a crater fades in */
#define FREEBOARD 0.01F     /* of a crater's depth: how far its floor stays above the sea */

typedef struct {
    double x, y;      /* of the centre, in cells from the window's north-west corner */
    float complexity; /* from 0 for a bowl to 1 for a flat floor with a peak */
    float depth_m, rim_m;
    float ground_m; /* the level that the crater is dug from */
    float lowest_m;
    Fractal outline, hummocks;
} Form;

/* The cells of the target under the window. Returns false if there are none. */
static bool place_window(const Frame *frame, const Crater *crater, Impact *impact, Form *form,
                         int64_t corner[2]) {
    const double reach = CRATER_REACH * impact->radius_cells + IMPACT_MARGIN;

    double x = crater->x_m / frame->cell_m - (double)frame->column;
    const double y = (double)(frame->world_height - frame->row) - crater->y_m / frame->cell_m;
    if (!frame_wraps(frame))
        x = seam_nearest(x, (double)frame->width / 2, frame_turn_cells(frame));
    int64_t left = (int64_t)floor(x - reach), right = (int64_t)ceil(x + reach);
    if (!frame_wraps(frame)) {
        left = max_i64(left, 0);
        right = min_i64(right, frame->width);
    }
    const int64_t top = max_i64((int64_t)floor(y - reach), 0);
    const int64_t bottom = min_i64((int64_t)ceil(y + reach), frame->height);
    impact->window =
        frame_of_world(min_i64(right - left, frame->width), bottom - top, frame->cell_m, false);
    form->x = x - (double)(corner[0] = left);
    form->y = y - (double)(corner[1] = top);
    return right > left && bottom > top;
}

static int64_t target_cell(const Frame *frame, const int64_t corner[2], int64_t x, int64_t y) {
    return (corner[1] + y) * frame->width + wrap_i64(corner[0] + x, frame->width);
}

static void load_cell(const Impact *impact, int64_t i, float height_m, bool is_sea) {
    impact->land[i] = fabsf(height_m) <= 1e8F && !is_sea;
    impact->before[i] = impact->land[i] ? height_m : 0;
    impact->inland[i] = is_sea;
}

static void load(const Target *target, const int64_t corner[2], const Impact *impact) {
    for (int64_t y = 0, i = 0; y < impact->window.height; y++)
        for (int64_t x = 0; x < impact->window.width; x++, i++) {
            const int64_t cell = target_cell(target->frame, corner, x, y);
            load_cell(impact, i, target->height[cell], target->land && !target->land[cell]);
        }
}

/* Adds noise that is fixed to the crater's centre, wherever its window was cut. */
static void add_noise(const Impact *impact, const Form *form, const Fractal *fractal, int64_t y,
                      float *row) {
    const double origin = CRATER_REACH * impact->radius_cells + 2 * IMPACT_MARGIN;
    fractal_add_row(fractal, origin - form->x + 0.5, origin - form->y + (double)y + 0.5, 1,
                    impact->window.width, 1, row);
}

static void find_radii(const Impact *impact, const Form *form) {
    const int64_t width = impact->window.width;
    const float stray = RIM_STRAY * (1 + form->complexity);
    PARALLEL_FOR(y, 0, impact->window.height, frame_cells(&impact->window)) {
        float *radii = impact->radii + y * width, *inland = impact->inland + y * width;
        const float south = (float)((double)y + 0.5 - form->y), west = (float)(0.5 - form->x);
        add_noise(impact, form, &form->outline, y, radii);
        for (int32_t x = 0; x < width; x++) {
            const float east = west + (float)x;
            const float plain = sqrtf(east * east + south * south) / impact->radius_cells;
            radii[x] =
                plain * (1 + stray * radii[x] * smoothstep_f((float)CRATER_REACH, 1.5F, plain));
            inland[x] = smoothstep_f(0.45F, 0.001F, inland[x]);
        }
    }
}

/* Below the mean of the ground that is struck, so that a crater on a slope builds no platform. */
static float ground_level_m(const Impact *impact) {
    double weights = 0, sum = 0, squares = 0;
    for (int64_t i = 0; i < frame_cells(&impact->window); i++) {
        const double weight = impact->radii[i] < 1 ? 1 : 1e-9, z = impact->before[i];
        if (impact->land[i]) {
            weights += weight;
            sum += weight * z;
            squares += weight * z * z;
        }
    }
    const double mean = sum / weights;
    return (float)(mean - sqrt(fmax(squares / weights - mean * mean, 0)) / 2);
}

/* A parabola inside, and outside it ejecta that thin as the cube of the distance. `row` comes in
 * as the noise of the hummocks. */
SIMD_KERNEL(shape_row, (const Impact *impact, const Form *form, int64_t first, float *row),
            (impact, form, first, row)) {
    const float *radii = impact->radii + first, *before = impact->before + first;
    const float *inland = impact->inland + first, floor_m = impact->floor_m;
    const float floor_radii = COMPLEX_FLOOR_RADII * form->complexity, rim_m = form->rim_m;
    const float peak_m = PEAK_PER_DEPTH * (form->ground_m + rim_m - floor_m) * form->complexity;
    const float ground_m = form->ground_m, slumped = form->complexity, lowest_m = form->lowest_m;
    const int64_t count = impact->window.width;
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        const float r = radii[x], beyond = max_f(r, 1), hummock = row[x];
        const float ejecta_m =
            rim_m * max_f(1 + HUMMOCK_SHARE * hummock * (0.4F + smoothstep_f(1, 1.5F, r)), 0) *
            smoothstep_f((float)CRATER_REACH, 1.6F, r) / (beyond * beyond * beyond);
        const float outside =
            lerp_f(ground_m, before[x],
                   0.45F * smoothstep_f(0.4F, 1, r) + 0.55F * smoothstep_f(0.9F, 1.7F, r)) +
            ejecta_m;
        const float up = clamp_f((r - floor_radii) / (1 - floor_radii), 0, 1);
        const float slumps = (0.01F + 0.03F * slumped) * hummock * 4 * up * (1 - up);
        const float from_peak = r * (1 + 0.13F * hummock) / PEAK_RADII;
        const float inside =
            floor_m + peak_m * (fast_exp2(-from_peak * from_peak) + 0.012F * (hummock + 3));
        const float z =
            lerp_f(inside, outside, max_f(up * lerp_f(up, 0.5F + up / 2, slumped) + slumps, 0));
        const float struck = max_f(z, min_f(before[x], lowest_m));
        row[x] = r < (float)CRATER_REACH ? lerp_f(before[x], struck, inland[x]) : before[x];
    }
}

static void proportion(const Target *target, const Crater *crater, const Impact *impact,
                       Form *form) {
    const double complex_m = target->options->complex_m, size = crater->diameter_m / complex_m;
    form->complexity = smoothstep_f(0.8F, 1.5F, (float)size);
    form->depth_m = (float)(DEPTH_PER_DIAMETER * complex_m *
                            fmin(size, portable_pow(size, COMPLEX_DEPTH_EXPONENT)));
    form->rim_m = form->depth_m * lerp_f(RIM_PER_DEPTH, COMPLEX_RIM_PER_DEPTH, form->complexity);
    form->lowest_m = !isnan(target->options->lowest_m) ? (float)target->options->lowest_m
                     : target->has_sea                 ? FREEBOARD * form->depth_m
                                                       : -INFINITY;
    form->outline =
        fractal_make(&impact->window, 0.9 * impact->radius_cells, OCTAVES, 0.52, impact->seed);
    form->hummocks =
        fractal_make(&impact->window, 0.3 * impact->radius_cells, OCTAVES, 0.45, ~impact->seed);
}

static Status take_arrays(Impact *impact) {
    const int64_t cells = frame_cells(&impact->window);
    float **const fields[] = {&impact->radii, &impact->inland, &impact->before, &impact->after};
    for (int i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = POOL_ARRAY(&impact->pool, float, cells);
    impact->land = POOL_ARRAY(&impact->pool, uint8_t, cells);
    return pool_status(&impact->pool);
}

/* Makes `after`. The report is left as it is unless some land has changed. */
static Status dig(const Target *target, const Crater *crater, Impact *impact, Form *form,
                  CraterReport *report) {
    const int64_t width = impact->window.width, height = impact->window.height;
    if (!memchr(impact->land, 1, (size_t)(width * height)))
        return OK;
    TRY(blur(impact->inland, width, height, false, SHORE_RADII * impact->radius_cells));
    proportion(target, crater, impact, form);
    find_radii(impact, form);
    form->ground_m = ground_level_m(impact);
    const float deepest_m = form->ground_m + form->rim_m - form->depth_m;
    impact->floor_m = max_f(deepest_m, min_f(form->lowest_m, form->ground_m));
    PARALLEL_FOR(y, 0, height, width * height) {
        add_noise(impact, form, &form->hummocks, y, impact->after + y * width);
        shape_row(impact, form, y * width, impact->after + y * width);
    }
    if (impact->wear > 0)
        TRY(impact_wear(impact));
    for (int64_t i = 0; i < width * height && !report->made; i++)
        if (impact->land[i] && impact->after[i] != impact->before[i])
            *report = (CraterReport){1, impact->floor_m > deepest_m};
    return OK;
}

static Status strike_flat(const Target *target, const Crater *crater, Impact *impact,
                          CraterReport *report) {
    Form form = {0};
    int64_t corner[2];
    if (!place_window(target->frame, crater, impact, &form, corner))
        return OK;
    TRY(take_arrays(impact));
    load(target, corner, impact);
    TRY(dig(target, crater, impact, &form, report));
    for (int64_t y = 0, i = 0; report->made && y < impact->window.height; y++)
        for (int64_t x = 0; x < impact->window.width; x++, i++)
            if (impact->land[i] && impact->after[i] != impact->before[i])
                target->height[target_cell(target->frame, corner, x, y)] = impact->after[i];
    return OK;
}

typedef struct {
    const Target *target;
    ChartChange change;
    float lowest_m;
} Landing;

static void land_batch(void *context, const ChartBatch *batch) {
    const Landing *landing = context;
    const Target *target = landing->target;
    for (int64_t i = 0, cell = batch->cell; i < batch->count; i++, cell++) {
        const float own_m = target->height[cell];
        if (fabsf(own_m) <= 1e8F && (!target->land || target->land[cell]))
            target->height[cell] =
                max_f(chart_changed(&landing->change, (Vec2){batch->x[i], batch->y[i]}, own_m),
                      min_f(own_m, landing->lowest_m));
    }
}

/* A circle round the centre of a stereographic chart is one on the globe too, a little smaller. */
static Status strike_globe(const Target *target, const Crater *crater, Impact *impact,
                           CraterReport *report) {
    const Frame *map = target->frame;
    const double diameter = (double)map->world_width / PI;
    impact->radius_cells =
        (float)(diameter * tan_deg(impact->radius_cells * 180 / (double)map->world_width));
    const double reach = CRATER_REACH * impact->radius_cells;
    const int64_t side = 2 * ((int64_t)ceil(reach) + IMPACT_MARGIN);
    impact->window = frame_of_world(side, side, map->cell_m, false);
    const Chart chart =
        chart_about(map, sphere_direction_at(map, crater_point(map, crater)), impact->window);
    TRY(take_arrays(impact));
    const ChartLayer layers[] = {CHART_LAYER(target->height, impact->before, CHART_CUBIC),
                                 CHART_LAYER(target->land, impact->land, CHART_NEAREST)};
    chart_take(&chart, map, (ChartLayers){layers, COUNT_OF(layers), NULL});
    for (int64_t i = 0; i < side * side; i++)
        load_cell(impact, i, impact->before[i], target->land && !impact->land[i]);
    Form form = {.x = (double)side / 2, .y = (double)side / 2};
    TRY(dig(target, crater, impact, &form, report));
    if (!report->made)
        return OK;
    Landmass disc;
    TRY(chart_disc(map, chart.up, diameter * portable_atan((reach + 1) / diameter), &impact->pool,
                   &disc));
    Landing landing = {
        target, {&impact->window, impact->before, impact->after, impact->land}, form.lowest_m};
    return chart_visit_map(&chart, map, &disc, land_batch, &landing);
}

Status impact_strike(const Target *target, const Crater *crater, CraterReport *report) {
    const double half_life_myr = crater_half_life_myr(target->options, crater->diameter_m);
    Impact impact = {.seed = hash_at(hash_stream((uint64_t)target->options->seed, USE_IMPACT),
                                     (int32_t)float_bits((float)crater->diameter_m),
                                     (int32_t)float_bits((float)crater->y_m)),
                     .radius_cells = (float)(crater->diameter_m / target->frame->cell_m / 2),
                     .wear = (float)(crater->age_myr / (crater->age_myr + half_life_myr))};
    const Status status =
        (target->frame->sphere ? strike_globe : strike_flat)(target, crater, &impact, report);
    pool_free(&impact.pool);
    return status;
}
