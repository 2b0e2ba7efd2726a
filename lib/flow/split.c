#include "flow/split.h"

enum { LANES = 16 };

/* A level receiver, which only a flat has, still needs a weight. */
#define LEAST_DROP 1e-30F

typedef struct {
    float share[NEIGHBOURS][BATCH]; /* the drops to the neighbours, and then their flows */
    float flow[BATCH];
    int32_t receivers[BATCH], steepest[BATCH];
} Shares;

/* A share goes with the slope and with a width of contour. The widths make the sum over the
 * neighbours of width * step * step / distance the same in every direction. */
Skew split_skew(float breadth, Split split) {
    const float diagonals = SQRT2_F * breadth;
    const float by_drop[3] = {(1 + diagonals) / (breadth * breadth) - diagonals, diagonals / 2, 1};
    Skew skew;
    for (int k = 0; k < NEIGHBOURS / 2; k++) {
        const float distance = neighbour_distance(k, breadth);
        const float width = by_drop[k & 1 ? 1 : k] * distance;
        skew.factor[k] =
            fast_pow(width, 1 / max_f(split.exponent, 0.25F)) / (distance * neighbour_nearness(k));
    }
    return skew;
}

SIMD_INLINE void share_cells(Shares *s, int count, Split split, bool linear) {
    SIMD_LOOP
    for (int i = 0; i < count; i++) {
        float weight[NEIGHBOURS], most = 0, total = 0;
        int32_t steepest = 0;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++) {
            const float slope = max_f(s->share[k][i], LEAST_DROP) * neighbour_nearness(k);
            weight[k] = s->receivers[i] & 1 << k ? slope : 0;
            steepest = weight[k] > most ? k : steepest;
            most = max_f(most, weight[k]);
        }
        const float channel = s->flow[i] / (s->flow[i] + split.channel_cells);
        const float per_slope = 1 / max_f(most, LEAST_DROP / 2);
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++) {
            const float ratio = max_f(weight[k] * per_slope, 1e-9F);
            const float power = linear ? ratio : fast_pow(ratio, split.exponent);
            weight[k] = weight[k] > 0 ? power * lerp_f(1, ratio * ratio, channel) : 0;
            total += weight[k];
        }
        const float unit =
            s->flow[i] * (1 << (FLOW_UNIT_BITS - FLOW_COUNT_BITS)) / max_f(total, 0.5F);
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            s->share[k][i] = weight[k] * unit;
        s->steepest[i] = steepest;
    }
}

SIMD_KERNEL(share_out, (Shares * s, int count, Split split), (s, count, split)) {
    if (split.exponent == 1)
        share_cells(s, count, split, true);
    else
        share_cells(s, count, split, false);
}

/* Whether a cell is ready is a coin toss, so it is queued without a branch. */
static inline uint32_t *deliver(uint64_t *flow, int64_t cell, uint64_t amount, int64_t base,
                                uint32_t *queue) {
    flow[cell] += amount - 1;
    *queue = (uint32_t)(cell - base);
    return queue + ((flow[cell] & FLOW_COUNT_MASK) == 0);
}

static uint32_t *pass_whole(const Network *network, const int64_t *cells, int count, int64_t base,
                            uint32_t *queue) {
    const Lattice *lattice = network->lattice;
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i];
        const int k = __builtin_ctz(network->receivers[cell]);
        queue = deliver(network->flow, cell + lattice->step[lattice->kind[cell]][k],
                        network->flow[cell] & ~(uint64_t)FLOW_COUNT_MASK, base, queue);
    }
    return queue;
}

SIMD_INLINE void find_shares(const Network *network, const float *height, Split split,
                             const int64_t *cells, int count, Shares *s) {
    const Lattice *lattice = network->lattice;
    const uint64_t *flow = network->flow;
    const int padded = (count + LANES - 1) / LANES * LANES;
    for (int i = 0; i < padded; i++) {
        const int64_t cell = cells[i < count ? i : 0], *step = lattice->step[lattice->kind[cell]];
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            s->share[k][i] = height[cell] - height[cell + step[k]];
        __builtin_prefetch(flow + cell - lattice->stride, 1);
        __builtin_prefetch(flow + cell + lattice->stride, 1);
        s->flow[i] = flow_cells(flow[cell]);
        s->receivers[i] = network->receivers[cell];
    }
    for (int i = 0; network->skews && i < count; i++) {
        const Skew *skew = &network->skews[lattice_row_of(lattice, cells[i])];
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            s->share[k][i] *= skew->factor[k & 3];
    }
    share_out(s, padded, split);
}

uint32_t *split_batch(const Network *network, const float *height, Split split,
                      const int64_t *cells, int count, int64_t base, uint32_t *queue) {
    if (split.exponent == 0)
        return pass_whole(network, cells, count, base, queue);
    const Lattice *lattice = network->lattice;
    uint64_t *flow = network->flow;
    Shares s;
    find_shares(network, height, split, cells, count, &s);
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i], *step = lattice->step[lattice->kind[cell]];
        uint64_t left = flow[cell] & ~(uint64_t)FLOW_COUNT_MASK;
        for (unsigned rest = (unsigned)s.receivers[i] & ~(1U << s.steepest[i]); rest;
             rest &= rest - 1) {
            const int k = __builtin_ctz(rest);
            const uint64_t amount = (uint64_t)(int64_t)s.share[k][i] << FLOW_COUNT_BITS;
            queue = deliver(flow, cell + step[k], amount, base, queue);
            left -= amount;
        }
        /* The steepest receiver takes the rounding, so no flow is made or lost. */
        queue = deliver(flow, cell + step[s.steepest[i]], left, base, queue);
    }
    return queue;
}

/* Unsigned, so that absurd rates wrap where they would overflow. */
static inline void add_cargo(Cargo *to, Cargo cargo) {
    to->amount = (int64_t)((uint64_t)to->amount + (uint64_t)cargo.amount);
    to->other = (int64_t)((uint64_t)to->other + (uint64_t)cargo.other);
}

void split_cargo(const Network *network, const float *height, Split split, const int64_t *cells,
                 int count, const Cargo *cargo, Cargo *held) {
    const Lattice *lattice = network->lattice;
    if (split.exponent == 0) {
        for (int i = 0; i < count; i++) {
            const int k = __builtin_ctz(network->receivers[cells[i]]);
            add_cargo(&held[lattice_beside(lattice, cells[i], k)], cargo[i]);
        }
        return;
    }
    Shares s;
    find_shares(network, height, split, cells, count, &s);
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i], *step = lattice->step[lattice->kind[cell]];
        const float per_flow = 1 / max_f(s.flow[i] * (1 << (FLOW_UNIT_BITS - FLOW_COUNT_BITS)), 1);
        const float amount = (float)cargo[i].amount * per_flow,
                    other = (float)cargo[i].other * per_flow;
        Cargo left = cargo[i];
        for (unsigned rest = (unsigned)s.receivers[i] & ~(1U << s.steepest[i]); rest;
             rest &= rest - 1) {
            const int k = __builtin_ctz(rest);
            const Cargo part = {(int64_t)(amount * s.share[k][i]),
                                (int64_t)(other * s.share[k][i])};
            add_cargo(&held[cell + step[k]], part);
            left = (Cargo){left.amount - part.amount, left.other - part.other};
        }
        add_cargo(&held[cell + step[s.steepest[i]]], left);
    }
}
