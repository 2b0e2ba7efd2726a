#include "measure/stats/tally.h"

#include "base/parallel.h"
#include "flow/lattice.h"

double usual_window_m(double cell_m) {
    return fmax(1000, 5 * cell_m);
}

/* Past the hillslopes and steep gullies of real ranges, and past the lattice's own directions. */
double usual_channel_area_m2(double cell_m) {
    return fmax(2.5e5, 64 * cell_m * cell_m);
}

void tally_add(Tally *sum, const Tally *more) {
    bins_add(&sum->height_m, &more->height_m);
    bins_add(&sum->slope_deg, &more->slope_deg);
    bins_add(&sum->relief_m, &more->relief_m);
    sum->height_sum += more->height_sum;
    for (int i = 0; i < REACH_COUNT; i++) {
        const AreaBin a = sum->reaches[i], b = more->reaches[i];
        sum->reaches[i] =
            (AreaBin){a.cells + b.cells, a.log_area + b.log_area, a.log_length + b.log_length,
                      a.sloped_cells + b.sloped_cells, a.slope + b.slope};
    }
    sum->cells += more->cells;
    sum->channel_length += more->channel_length;
}

Tally *tallies_of_thread(const MeasuredGround *terrain, Tally *sets) {
    int thread = 0; /* of nested teams, at most one has several threads */
    for (int level = omp_get_level(); level > 0; level--)
        thread += omp_get_ancestor_thread_num(level);
    return sets + (int64_t)thread * terrain_class_count(terrain);
}

typedef struct {
    int64_t unsolved, wild;
} RowCheck;

SIMD_KERNEL(mask_row,
            (const float *height, const uint8_t *land, int64_t count, uint8_t *ground,
             RowCheck *check),
            (height, land, count, ground, check)) {
    int32_t unsolved = 0, wild = 0;
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        ground[x] = height[x] == height[x];
        wild += fabsf(height[x]) > MAX_HEIGHT;
    }
    if (land) {
        SIMD_LOOP
        for (int64_t x = 0; x < count; x++) {
            unsolved += land[x] > ground[x];
            ground[x] &= land[x];
        }
    }
    *check = (RowCheck){unsolved, wild};
}

/* Marks the land that has a height. */
static Status find_ground(const MeasuredGround *terrain, uint8_t *ground, int64_t *unsolved_cells) {
    const int64_t width = terrain->frame->width;
    int64_t unsolved = 0, wild = 0;
    PARALLEL_FOR_WITH(y, 0, terrain->frame->height, frame_cells(terrain->frame),
                      reduction(+ : unsolved, wild)) {
        RowCheck check;
        mask_row(terrain->height + y * width, terrain->land ? terrain->land + y * width : NULL,
                 width, ground + y * width, &check);
        unsolved += check.unsolved;
        wild += check.wild;
    }
    *unsolved_cells = unsolved;
    return wild ? FAIL("%lld heights lie past %g m, and are not ground; if they mark no data, give "
                       "that value to graben import as --nodata",
                       (long long)wild, MAX_HEIGHT)
                : OK;
}

typedef struct {
    const MeasuredGround *terrain;
    Tally *sets;
} Work;

static Status tally_landmass(void *context, const Landmass *mass) {
    const Work *work = context;
    TRY(tally_surface(work->terrain, mass, work->sets));
    return tally_rivers(work->terrain, mass, work->sets);
}

static Status tally_with(const MeasuredGround *terrain, Pool *scratch, Tallies *tallies) {
    const int64_t set_count = (int64_t)omp_get_max_threads() * tallies->class_count;
    uint8_t *ground = POOL_ARRAY(scratch, uint8_t, frame_cells(terrain->frame));
    Work work = {terrain, POOL_ARRAY(scratch, Tally, set_count)};
    TRY(pool_status(scratch));
    memory_expect_sparse(work.sets, set_count * (int64_t)sizeof(Tally));
    TRY(find_ground(terrain, ground, &tallies->unsolved_cells));
    Landmasses masses;
    TRY(landmasses_find(terrain->frame, ground, scratch, &masses));
    pool_drop(scratch, ground);
    tallies->landmasses = masses.count;
    TRY(landmasses_each(&masses, tally_landmass, &work));
    for (int64_t i = 0; i < set_count; i++)
        tally_add(&tallies->classes[i % tallies->class_count], &work.sets[i]);
    for (int i = 0; i < tallies->class_count; i++)
        tally_add(tallies->all, &tallies->classes[i]);
    return OK;
}

Status tally_terrain(const MeasuredGround *terrain, Pool *pool, Tallies *tallies) {
    const int count = terrain_class_count(terrain);
    *tallies = (Tallies){.classes = POOL_ARRAY(pool, Tally, count),
                         .all = POOL_ARRAY(pool, Tally, 1),
                         .class_count = count,
                         .window_m = fitted_window_m(terrain->window_m, terrain->frame->cell_m)};
    TRY(pool_status(pool));
    memory_expect_sparse(tallies->classes, count * (int64_t)sizeof(Tally));
    Pool scratch = {0};
    const Status status = tally_with(terrain, &scratch, tallies);
    pool_free(&scratch);
    return status;
}
