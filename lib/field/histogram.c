#include "field/histogram.h"

#include "base/parallel.h"

enum { BLOCK = 4096, LANES = 16 };

float histogram_quantile(const Histogram *histogram, double share) {
    int64_t total = 0, below = 0;
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        total += histogram->counts[bin];
    for (uint32_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
        below += histogram->counts[bin];
        if (below > 0 && (double)below >= share * (double)total)
            return bin == histogram_bin(0) ? 0 : rank_float(bin << 16 | 0x8000);
    }
    return NAN;
}

/* Running figures, kept apart for each of LANES interleaved runs of samples. */
typedef struct {
    float low[LANES], high[LANES], lowest_positive[LANES];
    int32_t finite[LANES], missing[LANES];
    double sum[LANES];
} Lanes;

SIMD_KERNEL(tally, (const float *restrict values, int64_t count, Lanes *restrict lanes),
            (values, count, lanes)) {
    for (; count > 0; count -= LANES, values += LANES) {
        _Pragma("GCC unroll 1") /* or the loop is flattened before it is vectorised */
            for (int i = 0; i < LANES; i++) {
            const float value = values[i];
            const bool is_finite = fabsf(value) < INFINITY;
            lanes->low[i] = min_f(lanes->low[i], is_finite ? value : INFINITY);
            lanes->high[i] = max_f(lanes->high[i], is_finite ? value : -INFINITY);
            lanes->lowest_positive[i] =
                min_f(lanes->lowest_positive[i], value > 0 ? value : INFINITY);
            lanes->finite[i] += is_finite;
            lanes->missing[i] += value != value;
            lanes->sum[i] += is_finite ? value : 0.0F;
        }
    }
}

static void tally_part(const Layer *layer, int64_t first, int64_t end, Lanes *lanes) {
    *lanes = (Lanes){0};
    for (int i = 0; i < LANES; i++) {
        lanes->low[i] = lanes->lowest_positive[i] = INFINITY;
        lanes->high[i] = -INFINITY;
    }
    for (; first < end; first += BLOCK) {
        float values[BLOCK];
        int64_t count = min_i64(BLOCK, end - first);
        layer_read(layer, first, count, values);
        while (count % LANES)
            values[count++] = INFINITY; /* which counts for nothing */
        tally(values, count, lanes);
    }
}

Summary summarise(const Layer *layer, int64_t cells) {
    Lanes parts[PARALLEL_PARTS];
    PARALLEL_JOBS(cells / 16)
    for (int64_t i = 0; i < PARALLEL_PARTS; i++)
        tally_part(layer, cells * i / PARALLEL_PARTS, cells * (i + 1) / PARALLEL_PARTS, &parts[i]);
    Summary summary = {.low = INFINITY, .high = -INFINITY, .lowest_positive = INFINITY};
    double sum = 0;
    for (const Lanes *part = parts; part < parts + PARALLEL_PARTS; part++)
        for (int i = 0; i < LANES; i++) {
            summary.low = min_f(summary.low, part->low[i]);
            summary.high = max_f(summary.high, part->high[i]);
            summary.lowest_positive = min_f(summary.lowest_positive, part->lowest_positive[i]);
            summary.finite += part->finite[i];
            summary.missing += part->missing[i];
            sum += part->sum[i];
        }
    summary.mean = summary.finite ? sum / (double)summary.finite : NAN;
    if (!summary.finite)
        summary.low = summary.high = NAN;
    if (isinf(summary.lowest_positive))
        summary.lowest_positive = NAN;
    return summary;
}
