#include "base/parallel.h"

static int (*governor)(void);

void parallel_set_governor(int (*free_cores)(void)) {
    governor = free_cores;
}

int parallel_team(int64_t cells) {
    const int most = parallel_threads(cells);
    const int cores = governor && most > 1 && cells < PARALLEL_LONG_CELLS ? governor() : most;
    return cores < most ? cores : most;
}
