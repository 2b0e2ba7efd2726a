/* On a sphere, each landmass is dissected in a chart of its own. The heights are fitted to a shape,
 * so the size of the chart's cells does not bear on them. */
#include "world/dissect/tier.h"
#include "world/solver/chart_courses.h"

#define FLOOR_SHARE 0.05F /* of the relief: with no sea, lower ground stays and takes the water */
enum { MARGIN_CELLS = 2 };

typedef struct {
    const DissectOptions *options;
    const DissectData *data;
    const uint8_t *land; /* that is to be cut */
    float base_m;
} Globe;

static float *field_for(Charted *charted, const float *given) {
    return given ? POOL_ARRAY(&charted->pool, float, frame_cells(&charted->chart.frame)) : NULL;
}

static Status dissect_charted(const Globe *globe, Charted *charted) {
    const DissectData *data = globe->data;
    const Frame *frame = &charted->chart.frame;
    float *old_m = field_for(charted, data->old_height_m),
          *new_m = field_for(charted, data->height_m),
          *erodibility = field_for(charted, data->erodibility),
          *course_m = field_for(charted, data->course_m);
    TRY(pool_status(&charted->pool));
    for (int64_t i = 0; i < frame_cells(frame); i++)
        old_m[i] = new_m[i] = globe->base_m;
    if (course_m)
        courses_chart(charted, data->course_m, course_m);
    const ChartLayer layers[] = {CHART_LAYER(data->old_height_m, old_m, CHART_BILINEAR),
                                 CHART_LAYER(data->erodibility, erodibility, CHART_NEAREST)};
    charted_take(charted, (ChartLayers){layers, COUNT_OF(layers), globe->land});
    const DissectData flat = {frame,    old_m, charted->land, erodibility,
                              course_m, new_m, NULL,          NULL};
    TRY(dissect_flat(globe->options, &flat, globe->base_m));
    TRY(charted_give_ground(charted, (ChartedGround){old_m, new_m, data->old_height_m,
                                                     data->height_m, data->discharge_m3_yr}));
    return course_m ? courses_recut(charted, data->course_m, data->height_m) : OK;
}

static Status dissect_landmass(void *context, const Landmass *mass) {
    const Globe *globe = context;
    Charted charted;
    Status status = charted_open(&charted, globe->data->frame, mass, MARGIN_CELLS);
    if (!status.failed)
        status = dissect_charted(globe, &charted);
    pool_free(&charted.pool);
    return status;
}

/* A sphere has no edge for water to leave by. */
static Status find_floor(Globe *globe, Pool *pool) {
    const int64_t cells = frame_cells(globe->data->frame);
    const float *height_m = globe->data->old_height_m;
    uint8_t *land = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    float lowest = INFINITY, highest = -INFINITY;
    for (int64_t i = 0; i < cells; i++) {
        lowest = min_f(lowest, height_m[i]);
        highest = max_f(highest, height_m[i]);
    }
    globe->base_m = lerp_f(lowest, highest, FLOOR_SHARE);
    for (int64_t i = 0; i < cells; i++)
        land[i] = height_m[i] > globe->base_m;
    globe->land = land;
    return OK;
}

Status dissect_globe(const DissectOptions *options, const DissectData *data) {
    Globe globe = {options, data, data->land, 0};
    Pool pool = {0};
    Landmasses masses;
    Status status =
        memchr(data->land, 0, (size_t)frame_cells(data->frame)) ? OK : find_floor(&globe, &pool);
    if (!status.failed)
        status = landmasses_find(data->frame, globe.land, &pool, &masses);
    if (!status.failed)
        status = landmasses_each(&masses, dissect_landmass, &globe);
    pool_free(&pool);
    return status;
}
