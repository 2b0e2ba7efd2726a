/* Passing a job to another of the tools, such as one that needs a further library. */
#ifndef GRABEN_CLI_DELEGATE_H
#define GRABEN_CLI_DELEGATE_H

#include "cli/tool.h"

/* The path of graben-NAME. It dies if that was not built. */
const char *delegate_path(const char *name);

/* Becomes graben-NAME, with those of this tool's flags that are set. If `input` is given, it was
 * read from a pipe, and is the other tool's standard input. */
_Noreturn void delegate(const Command *command, const char *name, const Text *input);

#endif
