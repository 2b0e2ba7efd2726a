#include "tile/volume/coarse_ground.h"

#include "grid/bilinear.h"

double upland_height_m(const Upland *upland, Bearing at) {
    return rule_covers(&upland->frame, at.east, at.north)
               ? rule_sample(&upland->frame, upland->height_m, at.east, at.north)
               : NAN;
}

float upland_value(const Upland *upland, const Layer *layer, Bearing at, float otherwise) {
    if (layer)
        layer_read(layer, rule_cell(&upland->frame, at.east, at.north), 1, &otherwise);
    return otherwise;
}

bool upland_is_sea(const Upland *upland, Bearing at) {
    return upland->land ? upland_value(upland, upland->land, at, 0) == 0
                        : upland_height_m(upland, at) <= 0;
}

bool upland_is_soluble(const Upland *upland, Bearing at) {
    return upland->soluble[(uint8_t)upland_value(upland, upland->rock, at, 0)];
}

Bearing upland_toward(const Upland *upland, Bearing at, double reach_m, int sign) {
    const Bearing sixteenth = {0.92387953251128674, 0.38268343236508978};
    Bearing way = {1, 0}, best = way;
    double most = -INFINITY;
    for (int i = 0; i < 16; i++, way = bearing_turned(way, sixteenth)) {
        const double height_m = sign * upland_height_m(upland, bearing_on(at, way, reach_m));
        best = height_m > most ? way : best;
        most = fmax(most, height_m);
    }
    return best;
}
