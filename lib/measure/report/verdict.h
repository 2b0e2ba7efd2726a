/* One sentence that says whether a world is good. */
#ifndef GRABEN_MEASURE_REPORT_VERDICT_H
#define GRABEN_MEASURE_REPORT_VERDICT_H

#include "measure/report/results.h"

/* Both are plain words, which need no escaping in JSON or HTML. */
typedef struct {
    const char *grade; /* "sound"; "flawed", if there are problems but no faults; or "unsound" */
    char text[256];
} Verdict;

/* From the results' faults and the number of their warnings. */
Verdict verdict_of(const Results *results);

/* The FAULT_ bits that the first line of `text` tells of. */
int verdict_faults(const char *text);

#endif
