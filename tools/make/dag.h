/* GNU Make on state/world.mk in the current folder: running it, and asking it questions. */
#ifndef GRABEN_MAKE_DAG_H
#define GRABEN_MAKE_DAG_H

#include "base/text.h"

/* Make's command line, in lists of const char *. */
typedef struct {
    List flags, variables, goals;
} Request;

/* Returns Make's exit status. A signal to end this program ends Make first. */
int dag_run(const Request *request);

/* Whether Make has nothing to do for these goals, in place of the request's own. */
bool dag_is_up_to_date(const Request *request, List goals);

/* The files (const char *) that the request may write, and with a last slash the folders that keep
 * their own records. It changes records in state/, so it is for a dry run's folder. */
List dag_plan(const Request *request);

/* A line "KIND TARGET PREREQUISITE..." for each recipe that would run, with the prerequisites that
 * are newer. KIND is "asks" for one that only runs a second Make, and else "stale". */
const char *dag_trace(const Request *request);

/* What the rules make, as they list it. */
typedef struct {
    List tops;    /* of const char *: the files and folders of the output folder that they own */
    List exports; /* of const char *: the folders of the exports */
    List files;   /* of const char *, sorted: all that they name. TILE and PIECE stand for any */
} Products;

/* `rules` changes whenever they may have. */
const Products *dag_products(const char *rules);

#endif
