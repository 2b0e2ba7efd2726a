#include "tile/refine/core.h"

#include "base/numeric.h"

static CoreBox find_box(const Frame *frame, const uint8_t *mask, bool set) {
    if (!mask)
        return (CoreBox){0, 0, frame->width, frame->height};
    int64_t first = 0, last = frame_cells(frame) - 1;
    while (first <= last && (mask[first] != 0) != set)
        first++;
    while (last > first && (mask[last] != 0) != set)
        last--;
    const int64_t left = first % frame->width, top = first / frame->width;
    if (first > last || last % frame->width < left)
        return (CoreBox){0};
    return (CoreBox){left, top, last % frame->width - left + 1, last / frame->width - top + 1};
}

CoreBox core_box(const Frame *frame, const uint8_t *core) {
    return find_box(frame, core, true);
}

CoreBox core_inside_margin(const Frame *frame, const uint8_t *margin) {
    return find_box(frame, margin, false);
}

Frame core_frame_unwrapped(const Frame *frame, CoreBox box) {
    Frame part = *frame;
    part.column += box.left;
    part.row += box.top;
    part.width = box.width;
    part.height = box.height;
    return part;
}

Frame core_frame(const Frame *frame, CoreBox box) {
    Frame part = core_frame_unwrapped(frame, box);
    if (part.wrap)
        part.column = wrap_i64(part.column, part.world_width);
    return part;
}

void core_cut(const Frame *frame, CoreBox box, const void *samples, int64_t size, void *result) {
    for (int64_t y = 0; y < box.height; y++)
        memcpy((char *)result + y * box.width * size,
               (const char *)samples + ((box.top + y) * frame->width + box.left) * size,
               (size_t)(box.width * size));
}

bool core_next_overlap(const Frame *from, const Frame *to, Overlap *overlap) {
    const int64_t turn = from->world_width, apart = from->column - to->column;
    if (overlap->box.width && !from->wrap)
        return false;
    overlap->east = overlap->box.width ? overlap->east + turn
                    : from->wrap       ? wrap_i64(apart + from->width - 1, turn) - from->width + 1
                                       : apart;
    overlap->south = (from->row - from->world_height) - (to->row - to->world_height);
    const int64_t left = max_i64(-overlap->east, 0), top = max_i64(-overlap->south, 0);
    overlap->box = (CoreBox){left, top, min_i64(from->width, to->width - overlap->east) - left,
                             min_i64(from->height, to->height - overlap->south) - top};
    return overlap->box.width > 0 && overlap->box.height > 0;
}
