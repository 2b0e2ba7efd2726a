/* The page's style sheet, in parts, since C promises no long strings. */
#ifndef GRABEN_MEASURE_REPORT_STYLE_H
#define GRABEN_MEASURE_REPORT_STYLE_H

#include "base/text.h"

void page_add_style(Text *html);

#endif
