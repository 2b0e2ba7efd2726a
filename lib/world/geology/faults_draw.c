/* Every class reads the same endless sequence of candidates, as far as its density asks, and keeps
 * those that fall on it. So more faults are the same ones and others, and repainting moves none. */
#include "world/geology/faults.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/fractal.h"
#include "world/geology/scale.h"

enum { SET_SIZE = 3, STREAM_SETS = 0xfa0, STREAM_GRAIN, STREAM_WIGGLE };

/* Limits that keep a slip in the legend from taking hours. */
enum { MAX_CANDIDATES = 10000000, MAX_FAULTS = 200000, MAX_OVERLAP = 100, MAX_STEPS = 4096 };

#define USUAL_FOOTWALL_M 6000
#define HILLSLOPE_FLANK_M 750 /* a narrower flank has no room for valleys */
#define LEAST_FLANK_CELLS 6
#define GRAIN_SWING 0.3    /* radians: the standard deviation of the strike over the world */
#define WIGGLE_SHARE 0.055 /* of the footwall's width: salients and bays in a range front */

typedef struct {
    const FaultOptions *options;
    const Frame *frame;
    const uint8_t *classes, *land;
    uint32_t seed;
    double grain_radians;
    Fractal grain;
} Draw;

void faults_suit_flanks(const Frame *frame, FaultClass *class) {
    /* A small world keeps the usual width if it has room: on a long fault, less looks ruled. */
    const double widest_m = fmax(suited_length_m(frame, USUAL_FOOTWALL_M, LEAST_FLANK_CELLS),
                                 fmin(USUAL_FOOTWALL_M, world_size_m(frame) / 4));
    const double narrowest_m = fmax(HILLSLOPE_FLANK_M, LEAST_FLANK_CELLS * frame->cell_m);
    if (isnan(class->footwall_m))
        class->footwall_m = fmin(widest_m, fmax(class->length_m / 2, narrowest_m));
    if (isnan(class->hanging_wall_m))
        class->hanging_wall_m = class->footwall_m * 2 / 3;
}

static Vec3 point_of(const Frame *frame, const Fault *fault) {
    return (Vec3){fault->x - 0.5 - (double)frame->column, fault->y - 0.5 - (double)frame->row, 0};
}

Chart fault_chart(const Frame *globe, const Fault *fault) {
    return chart_about(globe, sphere_direction_at(globe, point_of(globe, fault)),
                       frame_of_world(1, 1, globe->cell_m, false));
}

Vec2 fault_place(const Frame *frame, const Fault *fault, double along, double right) {
    if (!frame->sphere)
        return (Vec2){fault->x + along * fault->east - right * fault->south,
                      fault->y + along * fault->south + right * fault->east};
    const Chart chart = fault_chart(frame, fault);
    const Vec2 offset = vec2_turn((Vec2){along, right}, (Vec2){fault->east, fault->south});
    const Vec3 point = sphere_point(frame, chart_direction(&chart, offset));
    return (Vec2){
        seam_nearest(point.x + 0.5 + (double)frame->column, fault->x, frame_turn_cells(frame)),
        point.y + 0.5 + (double)frame->row};
}

/* The next of a stream of numbers between `low` and `high`. */
static double roll(uint32_t *state, double low, double high) {
    *state = hash_mix(*state + 0x9e3779b9U);
    return low + (high - low) * hash_unit(*state);
}

static double noise_at(const Frame *frame, const Fractal *noise, double x, double y) {
    return fractal_at(noise, frame->wrap ? seam_wrap(x, frame_turn_cells(frame)) : fabs(x), y);
}

static void aim(const Draw *draw, double turn, Fault *fault) {
    const double strike = draw->grain_radians + turn +
                          GRAIN_SWING * noise_at(draw->frame, &draw->grain, fault->x, fault->y);
    fault->east = portable_sin(strike);
    fault->south = -portable_cos(strike);
}

