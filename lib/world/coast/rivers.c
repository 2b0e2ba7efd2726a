/* What the rivers bring, and which of them bring enough for a delta. */
#include <float.h>

#include "world/coast/deposit.h"

#define SAND_SHARE 0.2F  /* of a river's load that joins the drift */
#define DELTA_SHARE 0.7F /* of the load that a delta keeps, were there no waves */
/* Waves carry off about as much as would lie this deep on a square whose side is the drift's range,
 * and a mouth keeps little unless its river brings more. */
#define CALM_SWEEP_M 80.0F
#define EXPOSED_SWEEP_M 400.0F
#define FULL_DRIFT_M 1200.0F /* a shorter drift also sweeps less deep */
#define LEAST_DELTA_CELLS 3
#define LEAST_DELTA_SHARE 0.6F /* of the drift's range, or of the longest if that is less */
#define FAN_FILL 0.8F          /* of its half circle that a delta and its front take up */

enum { LEAST_MOUTH_SLOTS = 4, FAN_RAYS = 5 };

static float sides_of(const Shore *shore, int64_t cell) {
    int64_t around[8];
    cells_around(shore->frame, cell, around);
    float sides = 0;
    for (int k = 0; k < 8; k += 2)
        sides += around[k] >= 0 && !shore->data->old_land[around[k]];
    return sides;
}

static float yield_m3(const Shore *shore, int64_t cell) {
    return clamp_f(shore->data->discharge_m3_yr[cell], 0, 1e20F) *
           (float)shore->options->river_yield_m;
}

/* A shore cell's discharge is shared among its slots. A drawn river's mouth may meet the sea at a
 * corner alone, and then shares all its load between the two slots there. */
static float load_m3(const Shore *shore, Slot slot) {
    const float *course_m = shore->data->course_m;
    const int64_t cell = frame_cell(shore->frame, slot.x, slot.y);
    float load = yield_m3(shore, cell) / sides_of(shore, cell);
    for (int turn = 2; course_m && turn < 8; turn += 4) {
        const int k = (slot.side + turn) % 8;
        const int64_t mouth =
            frame_cell(shore->frame, slot.x + neighbour_east(k), slot.y + neighbour_south(k));
        if (mouth >= 0 && in_cells(shore, course_m[mouth]) < 1 && course_m[mouth] > 0 &&
            sides_of(shore, mouth) == 0)
            load += yield_m3(shore, mouth) / 2;
    }
    return load;
}

/* The radius of the half circle of sea that `volume_m3` would fill. */
static float delta_length(const Shore *shore, int64_t i, float volume_m3, float longest) {
    static const Vec2f fan[FAN_RAYS] = {
        {0.31F, -0.95F}, {0.81F, -0.59F}, {1, 0}, {0.81F, 0.59F}, {0.31F, 0.95F}};
    const float wedge_m2 = FAN_FILL * (float)(PI / FAN_RAYS * cell_area_m2(shore));
    float radius = 0;
    while (volume_m3 > 0 && radius < longest) {
        radius++;
        for (int r = 0; r < FAN_RAYS; r++) {
            const Vec2f at =
                vec2f_step(shore->point[i], vec2f_turn(shore->normal[i], fan[r]), radius);
            volume_m3 -= wedge_m2 * radius * (depth_near_m(shore, i, at) + BERM_M);
        }
    }
    return min_f(radius - 1, longest);
}

/* Whether a slot has the greatest load within `slots` of it. The first of equals has. */
static bool is_greatest(const Chain *chain, const float *load, int64_t i, int64_t slots) {
    for (int64_t step = 1; step <= min_i64(slots, chain->count / 2); step++) {
        const int64_t behind = chain_along(chain, i, -step);
        if ((behind != i && load[behind] >= load[i]) || load[chain_along(chain, i, step)] > load[i])
            return false;
    }
    return true;
}

static void find_mouths(Shore *shore, const Chain *chain, const float *load) {
    const float longest = in_cells(shore, shore->options->delta_m);
    const float drift_m = (float)shore->options->drift_m;
    const float least =
        max_f(LEAST_DELTA_CELLS, LEAST_DELTA_SHARE * min_f(longest, in_cells(shore, drift_m)));
    /* A river that is routed in many directions arrives over a stretch of shore. */
    const int64_t mouth_slots =
        min_i64(max_i64(LEAST_MOUTH_SLOTS, (int64_t)(least / 4)), (chain->count - 1) / 2);
    for (int64_t i = chain->first; i < chain->first + chain->count; i++) {
        if (shore->freedom[i] < 0.9F || !is_greatest(chain, load, i, (int64_t)(2 * least)))
            continue;
        float volume_m3 = 0;
        for (int64_t step = -mouth_slots; step <= mouth_slots; step++)
            volume_m3 += load[chain_along(chain, i, step)];
        const float swept_m3 = drift_m * drift_m * min_f(drift_m / FULL_DRIFT_M, 1) *
                               lerp_f(CALM_SWEEP_M, EXPOSED_SWEEP_M, shore->exposure[i]);
        volume_m3 *= DELTA_SHARE * (volume_m3 / max_f(volume_m3 + swept_m3, FLT_MIN));
        const float open = shore_run(shore, i, shore->normal[i], SEA, longest / MOST_OF_WATER);
        const float length = delta_length(shore, i, volume_m3, MOST_OF_WATER * open);
        if (length >= least)
            LIST_PUSH(&shore->mouths, Mouth, (Mouth){chain, i, length});
    }
}

/* No cliff or beach forms behind a delta. */
static void shelter(Shore *shore, Mouth mouth) {
    const int64_t slots = (int64_t)(FLANK_SLOTS * mouth.length) + 2;
    for (int64_t step = -slots; step <= slots; step++) {
        float *freedom = &shore->freedom[chain_along(mouth.chain, mouth.slot, step)];
        *freedom = min_f(*freedom, smoothstep_f(0.2F, 0.9F, fabsf((float)step) / (float)slots));
    }
}

void rivers_measure(Shore *shore) {
    for (int64_t i = 0; shore->data->discharge_m3_yr && i < shore->line.count; i++)
        shore->sand_m3[i] = load_m3(shore, shore->line.slots[i]);
    done_with(shore, shore->data->discharge_m3_yr);
}

Status rivers_supply(Shore *shore) {
    if (!shore->data->discharge_m3_yr)
        return OK;
    const float *load = shore->sand_m3;
    for (int64_t c = 0; c < shore->line.chain_count; c++)
        find_mouths(shore, &shore->line.chains[c], load);
    for (int64_t m = 0; m < shore->mouths.count; m++)
        shelter(shore, ((const Mouth *)shore->mouths.items)[m]);
    for (int64_t i = 0; i < shore->line.count; i++) {
        shore->report->rivers_m3 += load[i];
        shore->sand_m3[i] = SAND_SHARE * load[i];
    }
    return list_status(&shore->mouths);
}
