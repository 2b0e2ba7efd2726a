/* What is stale, and because of which input. */
#ifndef GRABEN_CLI_WHY_H
#define GRABEN_CLI_WHY_H

#include "cli/dag.h"
#include "cli/sources.h"

/* Explains a rehearsal of Make's in the current folder, a paragraph for each cause. */
void why_explain(const char *rehearsal, const Sources *sources, const Products *products,
                 Text *text);

/* Adds each line that only `before` has, after "- ", and each that only `after` has, after "+ ",
 * all indented. Returns how many there are. */
int64_t add_changed_lines(Text *text, const char *before, const char *after);

#endif
