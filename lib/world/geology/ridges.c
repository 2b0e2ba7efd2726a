/* Two plates part along flow lines: straight ones on a map, and on a globe the parallels of their
 * Euler pole. Their ridge is a stair of segments that lie square across those lines, each where the
 * boundary crosses its strip. A place is as old as it is far from the segment on its own flow line,
 * so each offset runs on over both flanks as a fracture zone. */
#include "world/geology/ridges.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/fractal.h"

/* The floor sinks as the root of its age, and levels off (Parsons and Sclater 1977). */
#define CREST_M 2500.0F
#define SINKING_M 3500.0F
#define CREST_AGE 0.004F /* of the oldest: it rounds the cusp */

/* In units of the distance between plates. */
#define SHORTEST_SEGMENT 0.014
#define LONGEST_SEGMENT 0.085
#define MOST_JOG 0.014  /* of a segment, off the boundary */
#define SLOW_FLANK 0.25 /* over which the floor ages, and more for each unit of speed */
#define FLANK_PER_SPEED 0.17
#define FRACTURE_WIDTH 0.005
#define HILL_SPACING 0.013F
#define WOBBLE 0.0045F /* of the flow lines, since poles of rotation wander */
#define WOBBLE_WAVELENGTH 0.22
#define CRAG_WAVELENGTH 0.05

#define FRACTURE_M 650.0F
#define HILLS_M 130.0F
#define CRAGS_M 150.0F
#define LEAST_OPENING 0.2F /* of the speed; any less is a transform fault */
#define FAR_SIDE 0.4F      /* of a cylinder, past which a ridge has no say */

enum { LINES = 1024 };
enum { CRAGS = 3, NOISES }; /* after a wobble for each axis */

typedef struct {
    Vec3 origin;  /* on a map, a place on it */
    Vec3 axis;    /* across the flow lines */
    double first; /* the least of its places along that */
    double step;  /* from one line to the next */
    double speed, weight;
    /* For each flow line: its crest, from the origin; its segment; and its fracture's depth. */
    float crest[3][LINES], fracture[LINES];
    uint32_t segment[LINES];
} Ridge;

static bool is_spreading(const PlateContact *contact) {
    return -contact->closing > LEAST_OPENING * contact->speed;
}

static Vec3 from_origin(const Frame *frame, const Ridge *ridge, Vec3 place) {
    const Vec3 offset = vec_along(place, ridge->origin, -1);
    return (Vec3){seam_offset(0, offset.x, period_of(frame)), offset.y, offset.z};
}

/* `own` are the contacts of one pair of plates. */
static void find_axis(const Frame *frame, const PlateContact *own, int64_t count, Ridge *ridge) {
    const Plate *a = own->a, *b = own->b;
    ridge->origin = frame->sphere ? (Vec3){0} : own->place;
    ridge->axis = vec_unit(frame->sphere ? vec_along(a->spin, b->spin, -1)
                                         : (Vec3){b->south - a->south, a->east - b->east, 0});
    Vec3 sum = {0};
    for (int64_t i = 0; i < count; i++) {
        const double weight = fabsf(own[i].length) + 1e-6;
        sum = vec_along(sum, from_origin(frame, ridge, own[i].place), weight);
        ridge->speed += weight * own[i].speed;
        ridge->weight += weight;
    }
    ridge->speed /= ridge->weight;
    if (!frame->sphere)
        ridge->origin = vec_along(ridge->origin, sum, 1 / ridge->weight);
    double last = -INFINITY;
    ridge->first = INFINITY;
    for (int64_t i = 0; i < count; i++) {
        const double across = vec_dot(from_origin(frame, ridge, own[i].place), ridge->axis);
        ridge->first = fmin(ridge->first, across);
        last = fmax(last, across);
    }
    ridge->step = fmax(last - ridge->first, 1e-6) / LINES;
}

/* The place on the flow line `across` that is abreast of `middle`, and then `jog` along it. */
static Vec3 abreast(const Frame *frame, const Ridge *ridge, Vec3 middle, double across,
                    double jog) {
    Vec3 out = vec_along(middle, ridge->axis, -vec_dot(middle, ridge->axis));
    out = vec_along(out, vec_cross(ridge->axis, frame->sphere ? vec_unit(out) : (Vec3){0, 0, 1}),
                    jog);
    if (frame->sphere)
        out =
            vec_scale(vec_unit(out), sqrt(fmax(GLOBE_RADIUS * GLOBE_RADIUS - across * across, 0)));
    return vec_along(out, ridge->axis, across);
}

