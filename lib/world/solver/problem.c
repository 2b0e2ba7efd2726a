/* What is settled once for a whole solve. */
#include "base/parallel.h"
#include "flow/lake.h"
#include "world/solver/layered.h"

#define MAX_UPLIFT_MM_YR 1e6F
#define MAX_ERODIBILITY 1e9F
#define MAX_AGE_MYR 1e6F

enum { RELEASE_FROM_CELLS = 1 << 20 };

typedef struct {
    const char *name;
    const float *values;
    float low, high;
} Input;

static Status check_run(const Frame *frame, const Input *input, const Run *run) {
    const float *values = input->values + run_start(frame, run);
    int32_t bad = 0;
    for (int32_t i = 0; i < run->length; i++) {
        bad |= !((values[i] >= input->low) & (values[i] <= input->high));
    }
    for (int32_t i = 0; bad && i < run->length; i++)
        if (!(values[i] >= input->low && values[i] <= input->high))
            return FAIL("layer \"%s\" is %s at column %d, row %d, where land needs a number from "
                        "%g to %g",
                        input->name, isnan(values[i]) ? "NaN" : digits_of_float(values[i]).text,
                        run->column + i, run->row, input->low, input->high);
    return OK;
}

static Status check_input(const Problem *problem, Input input) {
    const Landmasses *all = &problem->landmasses;
    const Frame *frame = problem->data->frame;
    for (const Landmass *mass = all->items; input.values && mass < all->items + all->count;
         mass++) {
        int64_t bad = mass->run_count;
        PARALLEL_FOR_WITH(run, 0, mass->run_count, mass->cells, reduction(min : bad))
            if (run < bad && check_run(frame, &input, &mass->runs[run]).failed)
                bad = run;
        if (bad < mass->run_count)
            return check_run(frame, &input, &mass->runs[bad]);
    }
    return OK;
}

/* In a steady solve, sinking ground is floored. Under a lake that goes without saying. */
static int64_t count_sinking(const Problem *problem) {
    const SolveData *data = problem->data;
    const Landmasses *all = &problem->landmasses;
    int64_t count = 0;
    for (const Landmass *mass = all->items; mass < all->items + all->count; mass++) {
        PARALLEL_FOR_WITH(r, 0, mass->run_count, mass->cells, reduction(+ : count)) {
            const Run run = mass->runs[r];
            for (int64_t i = 0, at = run.row * data->frame->width + run.column; i < run.length; i++)
                count += data->uplift_mm_yr[at + i] < 0 && !(data->lake && data->lake[at + i]);
        }
    }
    return count;
}

bool landmass_is_at_edge(const Frame *frame, const Landmass *mass, int side) {
    const bool at_edge[4] = {mass->row == 0, mass->column + mass->width == frame->width,
                             mass->row + mass->height == frame->height, mass->column == 0};
    return at_edge[side] && !(side % 2 && frame_wraps(frame));
}

bool landmass_uses(const Frame *frame, const Landmass *mass, const float *layer) {
    for (const Run *run = mass->runs; layer && run < mass->runs + mass->run_count; run++)
        for (int64_t i = 0, start = run_start(frame, run); i < run->length; i++)
            if (layer[start + i] > 0)
                return true;
    return false;
}

void problem_release_inputs(const Problem *problem, const Landmass *mass) {
    if (problem->data->release_inputs && mass->cells >= RELEASE_FROM_CELLS)
        problem->data->release_inputs(problem->data->context);
}

static bool is_automatic(Edge edge) {
    return edge.kind == EDGE_AUTO || edge.kind == EDGE_BEYOND;
}

/* Only kept ground, or ground that is merely routed, may run off a window of a sphere. */
static Status settle_sphere(Problem *problem) {
    const SolveData *data = problem->data;
    const Frame *frame = data->frame;
    const Landmasses *all = &problem->landmasses;
    const bool is_pole[4] = {frame->row == 0, false,
                             frame->row + frame->height == frame->world_height, false};
    const bool may_be_cut = data->guide || problem->options->duration_yr == 0;
    bool drains = all->cells < frame_cells(frame) || problem->has_closed_lake || may_be_cut;
    for (int side = 0; side < 4; side++) {
        if (!is_automatic(problem->options->edges[side]))
            return FAIL("a sphere has no edges to set");
        problem->edge_heights[side] = is_pole[side] ? WALL_HEIGHT : 0;
        for (int64_t i = 0; i < all->count && !is_pole[side] && !may_be_cut; i++)
            if (landmass_is_at_edge(frame, &all->items[i], side))
                return FAIL("the land at column %d, row %d runs off this window of a sphere; solve "
                            "the whole sphere, or the pieces that graben split makes",
                            all->items[i].runs->column, all->items[i].runs->row);
    }
    return drains ? OK
                  : FAIL("water has nowhere to go: a sphere has no edges, so paint a sea, or a "
                         "lake with a level_m");
}

