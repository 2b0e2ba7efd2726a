/* Jacobi's iteration with Chebyshev's acceleration. Its sweeps grow in number only as the width of
 * a hillslope in cells, each is one vector loop, and none has a direction. */
#include "world/solver/poisson.h"

#include "base/parallel.h"

typedef struct {
    float step, momentum;
} Weights;

SIMD_INLINE void sweep_cells(const Poisson *p, bool has_sink, Span cells, Weights weights,
                             const float *x, float *next) {
    const int64_t stride = p->lattice->stride;
    const float *g = p->conductance, *sinks = p->sink, *source = p->source;
    SIMD_LOOP
    for (int64_t i = cells.first; i < cells.end; i++) {
        float diagonal = has_sink ? sinks[i] : 1, residual = source[i] - diagonal * x[i];
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k += 2) {
            const int64_t other = i + neighbour_offset(k, stride);
            const float face = min_f(max_f(g[i], g[other]), g[other] < 0 ? 0 : INFINITY);
            diagonal += face;
            residual += face * (x[other] - x[i]);
        }
        const float moved = x[i] + weights.step * residual / max_f(diagonal, 1e-12F) +
                            weights.momentum * (x[i] - next[i]);
        next[i] = ((g[i] > 0) & (fabsf(moved) > 1e-20F)) ? moved : 0; /* denormals are slow */
    }
}

SIMD_KERNEL(sweep_row, (const Poisson *p, Span cells, Weights weights, const float *x, float *next),
            (p, cells, weights, x, next)) {
    if (p->sink)
        sweep_cells(p, true, cells, weights, x, next);
    else
        sweep_cells(p, false, cells, weights, x, next);
}

void poisson_solve(const Poisson *problem, double reach_cells, double shrink) {
    const Lattice *lattice = problem->lattice;
    /* Jacobi's eigenvalues lie between about 1 / (4 reach^2) and 2. The longest wave that fits is
     * a quarter of one, from an outlet to a wall. */
    const double reach =
        fmin(reach_cells, 2 / PI * (double)max_i64(lattice->width, lattice->height));
    const double least = 1 / (1 + 4 * reach * reach), middle = 1 + least / 2;
    const double spread = (2 - middle) / middle;
    const int64_t sweeps = 2 * (int64_t)ceil(portable_log(2 / shrink) / sqrt(8 * least));
    float *const x[2] = {problem->x, problem->spare};
    memory_copy(problem->spare, problem->x, lattice->size * (int64_t)sizeof(float));
    double omega = 2;
    for (int64_t n = 0; n < sweeps; n++) {
        omega = n ? 1 / (1 - spread * spread * omega / 4) : omega;
        const Weights weights = {(float)((n ? omega : 1) / middle), (float)(omega - 1)};
        lattice_mirror(lattice, x[n % 2], sizeof(float));
        PARALLEL_FOR(y, 0, lattice->height, lattice->size / 8)
            sweep_row(problem, lattice_row(lattice, y), weights, x[n % 2], x[1 - n % 2]);
    }
    lattice_mirror(lattice, problem->x, sizeof(float));
}
