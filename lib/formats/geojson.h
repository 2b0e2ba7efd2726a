/* Writing GeoJSON, a feature to a line. */
#ifndef GRABEN_FORMATS_GEOJSON_H
#define GRABEN_FORMATS_GEOJSON_H

#include "base/json_write.h"
#include "formats/crs.h"
#include "grid/cells.h"

/* The caller may add members of its own between these two. With no `crs`, a GIS takes the
 * positions for degrees, as a sphere's are. */
static inline void geojson_begin(Json *json) {
    json_object(json, NULL);
    json_string(json, "type", "FeatureCollection");
}

static inline void geojson_begin_features(Json *json, const Frame *frame) {
    if (frame->sphere) {
        json_real(json, "radius_m", "%.9g", crs_radius_m(frame));
    } else {
        json_object(json, "crs");
        json_string(json, "type", "name");
        json_object(json, "properties");
        json_string(json, "name", crs_of_frame(frame, &(CrsRoom){0}));
        json_end(json);
        json_end(json);
    }
    json_array(json, "features");
}

/* From world metres to that CRS. */
static inline Vec3 geojson_position(const Frame *frame, Vec3 metres) {
    return frame->georeferenced ? point_to_file(frame, point_from_world(frame, metres)) : metres;
}

/* Each feature is this, its properties, geojson_geometry, "coordinates" and geojson_end_feature. */
static inline void geojson_feature(Json *json) {
    json_object(json_break(json, 0), NULL);
    json_string(json, "type", "Feature");
    json_object(json, "properties");
}

static inline void geojson_geometry(Json *json, const char *type) {
    json_end(json);
    json_object(json, "geometry");
    json_string(json, "type", type);
}

static inline void geojson_end_feature(Json *json) {
    json_end(json);
    json_end(json);
}

static inline void geojson_end(Json *json) {
    json_end(json_break(json, 0));
    json_end(json);
    text_add(json->text, "\n");
}

#endif
