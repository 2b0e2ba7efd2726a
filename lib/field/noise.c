#include "field/noise.h"

#include "base/hash.h"
#include "grid/seam.h"

#define ROW_PITCH 0.8660254 /* the height of a triangle of side 1 */
#define REACH_SQUARED 0.75F
#define UNIT_DEVIATION 27.0F
#define CELLS_PER_WAVE 1.5 /* the lattice cells in the strongest wavelength */

/* Round a pole is a triangle, so many rows from it that the noise there has its usual deviation. */
enum { POLAR_POINTS = 3 };
#define POLAR_ROWS 0.6

static double rows_between_poles(int32_t rings) {
    return rings - 1 + 2 * POLAR_ROWS;
}

Noise noise_make(const Frame *frame, double wavelength_cells, uint32_t seed) {
    const double per_cell = fmin(CELLS_PER_WAVE / wavelength_cells, 1);
    if (frame->sphere) {
        const double height = (double)frame->world_height;
        const int32_t rings =
            (int32_t)fmax(2, height * per_cell / ROW_PITCH + 1.5 - 2 * POLAR_ROWS);
        const double meridian = rows_between_poles(rings) * ROW_PITCH;
        return (Noise){seed, (int32_t)(2 * meridian), meridian / height, rings};
    }
    if (!frame->wrap)
        return (Noise){seed, INT32_MAX, per_cell, 0};
    const double period = fmax(1, floor((double)frame->world_width * per_cell + 0.5));
    return (Noise){seed, (int32_t)period, period / (double)frame->world_width, 0};
}

typedef struct {
    float x, y, length;
} Gradient;

SIMD_INLINE Gradient gradient_at(uint32_t row_seed, int32_t column, int32_t period) {
    UNROLLED /* a sample is under two turns and two lattice cells east */
        for (int turn = 0; turn < 3; turn++) column -= column >= period ? period : 0;
    column += column < 0 ? period : 0;
    const uint32_t h = hash_along(row_seed, column);
    const float x = (float)(int32_t)(h & 0xffff) - 32767.5F;
    const float y = (float)(int32_t)(h >> 16) - 32767.5F;
    return (Gradient){x, y, sqrtf(x * x + y * y)};
}

/* One lattice point's share: a random gradient under a bump that ends at the far side of each of
 * the point's triangles. `room` is the square of that reach less that of the distance. */
SIMD_INLINE float share_of(float room, float rise, float length) {
    const float bump = max_f(room, 0), bump2 = bump * bump;
    return bump2 * bump2 * rise / length;
}

SIMD_INLINE float corner(uint32_t row_seed, int32_t column, int32_t period, float dx, float dy,
                         float room) {
    const Gradient gradient = gradient_at(row_seed, column, period);
    return share_of(room, gradient.x * dx + gradient.y * dy, gradient.length);
}

SIMD_INLINE float flat_corner(uint32_t row_seed, int32_t column, int32_t period, float dx,
                              float dy) {
    return corner(row_seed, column, period, dx, dy, REACH_SQUARED - dx * dx - dy * dy);
}

typedef struct {
    uint32_t seed;
    double shift; /* its points that lie west of the world's edge */
} LatticeRow;

/* Where a row of samples lies among the lattice's. */
static double lattice_rows_to(const Noise *noise, double y) {
    return y * noise->per_cell / ROW_PITCH + hash_unit(noise->seed);
}

static float south_of(double rows, int32_t row) {
    return (float)((rows - row) * ROW_PITCH);
}

static LatticeRow lattice_row(const Noise *noise, int32_t row) {
    /* Without it, every octave would have a lattice point, and so a zero, on the west edge. */
    const double slide = hash_unit(hash_mix(noise->seed));
    return (LatticeRow){hash_at(noise->seed, 0, row), (row & 1 ? 0.5 : 1) + slide};
}

SIMD_INLINE int32_t floor_of(double x) {
    return (int32_t)x - (x < (double)(int32_t)x);
}

