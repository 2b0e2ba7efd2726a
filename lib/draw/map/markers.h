/* Places on a map. Those that crowd together become one marker that shows their number. */
#ifndef GRABEN_DRAW_MAP_MARKERS_H
#define GRABEN_DRAW_MAP_MARKERS_H

#include "draw/map/lettering.h"

enum { MARKERS_MAX = 10000 };

typedef struct {
    Vec2 spot;
    const char *name; /* or "" */
    bool is_town;
    int64_t count; /* of the places that it stands for */
} Marker;

/* Merges in place until no two are within `apart` pixels, the closest pair first, and gives how
 * many are left. A merged marker lies at the mean of its places. */
Status markers_merge(const Canvas *canvas, Marker *markers, int64_t *count, double apart);

/* Each name goes where it covers no marker and no other name; `unnamed` counts those with no room.
 */
Status markers_draw(Canvas *canvas, const Lettering *lettering, const Marker *markers,
                    int64_t count, double pen, int64_t *unnamed);

#endif
