/* The flags of the erosion model, for every tool that solves it or predicts it. */
#ifndef GRABEN_CLI_INPUTS_MODEL_H
#define GRABEN_CLI_INPUTS_MODEL_H

#include "cli/option.h"
#include "world/solver/solve.h"

/* The solver's flags, and then a tool's own. */
const Option *model_options_and(const Option *own);

/* What those flags ask for, checked, and with defaults that suit cells of `cell_m`. */
SolveOptions model_settle(double cell_m);

#endif
