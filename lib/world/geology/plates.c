/* A plate is the ground nearest its seed, after that ground has been bent by fractal noise. Each
 * piece of boundary drops a source of belt, arc or rift, and a blur spreads those. So the fields
 * are smooth where three plates meet, as no function of the nearest two seeds would be. */
#include "base/hash.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "field/fractal.h"
#include "world/geology/plates_rules.h"

enum { USE_PLATES = 720, USE_BEND_X, USE_BEND_Y, USE_STRENGTH, USE_BEND_Z, USE_RIDGES };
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

/* In world widths, squared. That of a map is its height. */
static double area_of(const Frame *frame) {
    return frame->sphere ? 1 / PI : (double)frame->world_height / (double)frame->world_width;
}

void plates_settle(PlateOptions *options, const Frame *frame) {
    const double size_km = frame_world_width_m(frame) / 1000 * sqrt(area_of(frame));
    /* A small world has fewer plates and wider belts, so that its ranges have room for valleys. */
    const double largeness = fmin(fmax(portable_log(size_km / 10) / portable_log(3000), 0), 1);
    if (options->count < 2)
        options->count = (int64_t)round(11 + 9 * largeness);
    if (isnan(options->belt_km))
        options->belt_km = size_km * (0.075 - 0.035 * largeness);
}

/* East and south. */
static Vec2f way_between(const Tectonics *t, const Plate *from, const Plate *to) {
    return t->lattice.sphere ? globe_bearing(from, to)
                             : (Vec2f){eastward(from->x, to->x, t->lattice.wrap), to->y - from->y};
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
            const Vec2f way = way_between(t, plate, other);
            const float apart2 = vec2f_dot(way, way) + 1e-9F;
            closing += other->is_continent ? (east * way.x + south * way.y) / (apart2 * apart2) : 0;
        }
        if (closing > most) {
            most = closing;
            plate->east = east;
            plate->south = south;
        }
    }
    if (t->lattice.sphere)
        plate->spin = globe_spin(plate, hash_mix(seed));
}

/* Every other continent is sown north or south of the one before, so that pairs collide and leave
 * oceans between them instead of a ring of land. */
static Plate candidate_place(const Tectonics *t, int index, bool is_continent, uint32_t seed) {
    const float height = (float)area_of(&t->lattice), u = hash_unit(seed),
                v = hash_unit(hash_mix(seed));
    if (!is_continent || index % 2 == 0)
        return t->lattice.sphere
                   ? globe_place(is_continent, u, v)
                   : (Plate){.x = u,
                             .y = height *
                                  (0.5F + (is_continent ? CONTINENT_LATITUDES : 1) * (v - 0.5F))};
    const Plate *mate = &t->plates[index - 1];
    const float east = t->spacing * (u - 0.5F), inward = t->spacing * (0.6F + 0.3F * v),
                x = mate->x + east;
    if (t->lattice.sphere)
        return globe_place_beside(mate, (Vec2){east, inward});
    return (Plate){.x = t->lattice.wrap ? x - floorf(x) : clamp_f(x, 0, 1),
                   .y = mate->y + inward * (2 * mate->y < height ? 1.0F : -1.0F)};
}

/* The best of a few candidates keeps the seeds apart, but not evenly. */
static void sow(const PlateOptions *options, Tectonics *t) {
    const uint32_t seed = hash_stream((uint64_t)options->seed, USE_PLATES);
    const int continents = (int)round(options->continental_share * t->count);
    for (int i = 0; i < t->count; i++) {
        Plate *plate = &t->plates[i];
        float widest = -1;
        for (int candidate = 1; candidate <= CANDIDATES; candidate++) {
            const Plate place = candidate_place(t, i, i < continents, hash_at(seed, i, candidate));
            float gap = INFINITY;
            for (const Plate *other = t->plates; other < plate; other++) {
                const Vec2f way = way_between(t, &place, other);
                gap = min_f(gap, vec2f_dot(way, way));
            }
            *plate = gap > widest ? place : *plate;
            widest = max_f(widest, gap);
        }
        plate->head_start = MOST_HEAD_START * t->spacing * hash_unit(hash_at(seed, i, 0));
        plate->is_continent = i < continents;
    }
    for (int i = 0; i < t->count; i++)
        set_moving(t, &t->plates[i], hash_at(~seed, i, 0));
}

