#include "world/overlay/overlay.h"

/* A pad that follows the painted size stops here, since a dot on a large map can be miles wide. */
#define WIDEST_PAD_RADIUS_M 150.0

/* The column runs on past the seam. */
typedef struct {
    int32_t column, row;
} Pixel;

static void flood(const Frame *frame, uint8_t *raster, int64_t start, List *members) {
    const uint8_t mark = raster[start];
    raster[start] = 0;
    members->count = 0;
    LIST_PUSH(members, Pixel,
              (Pixel){(int32_t)(start % frame->width), (int32_t)(start / frame->width)});
    for (int64_t next = 0; next < members->count; next++) {
        const Pixel from = ((const Pixel *)members->items)[next];
        for (int32_t row = from.row - 1; row <= from.row + 1; row++)
            for (int32_t column = from.column - 1; column <= from.column + 1; column++) {
                const int64_t index = frame_cell(frame, column, row);
                if (index >= 0 && raster[index] == mark) {
                    raster[index] = 0;
                    LIST_PUSH(members, Pixel, (Pixel){column, row});
                }
            }
    }
}

/* Returns how many pixels count: those that a path was painted over only hold the blob together. */
static int64_t keep_painted(const Overlay *overlay, int mark, List *members) {
    Pixel *pixels = members->items;
    int64_t kept = 0;
    for (int64_t i = 0; i < members->count; i++)
        if (overlay->painted[frame_cell(&overlay->pixels, pixels[i].column, pixels[i].row)] == mark)
            pixels[kept++] = pixels[i];
    return kept;
}

static Blob measure(const Overlay *overlay, Pixel *pixels, int64_t count) {
    int64_t left = INT32_MAX, right = INT32_MIN, top = INT32_MAX, bottom = 0, columns = 0, rows = 0;
    double breadths = 0;
    for (int64_t i = 0; i < count; i++) {
        breadths += map_breadth(&overlay->map, overlay_place(overlay, 0, pixels[i].row).y);
        left = min_i64(left, pixels[i].column);
        right = max_i64(right, pixels[i].column);
        top = min_i64(top, pixels[i].row);
        bottom = max_i64(bottom, pixels[i].row);
        rows += pixels[i].row;
    }
    const int64_t width = overlay->pixels.width;
    const bool rings = right - left + 1 >= width;
    for (int64_t i = 0; i < count; i++)
        columns += rings ? wrap_i64(pixels[i].column, width) : pixels[i].column;
    const Vec3 north_west =
        overlay_place(overlay, (double)(rings ? 0 : left) - 0.5, (double)top - 0.5);
    const Vec3 south_east =
        overlay_place(overlay, (double)(rings ? width - 1 : right) + 0.5, (double)bottom + 0.5);
    Vec3 centre =
        overlay_place(overlay, (double)columns / (double)count, (double)rows / (double)count);
    const double shift_m = seam_shift(centre.x, overlay->map.width_m);
    centre.x -= shift_m;
    return (Blob){.centre = centre,
                  .area_m2 = overlay->map.width_m * overlay->map.height_m * breadths /
                             (double)frame_cells(&overlay->pixels),
                  .west = north_west.x - shift_m,
                  .south = south_east.y,
                  .east = south_east.x - shift_m,
                  .north = north_west.y};
}

void blob_move(Blob *blob, Vec3 to) {
    blob->west += to.x - blob->centre.x;
    blob->east += to.x - blob->centre.x;
    blob->south += to.y - blob->centre.y;
    blob->north += to.y - blob->centre.y;
    blob->centre = to;
}

static double pad_radius_m(const Mark *mark, const Blob *blob) {
    if (!isnan(mark->pad_radius_m))
        return mark->pad_radius_m;
    return mark_is_level(mark->kind) ? fmin(sqrt(blob->area_m2 / PI), WIDEST_PAD_RADIUS_M) : 0;
}

Status overlay_find_blobs(Overlay *overlay, uint8_t *raster, bool is_generated) {
    List members = {0};
    int64_t places = 0;
    for (int64_t i = 0; i < frame_cells(&overlay->pixels); i++) {
        const int mark = raster[i];
        if (!mark)
            continue;
        flood(&overlay->pixels, raster, i, &members);
        const int64_t count = is_generated ? members.count : keep_painted(overlay, mark, &members);
        if (!count || mark_is_line(overlay_kind(overlay, mark)))
            continue;
        Blob blob = measure(overlay, members.items, count);
        blob.mark = mark;
        blob.is_generated = is_generated;
        blob.pad_radius_m = pad_radius_m(&overlay->marks->items[mark], &blob);
        places += mark_is_place(overlay_kind(overlay, mark));
        LIST_PUSH(&overlay->blobs, Blob, blob);
    }
    overlay->blobs.refused_bytes += members.refused_bytes;
    list_free(&members);
    if (places > MAX_PLACES)
        return FAIL("%lld separate places are painted, past the limit of %d; paint each as one "
                    "solid dot",
                    (long long)places, MAX_PLACES);
    return list_status(&overlay->blobs);
}