/* Adds what one row of lattice points gives. Only the two nearest points reach a sample. */
SIMD_KERNEL(add_lattice_row,
            (Noise noise, LatticeRow row, float dy, double start, double step, int32_t count,
             float amplitude, float *values),
            (noise, row, dy, start, step, count, amplitude, values)) {
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const double x = (start + step * i) * noise.per_cell + row.shift;
        const int32_t east = floor_of(x);
        const float dx = (float)(x - east);
        values[i] += amplitude * (flat_corner(row.seed, east - 1, noise.period, dx, dy) +
                                  flat_corner(row.seed, east, noise.period, dx - 1, dy));
    }
}

/* All of add_lattice_row that is the same for every row of samples, for the two points. */
typedef struct {
    _Alignas(64) float room[2][NOISE_PATCH_COLUMNS];
    float rise[2][NOISE_PATCH_COLUMNS], south[2][NOISE_PATCH_COLUMNS],
        length[2][NOISE_PATCH_COLUMNS];
} Corners;

SIMD_KERNEL(find_corners, (Noise noise, LatticeRow row, NoisePatch patch, Corners *corners),
            (noise, row, patch, corners)) {
    SIMD_LOOP
    for (int32_t i = 0; i < patch.columns; i++) {
        const double x = patch.step * (patch.column + i) * noise.per_cell + row.shift;
        const int32_t east = floor_of(x);
        UNROLLED
        for (int k = 0; k < 2; k++) {
            const Gradient gradient = gradient_at(row.seed, east - 1 + k, noise.period);
            const float dx = (float)(x - east) - (float)k;
            corners->room[k][i] = REACH_SQUARED - dx * dx;
            corners->rise[k][i] = gradient.x * dx;
            corners->south[k][i] = gradient.y;
            corners->length[k][i] = gradient.length;
        }
    }
}

SIMD_INLINE float found_corner(const Corners *corners, int k, int32_t i, float dy) {
    return share_of(corners->room[k][i] - dy * dy, corners->rise[k][i] + corners->south[k][i] * dy,
                    corners->length[k][i]);
}

SIMD_KERNEL(add_corners,
            (const Corners *corners, float dy, int32_t count, float amplitude, float *values),
            (corners, dy, count, amplitude, values)) {
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++)
        values[i] +=
            amplitude * (found_corner(corners, 0, i, dy) + found_corner(corners, 1, i, dy));
}

/* Within a quarter turn of 0, to about 1e-6. */
SIMD_INLINE float sine(float radians) {
    const float square = radians * radians;
    return radians *
           (0.9999966F + square * (-0.16664824F + square * (0.00830629F - square * 0.00018363F)));
}

/* A parallel of lattice points, as a row of samples sees it. Lengths are in lattice cells. */
typedef struct {
    uint32_t seed;
    int32_t points;
    double per_cell, shift; /* points for each cell of the world, and those west of its edge */
    float half_turn;        /* half the longitude between two points, in radians */
    float across;           /* the diameter of the samples' parallel */
    float south, room;      /* a sample's offset and room on a point's own meridian */
    float veer, fall;       /* what each of those loses by the haversine of the longitude */
} Ring;

/* The offset is in the plane that touches the ball at the point, and the distance is the chord. */
SIMD_INLINE float ring_corner(const Ring *ring, int32_t column, float points_east) {
    const float angle = points_east * ring->half_turn, half = sine(angle), haversine = half * half;
    return corner(ring->seed, column, ring->points,
                  ring->across * half * sine((float)(PI / 2) - fabsf(angle)),
                  ring->south - ring->veer * haversine, ring->room - ring->fall * haversine);
}

