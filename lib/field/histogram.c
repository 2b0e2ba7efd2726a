#include "field/histogram.h"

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

Summary summarise(const Layer *layer, int64_t cells) {
    enum { BLOCK = 4096 };
    Summary summary = {.low = INFINITY, .high = -INFINITY, .lowest_positive = INFINITY};
    double sum = 0;
    for (int64_t first = 0; first < cells; first += BLOCK) {
        float values[BLOCK];
        const int64_t count = min_i64(BLOCK, cells - first);
        layer_read(layer, first, count, values);
        for (int64_t i = 0; i < count; i++) {
            const float value = values[i];
            if (!isfinite(value)) {
                summary.missing += isnan(value) != 0;
                continue;
            }
            summary.low = min_f(summary.low, value);
            summary.high = max_f(summary.high, value);
            summary.lowest_positive = min_f(summary.lowest_positive, value > 0 ? value : INFINITY);
            summary.finite++;
            sum += value;
        }
    }
    summary.mean = summary.finite ? sum / (double)summary.finite : NAN;
    if (!summary.finite)
        summary.low = summary.high = NAN;
    if (isinf(summary.lowest_positive))
        summary.lowest_positive = NAN;
    return summary;
}
