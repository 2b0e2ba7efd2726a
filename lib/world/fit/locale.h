/* The ground round a peak or a pass, in cells that are square. A sphere has a chart there, whose
 * centre has the same point as on the map. On any other map a point is its own. */
#ifndef GRABEN_WORLD_FIT_LOCALE_H
#define GRABEN_WORLD_FIT_LOCALE_H

#include "field/chart.h"

typedef struct {
    const Frame *map;
    Chart chart;
} Locale;

Locale locale_at(const Frame *map, Vec3 centre);

/* From a point of the map, and back to the one that is nearest to the centre. Each keeps its z. */
Vec3 locale_point(const Locale *locale, Vec3 map_point);
Vec3 locale_map_point(const Locale *locale, Vec3 point);

/* The map's cell at a point, or the nearest; and a cell's point, on the side of the seam of `near`.
 */
int64_t locale_cell(const Locale *locale, Vec3 point);
Vec3 locale_centre(const Locale *locale, int64_t cell, Vec3 near);

/* Columns and rows of the map, which may run past its edges, that hold all within `span` cells. */
typedef struct {
    Span columns, rows;
} LocaleBox;
LocaleBox locale_box(const Locale *locale, Vec3 point, int64_t span);

#endif
