#include "draw/relief/horizon.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "draw/relief/generalise.h"
#include "grid/sphere.h"

enum { PIECE = 1024, MAX_STEPS = 640, MAX_DIRECTIONS = 32, MAX_SKY_STEPS = 48 };

/* Each step along a ray is longer than the last by this share. A shadow's edge must be true to a
 * cell or two, where the sky's light is an average of many rays. */
#define SHADOW_GROWTH 0.025
#define SKY_GROWTH 0.55
#define PENUMBRA_DEG 0.6 /* half its width: twice the sun's own, which hides the steps */

/* A point of a ray, where it crosses the line between two samples. */
typedef struct {
    int32_t dx[2], dy[2];
    float share, per_rise; /* of the second sample; and from a rise to a tangent */
} Step;

typedef struct {
    const Frame *frame;
    const float *height;
    int64_t x, y, count;
} Stretch;

/* `breadth` is that of the cells where it starts. */
static int lay_ray(double azimuth_deg, double breadth, double rise_per_cell, int64_t reach,
                   double growth, int most, Step *steps) {
    const double east = sin_deg(azimuth_deg) / breadth, south = -cos_deg(azimuth_deg);
    const bool along_row = fabs(east) >= fabs(south);
    const double major = along_row ? east : south, minor = along_row ? south : east;
    int count = 0;
    for (double out = 1; count < most && (out <= (double)reach * fabs(major) + 1e-6 || !count);
         out += fmax(1, floor(out * growth + 0.5))) {
        const double aside = floor(out * minor / fabs(major) * 4096 + 0.5) / 4096;
        const int32_t on = (int32_t)(major > 0 ? out : -out), low = (int32_t)floor(aside),
                      high = (int32_t)ceil(aside);
        const float share = (float)(aside - low),
                    per_rise = (float)(rise_per_cell * fabs(major) / out);
        steps[count++] = along_row ? (Step){{on, on}, {low, high}, share, per_rise}
                                   : (Step){{low, high}, {on, on}, share, per_rise};
    }
    return count;
}

/* The stretch moved by (dx, dy), or NULL if that is off the frame. */
static const float *moved(const Stretch *at, int64_t dx, int64_t dy, float *spare) {
    const int64_t width = at->frame->width, y = at->y + dy;
    const bool wraps = frame_wraps(at->frame);
    const int64_t x = wraps ? wrap_i64(at->x + dx, width) : at->x + dx;
    if (y < 0 || y >= at->frame->height || x >= width || x + at->count <= 0)
        return NULL;
    const float *row = at->height + y * width;
    if (x >= 0 && x + at->count <= width)
        return row + x;
    const int64_t from = max_i64(-x, 0), to = min_i64(at->count, width - x);
    for (int64_t i = 0; i < from; i++)
        spare[i] = NAN;
    memcpy(spare + from, row + x + from, (size_t)(to - from) * sizeof *spare);
    for (int64_t i = to; i < at->count; i++)
        spare[i] = wraps ? row[i - to] : NAN;
    return spare;
}

SIMD_KERNEL(lift,
            (const float *own, const float *a, const float *b, float share, float per_rise,
             int64_t count, float *tangent),
            (own, a, b, share, per_rise, count, tangent)) {
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++)
        tangent[x] = max_f((lerp_f(a[x], b[x], share) - own[x]) * per_rise, tangent[x]);
}

static void find_horizon(const Stretch *at, const Step *steps, int count, float *tangent) {
    float spare[2][PIECE];
    const float *own = at->height + at->y * at->frame->width + at->x;
    for (const Step *step = steps; step < steps + count; step++) {
        const float *a = moved(at, step->dx[0], step->dy[0], spare[0]);
        const float *b = moved(at, step->dx[1], step->dy[1], spare[1]);
        if (!a || !b)
            return;
        lift(own, a, b, step->share, step->per_rise, at->count, tangent);
    }
}

/* Finite even for a light overhead. */
static float tangent_of(double degrees) {
    return (float)tan_deg(fmin(degrees, 89.99));
}

typedef struct {
    Step steps[MAX_STEPS];
    int count;
} Ray;

static void lay_shadow(const Frame *frame, Light light, int64_t reach, int64_t y, Ray *ray) {
    const double rise = light.exaggeration * (light.calms_poles ? polar_calm(frame, y) : 1);
    ray->count = lay_ray(light.azimuth_deg, frame_row_breadth(frame, (double)y),
                         rise / frame->cell_m, reach, SHADOW_GROWTH, MAX_STEPS, ray->steps);
}

