/* Which craters there are, and the order that they strike in. */
#include "base/hash.h"
#include "base/parallel.h"
#include "grid/sphere.h"
#include "world/geology/impact.h"

enum { USE_CRATERS = 710, USUAL_COUNT = 60, MAX_TOGETHER = 32 };

#define EARTH_COMPLEX_M 4000.0
#define USUAL_HALF_LIFE_MYR 20.0
#define USUAL_OLDEST_HALF_LIVES 3.0

double craters_widest_m(const Frame *frame) {
    return frame->wrap ? frame_world_width_m(frame) / (frame->sphere ? 4 : 3)
                       : fmax(frame_world_width_m(frame), frame_world_height_m(frame));
}

static double world_m2(const Frame *frame) {
    return frame_world_width_m(frame) * frame_world_height_m(frame) * (frame->sphere ? 2 / PI : 1);
}

/* The line with this share of the world's area to its south. */
static double north_of_share_m(const Frame *frame, double share) {
    if (frame->sphere)
        share = 0.5 + angle_deg(2 * share - 1, 2 * sqrt(share * (1 - share))) / 180;
    return frame_world_height_m(frame) * share;
}

void craters_settle(CraterOptions *o, const Frame *frame) {
    const double area_m2 = world_m2(frame), size_m = sqrt(area_m2);
    if (isnan(o->per_1000km2))
        o->per_1000km2 = USUAL_COUNT / (area_m2 / 1e9);
    if (isnan(o->diameter_m[0])) {
        o->diameter_m[0] = fmin(size_m / 60, craters_widest_m(frame));
        o->diameter_m[1] = fmin(size_m / 7, craters_widest_m(frame));
    }
    if (isnan(o->complex_m))
        o->complex_m = fmin(EARTH_COMPLEX_M, size_m / 16);
    if (isnan(o->half_life_myr))
        o->half_life_myr = USUAL_HALF_LIFE_MYR;
    if (isnan(o->oldest_myr))
        o->oldest_myr = USUAL_OLDEST_HALF_LIVES * crater_half_life_myr(o, o->diameter_m[0]);
}

Status craters_draw(const CraterOptions *o, const Frame *frame, List *craters) {
    const uint32_t seed = hash_stream((uint64_t)o->seed, USE_CRATERS);
    const double count = floor(o->per_1000km2 * world_m2(frame) / 1e9 + 0.5);
    if (count > CRATERS_MAX)
        return FAIL("that density is %.3g craters, and the most is %d; lower --per-1000km2", count,
                    CRATERS_MAX);
    const double rarest = portable_pow(o->diameter_m[0] / o->diameter_m[1], o->size_exponent);
    for (int32_t i = 0; i < (int32_t)count; i++) {
        const double larger = 1 - (1 - rarest) * hash_unit(hash_at(seed, i, 2));
        LIST_PUSH(craters, Crater,
                  (Crater){frame_world_width_m(frame) * hash_unit(hash_at(seed, i, 0)),
                           north_of_share_m(frame, hash_unit(hash_at(seed, i, 1))),
                           o->diameter_m[0] * portable_pow(larger, -1 / o->size_exponent),
                           o->oldest_myr * hash_unit(hash_at(seed, i, 3))});
    }
    return list_status(craters);
}

static int oldest_first(const void *first, const void *second) {
    const Crater *a = first, *b = second;
    if (a->age_myr != b->age_myr)
        return COMPARE(b->age_myr, a->age_myr);
    if (a->diameter_m != b->diameter_m)
        return COMPARE(b->diameter_m, a->diameter_m);
    return a->x_m != b->x_m ? COMPARE(a->x_m, b->x_m) : COMPARE(a->y_m, b->y_m);
}

static bool windows_meet(const Frame *frame, const Crater *a, const Crater *b) {
    const double reach_m = CRATER_REACH * (a->diameter_m + b->diameter_m) / 2 +
                           2 * (IMPACT_MARGIN + 2) * frame->cell_m;
    if (frame->sphere) /* a chart is square, and is read out to its corners */
        return frame_distance_m(frame, crater_point(frame, a), crater_point(frame, b)) <
               2 * reach_m;
    const double east_m = fabs(a->x_m - b->x_m);
    return fabs(a->y_m - b->y_m) < reach_m &&
           (east_m < reach_m || (frame->wrap && frame_world_width_m(frame) - east_m < reach_m));
}

/* How many of the next craters can strike at once, since their windows share no cell. */
static int count_apart(const Frame *frame, const Crater *craters, int64_t left) {
    int count = 1;
    for (; count < min_i64(left, MAX_TOGETHER); count++)
        for (int earlier = 0; earlier < count; earlier++)
            if (windows_meet(frame, &craters[earlier], &craters[count]))
                return count;
    return count;
}

Status craters_strike(const CraterOptions *options, const Frame *frame, const uint8_t *land,
                      List *craters, float *height, CraterReport *report) {
    list_sort(craters, sizeof(Crater), oldest_first);
    const bool has_sea = land && memchr(land, 0, (size_t)frame_cells(frame));
    const Target target = {options, frame, land, has_sea, height};
    *report = (CraterReport){0};
    for (int64_t first = 0, count; first < craters->count; first += count) {
        const Crater *next = (const Crater *)craters->items + first;
        Status results[MAX_TOGETHER];
        CraterReport reports[MAX_TOGETHER] = {{0}};
        count = count_apart(frame, next, craters->count - first);
        PARALLEL_JOBS(count > 1 ? frame_cells(frame) : 0)
        for (int64_t i = 0; i < count; i++)
            results[i] = impact_strike(&target, &next[i], &reports[i]);
        for (int64_t i = 0; i < count; i++) {
            TRY(results[i]);
            report->made += reports[i].made;
            report->held_floors += reports[i].held_floors;
        }
    }
    return OK;
}
