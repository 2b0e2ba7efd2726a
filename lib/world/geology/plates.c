/* A plate is the ground nearest its seed, after that ground has been bent by fractal noise. Each
 * piece of boundary drops a source of belt, arc or rift, and a blur spreads those. So the fields
 * are smooth where three plates meet, as no function of the nearest two seeds would be. */
#include "world/geology/plates.h"

#include "base/hash.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "field/blur.h"
#include "field/fractal.h"

enum { USE_PLATES = 720, USE_BEND_X, USE_BEND_Y, USE_STRENGTH };
enum { CANDIDATES = 6, HEADINGS = 2, BEND_OCTAVES = 7 };

/* In units of the distance between plates. */
#define BEND_WAVELENGTH 1.3
#define BEND_SIZE 0.095F
#define MOST_HEAD_START 0.3F

/* In widths of a belt: each kind's standard deviation, and how far behind its trench it lies. */
#define BELT_SIGMA 0.3
#define ARC_SIGMA 0.13
#define RIFT_SIGMA 0.25
#define CORDILLERA_BEHIND 0.45F
#define ARC_BEHIND 0.3F

#define CONTINENT_LATITUDES 0.7F /* the share of the map's height that continents are sown in */
/* The noise that makes a belt swell and pinch along its length. */
#define STRENGTH_DOUBLINGS 0.55F

static double aspect_of(const Frame *frame) {
    return (double)frame->world_height / (double)frame->world_width;
}

void plates_settle(PlateOptions *options, const Frame *frame) {
    const double size_km = frame_world_width_m(frame) / 1000 * sqrt(aspect_of(frame));
    /* A small world has fewer plates and wider belts, so that its ranges have room for valleys. */
    const double largeness = fmin(fmax(portable_log(size_km / 10) / portable_log(3000), 0), 1);
    if (options->count < 2)
        options->count = (int64_t)round(11 + 9 * largeness);
    if (isnan(options->belt_km))
        options->belt_km = size_km * (0.075 - 0.035 * largeness);
}

SIMD_INLINE float eastward(float from, float to, float period) {
    const float east = to - from;
    return east - period * (float)floor_i32(east + 0.5F);
}

/* Of a few headings it takes the one that closes most on the continents near it, so that every
 * world has ranges. */
static void set_moving(const Tectonics *t, Plate *plate, uint32_t seed) {
    float most = -INFINITY;
    for (int heading = 0; heading < HEADINGS; heading++) {
        const double radians = 2 * PI * hash_unit(hash_at(seed, heading, 0));
        const double speed = 0.6 + 0.4 * hash_unit(seed);
        const float east = (float)(speed * portable_cos(radians)),
                    south = (float)(speed * portable_sin(radians));
        float closing = 0;
        for (const Plate *other = t->plates; other < t->plates + t->count; other++) {
            const float dx = eastward(plate->x, other->x, t->lattice.wrap),
                        dy = other->y - plate->y;
            const float apart2 = dx * dx + dy * dy + 1e-9F;
            closing += other->is_continent ? (east * dx + south * dy) / (apart2 * apart2) : 0;
        }
        if (closing > most) {
            most = closing;
            plate->east = east;
            plate->south = south;
        }
    }
}

/* Every other continent is sown north or south of the one before, so that pairs collide and leave
 * oceans between them instead of a ring of land. */
static Plate candidate_place(const Tectonics *t, int index, bool is_continent, uint32_t seed,
                             float spacing) {
    const float height = (float)aspect_of(&t->lattice), u = hash_unit(seed),
                v = hash_unit(hash_mix(seed));
    if (!is_continent || index % 2 == 0)
        return (Plate){
            .x = u, .y = height * (0.5F + (is_continent ? CONTINENT_LATITUDES : 1) * (v - 0.5F))};
    const Plate *mate = &t->plates[index - 1];
    const float x = mate->x + spacing * (u - 0.5F);
    return (Plate){.x = t->lattice.wrap ? x - floorf(x) : clamp_f(x, 0, 1),
                   .y = mate->y +
                        spacing * (0.6F + 0.3F * v) * (2 * mate->y < height ? 1.0F : -1.0F)};
}

