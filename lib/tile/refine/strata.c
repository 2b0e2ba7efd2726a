#include "tile/refine/strata.h"

enum { STREAM_BEDS = 0x57a0, STREAM_FOLDS };

/* Wavelength and amplitude, in metres. The first tilts the beds by some 6 degrees, so that ledges
 * cross the contours; the second keeps them from looking ruled. */
static const float FOLDS[2][2] = {{3600, 50}, {260, 2.2F}};

Strata strata_make(const Frame *frame, int64_t seed, double cycle_m) {
    Strata strata = {.cycle_m = (float)cycle_m, .seed = hash_stream((uint64_t)seed, STREAM_BEDS)};
    for (uint32_t i = 0; i < 2; i++)
        strata.folds[i] = noise_make(frame, FOLDS[i][0] / frame->cell_m,
                                     hash_stream((uint64_t)seed, STREAM_FOLDS + i));
    return strata;
}

void strata_fold_row(const Strata *strata, const Frame *frame, int64_t x, int64_t y, int64_t count,
                     float *fold_m) {
    memset(fold_m, 0, (size_t)count * sizeof *fold_m);
    for (int64_t done = 0; done < count;) {
        const Strip strip = strip_until(frame, x + done, x + count);
        for (int i = 0; i < 2; i++)
            strip_add_broad_noise(&strata->folds[i], strip, frame->row + y, FOLDS[i][1],
                                  fold_m + done);
        done += strip.count;
    }
}