static Status settle_edges(Problem *problem, SolveReport *report) {
    const SolveData *data = problem->data;
    const Frame *frame = data->frame;
    const bool has_shore = problem->landmasses.cells < frame_cells(frame);
    bool drains = has_shore;
    for (int side = 0; side < 4; side++) {
        const Edge edge = problem->options->edges[side];
        const bool is_seam = side % 2 && frame_wraps(frame);
        if (is_seam && !is_automatic(edge))
            return FAIL("the map wraps, so it has no east or west edge to set");
        if (edge.kind == EDGE_HELD && !data->start_height_m)
            return FAIL("an edge can be held only at the heights of a layer \"height\"");
        /* A guide has its own outlets on such an edge. */
        const bool is_cut = edge.kind == EDGE_BEYOND && !frame->wrap,
                   goes_on = is_cut && !data->guide;
        const bool opens = is_cut ? goes_on : is_automatic(edge) && !has_shore;
        const bool slumps =
            opens && !is_seam && problem->options->holds_edges && data->start_height_m;
        const bool is_held = slumps || edge.kind == EDGE_HELD;
        const bool is_outlet = opens || is_held || edge.kind == EDGE_OUTLET;
        problem->edge_heights[side] = is_outlet && !is_held ? (float)edge.height_m : WALL_HEIGHT;
        problem->is_held[side] = is_held;
        problem->goes_on[side] = goes_on && !is_held;
        for (int64_t i = 0; slumps && i < problem->landmasses.count; i++)
            report->holds_edges |= landmass_is_at_edge(frame, &problem->landmasses.items[i], side);
        drains |= is_cut || (is_outlet && !is_seam);
    }
    return drains ? OK : FAIL("water has nowhere to go: there is no sea, and every edge is a wall");
}

Status problem_begin(Problem *problem, SolveReport *report) {
    const SolveData *data = problem->data;
    problem->residuals = POOL_ARRAY(&problem->pool, Histogram, 1);
    TRY(landmasses_find(data->frame, data->land, &problem->pool, &problem->landmasses));
    *report = (SolveReport){.land_cells = problem->landmasses.cells,
                            .landmasses = problem->landmasses.count};
    problem->flooding = &report->flooding;
    const Input inputs[] = {{"uplift", data->uplift_mm_yr, -MAX_UPLIFT_MM_YR, MAX_UPLIFT_MM_YR},
                            {"erodibility", data->erodibility, 0, MAX_ERODIBILITY},
                            {"rain", data->rain_m_yr, 0, FLOW_MAX_RAIN},
                            {"age", data->age_myr, 0, MAX_AGE_MYR},
                            {"height", data->start_height_m, -MAX_HEIGHT, MAX_HEIGHT},
                            {"alluvium", data->start_alluvium_m, 0, MAX_HEIGHT}};
    for (int i = 0; i < COUNT_OF(inputs); i++)
        TRY(check_input(problem, inputs[i]));
    if (problem->options->method == METHOD_STEADY)
        report->negative_rates = count_sinking(problem);
    for (int64_t i = 0; i < problem->landmasses.count; i++)
        TRY(layered_check(data, &problem->landmasses.items[i]));
    problem->has_closed_lake =
        data->lake && memchr(data->lake, LAKE_CLOSED, (size_t)frame_cells(data->frame));
    return data->frame->sphere ? settle_sphere(problem) : settle_edges(problem, report);
}

void problem_report_residuals(const Problem *problem, SolveReport *report) {
    report->residual_median = histogram_quantile(problem->residuals, 0.5);
    report->residual_p95 = histogram_quantile(problem->residuals, 0.95);
}
