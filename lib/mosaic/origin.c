#include "mosaic/origin.h"

#include <zlib.h>

#include "base/checksum.h"
#include "grid/bilinear.h"

#define STAMP "ground "
#define DRAPE_TOLERANCE_C 0.005 /* under a metre of height, and far over a float's rounding */

enum { DRAPE_PROBES = 32, STAMP_BYTES = 200 };

typedef struct {
    int64_t left, top, width, height; /* the columns may run on over the seam */
} Cells;

static Cells cells_under(const Frame *world, const Frame *tile) {
    const int64_t left = bilinear_column(world, frame_east_m(tile, 0)).first;
    const int64_t top = bilinear_row(world, frame_north_m(tile, 0)).first;
    const int64_t across = (int64_t)((double)tile->width * tile->cell_m / world->cell_m) + 2;
    return (Cells){left, top, min_i64(across, world->width - (frame_wraps(world) ? 0 : left)),
                   bilinear_row(world, frame_north_m(tile, tile->height - 1)).second - top + 1};
}

static uint32_t checksum_under(const Frame *frame, const Layer *layer, Cells box) {
    const int64_t size = layer_type_bytes(layer->type);
    const int64_t to_seam = min_i64(box.width, frame->width - box.left);
    uLong sum = 0;
    for (int64_t y = box.top; y < box.top + box.height; y++) {
        const uint8_t *row = (const uint8_t *)layer->data + y * frame->width * size;
        const uint32_t parts[] = {checksum_of(row + box.left * size, to_seam * size),
                                  checksum_of(row, (box.width - to_seam) * size)};
        sum = crc32(sum, (const Bytef *)parts, sizeof parts);
    }
    return (uint32_t)sum;
}

static int name_cells(char start[STAMP_BYTES], const Frame *world) {
    return snprintf(start, STAMP_BYTES, STAMP "%lldx%lld+%lld+%lld/%lld ", (long long)world->width,
                    (long long)world->height, (long long)world->column, (long long)world->row,
                    (long long)world->world_width);
}

void origin_add_stamp(Text *history, const Grid *world, const Frame *tile) {
    char start[STAMP_BYTES];
    name_cells(start, &world->frame);
    const Cells box = cells_under(&world->frame, tile);
    text_add(history, "%s%lld,%lld,%lld,%lld,%lu\n", start, (long long)box.left, (long long)box.top,
             (long long)box.width, (long long)box.height,
             (unsigned long)checksum_under(&world->frame, grid_find(world, "height"), box));
}

static bool stamp_differs(const char *numbers, const Frame *frame, const Layer *height) {
    char copy[STAMP_BYTES], *rest = copy;
    snprintf(copy, sizeof copy, "%.*s", (int)strcspn(numbers, "\n"), numbers);
    int64_t v[5];
    for (int i = 0; i < COUNT_OF(v); i++)
        if (!parse_integer(next_field(&rest, ','), &v[i]) || v[i] < 0 || v[i] > UINT32_MAX)
            return true;
    const Cells box = {v[0], v[1], v[2], v[3]};
    return box.left >= frame->width || box.width > frame->width ||
           box.top + box.height > frame->height || checksum_under(frame, height, box) != v[4];
}

/* A tile of the first release has no stamp. Its temperature is the world's, which falls with the
 * world's height, so that stands in for one. */
static bool drape_differs(const Grid *tile, const Grid *world) {
    const Layer *ours = grid_find(tile, "temperature"), *theirs = grid_find(world, "temperature");
    if (!ours || !theirs || ours->type != LAYER_F32 || theirs->type != LAYER_F32 ||
        !strstr(text_string(&tile->history), "\ndrape temperature rain\n"))
        return false;
    const Frame *frame = &tile->frame;
    for (int64_t i = 0; i < DRAPE_PROBES * DRAPE_PROBES; i++) {
        const int64_t x = i % DRAPE_PROBES * frame->width / DRAPE_PROBES;
        const int64_t y = i / DRAPE_PROBES * frame->height / DRAPE_PROBES;
        const double east_m = frame_east_m(frame, x), north_m = frame_north_m(frame, y);
        if (bilinear_covers(&world->frame, east_m, north_m) &&
            fabsf(bilinear_sample(&world->frame, theirs->data, east_m, north_m) -
                  ((const float *)ours->data)[y * frame->width + x]) > DRAPE_TOLERANCE_C)
            return true;
    }
    return false;
}

bool origin_differs(const Grid *tile, const Grid *world) {
    const Layer *height = grid_find(world, "height");
    char start[STAMP_BYTES];
    const int length = name_cells(start, &world->frame);
    bool is_stamped = false;
    for (const char *line = text_string(&tile->history); *line; line += strcspn(line, "\n") + 1) {
        is_stamped |= starts_with(line, STAMP);
        if (height && starts_with(line, start) &&
            stamp_differs(line + length, &world->frame, height))
            return true;
    }
    return height && !is_stamped && drape_differs(tile, world);
}
