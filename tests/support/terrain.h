/* Small worlds to solve and route. Their arrays live until scratch_free. */
#ifndef GRABEN_TESTS_TERRAIN_H
#define GRABEN_TESTS_TERRAIN_H

#include "base/memory.h"
#include "support/check.h"
#include "world/solver/solve.h"

typedef struct {
    Frame frame;
    int64_t cells;
    uint8_t *land;
    float *uplift_mm_yr;
    float *erodibility, *rain_m_yr, *start_height_m; /* NULL unless a test sets them */
    float *height_m, *discharge_m3_yr;
} Terrain;

void *scratch_take(int64_t count, size_t size);
#define SCRATCH(type, count) ((type *)scratch_take(count, sizeof(type)))

/* Has the form of a cmocka teardown. */
int scratch_free(void **state);

/* All sea, or all land with no uplift. Both are level at 0 m. */
Terrain terrain_sea(int64_t width, int64_t height, double cell_m, bool wrap);
Terrain terrain_land(int64_t width, int64_t height, double cell_m, bool wrap);

/* These raise land. A disc continues across the seam. */
void terrain_add_box(Terrain *terrain, int64_t column, int64_t row, int64_t width, int64_t height,
                     float uplift_mm_yr);
void terrain_add_disc(Terrain *terrain, double column, double row, double radius,
                      float uplift_mm_yr);

/* The bench's island: a disc across 0.9 of a square map. */
Terrain terrain_island(int64_t side, double cell_m, float uplift_mm_yr);

/* Returns a copy that has the results in new arrays. */
Terrain terrain_solve(Terrain terrain, SolveOptions options);

/* The defaults with the plain model, and any options made into a transient run. */
SolveOptions options_plain(void);
SolveOptions options_in_time(SolveOptions options, double time_step_yr, double duration_yr);

#endif
