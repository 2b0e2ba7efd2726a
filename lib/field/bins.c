#include "field/bins.h"

enum { BLOCK = 256 };

SIMD_KERNEL(find_bins, (Bins * bins, const float *values, int64_t count, int32_t *found),
            (bins, values, count, found)) {
    uint32_t top = bins->top_rank, bottom = bins->bottom_rank;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        found[i] = bin_of(values[i]);
        top = max_u32(top, float_rank(values[i]));
        bottom = max_u32(bottom, float_rank(-values[i]));
    }
    bins->top_rank = top;
    bins->bottom_rank = bottom;
}

void bins_count(Bins *bins, const float *values, int64_t count, int64_t weight) {
    for (int64_t first = 0; first < count; first += BLOCK) {
        int32_t found[BLOCK];
        const int64_t length = min_i64(BLOCK, count - first);
        find_bins(bins, values + first, length, found);
        for (int64_t i = 0; i < length; i++)
            bins->counts[found[i]] += weight;
    }
    bins->total += count * weight;
}

void bins_add(Bins *sum, const Bins *more) {
    if (!more->total)
        return;
    const int last = bin_of(rank_float(more->top_rank));
    for (int bin = bin_of(-rank_float(more->bottom_rank)); bin <= last; bin++)
        if (more->counts[bin]) /* most pages of most classes are never written */
            sum->counts[bin] += more->counts[bin];
    sum->total += more->total;
    sum->top_rank = max_u32(sum->top_rank, more->top_rank);
    sum->bottom_rank = max_u32(sum->bottom_rank, more->bottom_rank);
}

double bin_start(int bin) {
    const uint32_t steps =
        (uint32_t)(bin < BINS_PER_SIGN ? BINS_PER_SIGN - bin : bin - BINS_PER_SIGN);
    const double shifted = bits_float(float_bits(FIRST_OCTAVE) + (steps << BIN_SHIFT));
    const double size = steps < BINS_PER_OCTAVE ? shifted - FIRST_OCTAVE : shifted / 2;
    return bin < BINS_PER_SIGN ? -size : size;
}

/* A bin's edge, held to the values that were seen. */
static double edge_of(const Bins *bins, int bin) {
    return fmin(fmax(bin_start(bin), -rank_float(bins->bottom_rank)), rank_float(bins->top_rank));
}

double bins_quantile(const Bins *bins, double share) {
    double wanted = share * (double)bins->total;
    for (int bin = 0; bins->total && bin < BIN_COUNT; bin++) {
        const double count = (double)bins->counts[bin];
        if (count > 0 && wanted <= count) {
            const double from = edge_of(bins, bin), to = edge_of(bins, bin + 1);
            return bin == BINS_PER_SIGN && share < 1 ? from : from + (to - from) * (wanted / count);
        }
        wanted -= count;
    }
    return NAN;
}

double bins_share_below(const Bins *bins, double value) {
    const int last = bin_of((float)value);
    int64_t below = 0;
    for (int bin = 0; bin < last; bin++)
        below += bins->counts[bin];
    const double from = edge_of(bins, last), to = edge_of(bins, last + 1);
    const double part = value <= from ? 0 : value >= to ? 1 : (value - from) / (to - from);
    return ((double)below + part * (double)bins->counts[last]) / (double)bins->total;
}
