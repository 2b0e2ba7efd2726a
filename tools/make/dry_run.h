/* A stand-in for the output folder, in which Make can say what it would do while the real one stays
 * untouched. It has a copy of state/, and an empty file of the same date for each sound product. */
#ifndef GRABEN_MAKE_DRY_RUN_H
#define GRABEN_MAKE_DRY_RUN_H

#include "make/snapshots.h"

/* Makes it from the receipts of the current folder, and moves into it. It goes when this program
 * ends, or at dry_run_leave, which moves back. */
void dry_run_enter(const List *receipts, const Sources *sources);
void dry_run_leave(void);

bool dry_run_is_on(void);

#endif
