/* The copy of MapLibre GL JS in a web folder. */
#ifndef GRABEN_WEB_MAPLIBRE_H
#define GRABEN_WEB_MAPLIBRE_H

#include <stdbool.h>

#define MAPLIBRE_FOLDER "maplibre/"

/* Copies the files that the page loads, and those that they import, from a package's dist folder
 * into the open bundle. It dies if one is missing. */
void maplibre_put(const char *dist);

/* The same for the pinned version, unless the export `folder` has a copy of the user's own. Gives
 * why it could not be had, or NULL. */
const char *maplibre_put_pinned(const char *folder);

/* Reports each file that an export's copy lacks with scene_fault. False if it has no copy. */
bool maplibre_check(const char *folder);

#endif
