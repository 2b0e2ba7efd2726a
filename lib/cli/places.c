#include "cli/places.h"

#include "cli/tool.h"

static Local warned_on;

void place_on(const Frame *frame, double *east_m, double *north_m) {
    const Local local = local_of(frame);
    const Vec3 at = local_from_map(&local, (Vec3){*east_m, *north_m, 0});
    *east_m = at.x;
    *north_m = at.y;
}

void window_on(const Frame *frame, double window_m[4]) {
    const Local local = local_of(frame);
    local_window_from_map(&local, window_m);
}

void need_flat(const Frame *frame, const char *source) {
    if (frame->sphere)
        die("%s is a map of a globe, on which ground is stretched; run graben chart on it first, "
            "or set tiles.window_m in planet.json and make tiles",
            source);
}

void warnings_lie_on(const Frame *frame) {
    const Local local = local_of(frame);
    warned_on = local.is_chart ? local : warned_on;
}

Vec3 warning_on_map(double east_m, double north_m) {
    return local_to_map(&warned_on, (Vec3){east_m, north_m, 0});
}
