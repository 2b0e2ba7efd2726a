#include "tile/chart/decal.h"

#include "base/parallel.h"
#include "grid/bilinear.h"
#include "grid/extent.h"

enum { EDGE_POINTS = 16 };

static Vec3 moved(const Local *from, const Local *to, Vec3 at) {
    return local_from_map(to, local_to_map(from, at));
}

static Extent extent_on(const Local *from, const Local *to, const Decal *decal) {
    Extent box = EXTENT_EMPTY;
    for (int y = 0; y <= EDGE_POINTS; y++)
        for (int x = 0; x <= EDGE_POINTS; x++) {
            const Vec3 at = moved(from, to,
                                  (Vec3){decal->west_m + decal->width_m * x / EDGE_POINTS,
                                         decal->south_m + decal->height_m * y / EDGE_POINTS, 0});
            box = extent_with(box, at.x, at.y, 0);
        }
    return box;
}

static Status redraw(const Local *from, const Local *to, const Decal *was, const Decal *now,
                     Pool *pool, const float **raster) {
    const double pixel_m = now->width_m / (double)now->width;
    const Frame own = frame_of_world(was->width, was->height, 1, false);
    const float *old = *raster;
    float *values = POOL_ARRAY(pool, float, now->width * now->height);
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, now->height, now->width * now->height) {
        for (int64_t x = 0; x < now->width; x++) {
            const Vec3 at =
                moved(to, from,
                      (Vec3){now->west_m + ((double)x + 0.5) * pixel_m,
                             now->south_m + now->height_m - ((double)y + 0.5) * pixel_m, 0});
            const double east = seam_wrap(at.x - was->west_m, from->is_chart ? 0 : to->round_m) /
                                was->width_m * (double)was->width;
            const double north = (at.y - was->south_m) / was->height_m * (double)was->height;
            values[y * now->width + x] =
                bilinear_covers(&own, east, north) ? bilinear_sample(&own, old, east, north) : NAN;
        }
    }
    *raster = values;
    return OK;
}

Status chart_decal(const Local *from, const Local *to, Pool *pool, Decal *decal) {
    const Decal was = *decal;
    const double pixel_m = was.width_m / (double)was.width, side_m = 2 * to->middle_m;
    const Extent all = extent_on(from, to, &was);
    const Extent box = {fmax(all.west, 0), fmax(all.south, 0), fmin(all.east, side_m),
                        fmin(all.north, side_m)};
    if (box.west >= box.east || box.south >= box.north) {
        decal->west_m = (all.west + all.east - was.width_m) / 2;
        decal->south_m = (all.south + all.north - was.height_m) / 2;
        return OK;
    }
    decal->west_m = box.west;
    decal->south_m = box.south;
    decal->width = (int64_t)ceil((box.east - box.west) / pixel_m);
    decal->height = (int64_t)ceil((box.north - box.south) / pixel_m);
    decal->width_m = (double)decal->width * pixel_m;
    decal->height_m = (double)decal->height * pixel_m;
    TRY(redraw(from, to, &was, decal, pool, &decal->values));
    return was.base_m ? redraw(from, to, &was, decal, pool, &decal->base_m) : OK;
}

Status chart_decal_on_globe(const Local *from, const Frame *globe, Pool *pool, Decal *decal) {
    const Decal was = *decal;
    const Local map = {0};
    const Extent all = extent_on(from, &map, &was);
    /* Between the points of that extent there may be a pole. */
    const double slack_m = fmax(was.width_m, was.height_m) / EDGE_POINTS, cell_m = globe->cell_m;
    const double south = fmax(floor((all.south - slack_m) / cell_m), 0);
    const double north = fmin(ceil((all.north + slack_m) / cell_m), (double)globe->world_height);
    *decal = (Decal){was.name,
                     was.values,
                     .width = globe->world_width,
                     .height = (int64_t)(north - south),
                     .south_m = south * cell_m,
                     .width_m = frame_world_width_m(globe),
                     .height_m = (north - south) * cell_m};
    return redraw(from, &map, &was, decal, pool, &decal->values);
}