static Status bend(const PlateOptions *options, const Tectonics *t, Pool *pool) {
    const Frame *lattice = &t->lattice;
    const int64_t width = lattice->width;
    static const uint32_t uses[3] = {USE_BEND_X, USE_BEND_Y, USE_BEND_Z};
    Fractal bends[3];
    for (int axis = 0; axis < 3; axis++)
        bends[axis] =
            fractal_make(lattice, BEND_WAVELENGTH * t->spacing * (double)width, BEND_OCTAVES, 0.45,
                         hash_stream((uint64_t)options->seed, uses[axis]));
    Places places;
    TRY(places_make(t, lattice, pool, &places));
    PARALLEL_FOR(y, 0, lattice->height, frame_cells(lattice))
        for (int64_t x = 0, i = y * width; x < width; x += PLATES_PIECE, i += PLATES_PIECE) {
            const int64_t count = min_i64(PLATES_PIECE, width - x);
            PlaceRun piece;
            places_read(&places, x, y, count, &piece);
            for (int axis = 0; axis < 3 && t->bends[axis]; axis++) {
                fractal_add_row(&bends[axis], (double)x + 0.5, (double)y + 0.5, 1, count,
                                BEND_SIZE * t->spacing, t->bends[axis] + i);
                for (int64_t n = 0; n < count; n++)
                    piece.along[axis][n] += t->bends[axis][i + n];
            }
            tectonics_nearest(t, &piece, count, t->plate + i);
        }
    return OK;
}

static void collide(const Tectonics *t, const PlateContact *contact) {
    const Plate *p = contact->a, *q = contact->b;
    const float amount = contact->length * sqrtf(fabsf(contact->closing));
    const bool b_overrides = p->is_continent == q->is_continent ? q > p : q->is_continent;
    const float behind = (b_overrides ? 1.0F : -1.0F) * tectonics_belt_cells(t, &t->lattice);
    if (contact->closing < 0)
        contact_drop(&t->lattice, contact, 0, amount, t->rift);
    else if (p->is_continent && q->is_continent)
        contact_drop(&t->lattice, contact, 0, 1.2F * amount, t->belt);
    else if (p->is_continent || q->is_continent)
        contact_drop(&t->lattice, contact, CORDILLERA_BEHIND * behind, 0.9F * amount, t->belt);
    else
        contact_drop(&t->lattice, contact, ARC_BEHIND * behind, amount, t->arc);
}

Status tectonics_make(const PlateOptions *options, const Frame *lattice, Pool *pool,
                      Tectonics *made) {
    const int64_t cells = frame_cells(lattice);
    *made = (Tectonics){.count = (int)options->count,
                        .spacing = (float)sqrt(area_of(lattice) / (double)options->count),
                        .belt_km = options->belt_km,
                        .strength_seed = hash_stream((uint64_t)options->seed, USE_STRENGTH),
                        .ridge_seed = hash_stream((uint64_t)options->seed, USE_RIDGES),
                        .lattice = *lattice,
                        .plate = POOL_ARRAY(pool, uint8_t, cells)};
    float **const fields[] = {&made->belt,     &made->arc,      &made->rift,
                              &made->bends[0], &made->bends[1], &made->bends[2]};
    for (int i = 0; i < COUNT_OF(fields) - !lattice->sphere; i++)
        *fields[i] = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    sow(options, made);
    TRY(bend(options, made, pool));
    List contacts = {0};
    (void)contacts_find(made, lattice, made->plate, &contacts); /* its status is asked below */
    for (int64_t i = 0; i < contacts.count; i++)
        collide(made, (const PlateContact *)contacts.items + i);
    TRY(list_end(&contacts));
    TRY(contacts_spread(made, lattice, BELT_SIGMA, made->belt));
    TRY(contacts_spread(made, lattice, ARC_SIGMA, made->arc));
    return contacts_spread(made, lattice, RIFT_SIGMA, made->rift);
}
