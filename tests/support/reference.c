#include "support/reference.h"

#include <stdlib.h>

int64_t reference_neighbour(const Frame *frame, int64_t cell, int k) {
    static const int east[8] = {1, 1, 0, -1, -1, -1, 0, 1}, south[8] = {0, 1, 1, 1, 0, -1, -1, -1};
    const int64_t y = cell / frame->width + south[k];
    int64_t x = cell % frame->width + east[k];
    if (frame->wrap)
        x = (x + frame->width) % frame->width;
    return x < 0 || x >= frame->width || y < 0 || y >= frame->height ? -1 : y * frame->width + x;
}

static double slope_toward(const Terrain *terrain, int64_t cell, int k) {
    const int64_t other = reference_neighbour(&terrain->frame, cell, k);
    if (other < 0 || !(terrain->height_m[other] < terrain->height_m[cell]))
        return 0;
    return ((double)terrain->height_m[cell] - terrain->height_m[other]) /
           (terrain->frame.cell_m * (k % 2 ? M_SQRT2 : 1));
}

static int steepest_way(const Terrain *terrain, int64_t cell) {
    int way = 0;
    double steepest = 0;
    for (int k = 0; k < 8; k++) {
        const double slope = slope_toward(terrain, cell, k);
        if (slope > steepest) {
            steepest = slope;
            way = k;
        }
    }
    return way;
}

double reference_slope(const Terrain *terrain, int64_t cell) {
    return slope_toward(terrain, cell, steepest_way(terrain, cell));
}

Terrain reference_open_edges(Terrain terrain) {
    uint8_t *inland = SCRATCH(uint8_t, terrain.cells);
    for (int64_t cell = 0; cell < terrain.cells; cell++) {
        inland[cell] = terrain.land[cell] && !isnan(terrain.height_m[cell]);
        for (int k = 0; k < 8; k++) {
            const int64_t other = reference_neighbour(&terrain.frame, cell, k);
            if (other < 0 || isnan(terrain.height_m[other]))
                inland[cell] = 0;
        }
    }
    terrain.land = inland;
    return terrain;
}

static bool let_down(const Terrain *terrain, float *water, int64_t cell) {
    if (!terrain->land[cell] || water[cell] == terrain->height_m[cell])
        return false;
    const float before = water[cell];
    for (int k = 0; k < 8; k++) {
        const int64_t other = reference_neighbour(&terrain->frame, cell, k);
        if (other >= 0 && water[other] < water[cell])
            water[cell] = fmaxf(water[other], terrain->height_m[cell]);
    }
    return water[cell] < before;
}

float *reference_fill(const Terrain *terrain) {
    float *water = SCRATCH(float, terrain->cells);
    for (int64_t cell = 0; cell < terrain->cells; cell++)
        water[cell] = terrain->land[cell] ? INFINITY : terrain->height_m[cell];
    for (bool fell = true; fell;) {
        fell = false;
        for (int64_t cell = 0; cell < terrain->cells; cell++) {
            fell |= let_down(terrain, water, cell);
            fell |= let_down(terrain, water, terrain->cells - 1 - cell);
        }
    }
    return water;
}

typedef struct {
    float height_m;
    int64_t cell;
} Ranked;

static int highest_first(const void *a, const void *b) {
    const float p = ((const Ranked *)a)->height_m, q = ((const Ranked *)b)->height_m;
    return (p < q) - (p > q);
}

static void pass_on(const Terrain *terrain, int64_t cell, double exponent, double *area) {
    const int steepest = steepest_way(terrain, cell);
    double weight[8], total = 0;
    for (int k = 0; k < 8; k++) {
        const double slope = slope_toward(terrain, cell, k);
        weight[k] = slope == 0 ? 0 : exponent == 0 ? k == steepest : pow(slope, exponent);
        total += weight[k];
    }
    for (int k = 0; k < 8; k++)
        if (weight[k] > 0)
            area[reference_neighbour(&terrain->frame, cell, k)] += area[cell] * weight[k] / total;
}

static void mark_flat(const Terrain *terrain, int64_t cell, double *area) {
    area[cell] = NAN;
    for (int k = 0; k < 8; k++) {
        const int64_t other = reference_neighbour(&terrain->frame, cell, k);
        if (other >= 0 && terrain->height_m[other] == terrain->height_m[cell])
            area[other] = NAN;
    }
}

double *reference_area(const Terrain *terrain, double exponent) {
    double *area = SCRATCH(double, terrain->cells);
    Ranked *order = SCRATCH(Ranked, terrain->cells);
    size_t count = 0;
    for (int64_t cell = 0; cell < terrain->cells; cell++) {
        if (!terrain->land[cell])
            continue;
        order[count++] = (Ranked){terrain->height_m[cell], cell};
        area[cell] += terrain->frame.cell_m * terrain->frame.cell_m;
        if (reference_slope(terrain, cell) == 0)
            mark_flat(terrain, cell, area);
    }
    qsort(order, count, sizeof *order, highest_first);
    for (size_t i = 0; i < count; i++)
        pass_on(terrain, order[i].cell, exponent, area);
    return area;
}
