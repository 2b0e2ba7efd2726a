/* A whole solve: the ground by either method, and the lakes in it. */
#include "world/solver/lakes.h"

#define NATURAL_DRAFT 2
#define NATURAL_TRUST 0.8F /* of a draft's spill height, since the full solve's may be lower */

static Status solve_ground(const SolveOptions *options, const SolveData *data,
                           SolveReport *report) {
    return (options->method == METHOD_STEADY ? solve_steady : solve_transient)(options, data,
                                                                               report);
}

/* A closed lake is an outlet, like the sea. Ground that is too high for one below 0, or too low for
 * one above its natural level, is given a slope that makes up the difference. So is the
 * ground beside a drawn river that ends in it, since that river cannot be cut any lower. */
static Status grade_to_lakes(const SolveOptions *options, SolveData *data, const Landmasses *closed,
                             Pool *pool) {
    const int64_t cells = frame_cells(data->frame);
    float *grade = POOL_ARRAY(pool, float, cells);
    uint8_t *spilling = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < cells; i++)
        spilling[i] = data->lake[i] == LAKE_CLOSED ? LAKE_SPILLS : data->lake[i];
    SolveOptions rough = *options;
    rough.draft = max_i64(options->draft, NATURAL_DRAFT);
    rough.draft_iterations = 0;
    SolveData natural = *data;
    natural.lake = spilling;
    natural.progress = NULL;
    SolveReport ignored;
    TRY(solve_steady(&rough, &natural, &ignored));
    pool_drop(pool, spilling);
    Landmasses waters = {0};
    if (data->course_m)
        TRY(lakes_find_with_rivers(data, pool, &waters));
    for (const Landmass *lake = closed->items; lake < closed->items + closed->count; lake++) {
        const float level_m = lake_given_level_m(data, lake),
                    spill_m = NATURAL_TRUST * lake_spill_m(data->frame, lake, data->height_m);
        const float step_m = level_m < 0 ? -level_m : level_m - spill_m;
        if (step_m > 0)
            TRY(lake_add_grade(data, lake, lake, step_m, grade));
        const Landmass *water = lake_among(&waters, lake);
        const float lift_m =
            level_m - NATURAL_TRUST * lake_spill_m(data->frame, water, data->height_m);
        if (water != lake && lift_m > 0)
            TRY(lake_add_grade(data, lake, water, lift_m, grade));
    }
    data->grade = grade;
    return OK;
}

static Status solve_with_lakes(const SolveOptions *options, SolveData data, SolveReport *report,
                               Pool *pool) {
    Landmasses open, closed;
    TRY(lakes_find(&data, LAKE_SPILLS, pool, &open));
    TRY(lakes_find(&data, LAKE_CLOSED, pool, &closed));
    if (closed.count && (options->method != METHOD_STEADY || !data.closed_level_m))
        return FAIL("a closed lake needs %s",
                    data.closed_level_m ? "--method steady" : "the layer \"lake_level\"");
    for (const Landmass *lake = closed.items; lake < closed.items + closed.count; lake++)
        if (!(fabsf(lake_given_level_m(&data, lake)) <= 1e5F))
            return FAIL("the closed lake at column %d, row %d needs a \"lake_level\" within 100 km "
                        "of 0",
                        lake->runs->column, lake->runs->row);
    /* With no sea, and no edge, there is nothing for a lake's level to differ from. */
    if (closed.count &&
        (!data.frame->sphere || memchr(data.land, 0, (size_t)frame_cells(data.frame))))
        TRY(grade_to_lakes(options, &data, &closed, pool));
    TRY(solve_ground(options, &data, report));
    report->lakes = open.count + closed.count;
    for (const Landmass *lake = open.items; lake < open.items + open.count; lake++)
        TRY(lake_dig(&data, lake, lake_spill_m(data.frame, lake, data.height_m)));
    for (const Landmass *lake = closed.items; lake < closed.items + closed.count; lake++)
        TRY(lake_dig(&data, lake, lake_given_level_m(&data, lake)));
    return OK;
}

Status solve(const SolveOptions *options, const SolveData *data, SolveReport *report) {
    if (!data->lake)
        return solve_ground(options, data, report);
    Pool pool = {0};
    const Status status = solve_with_lakes(options, *data, report, &pool);
    pool_free(&pool);
    return status;
}
