/* The web map of a sphere. Each call dies on trouble. */
#ifndef GRABEN_WEB_GLOBE_H
#define GRABEN_WEB_GLOBE_H

#include "web/pyramids.h"

/* NULL unless the scene is of a sphere. If it is the chart in a build's folder, it becomes that
 * folder's globe. */
XyzGlobe *globe_open(Scene *scene, const char *folder);

/* For a pyramid that has a globe. `max_zoom` is below 0 for the one that suits the cells. */
void globe_plan(const Scene *scene, int64_t max_zoom, Pyramid *pyramid);

/* Copies GeoJSON into the open bundle, and lists it in the manifest: `paths`, or with none those of
 * a build's folder. */
void globe_put_features(const List *paths, const char *folder, Json *manifest);

#endif
