/* Clearing up an output folder, which is the current one, after whatever went wrong in it. */
#ifndef GRABEN_CLI_MEND_H
#define GRABEN_CLI_MEND_H

#include "cli/dag.h"

/* Removes from a product, or from the folder of them, what a killed build left, and any grid that
 * has been changed since the last build ended and is damaged. What is dated in the future is made
 * stale. */
void mend(const char *product);

/* Removes only a killed build's unfinished files from the top of the output folder. */
void mend_top(void);

/* Runs Make. If it fails on a product that is damaged, that is removed and Make runs again. */
int mend_and_run(const Products *products, const Request *request);

#endif
