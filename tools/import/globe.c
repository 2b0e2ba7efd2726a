/* A raster of a whole globe as a sphere's cells. */
#include "base/parallel.h"
#include "cli/inputs/projection.h"
#include "import/import.h"

#define ALIGNED_WITHIN 1e-3 /* of a cell: nearer than this, a sample is taken as it is */

bool import_spans_globe(const Frame *frame) {
    const double *t = frame->geotransform;
    const double width = (double)frame->width, height = (double)frame->height;
    /* Samples at the corners of cells reach half a cell further each way. */
    const double slack = 1 + ALIGNED_WITHIN;
    return frame->georeferenced && t[2] == 0 && t[4] == 0 && t[1] > 0 && t[5] < 0 &&
           fabs(width - 360 / t[1]) <= slack && fabs(height + 180 / t[5]) <= slack &&
           fabs(t[3] + t[5] * height / 2) <= -t[5] * slack;
}

/* Two neighbouring samples, and the share of the second. */
typedef struct {
    int64_t first, second;
    float share;
} Pair;

static Pair pair_at(double place, int64_t count, bool wraps, bool is_blended) {
    const double nearest = floor(place + 0.5);
    place = !is_blended || fabs(place - nearest) < ALIGNED_WITHIN ? nearest : place;
    const int64_t first = (int64_t)floor(place);
    return (Pair){extend_i64(first, count, wraps), extend_i64(first + 1, count, wraps),
                  (float)(place - floor(place))};
}

/* A hole takes no part, unless it is the nearer. */
static float between(float a, float b, float share) {
    return share == 0 ? a : isnan(a) || isnan(b) ? (share < 0.5F ? a : b) : lerp_f(a, b, share);
}

/* `t` is the raster's geotransform, in degrees. */
static void lay_on_globe(Imported *raster, const double t[6], const Frame *globe) {
    const Frame *from = &raster->frame;
    const int64_t turn = min_i64(from->width, nearest_i64(360 / t[1]));
    const bool is_blended = raster->type == LAYER_F32;
    float *values = tool_array(frame_cells(globe), sizeof *values);
    Pair *columns = tool_array(globe->width, sizeof *columns);
    for (int64_t x = 0; x < globe->width; x++)
        columns[x] =
            pair_at(seam_wrap(sphere_longitude_deg(globe, (double)x) - t[0], 360) / t[1] - 0.5,
                    turn, true, is_blended);
    PARALLEL_FOR(y, 0, globe->height, frame_cells(globe)) {
        const Pair row = pair_at((sphere_latitude_deg(globe, (double)y) - t[3]) / t[5] - 0.5,
                                 from->height, false, is_blended);
        const float *north = raster->values + row.first * from->width,
                    *south = raster->values + row.second * from->width;
        for (int64_t x = 0; x < globe->width; x++) {
            const Pair at = columns[x];
            values[y * globe->width + x] =
                between(between(north[at.first], north[at.second], at.share),
                        between(south[at.first], south[at.second], at.share), row.share);
        }
    }
    raster->values = values;
}

void import_make_sphere(Imported *raster) {
    const Frame *from = &raster->frame;
    const bool is_placed = import_spans_globe(from);
    const double width = (double)from->width, height = (double)from->height;
    const double whole[6] = {-180, 360 / width, 0, 90, 0, -180 / height};
    const double *t = is_placed ? from->geotransform : whole;
    const double columns =
        2 * fmax(floor(180 / (is_placed ? fmin(t[1], -t[5]) : t[1]) + ALIGNED_WITHIN), 1);
    const double width_m = width * from->cell_m;
    Frame globe;
    check_in(import_flags.source,
             sphere_fit(is_placed ? 2 : from->width, is_placed ? 1 : from->height, width_m,
                        width_m / columns, &globe));
    if (globe.width != from->width || globe.height != from->height)
        note("%s: its %lld x %lld samples are resampled to a sphere's %lld x %lld cells",
             import_flags.source, (long long)from->width, (long long)from->height,
             (long long)globe.width, (long long)globe.height);
    else
        globe.cell_m = from->cell_m;
    lay_on_globe(raster, t, &globe);
    raster->frame = globe;
}
