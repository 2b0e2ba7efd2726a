#include "support/measure.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    const double p = *(const double *)a, q = *(const double *)b;
    return (p > q) - (p < q);
}

double measure_quantile(double *values, int64_t count, double share) {
    assert_true(count > 0);
    for (int64_t i = 0; i < count; i++)
        assert_false(isnan(values[i]));
    qsort(values, (size_t)count, sizeof *values, ascending);
    return values[(int64_t)(share * (count - 1))];
}

double measure_mean_height(const Terrain *terrain) {
    double sum = 0, count = 0;
    for (int64_t cell = 0; cell < terrain->cells; cell++)
        if (terrain->land[cell]) {
            sum += terrain->height_m[cell];
            count++;
        }
    return sum / count;
}

double measure_steepest_slope(const Terrain *terrain) {
    double steepest = 0;
    for (int64_t cell = 0; cell < terrain->cells; cell++)
        steepest = fmax(steepest, reference_slope(terrain, cell));
    return steepest;
}

int64_t measure_pits(const Terrain *terrain) {
    int64_t pits = 0;
    for (int64_t cell = 0; cell < terrain->cells; cell++)
        pits += terrain->land[cell] && reference_slope(terrain, cell) == 0;
    return pits;
}

double measure_direction_bias(const Terrain *terrain, int folds) {
    const Terrain inland = reference_open_edges(*terrain);
    double cosines = 0, sines = 0, count = 0;
    for (int64_t cell = 0; cell < terrain->cells; cell++) {
        if (!inland.land[cell])
            continue;
        double z[4];
        for (int k = 0; k < 4; k++)
            z[k] = terrain->height_m[reference_neighbour(&terrain->frame, cell, 2 * k)];
        if (hypot(z[0] - z[2], z[1] - z[3]) <= 0.05 * 2 * terrain->frame.cell_m)
            continue;
        const double theta = atan2(z[1] - z[3], z[0] - z[2]);
        cosines += cos(folds * theta);
        sines += sin(folds * theta);
        count++;
    }
    return hypot(cosines, sines) / count;
}

SlopeArea measure_slope_area(const Terrain *terrain, double channel_m2) {
    const double *area = reference_area(terrain, 0);
    double n = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (int64_t cell = 0; cell < terrain->cells; cell++) {
        if (!terrain->land[cell] || area[cell] < channel_m2)
            continue;
        const double x = log(area[cell] / (10 * channel_m2));
        const double y = log(reference_slope(terrain, cell));
        n++;
        sum_x += x;
        sum_y += y;
        sum_xx += x * x;
        sum_xy += x * y;
    }
    const double exponent = (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x * sum_x);
    return (SlopeArea){exponent, exp((sum_y - exponent * sum_x) / n)};
}
