/* What is stale, and because of which input. */
#ifndef GRABEN_MAKE_WHY_H
#define GRABEN_MAKE_WHY_H

#include "make/dag.h"
#include "make/snapshots.h"

/* Explains a rehearsal of Make's in the current folder, a paragraph for each cause. */
void why_explain(const char *rehearsal, const Sources *sources, const Products *products,
                 Text *text);

#endif
