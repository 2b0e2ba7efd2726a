/* Running jq, which reads all the JSON that comes in. */
#ifndef GRABEN_CLI_JQ_H
#define GRABEN_CLI_JQ_H

#include "base/text.h"

typedef struct {
    /* A file of pipelines/, whose name ends in .jq; or a filter. A file, or a filter that starts by
     * including one, reads its own inputs. */
    const char *program;
    const char *argument; /* its $argument, or NULL */
    bool streams;         /* it reads events, as jq --stream gives them */
} Jq;

/* Appends what jq prints, with strings unquoted. */
Status jq_run(Jq jq, const char *input, Text *output);

/* The same, as text that lasts as long as the program. It dies, naming `source`, if jq fails or
 * prints a line that starts "error ". */
char *jq_lines(Jq jq, const char *input, const char *source);

#endif
