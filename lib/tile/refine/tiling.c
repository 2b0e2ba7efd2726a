#include "tile/refine/tiling.h"

#include "base/span.h"

/* Along one axis, the part of a tile that lies in `wanted`. */
static Span part_of_tile(int64_t tile, int64_t side, Span wanted) {
    return (Span){max_i64(tile * side, wanted.first), min_i64((tile + 1) * side, wanted.end)};
}

Status tiling_make(const Frame *source, const Frame *lattice, double size_m, const double *metres,
                   List *tiles) {
    const int64_t side = (int64_t)fmin(size_m / lattice->cell_m + 0.5, 0x1p40);
    if (side < 1)
        return FAIL("a tile of %g m holds no cell of %g m", size_m, lattice->cell_m);
    const int64_t width = lattice->world_width, height = lattice->world_height;
    /* A tile larger than the world would be little else than its mirror images. */
    Span east = {0, side > width ? width : INT64_MAX},
         north = {0, side > height ? height : INT64_MAX};
    if (metres) {
        Frame window;
        TRY(window_of_metres(source, lattice, metres, &window));
        east = (Span){window.column, window.column + window.width};
        north = (Span){height - window.row - window.height, height - window.row};
    }
    const Span over_seam = {0, lattice->wrap && metres ? east.end - width : 0};
    east.end = lattice->wrap ? min_i64(east.end, width) : east.end;
    const int64_t first_column = over_seam.end > 0 ? 0 : max_i64(east.first, 0) / side;
    for (int64_t y = max_i64(north.first, 0) / side; y * side < min_i64(north.end, height); y++)
        for (int64_t x = first_column; x * side < min_i64(east.end, width); x++) {
            const Span up = part_of_tile(y, side, north), beyond = part_of_tile(x, side, over_seam);
            Span across = part_of_tile(x, side, east);
            if (beyond.end > beyond.first)
                across = (Span){beyond.first, across.end > across.first ? across.end : beyond.end};
            if (across.end <= across.first) {
                x = east.first / side - 1;
                continue;
            }
            if (tiles->count == TILING_MAX_TILES)
                return FAIL("there would be over %d tiles; make them larger, or name a window",
                            TILING_MAX_TILES);
            TilePlace tile = {.window = core_frame(lattice, (CoreBox){across.first, height - up.end,
                                                                      across.end - across.first,
                                                                      up.end - up.first})};
            snprintf(tile.name, sizeof tile.name, "x%d_y%d", (int)x, (int)y);
            LIST_PUSH(tiles, TilePlace, tile);
        }
    return list_status(tiles);
}

bool tiling_has_land(const Grid *world, const Frame *window) {
    const Layer *land = grid_find(world, "land");
    const Frame *frame = &world->frame;
    const CoreBox box = window_source_box(frame, window, 1);
    for (int64_t y = box.top; land && y < box.top + box.height; y++)
        for (int64_t x = box.left; x < box.left + box.width; x++) {
            float value;
            layer_read(land,
                       window_fold_row(frame, y) * frame->width + window_fold_column(frame, x), 1,
                       &value);
            if (value > 0)
                return true;
        }
    return !land;
}
