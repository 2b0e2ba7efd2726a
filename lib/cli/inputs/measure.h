/* What the tools that measure ground share: plan, stats and report. */
#ifndef GRABEN_CLI_INPUTS_MEASURE_H
#define GRABEN_CLI_INPUTS_MEASURE_H

#include "cli/pass.h"
#include "measure/judge/judge.h"

/* The flags that say what to measure, and then a tool's own. */
const Option *measure_options_and(const Option *own);

typedef struct {
    MeasuredGround terrain;
    Findings findings;
    Evidence evidence;
    Results remarks;
} Measured;

/* Measures and judges a pass's inputs. The lengths that were not given suit cells of `cell_m`. */
Measured *measure_pass(Pass *pass, double cell_m, bool with_painted);

/* Dies unless the two ends of --elevation-m are in order. They may be unset. */
void check_elevation(const double range_m[2]);

/* The layer of classes, with every value named, by its number if need be; NULL if there is none. */
const Layer *pass_find_classes(const Pass *pass);

/* Reads one more grid, as a pass of its own. */
Pass *pass_read_other(const Command *command, const char *path);

/* Writes results, and `other` beside it if that is given. */
void output_results(const Command *command, const Results *results, const Results *other,
                    bool json);

/* Says the results' warnings on standard error, if they went into a file or into JSON. */
void echo_warnings(const Command *command, const Results *results, bool json);

#endif
