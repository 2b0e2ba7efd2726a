/* Classes that give way to their neighbours. */
#ifndef GRABEN_FIELD_DISSOLVE_H
#define GRABEN_FIELD_DISSOLVE_H

#include "grid/frame.h"

typedef enum { CLASS_SPREADS, CLASS_DISSOLVES, CLASS_STANDS_APART } ClassRole;

/* Replaces the cells that dissolve, a ring at a time, with the commonest class that spreads beside
 * them, and counts them. Those that no such class can reach stay as they are. */
Status dissolve_classes(const Frame *frame, const ClassRole roles[256], uint8_t *classes,
                        int64_t *count);

#endif
