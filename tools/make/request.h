/* The command line of graben make, most of which is Make's. */
#ifndef GRABEN_MAKE_REQUEST_H
#define GRABEN_MAKE_REQUEST_H

#include "cli/tool.h"
#include "make/dag.h"

typedef struct {
    Request make;
    const Command *command;
    const char *out; /* or NULL */
    bool asks_why;
    bool is_dry;    /* nothing is to be built */
    bool is_remote; /* RUN is set */
    int seeds;      /* how many the target seeds will bake */
} Orders;

/* tool_start, for a tool with a flag --directory, which -C stands for. */
Orders *orders_read(int argc, char **argv, const Tool *tool);

/* Sets one of Make's variables. */
void request_set(Request *request, const char *name, const char *value);

/* The same request for another target, made only if it is stale. */
const Request *request_for(const Request *request, const char *goal);

/* The same request, with one of its goals, if it has that, replaced by another. */
const Request *request_renamed(const Request *request, const char *goal, const char *other);

#endif
