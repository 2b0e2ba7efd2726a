#include "support/routed.h"

Routed terrain_route(const Terrain *terrain, double exponent) {
    Routed routed = {SCRATCH(float, terrain->cells), SCRATCH(float, terrain->cells), {0, 0}};
    const AreaOptions options = {.exponent = exponent, .open_edges = true};
    assert_succeeds(flow_area(&terrain->frame, terrain->height_m, terrain->land, options,
                              routed.area_m2, routed.filled_m, &routed.report));
    return routed;
}

void assert_area_conserved(const Terrain *terrain, const float *area_m2) {
    const Terrain inland = reference_open_edges(*terrain);
    const double cell_m2 = terrain->frame.cell_m * terrain->frame.cell_m;
    double land_m2 = 0, delivered_m2 = 0;
    for (int64_t cell = 0; cell < terrain->cells; cell++) {
        assert_true(!isnan(area_m2[cell]) == !isnan(terrain->height_m[cell]));
        if (isnan(area_m2[cell]))
            continue;
        assert_true(area_m2[cell] >= terrain->land[cell] * cell_m2);
        land_m2 += terrain->land[cell] * cell_m2;
        delivered_m2 += inland.land[cell] ? 0 : area_m2[cell];
    }
    assert_true(fabs(delivered_m2 - land_m2) <= 1e-6 * land_m2);
}

int64_t assert_textbook_area(Terrain terrain, const Routed *routed, double exponent) {
    terrain.height_m = routed->filled_m;
    terrain = reference_open_edges(terrain);
    const double *wanted_m2 = reference_area(&terrain, exponent);
    int64_t compared = 0;
    for (int64_t cell = 0; cell < terrain.cells; cell++)
        if (terrain.land[cell] && !isnan(wanted_m2[cell])) {
            assert_true(fabs(routed->area_m2[cell] / wanted_m2[cell] - 1) < 1e-3);
            compared++;
        }
    return compared;
}
