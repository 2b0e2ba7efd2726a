#include "world/climate/options.h"

#include <math.h>

#define KM_PER_DEGREE 111.2
#define USUAL_LATITUDE_DEG 45.0

/* A small world has smaller hills and shorter plains than the Earth, and gets a share of each. */
#define EARTH_BARRIER_M 2400.0
#define EARTH_SHADOW_KM 400.0
#define EARTH_LIFT_KM 150.0
#define FULL_BARRIER_WIDTH_KM 3000.0

#define PLANET_FROM_KM 10000.0
#define PLANET_FROM_SPAN_DEG 90.0

static double size_km_of(const Frame *frame) {
    return fmax(frame_world_width_m(frame), frame_world_height_m(frame)) / 1000;
}

double climate_usual_barrier_m(const Frame *frame) {
    return round(EARTH_BARRIER_M * sqrt(sqrt(fmin(size_km_of(frame) / FULL_BARRIER_WIDTH_KM, 1))));
}

void climate_settle(ClimateOptions *o, const Frame *frame) {
    const double width_km = frame_world_width_m(frame) / 1000;
    const double aspect = (double)frame->world_height / (double)frame->world_width;
    const double size_km = size_km_of(frame);
    if (isnan(o->latitude_deg[0])) {
        const double half = fmin(aspect * (frame->wrap ? 360 : width_km / KM_PER_DEGREE) / 2, 90);
        const double middle = frame->wrap ? 0 : fmin(USUAL_LATITUDE_DEG, 90 - half);
        o->latitude_deg[0] = middle - half;
        o->latitude_deg[1] = middle + half;
    }
    if (isnan(o->barrier_m))
        o->barrier_m = climate_usual_barrier_m(frame);
    if (isnan(o->shadow_km))
        o->shadow_km = fmin(EARTH_SHADOW_KM, size_km / 4);
    if (isnan(o->lift_km))
        o->lift_km = fmin(EARTH_LIFT_KM, size_km / 32);
    if (isnan(o->weather_km))
        o->weather_km = size_km / 8;
}

bool climate_rings_planet(const ClimateOptions *o, const Frame *frame) {
    return frame_wraps(frame) && (frame_world_width_m(frame) >= 1000 * PLANET_FROM_KM ||
                                  o->latitude_deg[1] - o->latitude_deg[0] >= PLANET_FROM_SPAN_DEG);
}

bool climate_is_round(const ClimateOptions *o, const Frame *frame) {
    return frame_wraps(frame) && frame->height == frame->world_height &&
           o->latitude_deg[1] - o->latitude_deg[0] == 180 &&
           (frame->sphere || frame_world_width_m(frame) >= 1000 * PLANET_FROM_KM);
}
