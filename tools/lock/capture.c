#include "lock/capture.h"

#include <sys/stat.h>

#include "cli/folder.h"
#include "field/window.h"
#include "formats/packed_grid.h"

void capture_part(Capture *capture, const char *name, const Text *bytes) {
    check(list_status(bytes));
    LIST_PUSH(&capture->parts, LockPart,
              (LockPart){name, (const uint8_t *)text_string(bytes), bytes->count});
}

void capture_grid(Capture *capture, const char *name, const Grid *grid) {
    Text *packed = tool_array(1, sizeof *packed);
    check(grid_pack(grid, packed));
    capture_part(capture, name, packed);
}

bool is_newer(const Capture *capture, const char *file, const char *other) {
    struct stat a, b;
    return stat(tool_format("%s/%s", capture->out, file), &a) == 0 &&
           stat(tool_format("%s/%s", capture->out, other), &b) == 0 &&
           is_later(a.st_mtim, b.st_mtim);
}

void capture_place(Capture *capture) {
    Text *file = tool_array(1, sizeof *file);
    Lock *lock = tool_array(1, sizeof *lock);
    check(lock_encode(&capture->parts, file));
    check(lock_decode(file, lock));
    capture->lock = lock;
}

Grid *capture_window(const Grid *grid, const Frame *window) {
    Grid *cut = tool_array(1, sizeof *cut);
    cut->frame = *window;
    for (const Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        void *samples;
        check(grid_make(cut, layer, &samples));
        window_cut(&grid->frame, window, layer->data, layer_type_bytes(layer->type), samples);
    }
    return cut;
}
