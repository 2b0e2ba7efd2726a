/* What is stale, and because of which input. */
#ifndef GRABEN_MAKE_WHY_H
#define GRABEN_MAKE_WHY_H

#include "make/snapshots.h"

/* Explains what dag_trace gave in the current folder, a paragraph for each cause. */
void why_explain(const char *trace, const Sources *sources, Text *text);

#endif