/* Sets follow Roberts's R2 sequence, which covers the world evenly at any length. */
static void place_set(const Draw *draw, int64_t set, uint32_t *state, Fault *fault) {
    const Frame *frame = draw->frame;
    const double stray = 0.35 / sqrt((double)set + 1); /* enough to hide the sequence's lattice */
    const double x = hash_unit(draw->seed) + (double)set * 0.7548776662466927;
    const double y = hash_unit(hash_mix(draw->seed)) + (double)set * 0.5698402909980532;
    fault->x = seam_wrap(x + roll(state, -stray, stray), 1) * (double)frame->world_width;
    const double south = seam_wrap(y + roll(state, -stray, stray), 1); /* by area */
    fault->y =
        (frame->sphere ? angle_deg(2 * sqrt(south * (1 - south)), 1 - 2 * south) / 180 : south) *
        (double)frame->world_height;
}

/* A set is a master fault, one beyond its hanging wall and one behind its footwall, staggered. In
 * half the sets the second faces the master across a graben. */
static Fault candidate(const Draw *draw, const FaultClass *class, int64_t index) {
    const Frame *frame = draw->frame;
    const double length = class->length_m / frame->cell_m;
    const int32_t set = (int32_t)(index / SET_SIZE), member = (int32_t)(index % SET_SIZE);
    uint32_t shared = hash_at(draw->seed, SET_SIZE, set), own = hash_at(draw->seed, member, set);
    Fault fault = {.half_length = (float)(length / 2 * roll(&own, 0.75, 1.25)),
                   .footwall = (float)(class->footwall_m / frame->cell_m),
                   .hanging_wall = (float)(class->hanging_wall_m / frame->cell_m),
                   .throw_mm_yr = (float)(class->throw_m / draw->options->duration_myr / 1000),
                   .bend = (float)roll(&shared, -0.35, 0.35)};
    place_set(draw, set, &shared, &fault);
    double turn = roll(&shared, 0, 1) < 0.5 ? 0 : PI;
    if (member > 0) {
        const bool is_graben = member == 1 && roll(&shared, 0, 1) < 0.5;
        const double along = length * roll(&own, -1, 1) * (is_graben ? 0.2 : 0.7);
        const double right = is_graben ? -fault.hanging_wall * roll(&own, 0.55, 0.95)
                                       : (fault.footwall + fault.hanging_wall) *
                                             roll(&own, 0.55, 0.9) * (member == 1 ? -1 : 1);
        aim(draw, turn, &fault);
        const Vec2 middle = fault_place(frame, &fault, along, right);
        fault.x = seam_wrap(middle.x, (double)frame->world_width);
        fault.y = seam_wrap(middle.y, (double)frame->world_height);
        turn += is_graben ? PI : 0;
        fault.bend *= is_graben ? -1 : 1;
    }
    aim(draw, turn + roll(&own, -0.12, 0.12), &fault);
    return fault;
}

static bool lies_on(const Draw *draw, const Fault *fault, int class_index) {
    const Frame *frame = draw->frame;
    const int64_t x = wrap_i64((int64_t)fault->x - frame->column, frame->world_width),
                  y = (int64_t)fault->y - frame->row;
    return x < frame->width && y >= 0 && y < frame->height && draw->land[y * frame->width + x] &&
           draw->classes[y * frame->width + x] == class_index;
}

