#include "tile/refine/window.h"

#include "base/parallel.h"
#include "grid/bilinear.h"
#include "tile/refine/strip.h"

#define LATTICE_MAX_SIDE 0x1p30

Status window_lattice(const Frame *source, double cell_m, Frame *lattice) {
    const double width_m = frame_world_width_m(source);
    const double columns = floor(width_m / cell_m + 0.5);
    const double ratio = (double)source->world_width / columns;
    const double rows = fmax(1, floor((double)source->world_height / ratio + 0.5));
    if (columns < 1)
        return FAIL("a cell of %g m is wider than the map's %g m", cell_m, width_m);
    if (fmax(columns, rows) > LATTICE_MAX_SIDE)
        return FAIL("at %g m the world would be over %.0f cells across; use larger cells", cell_m,
                    LATTICE_MAX_SIDE);
    *lattice = frame_of_world((int64_t)columns, (int64_t)rows, width_m / columns, source->wrap);
    if (fabs(lattice->cell_m / cell_m - 1) < 1e-12)
        lattice->cell_m = cell_m;
    lattice->crs = source->crs;
    lattice->georeferenced = source->georeferenced;
    /* The two share their south-west corner. */
    const double *from = source->geotransform, drop = (double)source->world_height - rows * ratio;
    for (int i = 0; i < 6 && source->georeferenced; i++)
        lattice->geotransform[i] = i % 3 ? from[i] * ratio : from[i] + drop * from[i + 2];
    return OK;
}

Status window_of_metres(const Frame *source, const Frame *lattice, const double metres[4],
                        Frame *window) {
    const double west = floor(metres[0] / lattice->cell_m + 0.5);
    const double south = floor(metres[1] / lattice->cell_m + 0.5);
    const double width = floor((metres[0] + metres[2]) / lattice->cell_m + 0.5) - west;
    const double height = floor((metres[1] + metres[3]) / lattice->cell_m + 0.5) - south;
    if (width < 1 || height < 1)
        return FAIL("a window of %g x %g m holds no cell of %g m", metres[2], metres[3],
                    lattice->cell_m);
    const double world_m = frame_world_width_m(source);
    const double left_m = (double)source->column * source->cell_m;
    const double right_m = left_m + (double)source->width * source->cell_m;
    const double top_m = (double)(source->world_height - source->row) * source->cell_m;
    const double bottom_m = top_m - (double)source->height * source->cell_m;
    bool meets = false;
    for (int turn = -source->wrap; turn <= source->wrap; turn++)
        meets |= (west + 0.5) * lattice->cell_m + turn * world_m < right_m &&
                 (west + width - 0.5) * lattice->cell_m + turn * world_m > left_m;
    if (!meets || (south + 0.5) * lattice->cell_m >= top_m ||
        (south + height - 0.5) * lattice->cell_m <= bottom_m)
        return FAIL("the window %.10g,%.10g,%.10g,%.10g is outside the world, which spans %.10g to "
                    "%.10g m east and %.10g to %.10g m north",
                    metres[0], metres[1], metres[2], metres[3], left_m, right_m, bottom_m, top_m);
    if (fmax(width, height) > (double)FRAME_MAX_SIDE)
        return FAIL("a window of %.0f x %.0f cells is past the limit of %lld a side", width, height,
                    (long long)FRAME_MAX_SIDE);
    *window = core_frame(lattice,
                         (CoreBox){(int64_t)west, lattice->world_height - (int64_t)(south + height),
                                   (int64_t)width, (int64_t)height});
    return frame_check(window);
}

/* In integers, so that a place has the same fraction from whichever side of the seam it is met. */
static Position divide(int64_t twice, int64_t divisor) {
    const int64_t rest = wrap_i64(twice, 2 * divisor);
    return (Position){(twice - rest) / (2 * divisor),
                      (float)((double)rest / (double)(2 * divisor))};
}

Position window_source_column(const Frame *source, const Frame *tile, int64_t x) {
    Position at = divide((2 * (tile->column + x) + 1) * source->world_width - tile->world_width,
                         tile->world_width);
    at.index -= source->column;
    return at;
}

Position window_source_row(const Frame *source, const Frame *tile, int64_t y) {
    const int64_t from_south = 2 * (tile->world_height - tile->row - y) - 1;
    Position at = divide(-from_south * source->world_width - tile->world_width, tile->world_width);
    at.index += source->world_height - source->row;
    return at;
}

CoreBox window_source_box(const Frame *source, const Frame *tile, int64_t halo) {
    const int64_t left = window_source_column(source, tile, 0).index;
    const int64_t right = window_source_column(source, tile, tile->width - 1).index + 1;
    const int64_t top = window_source_row(source, tile, 0).index;
    const int64_t bottom = window_source_row(source, tile, tile->height - 1).index + 1;
    return core_grown((CoreBox){left, top, right - left + 1, bottom - top + 1}, halo);
}

int64_t window_fold_column(const Frame *source, int64_t column) {
    if (source->wrap) {
        const int64_t gap = max_i64(source->world_width - source->width, 0) / 2;
        column = wrap_i64(column + gap, source->world_width) - gap;
    }
    return mirrored_index(column, source->width);
}

int64_t window_fold_row(const Frame *source, int64_t row) {
    return mirrored_index(row, source->height);
}

CoreBox window_rows_read(const Frame *source, CoreBox box) {
    int64_t top = source->height, bottom = 0;
    for (int64_t y = box.top; y < box.top + box.height; y++) {
        top = min_i64(top, window_fold_row(source, y));
        bottom = max_i64(bottom, window_fold_row(source, y));
    }
    return (CoreBox){0, top, source->width, bottom - top + 1};
}

Status window_drape(const Frame *source, const float *values, const Frame *tile, float *result) {
    Pool pool = {0};
    struct {
        int64_t west, east;
        float fraction;
    } *columns = pool_take(&pool, tile->width, sizeof *columns);
    TRY(pool_status(&pool));
    for (int64_t x = 0; x < tile->width; x++) {
        const Position at = window_source_column(source, tile, x);
        columns[x].west = window_fold_column(source, at.index);
        columns[x].east = window_fold_column(source, at.index + 1);
        columns[x].fraction = at.fraction;
    }
    PARALLEL_FOR(y, 0, tile->height, frame_cells(tile)) {
        const Position at = window_source_row(source, tile, y);
        const float *north = values + window_fold_row(source, at.index) * source->width;
        const float *south = values + window_fold_row(source, at.index + 1) * source->width;
        for (int64_t x = 0; x < tile->width; x++) {
            const int64_t west = columns[x].west, east = columns[x].east;
            result[y * tile->width + x] = bilerp_f(north[west], north[east], south[west],
                                                   south[east], columns[x].fraction, at.fraction);
        }
    }
    pool_free(&pool);
    return OK;
}
