/* What a legend says of each class, as the flags --class "KEY=VALUE,... NAME" carry it. */
#ifndef GRABEN_CLI_INPUTS_CLASSES_H
#define GRABEN_CLI_INPUTS_CLASSES_H

#include <math.h>

#include "cli/pass.h"

enum { SPEC_MAX_KEYS = 48 };

typedef struct {
    const char *name;
    double values[SPEC_MAX_KEYS]; /* in the order of the keys; NaN for one that is not given */
} Spec;

/* Parses one value of the flag --`flag`. */
Spec spec_parse(const char *flag, const char *text, const SpecKey *keys);

static inline double spec_value_or(const Spec *spec, int key, double otherwise) {
    return isnan(spec->values[key]) ? otherwise : spec->values[key];
}

/* The class layer of a pass, with a spec for each of its classes. */
typedef struct {
    const uint8_t *cells;
    const Spec *specs;
    int count;
} Classes;

/* Reads the inputs, and fills `texts`, the variable of --class, from the legend if there is one. */
Pass *classes_begin(const Command *command, const char *legend, const List *texts);

/* A spec for each of 256 values of a grid's class layer. One that `texts` does not name has no
 * values. NULL if there are no texts. */
const Spec *classes_named(const Grid *grid, const char *source, const List *texts,
                          const SpecKey *keys);

/* Classes are matched by name, so a legend may be reordered between passes. */
Classes classes_match(const Pass *pass, const List *texts, const SpecKey *keys);

#endif
