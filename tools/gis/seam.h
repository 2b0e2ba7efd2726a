/* A sphere's GeoJSON, cut at 180 degrees as RFC 7946 asks, so that it lies on the rasters. */
#ifndef GRABEN_GIS_SEAM_H
#define GRABEN_GIS_SEAM_H

#include "base/text.h"

/* `file` is as formats/geojson.h writes it. A feature that is within the map keeps its bytes. */
const Text *seam_cut(const Text *file);

#endif
