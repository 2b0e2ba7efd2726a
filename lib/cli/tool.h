/* A program's command line. Only tools use lib/cli, which may print, exit and keep globals. */
#ifndef GRABEN_CLI_TOOL_H
#define GRABEN_CLI_TOOL_H

#include "cli/messages.h"
#include "cli/option.h"

#define GRABEN_VERSION "0.1.0"

/* Which of the common flags a tool takes. */
enum {
    TOOL_READS = 1,      /* --in, --take; its operands are inputs too, unless it has its own */
    TOOL_WRITES = 2,     /* --out */
    TOOL_FORWARDS = 4,   /* --made-only */
    TOOL_NO_TAKE = 8,    /* it reads whole files without pass_read, so it has no --take */
    TOOL_OWN_GRIDS = 16, /* grids among its operands are its own too, and not inputs */
    TOOL_PASS = TOOL_READS | TOOL_WRITES | TOOL_FORWARDS,
};

typedef struct {
    const char *name, *summary;
    const char *operands; /* as the usage line shows them; NULL if they are inputs */
    unsigned traits;
    const Option *options;
} Tool;

typedef struct {
    const Tool *tool;
    List operands, inputs, takes; /* of const char * */
    const char *out;              /* NULL for standard output */
    bool made_only, quiet;
    int64_t threads;
    Pool pool; /* lasts as long as the program */
} Command;

/* Parses the command line. It exits on --help, --version and errors. */
Command *tool_start(int argc, char **argv, const Tool *tool);

/* Parses more flags, from text in the syntax of @FILE. */
void tool_parse_text(const char *text, const char *source);

/* Whether the user gave a flag. */
bool tool_given(const char *name);

/* Dies unless the user gave a flag. */
void tool_require(const char *name);

/* A zeroed array, and a formatted string, that last as long as the program. */
void *tool_array(int64_t count, size_t size);
char *tool_format(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
