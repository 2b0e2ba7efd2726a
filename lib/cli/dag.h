/* GNU Make on state/world.mk in the current folder: running it, and asking it questions. */
#ifndef GRABEN_CLI_DAG_H
#define GRABEN_CLI_DAG_H

#include "base/text.h"

/* Make's command line, in lists of const char *. */
typedef struct {
    List flags, variables, goals;
} Request;

/* Returns Make's exit status. A signal to end this program ends Make first. `tidy`, if given, is
 * called once Make has ended, however it did. */
int dag_run(const Request *request, void (*tidy)(void));

/* What Make would do, as its --trace says it, in English. The request's flags are left out. */
const char *dag_rehearse(const Request *request);

/* What the rules make, as Make itself lists it. `rules` changes whenever they may have. */
typedef struct {
    List tops;  /* of const char *: the files and folders of the output folder that they own */
    List goals; /* of const char *: the phony targets */
} Products;

/* state/products.memo also gets a word GOAL=FILE for each file that a phony target stands for. */
const Products *dag_products(const char *rules);

/* Whether a List of const char * holds the word. */
bool has_word(const List *words, const char *word);

#endif
