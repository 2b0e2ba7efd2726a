/* Clearing up an output folder, which is the current one, after whatever went wrong in it. Only
 * files with receipts are touched. */
#ifndef GRABEN_MAKE_RECOVER_H
#define GRABEN_MAKE_RECOVER_H

#include "cli/receipts/ledger.h"
#include "make/dag.h"

/* Whether a file is there, and recover() would leave it as it is. This changes nothing. */
bool recover_trusts(const Receipt *receipt);

/* Removes what a killed build left, and any grid that has been changed since the last build ended
 * and is damaged. What is unfinished or dated in the future is made stale. Returns the time by the
 * folder's clock. */
struct timespec recover(const List *receipts);

/* Runs Make. If it fails on a product that is damaged, that is removed and Make runs again. */
int run_and_recover(const Request *request);

#endif
