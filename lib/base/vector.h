/* Points and directions. Each use says its unit and its axes. */
#ifndef GRABEN_BASE_VECTOR_H
#define GRABEN_BASE_VECTOR_H

#include "base/numeric.h"

typedef struct {
    double x, y;
} Vec2;

typedef struct {
    float x, y;
} Vec2f;

typedef struct {
    double x, y, z;
} Vec3;

static inline double length_of(double x, double y) {
    return sqrt(x * x + y * y);
}

static inline double vec2_distance(Vec2 a, Vec2 b) {
    return length_of(b.x - a.x, b.y - a.y);
}

static inline Vec2 vec2_between(Vec2 a, Vec2 b, double t) {
    return (Vec2){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}

static inline Vec2 vec2_step(Vec2 from, Vec2 way, double by) {
    return (Vec2){from.x + way.x * by, from.y + way.y * by};
}

/* Turns anticlockwise by the angle that `turn` makes with the east. */
static inline Vec2 vec2_turn(Vec2 way, Vec2 turn) {
    return (Vec2){way.x * turn.x - way.y * turn.y, way.x * turn.y + way.y * turn.x};
}

static inline Vec2 vec2_toward(Vec2 from, Vec2 to) {
    const double distance = fmax(vec2_distance(from, to), 1e-9);
    return (Vec2){(to.x - from.x) / distance, (to.y - from.y) / distance};
}

/* How far from `a` to `b`, from 0 to 1, the point nearest to `p` lies. */
static inline double vec2_project(Vec2 p, Vec2 a, Vec2 b) {
    const double dx = b.x - a.x, dy = b.y - a.y, square = dx * dx + dy * dy;
    const double along = (p.x - a.x) * dx + (p.y - a.y) * dy;
    return along <= 0 ? 0 : along >= square ? 1 : along / square;
}

static inline Vec2f vec2f_step(Vec2f from, Vec2f direction, float cells) {
    return (Vec2f){from.x + direction.x * cells, from.y + direction.y * cells};
}

/* Turns by the angle whose cosine and sine are `turn`. */
static inline Vec2f vec2f_turn(Vec2f v, Vec2f turn) {
    return (Vec2f){v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x};
}

static inline float vec2f_dot(Vec2f a, Vec2f b) {
    return a.x * b.x + a.y * b.y;
}

/* Liang and Barsky: narrows [t[0], t[1]] to where from + t * (to - from) is in [low, high]. */
static inline void clip_segment(double from, double to, double low, double high, double t[2]) {
    if (from == to) {
        t[1] = from < low || from > high ? -1 : t[1];
        return;
    }
    const double a = (low - from) / (to - from), b = (high - from) / (to - from);
    t[0] = fmax(t[0], fmin(a, b));
    t[1] = fmin(t[1], fmax(a, b));
}

/* Points on a map, whose z is carried along but does not count toward a distance. */
static inline double point_distance(Vec3 a, Vec3 b) {
    return length_of(b.x - a.x, b.y - a.y);
}

static inline Vec3 point_between(Vec3 a, Vec3 b, double t) {
    return (Vec3){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
}

static inline double point_project(Vec3 p, Vec3 a, Vec3 b) {
    return vec2_project((Vec2){p.x, p.y}, (Vec2){a.x, a.y}, (Vec2){b.x, b.y});
}

static inline Vec3 vec_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec_scale(Vec3 a, double by) {
    return (Vec3){a.x * by, a.y * by, a.z * by};
}

/* a + b t */
static inline Vec3 vec_along(Vec3 a, Vec3 b, double t) {
    return vec_add(a, vec_scale(b, t));
}

static inline Vec3 vec_times(Vec3 a, Vec3 b) {
    return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline Vec3 vec_mix(Vec3 a, Vec3 b, double t) {
    return vec_along(vec_scale(a, 1 - t), b, t);
}

static inline double vec_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Vec3 vec_unit(Vec3 a) {
    return vec_scale(a, 1 / sqrt(vec_dot(a, a) + 1e-30));
}

#endif
