/* The surface of the roads is the mean of the highest and the lowest surfaces that pass through all
 * their centre lines and nowhere exceed the grade (McShane 1934). It is level across a plain road,
 * and keeps the grade in any direction through hairpins and junctions, where blending would not.
 * Beside it, the ground is clamped between a bank of cut and a bank of fill. */
#include "tile/earthworks/carve.h"

#include "base/parallel.h"
#include "world/earthworks/areas.h"

/* Under 38 degrees where they start, so that a walker can leave the road where they are low. They
 * steepen outward, which is what lets them meet a hillside that is steeper still. */
#define CUT_SLOPE 0.72
#define FILL_SLOPE 0.6

/* The lip of a bank is rounded over this height. */
#define LIP_M 1.2F

/* The surface keeps to this share of the greatest grade, and a piece of road gives up its say in it
 * at this slope beyond its reach. */
#define SURFACE_SHARE 0.95
#define RELEASE_SLOPE 4.0

#define PROTECT_FADE_M 8.0F

enum { BLOCK = AREAS_MAX_RUN };

/* What the works ask of one sample. */
typedef struct {
    float over_m, under_m;    /* the two surfaces */
    float ceiling_m, floor_m; /* the banks */
    float outside_m;          /* its distance from the nearest shoulder's edge */
    float road_m;             /* the same for roads alone */
    uint8_t road, pad;        /* the marks that cover it */
} Demand;

typedef struct {
    int64_t left, top, width, height;
    double x[BLOCK], y[BLOCK];
    Demand demands[BLOCK][BLOCK];
} Block;

/* A point, as seen from a work. */
typedef struct {
    const Work *work;
    double length_m, slope, along_m, aside_m;
} Approach;

/* A cone of `steepness`, opening up (side 1) or down (-1), touches a sloping line not at its
 * nearest point but a little down or up it. Gives the level there, and the distance from the work's
 * core. */
static double touch(const Approach *to, double steepness, int side, double *distance_m) {
    const double lead_m =
        to->aside_m * to->slope / sqrt(fmax(steepness * steepness - to->slope * to->slope, 1e-6));
    const double touch_m = fmax(0, fmin(to->along_m - side * lead_m, to->length_m));
    *distance_m = fmax(0, length_of(to->aside_m, to->along_m - touch_m) - to->work->core_m);
    return to->work->from.z + to->slope * touch_m;
}

static float bank(const Approach *to, double steepness, int side) {
    double distance_m;
    const double level_m = touch(to, steepness, side, &distance_m);
    const double run_m = fmax(0, distance_m - to->work->half_m - SHOULDER_M);
    const double share = run_m / to->work->banks_m;
    return (float)(level_m +
                   side * steepness * run_m / fmax(1 - share * share * share * share, 1e-9));
}

static float surface(const Approach *to, double release_m, int side) {
    const double grade = SURFACE_SHARE * to->work->grade;
    double distance_m;
    const double level_m = touch(to, grade, side, &distance_m);
    return (float)(level_m + side * (grade * distance_m + release_m));
}

static void demand(const Work *work, double east, double north, Demand *sample) {
    const double dx = work->to.x - work->from.x, dy = work->to.y - work->from.y;
    const double length_m = length_of(dx, dy), per_m = length_m > 0 ? 1 / length_m : 0;
    const Approach to = {
        work, length_m, (work->to.z - work->from.z) * per_m, (east * dx + north * dy) * per_m,
        length_m > 0 ? fabs(north * dx - east * dy) * per_m : length_of(east, north)};
    const double beyond_m = to.along_m - fmax(0, fmin(to.along_m, length_m));
    const double distance_m = length_of(to.aside_m, beyond_m) - work->core_m;
    const double flat_m = work->half_m + SHOULDER_M;
    const float outside_m = (float)(distance_m - flat_m);
    if (outside_m >= work->banks_m)
        return;
    sample->ceiling_m = min_f(sample->ceiling_m, bank(&to, CUT_SLOPE, 1));
    sample->floor_m = max_f(sample->floor_m, bank(&to, FILL_SLOPE, -1));
    sample->outside_m = min_f(sample->outside_m, outside_m);
    if (work->core_m > 0 && distance_m <= 0 && (!sample->pad || work->mark < sample->pad))
        sample->pad = (uint8_t)work->mark;
    if (work->core_m == 0 && (outside_m < sample->road_m ||
                              (outside_m == sample->road_m && work->mark < sample->road))) {
        sample->road_m = outside_m;
        sample->road = (uint8_t)work->mark;
    }
    if (outside_m > 4 * flat_m)
        return;
    const double release_m = RELEASE_SLOPE * fmax(0, distance_m - SURFACE_REACH * flat_m);
    sample->over_m = min_f(sample->over_m, surface(&to, release_m, 1));
    sample->under_m = max_f(sample->under_m, surface(&to, release_m, -1));
}

