#include "tile/volume/coarse_ground.h"

#include "grid/bilinear.h"

double coarse_height_m(const CoarseGround *coarse, Vec2 at) {
    return bilinear_covers(&coarse->frame, at.x, at.y)
               ? bilinear_sample(&coarse->frame, coarse->height_m, at.x, at.y)
               : NAN;
}

float coarse_value(const CoarseGround *coarse, const Layer *layer, Vec2 at, float otherwise) {
    if (layer)
        layer_read(layer, bilinear_cell(&coarse->frame, at.x, at.y), 1, &otherwise);
    return otherwise;
}

bool coarse_is_sea(const CoarseGround *coarse, Vec2 at) {
    return coarse->land ? coarse_value(coarse, coarse->land, at, 0) == 0
                        : coarse_height_m(coarse, at) <= 0;
}

bool coarse_is_soluble(const CoarseGround *coarse, Vec2 at) {
    return coarse->soluble[(uint8_t)coarse_value(coarse, coarse->rock, at, 0)];
}

Vec2 coarse_toward(const CoarseGround *coarse, Vec2 at, double reach_m, int sign) {
    const Vec2 sixteenth = {0.92387953251128674, 0.38268343236508978};
    Vec2 way = {1, 0}, best = way;
    double most = -INFINITY;
    for (int i = 0; i < 16; i++, way = vec2_turn(way, sixteenth)) {
        const double height_m = sign * coarse_height_m(coarse, vec2_step(at, way, reach_m));
        best = height_m > most ? way : best;
        most = fmax(most, height_m);
    }
    return best;
}
