/* The end of a pass that finds some of its layers as they are written. */
#ifndef GRABEN_CLI_LATE_H
#define GRABEN_CLI_LATE_H

#include "cli/pass.h"
#include "grid/late.h"

int pass_end_late(Pass *pass, LateFill late);

#endif
