#include "draw/map/raster.h"

#include "base/parallel.h"
#include "grid/sphere.h"

/* A patch of a sphere as a window of one whose cells are its pixels. */
static Frame ground_frame(const MapRaster *patch) {
    Frame frame = patch->frame;
    if (!patch->globe.is_sphere)
        return frame;
    frame.world_height =
        max_i64((int64_t)(patch->globe.height_m / patch->row_m + 0.5), frame.height);
    frame.world_width = frame.wrap ? frame.width : max_i64(2 * frame.world_height, frame.width + 1);
    frame.row = clamp_i64((int64_t)((patch->globe.height_m - patch->north_m) / patch->row_m + 0.5),
                          0, frame.world_height - frame.height);
    frame.sphere = frame.wrap = true;
    return frame;
}

static void differentiate(const Frame *ground, const float *surface, MapRaster *patch) {
    const Frame *frame = &patch->frame;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        const float per_south = (float)(1 / patch->row_m);
        const float per_east = (float)(1 / (frame->cell_m * frame_row_breadth(ground, (double)y)));
        patch->calm[y] = polar_calm(ground, y);
        for (int64_t x = 0; x < frame->width; x++) {
            const Rise rise = rise_at(frame, surface, x, y);
            patch->slopes[y * frame->width + x] =
                (Rise){rise.east * per_east, rise.south * per_south};
        }
    }
}

Status patch_generalise(double source_m, Pool *pool, MapRaster *patch) {
    const Frame ground = ground_frame(patch);
    float *surface = POOL_ARRAY(pool, float, frame_cells(&ground));
    patch->slopes = POOL_ARRAY(pool, Rise, frame_cells(&ground));
    patch->calm = POOL_ARRAY(pool, float, ground.height);
    TRY(pool_status(pool));
    TRY(generalise(&ground, patch->height, source_m, surface, &patch->emphasis));
    differentiate(&ground, surface, patch);
    pool_drop(pool, surface);
    return OK;
}
