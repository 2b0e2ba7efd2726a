/* What is drawn over the page's map: rivers, lakes, roads, towns and a scale. Lines are SVG and
 * names are HTML, so that both stay sharp and legible at any width. */
#ifndef GRABEN_MEASURE_REPORT_SHEET_H
#define GRABEN_MEASURE_REPORT_SHEET_H

#include "base/text.h"
#include "base/vector.h"
#include "mosaic/water/waters.h"

/* Positions are in world metres. */
typedef struct {
    Vec2 at;
    const char *name;
} NamedPlace;

typedef struct {
    List places; /* of NamedPlace. Where there is no room for all the names, the first show */
    List roads;  /* of List of Vec2 */
} MapMarks;

/* The waters are those that touch the frame, as water_table_decode gives them. */
void sheet_add_waters(Text *html, const Frame *frame, const Waters *waters);
void sheet_add_scale(Text *html, const Frame *frame);
Status sheet_add_marks(Text *html, const Frame *frame, const MapMarks *marks);

#endif
