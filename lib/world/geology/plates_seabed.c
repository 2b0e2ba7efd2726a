/* What the plates do to the sea floor: ridges where they part, and trenches and arcs where they
 * meet. It is worked out for the whole world, on cells fine enough to hold a trench. */
#include "base/parallel.h"
#include "field/blur.h"
#include "field/spline.h"
#include "world/geology/ridges.h"

enum { SEABED_SIDE = 1536 };

#define SPLINE_VARIANCE 0.45 /* in cells squared: its own third, and some for the sampling */
#define TRENCH_SIGMA 0.042   /* in widths of a belt */

/* The most that each adds to the depth, or takes from it. */
#define TRENCH_SHARE 0.8F
#define ARC_SHARE 0.68F
#define BELT_SHARE 0.4F

static float saturated(float value) {
    return value / sqrtf(0.5F + value * value);
}

static Status fill(const Frame *lattice, const float *values, const Frame *frame, float *result) {
    Pool pool = {0};
    Spline spline;
    const Status status = spline_make(lattice, values, frame, &pool, &spline);
    PARALLEL_FOR(y, 0, status.failed ? 0 : frame->height, frame_cells(frame))
        spline_read(&spline, 0, y, frame->width, result + y * frame->width);
    pool_free(&pool);
    return status;
}

static Status dig_trenches(const Tectonics *t, const Frame *fine, const List *contacts,
                           float *trench) {
    for (int64_t i = 0; i < contacts->count; i++) {
        const PlateContact *contact = (const PlateContact *)contacts->items + i;
        if (contact->closing > 0)
            contact_drop(fine, contact, 0, contact->length * contact->closing, trench);
    }
    return contacts_spread(t, fine, TRENCH_SIGMA, trench);
}

/* A spline blurs by a share of a cell each way. Toward a pole that is ever less along a row, which
 * would leave streaks that meet there, so each row is blurred by the rest. */
static Status even_out(const Frame *globe, float *values) {
    const Frame row = frame_of_world(globe->width, 1, globe->cell_m, true);
    for (int64_t y = 0; y < globe->height; y++) {
        const double breadth = frame_row_breadth(globe, (double)y);
        TRY(blur_frame_level(&row, values + y * globe->width,
                             sqrt(SPLINE_VARIANCE * (1 / (breadth * breadth) - 1))));
    }
    return OK;
}

/* Each row's sum is made by one thread, and they add in order. */
static Status scale_to_mean(const Frame *fine, Pool *pool, float *values) {
    double *sums = POOL_ARRAY(pool, double, fine->height), total = 0, area = 0;
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, fine->height, frame_cells(fine))
        for (int64_t x = 0; x < fine->width; x++)
            sums[y] += values[y * fine->width + x];
    for (int64_t y = 0; y < fine->height; y++) {
        total += frame_row_breadth(fine, (double)y) * sums[y];
        area += frame_row_breadth(fine, (double)y) * (double)fine->width;
    }
    PARALLEL_CELLS(frame_cells(fine))
    for (int64_t i = 0; i < frame_cells(fine); i++)
        values[i] *= (float)(area / total);
    return OK;
}

static Status shape(const Tectonics *t, const Frame *fine, Pool *pool, List *contacts,
                    float *depth) {
    const int64_t cells = frame_cells(fine), coarse = frame_cells(&t->lattice);
    uint8_t *plate = POOL_ARRAY(pool, uint8_t, cells);
    float *trench = POOL_ARRAY(pool, float, cells), *rise = POOL_ARRAY(pool, float, cells);
    float *risen = POOL_ARRAY(pool, float, coarse);
    TRY(pool_status(pool));
    TRY(tectonics_outline(t, fine, plate));
    TRY(contacts_find(t, fine, plate, contacts));
    TRY(ridges_sink(t, fine, contacts, depth));
    TRY(dig_trenches(t, fine, contacts, trench));
    for (int64_t i = 0; i < coarse; i++)
        risen[i] =
            (1 - ARC_SHARE * saturated(t->arc[i])) * (1 - BELT_SHARE * saturated(t->belt[i]));
    TRY(fill(&t->lattice, risen, fine, rise));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        depth[i] *= lerp_f(rise[i], 1 + TRENCH_SHARE, saturated(trench[i]));
    if (fine->sphere)
        TRY(even_out(fine, depth));
    return scale_to_mean(fine, pool, depth);
}

Status tectonics_seabed(const Tectonics *t, const Frame *frame, float *seabed) {
    const Frame fine = spline_lattice(frame, SEABED_SIDE);
    Pool pool = {0};
    List contacts = {0};
    float *depth = POOL_ARRAY(&pool, float, frame_cells(&fine));
    Status status = shape(t, &fine, &pool, &contacts, depth);
    if (!status.failed)
        status = fill(&fine, depth, frame, seabed);
    list_free(&contacts);
    pool_free(&pool);
    return status;
}
