#include "field/window.h"

#include "base/parallel.h"
#include "grid/cells.h"
#include "grid/sphere.h"

Frame window_of_cells(const Frame *map, int64_t left, int64_t top, int64_t right, int64_t bottom) {
    if (!frame_wraps(map)) {
        left = max_i64(left, 0);
        right = min_i64(right, map->width);
    } else if (right - left >= map->width) {
        left = 0;
        right = map->width;
    }
    Frame window = *map;
    window.column = wrap_i64(map->column + left, map->world_width);
    window.row = map->row + max_i64(top, 0);
    window.width = right - left;
    window.height = min_i64(bottom, map->height) - max_i64(top, 0);
    return window;
}

Frame window_of_extent(const Frame *map, Extent box) {
    const double top = (double)map->height;
    return window_of_cells(
        map, nearest_i64(box.west / map->cell_m), nearest_i64(top - box.north / map->cell_m),
        nearest_i64(box.east / map->cell_m), nearest_i64(top - box.south / map->cell_m));
}

/* The columns outside the widest gap, which on a map that does not wrap is the one over its edges.
 */
static Span used_columns(const Frame *map, const uint8_t *used) {
    Span span = {-1, 0};
    for (int64_t x = 0; x < map->width; x++)
        span = used[x] ? (Span){span.first < 0 ? x : span.first, x + 1} : span;
    const int64_t first = span.first, end = span.end;
    for (int64_t x = first + 1, last = first; frame_wraps(map) && x < end; x++) {
        if (used[x] && last + 1 + map->width - x < span.end - span.first)
            span = (Span){x, last + 1 + map->width};
        last = used[x] ? x : last;
    }
    return span;
}

/* The columns that are as wide as `margin` rows are high, in all those rows. */
static int64_t columns_for(const Frame *map, int64_t top, int64_t bottom, int64_t margin) {
    if (!map->sphere || !margin)
        return margin;
    if (map->row + top <= 0 || map->row + bottom >= map->world_height)
        return map->world_width;
    return (int64_t)ceil((double)margin / fmin(frame_row_breadth(map, (double)top),
                                               frame_row_breadth(map, (double)bottom - 1)));
}

Status window_of_mask(const Frame *map, const uint8_t *mask, int64_t margin, Frame *window) {
    Pool pool = {0};
    uint8_t *used = POOL_ARRAY(&pool, uint8_t, map->width);
    TRY(pool_status(&pool));
    int64_t top = map->height, bottom = 0;
    for (int64_t y = 0; y < map->height; y++) {
        uint8_t any = 0;
        for (int64_t x = 0; x < map->width; x++) {
            used[x] |= mask[y * map->width + x];
            any |= mask[y * map->width + x];
        }
        top = any ? min_i64(top, y) : top;
        bottom = any ? y + 1 : bottom;
    }
    const Span columns = used_columns(map, used);
    pool_free(&pool);
    const int64_t across = columns_for(map, top - margin, bottom + margin, margin);
    *window = window_of_cells(map, columns.first - across, top - margin, columns.end + across,
                              bottom + margin);
    return bottom ? OK : FAIL("it holds no cell of the map");
}

int64_t window_cell(const Frame *map, const Frame *window, int64_t x, int64_t y) {
    return (window->row - map->row + y) * map->width +
           wrap_i64(window->column - map->column + x, map->world_width);
}

static void copy_rows(const Frame *map, const Frame *window, char *whole, int64_t size, char *part,
                      bool cuts) {
    PARALLEL_FOR(y, 0, window->height, frame_cells(window))
        for (int64_t x = 0, count; x < window->width; x += count) {
            const int64_t cell = window_cell(map, window, x, y);
            char *in_map = whole + cell * size, *in_window = part + (y * window->width + x) * size;
            count = min_i64(window->width - x, map->width - cell % map->width);
            memcpy(cuts ? in_window : in_map, cuts ? in_map : in_window, (size_t)(count * size));
        }
}

void window_cut(const Frame *map, const Frame *window, const void *whole, int64_t size,
                void *part) {
    copy_rows(map, window, (char *)whole, size, part, true);
}

void window_paste(const Frame *map, const Frame *window, const void *part, int64_t size,
                  void *whole) {
    copy_rows(map, window, whole, size, (char *)part, false);
}
