/* An even sample of the cells of each class. */
#ifndef GRABEN_MEASURE_PLAN_SAMPLE_H
#define GRABEN_MEASURE_PLAN_SAMPLE_H

#include "measure/plan/plan.h"

enum { SAMPLES = 8191 };

typedef struct {
    int64_t cells[SAMPLES], count;
    int64_t class_cells;
    int64_t weight, seen, next; /* of those cells, by their areas */
} Sample;

/* Fills a zeroed sample for each class. */
void samples_take(const Proposal *proposal, const Landmasses *masses, Sample *samples);

/* The least window of the grid that holds a sample, over the seam if need be, and a margin. */
Frame sample_window(const Frame *grid, const Sample *sample);

#endif
