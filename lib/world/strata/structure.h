/* How the beds of each class lie: their dip, their folds, and where they still stand as tableland.
 */
#ifndef GRABEN_WORLD_STRATA_STRUCTURE_H
#define GRABEN_WORLD_STRATA_STRUCTURE_H

#include "grid/frame.h"

typedef struct {
    double thickness_m; /* 0 where the rock is not layered */
    double contrast;
    double caprock_m; /* the height of the pile's top at the world's middle, or on a sphere at its
                         patch's; NaN if it has none */
    double tableland; /* about the share of the ground that the scarps have not yet left */
    double dip_deg, strike_deg; /* beds dip to the right of their strike, and folds run along it */
    double fold_m, fold_wavelength_m; /* the first is from trough to crest */
} Structure;

typedef struct {
    const Frame *frame;
    const uint8_t *land, *classes; /* each may be NULL; all is then land, or of the first class */
    const Structure *structures;   /* one for each of 256 classes */
    const float *uplift_mm_yr, *erodibility; /* each may be NULL, as may the next */
    const uint8_t *lake;
    int64_t seed;
    float *top_m, *thickness_m, *contrast, *scarp; /* the results, as in Beds; they start as 0 */
} StrataData;

Status structure_lay(const StrataData *data);

#endif
