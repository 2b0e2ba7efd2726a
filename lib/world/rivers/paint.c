/* Rivers and lakes as layers. */
#include "world/rivers/rivers.h"

#include "base/parallel.h"
#include "grid/sphere.h"
#include "world/ice/ice.h"

enum { BAND_ROWS = 256, FULL_LAKE = 255, FULL_RIVER = 254 };

/* A line passes within half a cell of a centre in every row or column that it crosses. */
#define LEAST_HALF_WIDTH 0.501

typedef struct {
    const Drainage *d;
    Span rows;
    float *depth_m;
    uint8_t *cover;
} Band;

/* A river's edge does not lap onto the ice beside it. */
static bool takes_paint(const Drainage *d, int64_t cell, int64_t on_map) {
    return !(d->marks[cell] & (MARK_SEA | MARK_LAKE | MARK_VOID)) &&
           (d->marks[cell] & MARK_CHANNEL || !d->ground.ice_m ||
            !(d->ground.ice_m[on_map] > ICE_DEAD_M));
}

static void paint_segment(const Band *band, const WaterVertex *from) {
    const Frame *frame = band->d->ground.frame;
    const Vec3 a = point_from_world(frame, (Vec3){from->x, from->y, 0});
    const Vec3 b = point_from_world(frame, (Vec3){from[1].x, from[1].y, 0});
    const double width = from[1].width_m / frame->cell_m;
    const double half = fmax(width / 2, LEAST_HALF_WIDTH), reach = half + 0.5;
    /* On a sphere, x is scaled so that the river's half width is the same along both axes. */
    const double breadth = frame_row_breadth(frame, (a.y + b.y) / 2);
    const double squeeze = half / fmax(width / 2 / breadth, LEAST_HALF_WIDTH);
    const Vec3 head = {a.x * squeeze, a.y, 0}, foot = {b.x * squeeze, b.y, 0};
    const double length = point_distance(a, b);
    const double stretch = /* of its area, over that of the cells that it crosses */
        breadth < 1 && length > 0 ? length_of((b.x - a.x) * breadth, b.y - a.y) / length / breadth
                                  : 1;
    const int64_t top = max_i64((int64_t)ceil(fmin(a.y, b.y) - reach), band->rows.first);
    const int64_t bottom = min_i64((int64_t)floor(fmax(a.y, b.y) + reach), band->rows.end - 1);
    const int64_t left =
        (int64_t)fmax(ceil(fmin(a.x, b.x) - reach / squeeze), a.x - (double)frame->width);
    const int64_t right =
        (int64_t)fmin(floor(fmax(a.x, b.x) + reach / squeeze), a.x + (double)frame->width);
    for (int64_t y = top; y <= bottom; y++)
        for (int64_t x = left; x <= right; x++) {
            const Vec3 centre = {(double)x * squeeze, (double)y, 0};
            const double away = point_distance(
                centre, point_between(head, foot, point_project(centre, head, foot)));
            const int64_t cell = frame_cell(frame, x, y);
            if (cell < 0 || away >= reach ||
                !takes_paint(band->d, drainage_cell(band->d, x, y), cell))
                continue;
            const float share =
                min_f((float)(width * stretch), 1) * min_f((float)(reach - away), 1);
            const uint8_t cover = (uint8_t)max_f(FULL_RIVER * share + 0.5F, away <= half);
            band->cover[cell] = cover > band->cover[cell] ? cover : band->cover[cell];
            if (away <= half)
                band->depth_m[cell] = max_f(band->depth_m[cell], from[1].depth_m);
        }
}

static void paint_band(const Band *band, const Waters *waters) {
    const Drainage *d = band->d;
    const Frame *frame = d->ground.frame;
    for (int64_t y = band->rows.first; y < band->rows.end; y++) {
        const uint8_t *marks = d->marks + lattice_at(&d->lattice, 0, y);
        const float *height = d->ground.height + y * frame->width;
        float *depth_m = band->depth_m + y * frame->width;
        for (int64_t x = 0; x < frame->width; x++)
            depth_m[x] = marks[x] & MARK_VOID  ? NAN
                         : marks[x] & MARK_SEA ? max_f(-height[x], 0)
                                               : 0;
    }
    const double north_m = point_to_world(frame, (Vec3){0, (double)band->rows.first - 2, 0}).y;
    const double south_m = point_to_world(frame, (Vec3){0, (double)band->rows.end + 1, 0}).y;
    for (int64_t r = 0; r < waters->reaches.count; r++) {
        const Reach *reach = waters_reach(waters, r);
        if (reach->box.south > north_m || reach->box.north < south_m)
            continue;
        for (int64_t i = 0; i + 1 < reach->count; i++)
            if (waters_vertex(waters, reach->first + i + 1)->depth_m > 0)
                paint_segment(band, waters_vertex(waters, reach->first + i));
    }
}

void water_paint(const Drainage *d, const Waters *waters, float *depth_m, uint8_t *cover) {
    const int64_t rows = d->lattice.height;
    PARALLEL_JOBS(d->lattice.size)
    for (int64_t top = 0; top < rows; top += BAND_ROWS)
        paint_band(&(Band){d, {top, min_i64(top + BAND_ROWS, rows)}, depth_m, cover}, waters);
    PARALLEL_FOR(p, 0, d->ponds.count, d->pond_cells.count) {
        const Pond *pond = drainage_pond(d, p);
        for (int64_t i = 0; !pond->is_pan && i < pond->cells.count; i++) {
            const int64_t cell = drainage_on_map(d, pond_cell(d, pond, i));
            depth_m[cell] = pond->level_m - d->ground.height[cell];
            cover[cell] = FULL_LAKE;
        }
    }
}