/* The best of a few candidates keeps the seeds apart, but not evenly. */
static void sow(const PlateOptions *options, Tectonics *t, float spacing) {
    const uint32_t seed = hash_stream((uint64_t)options->seed, USE_PLATES);
    const int continents = (int)round(options->continental_share * t->count);
    for (int i = 0; i < t->count; i++) {
        Plate *plate = &t->plates[i];
        float widest = -1;
        for (int candidate = 1; candidate <= CANDIDATES; candidate++) {
            const Plate place =
                candidate_place(t, i, i < continents, hash_at(seed, i, candidate), spacing);
            float gap = INFINITY;
            for (const Plate *other = t->plates; other < plate; other++) {
                const float east = eastward(place.x, other->x, t->lattice.wrap),
                            south = other->y - place.y;
                gap = min_f(gap, east * east + south * south);
            }
            *plate = gap > widest ? place : *plate;
            widest = max_f(widest, gap);
        }
        plate->head_start = MOST_HEAD_START * spacing * hash_unit(hash_at(seed, i, 0));
        plate->is_continent = i < continents;
    }
    for (int i = 0; i < t->count; i++)
        set_moving(t, &t->plates[i], hash_at(~seed, i, 0));
}

SIMD_KERNEL(nearest_plates,
            (const Tectonics *t, double x, double y, double step, int64_t count,
             const float *bend_x, const float *bend_y, uint8_t *result),
            (t, x, y, step, count, bend_x, bend_y, result)) {
    float least[PLATES_PIECE], at_x[PLATES_PIECE], nearest[PLATES_PIECE];
    const float period = t->lattice.wrap;
    for (int32_t i = 0; i < count; i++) {
        at_x[i] = (float)((x + i) * step) + bend_x[i];
        least[i] = INFINITY;
        nearest[i] = 0;
    }
    for (int index = 0; index < t->count; index++) {
        const Plate plate = t->plates[index];
        SIMD_LOOP
        for (int64_t i = 0; i < count; i++) {
            const float east = eastward(plate.x, at_x[i], period),
                        south = (float)y + bend_y[i] - plate.y;
            const float distance = sqrtf(east * east + south * south) - plate.head_start;
            nearest[i] = distance < least[i] ? (float)index : nearest[i];
            least[i] = min_f(distance, least[i]);
        }
    }
    for (int64_t i = 0; i < count; i++)
        result[i] = (uint8_t)(int32_t)nearest[i];
}

static void outline(const PlateOptions *options, const Tectonics *t, float spacing) {
    const int64_t width = t->lattice.width;
    const double wavelength = BEND_WAVELENGTH * spacing * (double)width, step = 1 / (double)width;
    const Fractal east = fractal_make(&t->lattice, wavelength, BEND_OCTAVES, 0.45,
                                      hash_stream((uint64_t)options->seed, USE_BEND_X));
    const Fractal south = fractal_make(&t->lattice, wavelength, BEND_OCTAVES, 0.45,
                                       hash_stream((uint64_t)options->seed, USE_BEND_Y));
    PARALLEL_FOR(y, 0, t->lattice.height, frame_cells(&t->lattice)) {
        const double row = (double)y + 0.5;
        fractal_add_row(&east, 0.5, row, 1, width, BEND_SIZE * spacing, t->bend_x + y * width);
        fractal_add_row(&south, 0.5, row, 1, width, BEND_SIZE * spacing, t->bend_y + y * width);
        for (int64_t x = 0, i = y * width; x < width; x += PLATES_PIECE, i += PLATES_PIECE)
            nearest_plates(t, (double)x + 0.5, row * step, step, min_i64(PLATES_PIECE, width - x),
                           t->bend_x + i, t->bend_y + i, t->plate + i);
    }
}

static void drop_source(const Frame *lattice, float *field, float x, float y, float amount) {
    const int64_t column = floor_i32(x), row = floor_i32(y);
    if (row >= 0 && row < lattice->height &&
        (lattice->wrap || (column >= 0 && column < lattice->width)))
        field[row * lattice->width + wrap_i64(column, lattice->width)] += amount;
}

/* The side of a cell at (x, y), with plate `a` to its west (or north, if `is_level`) and `b`
 * beyond. It counts for its length along the boundary, so that a diagonal weighs no more than a
 * row. */
