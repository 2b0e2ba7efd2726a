#include "cli/pass.h"
#include "lock/capture.h"

void capture_ground(Capture *capture) {
    if (!capture->lock->is_valleys)
        capture_grid(capture, LOCK_WORLD, capture_window(capture->world, &capture->lock->frame));
}

void capture_valleys(Capture *capture) {
    capture_grid(capture, LOCK_VALLEYS,
                 load_grid(tool_format("%s/grids/solve.grid", capture->out)));
    capture_place(capture);
}

void capture_heightmap(Capture *capture, const char *path, const double window_m[4],
                       double raise_m) {
    (void)capture, (void)window_m, (void)raise_m;
    die("%s: not yet", path);
}
