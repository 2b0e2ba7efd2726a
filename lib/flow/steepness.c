#include "flow/steepness.h"

#include "base/parallel.h"

typedef struct {
    const Frame *frame;
    const Network *network;
    const Steepness *wanted;
    float *step_chi, *chi; /* on the lattice */
} ChiClimb;

static int64_t receiver_of(const Network *network, int64_t cell) {
    return lattice_beside(network->lattice, cell, __builtin_ctz(network->receivers[cell]));
}

/* The length of the step to a cell's one receiver, in cells. */
static double step_from(const Network *network, int64_t cell) {
    const int k = __builtin_ctz(network->receivers[cell]);
    if (network->lattice->breadth)
        return neighbour_distance(k, lattice_breadth(network->lattice, cell));
    return k & 1 ? M_SQRT2 : 1;
}

static void climb(void *context, const int64_t *cells, int count) {
    const ChiClimb *c = context;
    const double cell_m = c->frame->cell_m;
    for (const int64_t *cell = cells; cell < cells + count; cell++) {
        c->step_chi[*cell] = (float)chi_step_m(
            cell_m * step_from(c->network, *cell),
            flow_cells(c->network->flow[*cell]) * cell_m * cell_m, c->wanted->concavity);
        c->chi[*cell] = c->chi[receiver_of(c->network, *cell)] + c->step_chi[*cell];
    }
}

typedef struct {
    float slope, ksn;
} Fall;

static Fall fall_from(const ChiClimb *c, const float *surface, int64_t head) {
    const Network *network = c->network;
    double length_m = 0, chi = 0;
    int64_t foot = head, last = head;
    for (; network->receivers[foot] && length_m <= c->wanted->reach_m;
         foot = receiver_of(network, foot)) {
        length_m += c->frame->cell_m * step_from(network, foot);
        chi += c->step_chi[foot];
        last = foot;
    }
    /* A river ends at the sea's surface, not on its floor. */
    const bool is_sea = !network->receivers[foot] && surface[foot] < 0 && surface[last] > 0;
    const double drop_m = surface[head] - (is_sea ? 0 : surface[foot]);
    return foot == head ? (Fall){0, 0} : (Fall){(float)(drop_m / length_m), (float)(drop_m / chi)};
}

Status steepness_measure(const Frame *frame, const Network *network, const float *surface,
                         const float *height, const uint8_t *land, const Steepness *wanted) {
    const Lattice *lattice = network->lattice;
    Pool pool = {0};
    ChiClimb c = {frame, network, wanted, .step_chi = POOL_ARRAY(&pool, float, 2 * lattice->size)};
    TRY(pool_status(&pool));
    c.chi = c.step_chi + lattice->size;
    if (wanted->chi || wanted->ksn)
        network_climb(network, (Reads){c.chi, sizeof *c.chi, c.step_chi}, climb, &c);
    PARALLEL_FOR(y, 0, frame->height, lattice->size)
        for (int64_t x = 0; x < frame->width; x++) {
            const int64_t cell = lattice_at(lattice, x, y), i = y * frame->width + x;
            const bool is_ground = !isnan(height[i]) && (!land || land[i]);
            const Fall fall = is_ground ? fall_from(&c, surface, cell) : (Fall){NAN, NAN};
            if (wanted->receiver)
                wanted->receiver[i] = network->receivers[cell];
            if (wanted->slope)
                wanted->slope[i] = fall.slope;
            if (wanted->ksn)
                wanted->ksn[i] = fall.ksn;
            if (wanted->chi)
                wanted->chi[i] = is_ground ? c.chi[cell] : NAN;
        }
    pool_free(&pool);
    return OK;
}