static void collide(const Tectonics *t, int a, int b, float x, float y, bool is_level,
                    float belt_cells) {
    const Plate *p = &t->plates[a], *q = &t->plates[b];
    const float across = x / (float)t->lattice.width, period = t->lattice.wrap;
    float east = eastward(across, q->x, period) - eastward(across, p->x, period),
          south = q->y - p->y;
    const float apart = sqrtf(east * east + south * south) + 1e-9F;
    east /= apart;
    south /= apart;
    const float length = (is_level ? south : east);
    const float closing = (p->east - q->east) * east + (p->south - q->south) * south;
    const float amount = length * sqrtf(fabsf(closing));
    const bool b_overrides = p->is_continent == q->is_continent ? b > a : q->is_continent;
    const float behind = (b_overrides ? 1.0F : -1.0F) * belt_cells;
    if (closing < 0)
        drop_source(&t->lattice, t->rift, x, y, amount);
    else if (p->is_continent && q->is_continent)
        drop_source(&t->lattice, t->belt, x, y, 1.2F * amount);
    else if (p->is_continent || q->is_continent)
        drop_source(&t->lattice, t->belt, x + CORDILLERA_BEHIND * behind * east,
                    y + CORDILLERA_BEHIND * behind * south, 0.9F * amount);
    else
        drop_source(&t->lattice, t->arc, x + ARC_BEHIND * behind * east,
                    y + ARC_BEHIND * behind * south, amount);
}

static Status spread(const Frame *lattice, const Fractal *strength, float *field,
                     double sigma_cells) {
    const double sigma = fmax(sigma_cells, 0.7);
    const float peak_of_line = (float)(sqrt(2 * PI) * sigma);
    TRY(blur(field, lattice->width, lattice->height, lattice->wrap, sigma));
    PARALLEL_FOR(y, 0, lattice->height, frame_cells(lattice))
        for (int64_t x = 0; x < lattice->width; x += PLATES_PIECE) {
            const int64_t count = min_i64(PLATES_PIECE, lattice->width - x);
            float doublings[PLATES_PIECE] = {0}, *row = field + y * lattice->width + x;
            fractal_add_row(strength, (double)x + 0.5, (double)y + 0.5, 1, count,
                            STRENGTH_DOUBLINGS, doublings);
            for (int64_t i = 0; i < count; i++)
                row[i] = max_f(row[i] * peak_of_line * fast_exp2(doublings[i]), 0);
        }
    return OK;
}

Status tectonics_make(const PlateOptions *options, const Frame *lattice, Pool *pool,
                      Tectonics *made) {
    const int64_t width = lattice->width, cells = frame_cells(lattice);
    *made = (Tectonics){.count = (int)options->count,
                        .lattice = *lattice,
                        .plate = POOL_ARRAY(pool, uint8_t, cells)};
    float **const fields[] = {&made->bend_x, &made->bend_y, &made->belt, &made->arc, &made->rift};
    for (int i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    const float spacing = (float)sqrt(aspect_of(lattice) / made->count);
    const float belt_cells = (float)fmin(1000 * options->belt_km / lattice->cell_m, (double)cells);
    sow(options, made, spacing);
    outline(options, made, spacing);
    for (int64_t y = 0, i = 0; y < lattice->height; y++)
        for (int64_t x = 0; x < width; x++, i++) {
            const int own = made->plate[i], north = made->plate[y ? i - width : i];
            const int west = made->plate[y * width + extend_i64(x - 1, width, lattice->wrap)];
            if (west != own)
                collide(made, west, own, (float)x, (float)y + 0.5F, false, belt_cells);
            if (north != own)
                collide(made, north, own, (float)x + 0.5F, (float)y, true, belt_cells);
        }
    const Fractal strength = fractal_make(lattice, 3 * belt_cells, 4, 0.6,
                                          hash_stream((uint64_t)options->seed, USE_STRENGTH));
    TRY(spread(lattice, &strength, made->belt, BELT_SIGMA * belt_cells));
    TRY(spread(lattice, &strength, made->arc, ARC_SIGMA * belt_cells));
    return spread(lattice, &strength, made->rift, RIFT_SIGMA * belt_cells);
}

void tectonics_plates(const Tectonics *t, double x, double y, double step, int64_t count,
                      const float *bend_x, const float *bend_y, uint8_t *result) {
    nearest_plates(t, x, y, step, count, bend_x, bend_y, result);
}
