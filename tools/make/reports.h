/* What stats.json and report.html say of the whole build, in the current folder. */
#ifndef GRABEN_MAKE_REPORTS_H
#define GRABEN_MAKE_REPORTS_H

#include "make/dag.h"
#include "measure/report/results.h"

/* Gives both the standing problems and the verdict that follows from them, and gives the page its
 * towns, roads and links. A file whose ground is stale is left as it is. `targets` has a line
 * "+= NAME" for each target that may be linked; NULL is all. */
void reports_renew(const Request *request, const Results *standing, const char *targets);

#endif
