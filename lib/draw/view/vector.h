/* Linear colours, held as Vec3, and a cheap noise for what is too small for any grid. */
#ifndef GRABEN_DRAW_VIEW_VECTOR_H
#define GRABEN_DRAW_VIEW_VECTOR_H

#include "base/hash.h"
#include "base/vector.h"

/* e to the minus `depth`. */
static inline double fading(double depth) {
    return fast_exp2((float)(-1.442695 * depth));
}

static inline Vec3 vec_fading(Vec3 depth) {
    return (Vec3){fading(depth.x), fading(depth.y), fading(depth.z)};
}

/* The squares of sRGB values are near enough to linear light. */
static inline Vec3 vec_of_srgb(double red, double green, double blue) {
    return vec_scale((Vec3){red * red, green * green, blue * blue}, 1.0 / (255 * 255));
}

/* Value noise from -1 to 1 as z, with its slopes as x and y. */
static inline Vec3 ripple(uint32_t seed, double x, double y) {
    const int64_t column = (int64_t)x - (x < 0), row = (int64_t)y - (y < 0);
    const double u = x - (double)column, v = y - (double)row;
    const double s = SMOOTHSTEP(u), t = SMOOTHSTEP(v);
    double c[4];
    for (int i = 0; i < 4; i++)
        c[i] = 2 * hash_unit(hash_mix(seed + (uint32_t)(column + (i & 1)) * 0x85ebca6bU +
                                      (uint32_t)(row + (i >> 1)) * 0x9e3779b9U)) -
               1;
    const double twist = c[0] - c[1] - c[2] + c[3];
    return (Vec3){6 * u * (1 - u) * (c[1] - c[0] + twist * t),
                  6 * v * (1 - v) * (c[2] - c[0] + twist * s),
                  c[0] + (c[1] - c[0]) * s + (c[2] - c[0]) * t + twist * s * t};
}

/* Octaves of it, each turned from the last, from `longest` down to where `blur` hides them. */
static inline Vec3 ripples(uint32_t seed, double x, double y, double longest, double blur,
                           int octaves, double gain) {
    Vec3 sum = {0, 0, 0};
    double along = 0.8, across = 0.6, weight = 1;
    for (int i = 0; i < octaves && longest > blur; i++, longest /= 2.3, weight *= gain) {
        const Vec3 one = ripple(seed + (uint32_t)i, (along * x + across * y) / longest,
                                (along * y - across * x) / longest);
        sum = vec_along(
            sum, (Vec3){along * one.x - across * one.y, across * one.x + along * one.y, one.z},
            weight * smoothstep_d(blur, 2.5 * blur, longest));
        const double turned = 0.8 * along - 0.6 * across;
        across = 0.6 * along + 0.8 * across;
        along = turned;
    }
    return sum;
}

#endif
