/* Writing GeoJSON, a feature to a line. */
#ifndef GRABEN_FORMATS_GEOJSON_H
#define GRABEN_FORMATS_GEOJSON_H

#include "base/json_write.h"

/* The caller may add members of its own between these two. */
static inline void geojson_begin(Json *json) {
    json_object(json, NULL);
    json_string(json, "type", "FeatureCollection");
}

static inline void geojson_begin_features(Json *json) {
    json_array(json, "features");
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
