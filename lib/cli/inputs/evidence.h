/* What a grid's layers and history say was asked of its ground. Each call dies on failure. */
#ifndef GRABEN_CLI_INPUTS_EVIDENCE_H
#define GRABEN_CLI_INPUTS_EVIDENCE_H

#include "cli/pass.h"
#include "measure/judge/judge.h"

Evidence evidence_read(Pass *pass, const MeasuredGround *terrain);

/* With no limit to its slopes, every ridge of a steep range is a blade. */
bool history_asks_for_blades(const Grid *grid);

#endif