/* The mean of the contacts on some flow lines, or `middle` as it was if they have none. */
static Vec3 middle_of(const Frame *frame, const PlateContact *own, int64_t count,
                      const Ridge *ridge, Span lines, Vec3 middle) {
    Vec3 sum = {0};
    double total = 0;
    for (int64_t i = 0; i < count; i++) {
        const Vec3 at = from_origin(frame, ridge, own[i].place);
        const double line = (vec_dot(at, ridge->axis) - ridge->first) / ridge->step;
        if (line >= (double)lines.first && line <= (double)lines.end) {
            sum = vec_along(sum, at, fabsf(own[i].length));
            total += fabsf(own[i].length);
        }
    }
    return total > 0 ? vec_scale(sum, 1 / total) : middle;
}

static void cut_segments(const Tectonics *t, const Frame *frame, const PlateContact *own,
                         int64_t count, uint32_t key, Ridge *ridge) {
    const double spacing_lines = t->spacing / ridge->step;
    const double valley = fmax(FRACTURE_WIDTH * t->spacing, 1 / (double)frame->width) / ridge->step;
    Vec3 middle = from_origin(frame, ridge, own->place);
    for (Span lines = {0, 0}; lines.end < LINES;) {
        key = hash_mix(key + 1);
        const double share = hash_unit(key), jog = MOST_JOG * (2 * hash_unit(hash_mix(key)) - 1);
        const double length =
            SHORTEST_SEGMENT + (LONGEST_SEGMENT - SHORTEST_SEGMENT) * share * share;
        lines =
            (Span){lines.end, (int64_t)fmin((double)lines.end + 1 + length * spacing_lines, LINES)};
        middle = middle_of(frame, own, count, ridge, lines, middle);
        for (int64_t line = lines.first; line < lines.end; line++) {
            const Vec3 at =
                abreast(frame, ridge, middle, ridge->first + ((double)line + 0.5) * ridge->step,
                        jog * t->spacing);
            ridge->crest[0][line] = (float)at.x;
            ridge->crest[1][line] = (float)at.y;
            ridge->crest[2][line] = (float)at.z;
            ridge->segment[line] = key;
        }
        for (int64_t line = 1; lines.end < LINES && line < LINES - 1; line++)
            ridge->fracture[line] +=
                hash_unit(hash_along(key, 1)) *
                (float)smoothstep_d(1.5 * valley, 0, fabs((double)(line - lines.end) + 0.5));
    }
}

/* Each place's age, and which flow line of which ridge gives it that. */
typedef struct {
    float age[PLATES_PIECE], distance[PLATES_PIECE];
    int32_t line[PLATES_PIECE];
} Youngest;

SIMD_KERNEL(rejuvenate,
            (const Ridge *ridge, int32_t first_line, float flank, float period,
             const PlaceRun *piece, int64_t count, Youngest *youngest),
            (ridge, first_line, flank, period, piece, count, youngest)) {
    const float origin_x = (float)ridge->origin.x, origin_y = (float)ridge->origin.y;
    const float axis_x = (float)ridge->axis.x, axis_y = (float)ridge->axis.y,
                axis_z = (float)ridge->axis.z;
    const float first = (float)ridge->first, per_step = (float)(1 / ridge->step);
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float x = eastward(origin_x, piece->along[0][i], period),
                    y = piece->along[1][i] - origin_y, z = piece->along[2][i];
        const int32_t line = (int32_t)clamp_f(
            (x * axis_x + y * axis_y + z * axis_z - first) * per_step, 0, LINES - 1);
        const float dx = x - ridge->crest[0][line], dy = y - ridge->crest[1][line],
                    dz = z - ridge->crest[2][line];
        const float far = period * max_f(fabsf(x) - FAR_SIDE, 0);
        const float distance =
            sqrtf(dx * dx + dy * dy + dz * dz) + far / (0.501F - fabsf(period * x));
        const float age = distance / flank;
        const bool is_younger = age < youngest->age[i];
        youngest->distance[i] = is_younger ? distance : youngest->distance[i];
        youngest->line[i] = is_younger ? first_line + line : youngest->line[i];
        youngest->age[i] = min_f(age, youngest->age[i]);
    }
}

/* Abyssal hills are long ridges that were raised at the crest, and lie along it. */
static float hills_at(uint32_t segment, float spacings) {
    const int32_t knot = floor_i32(spacings);
    return 2 * lerp_f(hash_unit(hash_along(segment, knot)),
                      hash_unit(hash_along(segment, knot + 1)),
                      smoothstep_f(0, 1, spacings - (float)knot)) -
           1;
}

