/* The level at which sand lies between the dunes, and the room that dunes have on it. Lengths are
 * in spacings of the main ridges. */
#include "base/parallel.h"
#include "field/blur.h"
#include "field/distance.h"
#include "world/wind/field.h"
#include "world/wind/scour.h"

#define BURIAL 0.55    /* the deviation of the blur: smaller relief is buried */
#define SHEET 0.025F   /* the depth of sand under the dunes, where there is plenty */
#define CLIMB 0.22F    /* a ramp stands this much further out from a slope that faces the wind */
#define BANK 0.6       /* the width over which sand rises from water */
#define SCOURED_M 0.4F /* scarce sand stays only in hollows that are deeper than this */
#define LOWEST_SHARE 0.75F /* of their full height, for dunes in a region of low ones */
#define HEART 1.2          /* the deviation of the blur by which giants are kept from edges */
#define HEART_BANKS 3.2F   /* and the banks' widths over which they rise from water */
#define REGION_SPACINGS 6.0
#define BAY_SPACINGS 1.3

/* Supplies from which sand fills hollows and banks up, and from which it covers the floor. */
#define RAMPS_FROM 0.2F
#define SHEET_FROM 0.55F
#define HEART_FROM 0.6F   /* and from which there can be draa */
#define SUPPLY_SPAN 0.45F /* how much more each takes to be complete */

/* Slopes between which dunes give way to a ramp, and between which a ramp is shed. */
#define DUNES_UP_TO 0.07F
#define RAMP_FROM 0.3F
#define RAMP_UP_TO 0.55F

enum { STREAM_HEIGHTS = 0xd00f0, STREAM_BAYS };

typedef struct {
    float *smooth_m;            /* the ground, blurred */
    float *to_water, *to_other; /* cells to water, and to dunes of another form */
    float *heights, *bays;      /* noise */
    float *sheet_m, *heart;     /* the depth of the sheet; and 1 where dunes have sand and room */
    float spacing_m, bank;      /* the last in cells */
    Vec2 downwind[GRID_MAX_LABELS];
} SandLie;

static Status smooth_ground(const SandField *field, float *smooth_m, float *weight) {
    const Frame *frame = &field->frame;
    const float *height_m = field->work->setting->ground.height;
    PARALLEL_CELLS(field->cells)
    for (int64_t i = 0; i < field->cells; i++) {
        weight[i] = field->on_map[i] >= 0;
        smooth_m[i] = field->on_map[i] >= 0 ? height_m[field->on_map[i]] : 0;
    }
    const double sigma = BURIAL * field->spacing_m / frame->cell_m;
    return blur_frame_weighted(frame, smooth_m, weight, sigma);
}

static bool meets_other_form(const SandField *field, int64_t cell) {
    const uint8_t *form = field->work->erg->form;
    const uint8_t own = field->on_map[cell] < 0 ? 0 : form[field->on_map[cell]];
    for (int k = 0; own && k < NEIGHBOURS; k += 2) {
        const int64_t next = frame_neighbour(&field->frame, cell, k);
        const uint8_t other = next < 0 || field->on_map[next] < 0 ? 0 : form[field->on_map[next]];
        if (other && other != own)
            return true;
    }
    return false;
}

static Status measure_distances(const SandField *field, const SandLie *lie, uint8_t *mask) {
    const float reach = CLEAR_CELLS + HEART_BANKS * lie->bank;
    PARALLEL_CELLS(field->cells)
    for (int64_t i = 0; i < field->cells; i++)
        mask[i] = field->on_map[i] < 0 || field->work->wet[field->on_map[i]];
    TRY(distance_to_mask(&field->frame, mask, reach, lie->to_water));
    const bool has_others = field->work->erg->form_count > 2;
    PARALLEL_CELLS(field->cells)
    for (int64_t i = 0; i < field->cells; i++)
        mask[i] = has_others && meets_other_form(field, i);
    return distance_to_mask(&field->frame, mask, reach, lie->to_other);
}

static Vec2f slope_at(const SandField *field, const float *height_m, int64_t x, int64_t y) {
    const Frame *frame = &field->frame;
    const float per_m = 0.5F / (float)frame->cell_m;
    return (Vec2f){per_m / field->breadths[y] *
                       (height_m[frame_nearest_cell(frame, x + 1, y)] -
                        height_m[frame_nearest_cell(frame, x - 1, y)]),
                   per_m * (height_m[frame_nearest_cell(frame, x, y - 1)] -
                            height_m[frame_nearest_cell(frame, x, y + 1)])};
}

