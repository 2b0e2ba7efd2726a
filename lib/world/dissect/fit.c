/* Steady solves under a ceiling, with the uplift fitted so that the valleys take their share of the
 * ground beneath it. The ceiling is the solver's young ground, which stops rising at U t. */
#include "base/numeric.h"
#include "base/parallel.h"
#include "flow/area.h"
#include "flow/lake.h"
#include "world/dissect/tier.h"
#include "world/solver/solve.h"

/* K is lowered until creep shapes this many cells below a divide, or each cell would be a gully. */
#define HILLSLOPE_CELLS 2.0
#define SUMMIT_PER_STEEPNESS 5.5F /* summits stand about this many times U / K */
#define LEAST_SHAPE_M 0.01F
#define FOOT_SHARE 0.6F /* of the shape: lower ground moves less, so that shores stay at 0 m */

/* The uplift's bounds, as multiples of what raises summits to the shape. Under the first, moats
 * form at the foot of a wall. Over the second, all slopes are critical and gorges eat the masses.
 */
#define LEAST_UPLIFT 0.3F
#define MOST_UPLIFT 12.0F
#define LEAST_MATURE_UPLIFT 0.06F /* under a high ceiling, more would lift the plains */
#define FIRST_UPLIFT 1.5F
#define GAIN 0.55F /* of the fit, in logarithms; at 1 it would swing, since errors run upstream */

/* Basins capture each other with every iteration, so more of these outrun the fit. */
enum { ROUNDS = 3, ITERATIONS = 3 };

/* As shares of the shape's height: the ceiling, the mean ground, and a valley's floor. */
typedef struct {
    float ceiling, mean, valley;
} Profile;

/* The first gorges only take ground away. With more erosion, ridges rise as valleys deepen. */
static Profile profile_for(double erosion) {
    const float e = (float)erosion, mean = 1 - 0.08F * min_f(4 * e, 1) + 0.05F * e;
    return (Profile){1 + 0.5F * e * e, mean, mean - 0.15F * e};
}

static SolveOptions model_for(const DissectOptions *options, double finest_m) {
    SolveOptions model = SOLVE_DEFAULTS;
    const double k =
        model.diffusion_m2_yr / (finest_m * finest_m * HILLSLOPE_CELLS * sqrt(HILLSLOPE_CELLS));
    model.k = clamp_d(k, 0.01 * model.k, 2 * model.k);
    model.seed = options->seed;
    model.min_uplift_mm_yr = 0;
    model.shoulder_share *= options->erosion;
    model.iterations = ITERATIONS;
    return model;
}

typedef struct {
    Tier *tier;
    Profile profile;
    float least_uplift;
    float per_metre; /* the uplift that raises summits of 1 m */
    uint8_t *rim;
    float *rim_m, *age_myr, *start_m, *spare;
    float *filled_m, *blurred_shape_m; /* the shape, with its hollows full to the brim */
} Fit;

/* Land on the border holds a valley's height, and takes the water that reaches it. */
static void open_rim(const Fit *fit) {
    const Tier *tier = fit->tier;
    const int64_t width = tier->frame.width, height = tier->frame.height;
    for (int64_t y = 0, i = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++, i++)
            if (tier->land[i] &&
                (y == 0 || y == height - 1 || (!tier->frame.wrap && (x == 0 || x == width - 1)))) {
                fit->rim[i] = LAKE_CLOSED;
                fit->rim_m[i] = fit->profile.valley * max_f(fit->filled_m[i], 0);
            }
}

static Status solve_once(Fit *fit, const SolveOptions *model) {
    Tier *tier = fit->tier;
    const int64_t cells = frame_cells(&tier->frame);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        const float ceiling_m = fit->profile.ceiling * max_f(fit->filled_m[i], LEAST_SHAPE_M);
        fit->age_myr[i] = min_f(1e-3F * ceiling_m / tier->uplift_mm_yr[i], 1e6F);
        fit->start_m[i] = tier->height_m[i];
        tier->height_m[i] = 0;
    }
    const SolveData data = {.frame = &tier->frame,
                            .land = tier->land,
                            .uplift_mm_yr = tier->uplift_mm_yr,
                            .height_m = tier->height_m,
                            .discharge_m3_yr = fit->spare,
                            .erodibility = tier->erodibility,
                            .start_height_m = fit->start_m,
                            .age_myr = fit->age_myr,
                            .lake = fit->rim,
                            .closed_level_m = fit->rim_m,
                            .course_m = tier->course_m};
    SolveReport report;
    TRY(solve_steady(model, &data, &report));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        tier->height_m[i] = fit->rim[i] ? fit->rim_m[i] : tier->height_m[i];
    return OK;
}

/* Leaves the mean depth of the ground below its ceiling in `spare`. */
static Status find_depth(const Fit *fit, double sigma_m) {
    const Tier *tier = fit->tier;
    PARALLEL_CELLS(frame_cells(&tier->frame))
    for (int64_t i = 0; i < frame_cells(&tier->frame); i++)
        fit->spare[i] = max_f(fit->profile.ceiling * fit->filled_m[i] - tier->height_m[i], 0);
    return blur_on_land(&tier->frame, tier->land, sigma_m, fit->spare);
}