static void gather(const Frame *frame, const Earthworks *works, int64_t index, Block *block) {
    const int64_t across = ceil_div(frame->width, BLOCK);
    block->left = index % across * BLOCK;
    block->top = index / across * BLOCK;
    block->width = min_i64(BLOCK, frame->width - block->left);
    block->height = min_i64(BLOCK, frame->height - block->top);
    for (int i = 0; i < BLOCK; i++) {
        const int64_t column = frame->column + block->left + i;
        block->x[i] = frame_wrapped_east_m(frame, column - frame->column);
        block->y[i] = frame_north_m(frame, block->top + i);
        for (int j = 0; j < BLOCK; j++)
            block->demands[i][j] =
                (Demand){INFINITY, -INFINITY, INFINITY, -INFINITY, INFINITY, INFINITY, 0, 0};
    }
    const Extent box = {block->x[0] - frame->cell_m, block->y[BLOCK - 1] - frame->cell_m,
                        block->x[0] + BLOCK * frame->cell_m, block->y[0] + frame->cell_m};
    for (int64_t w = 0; w < works->works.count; w++) {
        const Work *work = (const Work *)works->works.items + w;
        if (!work_reaches(work, &works->map, box))
            continue;
        const double reach_m = work_reach_m(work) + point_distance(work->from, work->to);
        for (int64_t y = 0; y < block->height; y++) {
            const double north = block->y[y] - work->from.y,
                         room = reach_m * reach_m - north * north;
            for (int64_t x = 0; room > 0 && x < block->width; x++) {
                const double east = map_near(&works->map, block->x[x], work->from.x) - work->from.x;
                if (east * east < room)
                    demand(work, east, north, &block->demands[y][x]);
            }
        }
    }
}

static float rounded_min(float a, float b, float lip_m) {
    const float overlap_m = max_f(lip_m - fabsf(a - b), 0);
    return min_f(a, b) - (overlap_m > 0 ? overlap_m * overlap_m / (4 * lip_m) : 0);
}

static float shaped(const Demand *sample, float ground_m) {
    if (sample->outside_m <= 0)
        return (sample->over_m + sample->under_m) / 2;
    const float lip_m = min_f(LIP_M, sample->outside_m / 2);
    /* Between two legs of a switchback the banks can disagree, and then they split the difference.
     */
    const float banked_m = sample->floor_m > sample->ceiling_m
                               ? (sample->floor_m + sample->ceiling_m) / 2
                               : -rounded_min(-rounded_min(ground_m, sample->ceiling_m, lip_m),
                                              -sample->floor_m, lip_m);
    if (sample->outside_m >= (float)SHOULDER_M)
        return banked_m;
    return lerp_f((sample->over_m + sample->under_m) / 2, banked_m,
                  sample->outside_m / (float)SHOULDER_M);
}

static bool is_under_water(const Carving *carving, int64_t i) {
    return (carving->water_m && carving->water_m[i] > 0) ||
           (carving->land && !carving->land[i] && carving->ground_m[i] < 0);
}

/* A deck runs one sample onto each bank, or a point between samples would have none to stand on. */
static bool is_by_water(const Frame *frame, const Carving *carving, int64_t i) {
    for (int n = 0; n < 9; n++) {
        const int64_t row = clamp_i64(i / frame->width + n / 3 - 1, 0, frame->height - 1);
        const int64_t column =
            extend_i64(i % frame->width + n % 3 - 1, frame->width, frame_wraps(frame));
        if (is_under_water(carving, row * frame->width + column))
            return true;
    }
    return false;
}

static void carve_sample(const Frame *frame, const Earthworks *works, const Demand *sample,
                         uint8_t area, const Carving *carving, int64_t i) {
    const float ground_m = carving->ground_m[i];
    const bool is_wet = is_under_water(carving, i);
    const bool is_bridge = sample->road_m <= 0 && is_by_water(frame, carving, i);
    const bool is_road = is_bridge || sample->road_m <= -(float)SHOULDER_M;
    const bool is_left = is_wet || isinf(sample->outside_m) || isnan(ground_m);
    carving->height_m[i] = is_left ? ground_m : shaped(sample, ground_m);
    carving->deck_m[i] = is_bridge ? shaped(sample, ground_m) : NAN;
    carving->mark[i] = is_road ? sample->road : sample->pad && !is_wet ? sample->pad : area;
    carving->kind[i] = is_bridge ? MARK_BRIDGE : works->kinds[carving->mark[i]];
}

static int64_t block_count(const Frame *frame) {
    return ceil_div(frame->width, BLOCK) * ceil_div(frame->height, BLOCK);
}

Status carve(const Frame *frame, const Earthworks *works, const Carving *carving) {
    Pool pool = {0};
    Areas areas;
    Block *blocks = POOL_ARRAY(&pool, Block, parallel_threads(frame_cells(frame)));
    const Status status = areas_start(&areas, frame, works, &pool);
    const int64_t count = status.failed ? 0 : block_count(frame);
    PARALLEL_JOBS(frame_cells(frame))
    for (int64_t index = 0; index < count; index++) {
        Block *block = &blocks[omp_get_thread_num()];
        gather(frame, works, index, block);
        for (int64_t y = 0; y < block->height; y++) {
            uint8_t marks[BLOCK];
            areas_read(&areas, block->left, block->top + y, block->width, marks);
            for (int64_t x = 0; x < block->width; x++)
                carve_sample(frame, works, &block->demands[y][x], marks[x], carving,
                             (block->top + y) * frame->width + block->left + x);
        }
    }
    pool_free(&pool);
    return status;
}

Status carve_protect(const Frame *frame, const Earthworks *works, float *protect) {
    Pool pool = {0};
    Block *blocks = POOL_ARRAY(&pool, Block, parallel_threads(frame_cells(frame)));
    TRY(pool_status(&pool));
    PARALLEL_JOBS(frame_cells(frame))
    for (int64_t index = 0; index < block_count(frame); index++) {
        Block *block = &blocks[omp_get_thread_num()];
        gather(frame, works, index, block);
        for (int64_t y = 0; y < block->height; y++)
            for (int64_t x = 0; x < block->width; x++) {
                float *sample = &protect[(block->top + y) * frame->width + block->left + x];
                const float share =
                    clamp_f(1 - block->demands[y][x].outside_m / PROTECT_FADE_M, 0, 1);
                *sample = max_f(*sample, share);
            }
    }
    pool_free(&pool);
    return OK;
}
