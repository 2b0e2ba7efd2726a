/* How two texts differ, line by line, for people. */
#ifndef GRABEN_CLI_LINE_DIFF_H
#define GRABEN_CLI_LINE_DIFF_H

#include "base/text.h"

/* Adds each line that only `before` has, after "- ", and each that only `after` has, after "+ ",
 * all indented. Returns how many there are. */
int64_t add_changed_lines(Text *text, const char *before, const char *after);

#endif