/* Faster uplift steepens the rivers, which leaves shallower valleys. */
static Status correct_uplift(const Fit *fit, double sigma_m) {
    const Tier *tier = fit->tier;
    const int64_t cells = frame_cells(&tier->frame);
    const Profile profile = fit->profile;
    const float *depth_m = fit->spare, least = fit->least_uplift;
    TRY(find_depth(fit, sigma_m));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        const float shape_m = fit->blurred_shape_m[i], usual = fit->per_metre * shape_m;
        const float wanted_m = max_f(profile.ceiling - profile.mean, 1e-6F) * shape_m;
        const float factor = fast_pow(clamp_f(depth_m[i] / wanted_m, 0.4F, 8), GAIN);
        tier->uplift_mm_yr[i] =
            clamp_f(tier->uplift_mm_yr[i] * factor, least * usual, MOST_UPLIFT * usual);
    }
    return OK;
}

/* One capture can drop a whole upland basin, in any solve. What the fit has left is made up here.
 */
static Status close_gap(const Fit *fit, double sigma_m, float share) {
    Tier *tier = fit->tier;
    const Profile profile = fit->profile;
    float *rise_m = fit->spare;
    TRY(find_depth(fit, sigma_m));
    PARALLEL_CELLS(frame_cells(&tier->frame))
    for (int64_t i = 0; i < frame_cells(&tier->frame); i++) {
        const float shape_m = fit->blurred_shape_m[i];
        const float gap_m = rise_m[i] - (profile.ceiling - profile.mean) * shape_m;
        rise_m[i] = share * gap_m * min_f(tier->height_m[i] / (FOOT_SHARE * shape_m), 1);
    }
    return tier_tilt(fit->rim, rise_m, tier);
}

Status tier_solve(const DissectOptions *options, double finest_m, bool is_last, Tier *tier) {
    const int64_t cells = frame_cells(&tier->frame);
    const double sigma_m = fmax(0.4 * options->mass_m, tier->frame.cell_m);
    const SolveOptions model = model_for(options, finest_m);
    Fit fit = {tier, profile_for(options->erosion),
               .least_uplift = lerp_f(LEAST_UPLIFT, LEAST_MATURE_UPLIFT,
                                      (float)(options->erosion * options->erosion)),
               .per_metre = 1000 * (float)model.k / SUMMIT_PER_STEEPNESS};
    fit.rim = POOL_ARRAY(&tier->pool, uint8_t, cells);
    float **fields[] = {&fit.rim_m, &fit.age_myr,  &fit.start_m,
                        &fit.spare, &fit.filled_m, &fit.blurred_shape_m};
    for (int i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = tier_field(tier);
    const bool is_first = !tier->uplift_mm_yr;
    tier->uplift_mm_yr = is_first ? tier_field(tier) : tier->uplift_mm_yr;
    TRY(pool_status(&tier->pool));
    AreaReport ignored;
    TRY(flow_area(&tier->frame, tier->shape_m, tier->land, (AreaOptions){.open_edges = true},
                  fit.spare, fit.filled_m, &ignored));
    open_rim(&fit);
    memory_copy(fit.blurred_shape_m, fit.filled_m, cells * (int64_t)sizeof(float));
    TRY(blur_on_land(&tier->frame, tier->land, sigma_m, fit.blurred_shape_m));
    for (int64_t i = 0; i < cells; i++) {
        fit.blurred_shape_m[i] = max_f(fit.blurred_shape_m[i], LEAST_SHAPE_M);
        if (is_first)
            tier->uplift_mm_yr[i] =
                fit.per_metre * fit.blurred_shape_m[i] *
                min_f(FIRST_UPLIFT / sqrtf((float)options->erosion), MOST_UPLIFT);
    }
    SolveOptions rough = model;
    rough.smoothing = rough.bank_share = rough.floor_share = 0;
    for (int round = 0; round < ROUNDS; round++) {
        TRY(solve_once(&fit, &rough));
        TRY(correct_uplift(&fit, sigma_m));
    }
    if (is_last) {
        TRY(solve_once(&fit, &model));
        TRY(close_gap(&fit, sigma_m, sqrtf((float)options->erosion)));
    }
    for (int i = 0; i < COUNT_OF(fields); i++)
        pool_drop(&tier->pool, *fields[i]);
    return OK;
}

void tier_trim(const DissectOptions *options, const Tier *tier) {
    const float ceiling = profile_for(options->erosion).ceiling;
    PARALLEL_CELLS(frame_cells(&tier->frame))
    for (int64_t i = 0; i < frame_cells(&tier->frame); i++)
        tier->height_m[i] = min_f(tier->height_m[i], ceiling * tier->shape_m[i]);
}
