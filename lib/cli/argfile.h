/* Flags from a file: the @FILE syntax, which the jq programs also write. */
#ifndef GRABEN_CLI_ARGFILE_H
#define GRABEN_CLI_ARGFILE_H

#include "base/text.h"

/* Splits `text` in place, and appends its words to a List of const char *. White space separates
 * words. Quotes of either kind keep it, and a backslash outside them keeps the next character.
 * A # that starts a line, or stands alone, starts a comment. Nothing is expanded. */
Status argfile_split(char *text, List *words);

#endif
