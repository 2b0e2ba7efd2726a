/* The lock of the valleys, for the tools that solve with it. Each call dies on failure. */
#ifndef GRABEN_CLI_INPUTS_VALLEYS_H
#define GRABEN_CLI_INPUTS_VALLEYS_H

#include "cli/inputs/locks.h"
#include "world/fit/fit.h"
#include "world/meet/revise.h"

#define LOCK_PASSES "passes" /* the part that holds the belts of the passes */

/* The first of the model's flags that is not what it was when the valleys were kept, or NULL. */
const char *valleys_changed_flag(const Grid *kept);

/* Has a fit judge its passes by the ground that graben revise will give. */
void valleys_guide_fit(const Lock *lock, const SolveOptions *model, const SolveData *data,
                       Wishes *wishes);

#endif
