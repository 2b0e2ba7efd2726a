#include "formats/crs.h"

#include "grid/local.h"

double crs_radius_m(const Frame *frame) {
    return frame->sphere ? sphere_radius_m(frame) : local_of(frame).round_m / (2 * PI);
}

const char *crs_of_frame(const Frame *frame, CrsRoom *room) {
    const Local chart = local_of(frame);
    if (!chart.is_chart)
        return frame->sphere ? "EPSG:4326" : frame->crs ? frame->crs : CRS_WORLD_METRES;
    snprintf(room->text, sizeof room->text,
             "+proj=stere +lat_0=%s +lon_0=%s +k_0=%.15g +R=%.0f +units=m +no_defs",
             digits_of_double(chart.centre_deg.y).text, digits_of_double(chart.centre_deg.x).text,
             crs_radius_m(frame) / CRS_EARTH_RADIUS_M, CRS_EARTH_RADIUS_M);
    return room->text;
}
