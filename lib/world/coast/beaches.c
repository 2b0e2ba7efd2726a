/* Sand drifts along the shore and settles in the bays, out to a smoother line than the rock's. */
#include "base/parallel.h"
#include "world/coast/deposit.h"

/* In widths of a full beach. */
#define SWEEP 2.5F /* the length over which waves straighten a beach */
#define BAY 12.0F  /* the size of the bays that trap the most */
#define FRONT 0.9F

/* The bays beside a great river soon fill, so some sand travels this many times as far. */
#define FAR_SHARE 0.4F
#define FAR_RANGES 4

#define OPEN_SHORE_TRAP 0.12F /* what a straight shore keeps, where a bay keeps 1 */
#define SURF_LOSS 0.6F        /* of that, under full surf */
#define FRONT_FILL 0.6F       /* a front holds as much as this share of its width of dry beach */
#define MOST_OF_COVE 0.15F    /* of the water's width, for each of two shores that face */
#define LEAST_GRADIENT 0.02F

typedef struct {
    Vec2f *curve, *normal;
    float *hollow; /* how far the shore lies behind a smoothed line */
    float *trap, *spare;
} Drift;

static void measure_hollow(const Shore *shore, double sigma_slots, const Drift *drift) {
    memcpy(drift->curve, shore->point, (size_t)shore->line.count * sizeof *drift->curve);
    waterline_smooth_curve(&shore->line, sigma_slots, drift->curve);
    waterline_normals(&shore->line, drift->curve, drift->normal, NULL);
    for (int64_t i = 0; i < shore->line.count; i++)
        drift->hollow[i] =
            vec2f_dot(vec2f_step(drift->curve[i], shore->point[i], -1), drift->normal[i]);
}

/* Each slot's sand is shared among those within `range_slots`, in proportion to how well they trap
 * it. The blur is symmetric, so none is made or lost. */
static void share_out(const Waterline *line, const Drift *drift, double range_slots,
                      float *sand_m3) {
    memcpy(drift->spare, drift->trap, (size_t)line->count * sizeof *drift->spare);
    waterline_blur(line, range_slots, drift->spare);
    for (int64_t i = 0; i < line->count; i++)
        sand_m3[i] /= drift->spare[i];
    waterline_blur(line, range_slots, sand_m3);
    for (int64_t i = 0; i < line->count; i++)
        sand_m3[i] *= drift->trap[i];
}

static void carry_sand(Shore *shore, float full, const Drift *drift) {
    const Waterline *line = &shore->line;
    const double range = in_cells(shore, shore->options->drift_m);
    measure_hollow(shore, fmax(BAY * full, 3), drift);
    waterline_blur(line, SWEEP * full, drift->hollow);
    float *far_m3 = drift->hollow;
    for (int64_t i = 0; i < line->count; i++) {
        const float bay = clamp_f(OPEN_SHORE_TRAP + drift->hollow[i] / max_f(full, 0.5F), 1e-3F, 1);
        drift->trap[i] = bay * (1 - SURF_LOSS * shore->exposure[i]) * shore->length[i];
        far_m3[i] = FAR_SHARE * shore->sand_m3[i];
        shore->sand_m3[i] -= far_m3[i];
    }
    share_out(line, drift, range, shore->sand_m3);
    share_out(line, drift, FAR_RANGES * range, far_m3);
    for (int64_t i = 0; i < line->count; i++)
        shore->sand_m3[i] += far_m3[i];
}

/* The width that a slot's sand can fill, as a wedge on the floor. It is negative if the sand is too
 * little to come above the water. */
static float fed_width(const Shore *shore, int64_t i, float full, float front) {
    const float cell_m = (float)shore->frame->cell_m, out = full + front;
    const float depth_m =
        depth_near_m(shore, i, vec2f_step(shore->point[i], shore->normal[i], out));
    const float gradient =
        max_f((depth_m + BERM_M) / (out * cell_m), LEAST_GRADIENT * min_f(1, 100 / (out * cell_m)));
    const float section_m2 = shore->sand_m3[i] / (shore->length[i] * cell_m);
    return sqrtf(2 * section_m2 / gradient) / cell_m - FRONT_FILL * front;
}

static void plan(Shore *shore, float front, const Drift *drift) {
    const float full = in_cells(shore, shore->options->beach_m);
    carry_sand(shore, full, drift);
    float *fed = drift->trap, *advance = drift->spare;
    PARALLEL_FOR(i, 0, shore->line.count, shore->line.count) {
        fed[i] = fed_width(shore, i, full, front);
        advance[i] = min_f(fed[i] / 2 - full / 4, full / 2);
    }
    waterline_blur(&shore->line, SWEEP * full, advance);
    waterline_blur(&shore->line, SWEEP * full / 2, fed);
    measure_hollow(shore, SWEEP * full, drift);
    PARALLEL_FOR(i, 0, shore->line.count, shore->line.count) {
        const float open = shore_run(shore, i, drift->normal[i], SEA, 2 * full / MOST_OF_COVE + 2);
        const float width = min_f(min_f(drift->hollow[i] + advance[i], fed[i]),
                                  min_f(MOST_OF_COVE * open, 2 * full));
        shore->discs[i] =
            (Disc){shore->line.slots[i], shore->point[i], lerp_f(-front, width, shore->freedom[i])};
    }
}

Status beaches_build(Shore *shore) {
    if (!(shore->options->beach_m > 0))
        return OK;
    Pool *pool = &shore->pool;
    const int64_t count = shore->line.count;
    const Drift drift = {POOL_ARRAY(pool, Vec2f, count), POOL_ARRAY(pool, Vec2f, count),
                         POOL_ARRAY(pool, float, count), POOL_ARRAY(pool, float, count),
                         POOL_ARRAY(pool, float, count)};
    TRY(pool_status(pool));
    Deposit deposit = {.discs = shore->discs,
                       .count = count,
                       .front = max_f(FRONT * in_cells(shore, shore->options->beach_m), 1)};
    plan(shore, deposit.front, &drift);
    Status status = deposit_lay(shore, &deposit);
    if (!status.failed)
        status = deposit_drain(shore, &deposit);
    if (!status.failed)
        shore->report->beaches_m3 = deposit_finish(shore, &deposit);
    list_free(&deposit.covered);
    return status;
}
