/* One HTML page that needs nothing else. */
#ifndef GRABEN_MEASURE_REPORT_PAGE_H
#define GRABEN_MEASURE_REPORT_PAGE_H

#include "grid/grid.h"
#include "measure/report/results.h"

void page_open(Text *html, const char *title, const Frame *frame);
void page_close(Text *html, const char *history);

/* These two are folded. */
void page_add_figures(Text *html, const Results *results);

/* `heads` label the columns. Rows that start with the name of one of `classes`, if that is given,
 * get its colour. */
void page_add_table(Text *html, const Table *table, const char *const *heads, const Layer *classes);

/* What the maps are drawn from. */
typedef struct {
    const Grid *grid;
    const uint8_t *land; /* or NULL */
} PageMaps;

/* The shaded ground: the layer relief, or else one made from height and water. */
Status page_add_relief(Text *html, const PageMaps *atlas);

/* A figure for each layer, with its key. */
Status page_add_maps(Text *html, const PageMaps *atlas);

#endif