static void settle_cell(const SandField *field, const SandLie *lie, int64_t x, int64_t y) {
    const int64_t i = y * field->frame.width + x, cell = field->on_map[i];
    Erg *erg = field->work->erg;
    if (cell < 0 || !erg->form[cell] || lie->to_water[i] <= CLEAR_CELLS)
        return;
    const float ashore = (lie->to_water[i] - CLEAR_CELLS) / lie->bank;
    const float apart = smoothstep_f(1, 1 + 0.7F * lie->bank, lie->to_other[i]);
    const Vec2f slope = slope_at(field, lie->smooth_m, x, y);
    const Vec2 wind = lie->downwind[erg->form[cell]];
    const float steepness = sqrtf(slope.x * slope.x + slope.y * slope.y);
    const float held = 1 - smoothstep_f(RAMP_FROM, RAMP_UP_TO, steepness);
    const float ground_m = erg->floor_m[cell], supply = erg->supply[cell];
    const float facing = apart * (float)(slope.x * wind.x + slope.y * wind.y);
    const float ramp_m = (lie->smooth_m[i] + lie->spacing_m * CLIMB * facing - ground_m) *
                         smoothstep_f(RAMPS_FROM, RAMPS_FROM + SUPPLY_SPAN, supply) *
                         smoothstep_f(0, 1, ashore);
    /* The sheet stands back from water in bays, so that the dunes' own feet make its edge. */
    const float bay = smoothstep_f(-1.5F, 1.5F, lie->bays[i]);
    const float sheet_m = SHEET * lie->spacing_m *
                          smoothstep_f(SHEET_FROM, SHEET_FROM + SUPPLY_SPAN, supply) *
                          smoothstep_f(0, 1.2F, ashore - 0.8F * bay);
    erg->floor_m[cell] = ground_m - SCOURED_M + held * ramp_m;
    lie->sheet_m[i] = held * sheet_m;
    const float size = lerp_f(LOWEST_SHARE, 1, smoothstep_f(-1.5F, 1, lie->heights[i])) * apart *
                       smoothstep_f(0, 0.9F, ashore - 0.3F * bay) *
                       (1 - smoothstep_f(DUNES_UP_TO, RAMP_FROM, steepness));
    erg->room[cell] = lerp_f(ERG_SHEET_ROOM, 1, size) * min_f(5 * ashore, 1) * min_f(3 * held, 1);
    const bool is_steady = erg->forms[erg->form[cell]].variability < LINEAR_FROM;
    lie->heart[i] = size * (is_steady ? smoothstep_f(HEART_FROM, HEART_FROM + 0.3F, supply) : 1);
}

/* Giants need room on all sides. They gather the sheet into themselves, and leave bare flats. */
static Status find_heart(const SandField *field, const SandLie *lie) {
    const Frame *frame = &field->frame;
    Erg *erg = field->work->erg;
    TRY(blur_frame(frame, lie->heart, HEART * field->spacing_m / frame->cell_m));
    PARALLEL_CELLS(field->cells)
    for (int64_t i = 0; i < field->cells; i++) {
        const int64_t cell = field->on_map[i];
        if (cell < 0 || erg->room[cell] == 0)
            continue;
        const float clear = min_f(lie->to_water[i], lie->to_other[i]) - CLEAR_CELLS;
        const float heart = smoothstep_f(0.35F, 0.84F, lie->heart[i]) *
                            smoothstep_f(0, HEART_BANKS * lie->bank, clear);
        erg->floor_m[cell] += lie->sheet_m[i] * (1 - smoothstep_f(0.3F, 0.9F, heart));
        erg->room[cell] +=
            (ERG_DRAA_ROOM - 1) * heart * smoothstep_f(ERG_SHEET_ROOM, 0.8F, erg->room[cell]);
    }
    return OK;
}

Status sand_field_floor(SandField *field) {
    Pool *pool = &field->pool;
    const int64_t cells = field->cells;
    const Erg *erg = field->work->erg;
    SandLie lie = {POOL_ARRAY(pool, float, cells),
                   POOL_ARRAY(pool, float, cells),
                   POOL_ARRAY(pool, float, cells),
                   POOL_ARRAY(pool, float, cells),
                   POOL_ARRAY(pool, float, cells),
                   POOL_ARRAY(pool, float, cells),
                   POOL_ARRAY(pool, float, cells),
                   (float)field->spacing_m,
                   (float)sand_field_cells(field, field->spacing_m, BANK),
                   {{0, 0}}};
    uint8_t *mask = POOL_ARRAY(pool, uint8_t, cells);
    field->breadths = frame_row_breadths(&field->frame, pool);
    TRY(pool_status(pool));
    for (int f = 1; f < erg->form_count; f++)
        lie.downwind[f] = dune_downwind(&erg->forms[f]);
    TRY(smooth_ground(field, lie.smooth_m, lie.bays));
    TRY(measure_distances(field, &lie, mask));
    const double spacing = sand_field_cells(field, field->spacing_m, 1);
    sand_field_noise(field, REGION_SPACINGS * spacing, STREAM_HEIGHTS, lie.heights);
    sand_field_noise(field, BAY_SPACINGS * spacing, STREAM_BAYS, lie.bays);
    PARALLEL_FOR(y, 0, field->frame.height, cells)
        for (int64_t x = 0; x < field->frame.width; x++)
            settle_cell(field, &lie, x, y);
    return find_heart(field, &lie);
}
