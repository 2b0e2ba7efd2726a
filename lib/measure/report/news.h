/* The parts of the page that change while its ground does not. Each lies in a slot, between two
 * comments, so that a build can renew them without drawing the page again. */
#ifndef GRABEN_MEASURE_REPORT_NEWS_H
#define GRABEN_MEASURE_REPORT_NEWS_H

#include "grid/extent.h"
#include "measure/report/results.h"

typedef struct {
    const Results *results; /* its verdict, and its warnings as the problems */
    const char *marks;      /* HTML from sheet_add_marks */
    List views;             /* of const char *: the paths of pictures, from the page */
    const char *web_map;    /* likewise, or NULL */
} PageNews;

/* Adds the empty slots, round a map of that frame. `map` is HTML that draws its ground. The
 * remarks are listed and pinned after the problems, by letter. */
void page_add_overview(Text *html, const Frame *frame, const char *map, const Results *remarks);

/* Copies a page, and fills its slots anew. */
void page_renew(Text *html, const char *page, const PageNews *news);

#endif