static float depth_at_m(const Ridge *ridges, const Youngest *youngest, int64_t i, float hill,
                        float crags) {
    if (youngest->age[i] == INFINITY)
        return CREST_M + SINKING_M;
    const Ridge *ridge = &ridges[youngest->line[i] / LINES];
    const int32_t line = youngest->line[i] % LINES;
    const float age = youngest->age[i] / sqrtf(1 + youngest->age[i] * youngest->age[i]);
    const float bare = 1 - age; /* sediment buries the old */
    return CREST_M + SINKING_M * sqrtf(age + CREST_AGE * bare) +
           bare *
               (FRACTURE_M * ridge->fracture[line] * max_f(1 + 0.5F * crags, 0) + CRAGS_M * crags +
                bare * HILLS_M * hills_at(ridge->segment[line], youngest->distance[i] / hill));
}

static int pair_of(const Tectonics *t, const PlateContact *contact) {
    const int64_t a = contact->a - t->plates, b = contact->b - t->plates;
    return (int)(min_i64(a, b) * PLATES_MAX + max_i64(a, b));
}

static Status trace_ridges(const Tectonics *t, const Frame *frame, const List *contacts, Pool *pool,
                           List *ridges) {
    const PlateContact *all = contacts->items;
    bool *spreads = POOL_ARRAY(pool, bool, PLATES_MAX *PLATES_MAX);
    PlateContact *own = POOL_ARRAY(pool, PlateContact, contacts->count);
    Ridge *ridge = POOL_ARRAY(pool, Ridge, 1);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < contacts->count; i++)
        spreads[pair_of(t, &all[i])] |= is_spreading(&all[i]);
    for (int pair = 0; pair < PLATES_MAX * PLATES_MAX; pair++) {
        int64_t count = 0;
        for (int64_t i = 0; spreads[pair] && i < contacts->count; i++)
            if (pair_of(t, &all[i]) == pair && is_spreading(&all[i]))
                own[count++] = all[i];
        if (!count)
            continue;
        memset(ridge, 0, sizeof *ridge);
        find_axis(frame, own, count, ridge);
        cut_segments(t, frame, own, count, hash_along(t->ridge_seed, pair), ridge);
        LIST_PUSH(ridges, Ridge, *ridge);
    }
    return list_status(ridges);
}

static void sink_piece(const Tectonics *t, const Places *places, const List *ridges,
                       const Fractal *noises, int64_t x, int64_t y, float *depth_m) {
    const Frame *frame = places->frame;
    const int64_t count = min_i64(PLATES_PIECE, frame->width - x);
    const Ridge *all = ridges->items;
    PlaceRun piece;
    Youngest youngest = {0};
    places_read(places, x, y, count, &piece);
    float crags[PLATES_PIECE] = {0};
    for (int axis = 0; axis < 3 && t->bends[axis]; axis++)
        fractal_add_row(&noises[axis], (double)x + 0.5, (double)y + 0.5, 1, count,
                        WOBBLE * t->spacing, piece.along[axis]);
    fractal_add_row(&noises[CRAGS], (double)x + 0.5, (double)y + 0.5, 1, count, 1, crags);
    for (int64_t i = 0; i < count; i++)
        youngest.age[i] = INFINITY;
    for (int32_t r = 0; r < ridges->count; r++)
        rejuvenate(&all[r], r * LINES,
                   t->spacing * (float)(SLOW_FLANK + FLANK_PER_SPEED * all[r].speed),
                   period_of(frame), &piece, count, &youngest);
    const float hill = max_f(HILL_SPACING * t->spacing, 2 / (float)frame->width);
    for (int64_t i = 0; i < count; i++)
        depth_m[y * frame->width + x + i] =
            depth_at_m(all, &youngest, i, hill, clamp_f(crags[i], -3, 3));
}

Status ridges_sink(const Tectonics *t, const Frame *frame, const List *contacts, float *depth_m) {
    Pool pool = {0};
    List ridges = {0};
    Places places;
    Fractal noises[NOISES];
    for (int32_t n = 0; n < NOISES; n++)
        noises[n] = fractal_make(frame,
                                 (n == CRAGS ? CRAG_WAVELENGTH : WOBBLE_WAVELENGTH) * t->spacing *
                                     (double)frame->width,
                                 3, n == CRAGS ? 0.9 : 0.4, hash_along(t->ridge_seed, -1 - n));
    Status status = places_make(t, frame, &pool, &places);
    if (!status.failed)
        status = trace_ridges(t, frame, contacts, &pool, &ridges);
    PARALLEL_FOR(y, 0, status.failed ? 0 : frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x += PLATES_PIECE)
            sink_piece(t, &places, &ridges, noises, x, y, depth_m);
    list_free(&ridges);
    pool_free(&pool);
    return status;
}
