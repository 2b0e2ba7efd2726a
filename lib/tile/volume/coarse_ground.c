#include "tile/volume/coarse_ground.h"

#include "grid/bilinear.h"

double coarse_height_m(const CoarseGround *coarse, Bearing at) {
    return rule_covers(&coarse->frame, at.east, at.north)
               ? rule_sample(&coarse->frame, coarse->height_m, at.east, at.north)
               : NAN;
}

float coarse_value(const CoarseGround *coarse, const Layer *layer, Bearing at, float otherwise) {
    if (layer)
        layer_read(layer, rule_cell(&coarse->frame, at.east, at.north), 1, &otherwise);
    return otherwise;
}

bool coarse_is_sea(const CoarseGround *coarse, Bearing at) {
    return coarse->land ? coarse_value(coarse, coarse->land, at, 0) == 0
                        : coarse_height_m(coarse, at) <= 0;
}

bool coarse_is_soluble(const CoarseGround *coarse, Bearing at) {
    return coarse->soluble[(uint8_t)coarse_value(coarse, coarse->rock, at, 0)];
}

Bearing coarse_toward(const CoarseGround *coarse, Bearing at, double reach_m, int sign) {
    const Bearing sixteenth = {0.92387953251128674, 0.38268343236508978};
    Bearing way = {1, 0}, best = way;
    double most = -INFINITY;
    for (int i = 0; i < 16; i++, way = bearing_turned(way, sixteenth)) {
        const double height_m = sign * coarse_height_m(coarse, bearing_on(at, way, reach_m));
        best = height_m > most ? way : best;
        most = fmax(most, height_m);
    }
    return best;
}
