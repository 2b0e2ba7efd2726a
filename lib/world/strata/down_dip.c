#include "world/strata/down_dip.h"

#include "base/parallel.h"
#include "field/chart.h"
#include "world/strata/margins.h"

/* A patch whose mean direction is shorter than this lies all round the globe, and has no middle. */
#define LEAST_LEAN 0.05

typedef struct {
    const Frame *globe;
    double strike_deg;
    Vec3 *columns; /* the direction of each on the equator */
    float *down_dip_m;
} Patches;

static Vec3 direction_of(const Patches *patches, Vec3 row, int64_t x) {
    return (Vec3){row.x * patches->columns[x].x, row.x * patches->columns[x].y, row.z};
}

static Vec3 row_of(const Patches *patches, const Run *run) {
    return sphere_direction(0, sphere_latitude_deg(patches->globe, run->row));
}

static Vec3 middle_of(const Patches *patches, const Landmass *patch) {
    Vec3 sum = {0};
    double area = 0;
    for (const Run *run = patch->runs; run < patch->runs + patch->run_count; run++) {
        const Vec3 row = row_of(patches, run);
        for (int64_t x = run->column; x < run->column + run->length; x++)
            sum = vec_along(sum, direction_of(patches, row, x), row.x);
        area += row.x * run->length;
    }
    return sqrt(vec_dot(sum, sum)) > LEAST_LEAN * area ? vec_unit(sum) : sphere_direction(0, 0);
}

static Status measure_patch(void *context, const Landmass *patch) {
    const Patches *patches = context;
    const Frame *globe = patches->globe;
    const Chart axes = chart_about(globe, middle_of(patches, patch), *globe);
    const Vec3 down = vec_along(vec_scale(axes.east, cos_deg(patches->strike_deg)), axes.north,
                                -sin_deg(patches->strike_deg));
    PARALLEL_FOR(i, 0, patch->run_count, patch->cells) {
        const Run *run = &patch->runs[i];
        const Vec3 row = row_of(patches, run);
        for (int64_t x = 0; x < run->length; x++) {
            const double sine = vec_dot(direction_of(patches, row, run->column + x), down);
            patches->down_dip_m[run_start(globe, run) + x] =
                (float)(angle_deg(sine, sqrt(fmax(1 - sine * sine, 0))) / 360 *
                        frame_world_width_m(globe));
        }
    }
    return OK;
}

Status down_dip_measure(const StrataData *data, const Structure *own, Pool *pool,
                        float **down_dip_m) {
    const Frame *globe = data->frame;
    const int64_t cells = frame_cells(globe);
    uint8_t *is_alike = POOL_ARRAY(pool, uint8_t, cells);
    Patches patches = {globe, own->strike_deg, POOL_ARRAY(pool, Vec3, globe->width),
                       *down_dip_m = POOL_ARRAY(pool, float, cells)};
    TRY(pool_status(pool));
    for (int64_t x = 0; x < globe->width; x++)
        patches.columns[x] = sphere_direction(sphere_longitude_deg(globe, (double)x), 0);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        is_alike[i] = class_at(data, i) >= 0 &&
                      structures_are_alike(own, &data->structures[class_at(data, i)]);
    Landmasses found;
    TRY(landmasses_find(globe, is_alike, pool, &found));
    return landmasses_each(&found, measure_patch, &patches);
}