static Status draw_class(const Draw *draw, int class_index, List *kept) {
    const FaultClass *class = &draw->options->classes[class_index];
    const Frame *frame = draw->frame;
    const double world_km2 = world_area_cells(frame) * frame->cell_m * frame->cell_m / 1e6;
    const double candidates = class->per_1000km2 * world_km2 / 1000;
    if (candidates > MAX_CANDIDATES)
        return FAIL("\"%s\" has faults at a density that would put %.3g on this world, past the "
                    "limit of %d; lower its per_1000km2",
                    class->name, candidates, MAX_CANDIDATES);
    const int64_t count = (int64_t)(candidates + hash_unit(hash_mix(~draw->seed)));
    for (int64_t i = 0; i < count && kept->count <= MAX_FAULTS; i++) {
        Fault fault = candidate(draw, class, i);
        fault.class_index = (uint8_t)class_index;
        if (lies_on(draw, &fault, class_index))
            LIST_PUSH(kept, Fault, fault);
    }
    if (kept->count > MAX_FAULTS)
        return FAIL("there would be over %d faults; lower the per_1000km2 of \"%s\"", MAX_FAULTS,
                    class->name);
    return list_status(kept);
}

static void trace(const Draw *draw, Fault *fault) {
    const Frame *frame = draw->frame;
    const double scale = fmin(fault->footwall, 2 * fault->half_length);
    const Fractal wiggle = fractal_make(frame, 1.5 * scale, 4, 0.5,
                                        hash_stream((uint64_t)draw->options->seed, STREAM_WIGGLE));
    const double at_middle = noise_at(frame, &wiggle, fault->x, fault->y);
    for (int32_t i = 0; i <= fault->steps; i++) {
        const double s = 2.0 * i / fault->steps - 1, along = s * fault->half_length;
        const Vec2 place = fault_place(frame, fault, along, 0);
        const double noise = noise_at(frame, &wiggle, place.x, place.y);
        fault->offsets[i] =
            (float)(fault->bend * along * s / 2 + WIGGLE_SHARE * scale * (noise - at_middle));
        fault->swing = max_f(fault->swing, fabsf(fault->offsets[i]));
    }
}

static Status trace_all(const Draw *draw, const List *kept, Pool *pool, Faults *faults) {
    double covered = 0;
    int64_t points = 0;
    Fault *drawn = kept->items;
    for (Fault *fault = drawn; kept->count && fault < drawn + kept->count; fault++) {
        const float length = 2 * fault->half_length;
        covered += (double)length * (fault->footwall + fault->hanging_wall);
        fault->steps =
            2 * (int32_t)clamp_f(length / max_f(fault->footwall / 16, 4), 8, MAX_STEPS / 2.0F);
        points += fault->steps + 1;
    }
    const double overlap = covered / (double)frame_cells(draw->frame);
    if (overlap > MAX_OVERLAP)
        return FAIL(
            "the faults would lie %.0f deep over the whole map, past the limit of %d; lower "
            "per_1000km2 or length_km",
            overlap, MAX_OVERLAP);
    *faults = (Faults){POOL_ARRAY(pool, Fault, kept->count), kept->count};
    float *offsets = POOL_ARRAY(pool, float, points);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < kept->count; i++) {
        faults->items[i] = drawn[i];
        faults->items[i].offsets = offsets;
        offsets += drawn[i].steps + 1;
    }
    PARALLEL_FOR(i, 0, faults->count, points)
        trace(draw, &faults->items[i]);
    return OK;
}

Status faults_draw(const FaultOptions *options, const Frame *frame, const uint8_t *classes,
                   const uint8_t *land, Pool *pool, Faults *faults) {
    const uint32_t grain_seed = hash_stream((uint64_t)options->seed, STREAM_GRAIN);
    const Draw draw = {
        options,
        frame,
        classes,
        land,
        hash_stream((uint64_t)options->seed, STREAM_SETS),
        PI * (isnan(options->grain_deg) ? hash_unit(grain_seed) : options->grain_deg / 180),
        fractal_make(frame, suited_length_m(frame, 70000, 64) / frame->cell_m, 1, 0, grain_seed)};
    List kept = {0};
    Status status = OK;
    for (int c = 0; c < 256 && !status.failed; c++)
        if (options->classes[c].per_1000km2 > 0)
            status = draw_class(&draw, c, &kept);
    if (!status.failed)
        status = trace_all(&draw, &kept, pool, faults);
    list_free(&kept);
    return status;
}