SIMD_KERNEL(add_ring,
            (Ring ring, double start, double step, int32_t count, float amplitude, float *values),
            (ring, start, step, count, amplitude, values)) {
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const double x = (start + step * i) * ring.per_cell + ring.shift;
        const int32_t east = (int32_t)x;
        const float dx = (float)(x - east);
        values[i] +=
            amplitude * (ring_corner(&ring, east - 1, dx) + ring_corner(&ring, east, dx - 1));
    }
    if (ring.points > POLAR_POINTS)
        return;
    SIMD_LOOP /* the third point reaches over the pole */
        for (int32_t i = 0; i < count; i++) {
        const double x = (start + step * i) * ring.per_cell + ring.shift;
        const int32_t east = (int32_t)x;
        const float dx = (float)(x - east);
        values[i] += amplitude * ring_corner(&ring, east + 1, dx < 0.5F ? dx + 1 : dx - 2);
    }
}

/* The samples are `rows` of the lattice from the north pole. */
static Ring ring_seen_from(const Noise *noise, int32_t index, double rows) {
    const double all = rows_between_poles(noise->rings), per_row = PI / all,
                 own = index + POLAR_ROWS;
    const float radius = (float)(ROW_PITCH / per_row);
    const float ring_radius = radius * sine((float)((2 * own < all ? own : all - own) * per_row));
    const float across = 2 * radius * sine((float)((2 * rows < all ? rows : all - rows) * per_row));
    const float apart = (float)((rows - own) * per_row), chord = 2 * radius * sine(apart / 2);
    const int32_t points = (int32_t)max_f((float)(2 * PI) * ring_radius + 0.5F, POLAR_POINTS);
    const uint32_t seed = hash_at(noise->seed, 0, index);
    return (Ring){.seed = seed,
                  .points = points,
                  .per_cell = points * noise->per_cell / (2 * all * ROW_PITCH),
                  .shift = 1.0 + hash_unit(hash_mix(~seed)),
                  .half_turn = (float)PI / (float)points,
                  .across = across,
                  .south = radius * sine(apart),
                  .room = REACH_SQUARED - chord * chord,
                  .veer = across * sine((float)((all / 2 - own) * per_row)),
                  .fall = 2 * across * ring_radius};
}

static void add_row_of_sphere(const Noise *noise, double x, double y, double step, int32_t count,
                              float amplitude, float *values) {
    const double all = rows_between_poles(noise->rings);
    double rows = seam_wrap(y * noise->per_cell / ROW_PITCH, 2 * all);
    if (rows > all) { /* over a pole, and down the other side */
        const double half_turn = all * ROW_PITCH / noise->per_cell;
        x += x < half_turn ? half_turn : -half_turn;
        rows = 2 * all - rows;
    }
    const int32_t south = (int32_t)(rows + 1 - POLAR_ROWS);
    for (int32_t index = south - (south > 0); index <= south && index < noise->rings; index++)
        add_ring(ring_seen_from(noise, index, rows), x, step, count, amplitude, values);
}

void noise_add_row(const Noise *noise, double x, double y, double step, int64_t count,
                   float amplitude, float *values) {
    if (noise->rings) {
        add_row_of_sphere(noise, x, y, step, (int32_t)count, amplitude * UNIT_DEVIATION, values);
        return;
    }
    const double rows = lattice_rows_to(noise, y);
    for (int32_t north = floor_of(rows), row = north; row < north + 2; row++)
        add_lattice_row(*noise, lattice_row(noise, row), south_of(rows, row), x, step,
                        (int32_t)count, amplitude * UNIT_DEVIATION, values);
}

void noise_add_patch(const Noise *noise, NoisePatch patch, float amplitude, float *values) {
    Corners corners[2]; /* of an even row of the lattice, and of an odd one */
    int64_t held[2] = {INT64_MIN, INT64_MIN};
    for (int32_t y = 0; y < patch.rows; y++) {
        const double rows = lattice_rows_to(noise, (patch.row + y) * patch.step);
        for (int32_t north = floor_of(rows), row = north; row < north + 2; row++) {
            if (held[row & 1] != row)
                find_corners(*noise, lattice_row(noise, row), patch, &corners[row & 1]);
            held[row & 1] = row;
            add_corners(&corners[row & 1], south_of(rows, row), patch.columns,
                        amplitude * UNIT_DEVIATION, values + y * patch.stride);
        }
    }
}
