#include "tile/refine/tiling.h"

typedef struct {
    int64_t from, to;
} Span;

/* Along one axis, the part of a tile that lies in `wanted`. */
static Span part_of_tile(int64_t tile, int64_t side, Span wanted) {
    return (Span){max_i64(tile * side, wanted.from), min_i64((tile + 1) * side, wanted.to)};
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
    const Span over_seam = {0, lattice->wrap && metres ? east.to - width : 0};
    east.to = lattice->wrap ? min_i64(east.to, width) : east.to;
    const int64_t first_column = over_seam.to > 0 ? 0 : max_i64(east.from, 0) / side;
    for (int64_t y = max_i64(north.from, 0) / side; y * side < min_i64(north.to, height); y++)
        for (int64_t x = first_column; x * side < min_i64(east.to, width); x++) {
            const Span up = part_of_tile(y, side, north), beyond = part_of_tile(x, side, over_seam);
            Span across = part_of_tile(x, side, east);
            if (beyond.to > beyond.from)
                across = (Span){beyond.from, across.to > across.from ? across.to : beyond.to};
            if (across.to <= across.from) {
                x = east.from / side - 1;
                continue;
            }
            if (tiles->count == TILING_MAX_TILES)
                return FAIL("there would be over %d tiles; make them larger, or name a window",
                            TILING_MAX_TILES);
            TilePlace tile = {
                .window = core_frame(lattice, (CoreBox){across.from, height - up.to,
                                                        across.to - across.from, up.to - up.from})};
            snprintf(tile.name, sizeof tile.name, "x%d_y%d", (int)x, (int)y);
            LIST_PUSH(tiles, TilePlace, tile);
        }
    return list_status(tiles);
}
