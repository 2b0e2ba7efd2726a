/* Plots, as inline SVG that the page's style sheet dresses. */
#ifndef GRABEN_MEASURE_REPORT_PLOT_H
#define GRABEN_MEASURE_REPORT_PLOT_H

#include "base/text.h"
#include "base/vector.h"

typedef enum { MARK_AREA, MARK_DOTS, MARK_DASHES } SeriesKind;

enum { SERIES_MAX_POINTS = 160 };

typedef struct {
    SeriesKind kind;
    uint32_t rgb;
    const char *name; /* or NULL */
    int count;
    Vec2 points[SERIES_MAX_POINTS];
} Series;

typedef struct {
    const char *title, *caption, *x_label, *y_label;
    bool logarithmic; /* both axes are, and points are given as their base-10 logarithms */
} Plot;

void plot_add(Text *html, Plot plot, const Series *series, int count);

#endif