void horizon_shadows(const Frame *frame, const float *height, Light light, int64_t reach,
                     uint8_t *shade) {
    const int64_t cells = frame_cells(frame);
    Ray flat;
    lay_shadow(frame, light, reach, 0, &flat);
    const float clear = tangent_of(light.altitude_deg - PENUMBRA_DEG);
    const float per_tangent =
        1 / max_f(tangent_of(light.altitude_deg + PENUMBRA_DEG) - clear, 1e-6F);
    float top = -INFINITY;
    PARALLEL_CELLS_WITH(cells, reduction(max : top))
    for (int64_t i = 0; i < cells; i++)
        top = max_f(height[i], top);
    PARALLEL_FOR(y, 0, frame->height, cells) {
        Ray own;
        if (frame->sphere)
            lay_shadow(frame, light, reach, y, &own);
        const Ray *ray = frame->sphere ? &own : &flat;
        for (int64_t x = 0; x < frame->width; x += PIECE) {
            const Stretch at = {frame, height, x, y, min_i64(PIECE, frame->width - x)};
            float tangent[PIECE], lowest = INFINITY;
            for (int64_t i = 0; i < at.count; i++) {
                tangent[i] = clear;
                lowest = min_f(height[y * frame->width + x + i], lowest);
            }
            int useful = 0; /* beyond these, not even the highest summit could cast a shadow */
            while (useful < ray->count &&
                   (top + 0.01F - lowest) * ray->steps[useful].per_rise >= clear)
                useful++;
            find_horizon(&at, ray->steps, useful, tangent);
            uint8_t *row = shade + y * frame->width + x;
            for (int64_t i = 0; i < at.count; i++)
                row[i] =
                    (uint8_t)(row[i] * max_f(1 - (tangent[i] - clear) * per_tangent, 0) + 0.5F);
        }
    }
}

SIMD_KERNEL(add_open, (float *tangent, int64_t count, float *open), (tangent, count, open)) {
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        open[x] += 1 / (1 + tangent[x] * tangent[x]);
        tangent[x] = 0;
    }
}

typedef struct {
    Step steps[MAX_DIRECTIONS][MAX_SKY_STEPS];
    int counts[MAX_DIRECTIONS];
} Fan;

/* Rays step unalike, or a cliff would leave rings. */
static void lay_fan(const Frame *frame, double exaggeration, int64_t reach, int directions,
                    int64_t y, Fan *fan) {
    for (int i = 0; i < directions; i++)
        fan->counts[i] = lay_ray(360 * (i + 0.5) / directions, frame_row_breadth(frame, (double)y),
                                 exaggeration / frame->cell_m, reach,
                                 SKY_GROWTH * (0.8 + 0.2 * (i % 3)), MAX_SKY_STEPS, fan->steps[i]);
}

void horizon_sky(const Frame *frame, const float *height, double exaggeration, int64_t reach,
                 int directions, uint8_t *sky) {
    directions = (int)clamp_i64(directions, 1, MAX_DIRECTIONS);
    Fan flat;
    lay_fan(frame, exaggeration, reach, directions, 0, &flat);
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        Fan spread;
        if (frame->sphere)
            lay_fan(frame, exaggeration, reach, directions, y, &spread);
        const Fan *fan = frame->sphere ? &spread : &flat;
        for (int64_t x = 0; x < frame->width; x += PIECE) {
            const Stretch at = {frame, height, x, y, min_i64(PIECE, frame->width - x)};
            float tangent[PIECE] = {0}, open[PIECE] = {0};
            for (int i = 0; i < directions; i++) {
                find_horizon(&at, fan->steps[i], fan->counts[i], tangent);
                add_open(tangent, at.count, open);
            }
            const float *own = height + y * frame->width + x, scale = 255 / (float)directions;
            uint8_t *row = sky + y * frame->width + x;
            for (int64_t i = 0; i < at.count; i++)
                row[i] = (uint8_t)(own[i] == own[i] ? open[i] * scale + 0.5F : 0);
        }
    }
}

void light_colors(const Frame *frame, const uint8_t *color, const uint8_t *shade,
                  const uint8_t *sky, const float *water, double altitude_deg, uint8_t *lit) {
    static const float SKY_SHARE[3] = {0.17F, 0.22F, 0.32F}; /* of the light on level ground */
    const float per_shade = 1 / (255 * max_f((float)sin_deg(altitude_deg), 0.2F));
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const float bed = water && water[i] > 0 ? 0.3F / (1 + water[i]) : 1;
        const float sun = shade[i] * per_shade, open = sky ? (float)sky[i] / 255 : 1;
        for (int c = 0; c < 3; c++) {
            const float light = lerp_f(1, lerp_f(sun, open * open, SKY_SHARE[c]), bed);
            lit[3 * i + c] = (uint8_t)min_f(color[3 * i + c] * sqrtf(light) + 0.5F, 255);
        }
    }
}
