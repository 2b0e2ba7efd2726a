/* Surf planes a platform into the land, and leaves a cliff where its reach ends. */
#include "base/parallel.h"
#include "world/coast/shore.h"

#define FACE_SLOPE 1.7F       /* 60 degrees at the foot, and steeper above */
#define PLATFORM_DEPTH_M 3.0F /* at the outer edge of the widest */
#define MOST_OF_THICKNESS                                                                          \
    0.2F                    /* of the land behind, so that islands and isthmuses keep their shape */
#define ROCK_EXPONENT 0.35F /* surf tells rocks apart less than rivers do */
#define RAGGEDNESS 0.55F
#define LOW_SHORE_SHARE                                                                            \
    0.3F                 /* of the retreat: waves spend themselves on the shallows off a plain */
#define BOLD_SLOPE 0.15F /* of the land behind a shore that takes their whole force */
#define SAND_SHARE 0.3F  /* of fallen rock; the rest is mud */
#define LEAST_FALL_M 0.02F
/* A river whose mouth is so much further than the shore is only passing. */
#define DETOUR_RATIO 2.0F
#define RIVER_MARGIN_CELLS 3.0F

static float weakness(const Shore *shore, int64_t cell) {
    const float *erodibility = shore->data->erodibility;
    return erodibility && !isnan(erodibility[cell])
               ? fast_pow(clamp_f(erodibility[cell], 1e-3F, 8), ROCK_EXPONENT)
               : 1;
}

/* The highest of a few points on the way inland. */
static float height_behind_m(const Shore *shore, int64_t i, float cells) {
    float height_m = 0;
    for (int part = 1; part <= 3; part++) {
        const Vec2f at = vec2f_step(shore->point[i], shore->normal[i], -cells * (float)part / 3);
        const int64_t cell = cell_near(&shore->line, shore->line.slots[i], at);
        if (cell >= 0)
            height_m = max_f(shore->data->height_m[cell], height_m);
    }
    return height_m;
}

/* Shortens a slot's retreat to spare any drawn river that is on its way to a mouth elsewhere. */
static float spare_rivers(const Shore *shore, Slot slot, float retreat) {
    const int32_t reach = (int32_t)(retreat + RIVER_MARGIN_CELLS);
    const float breadth = shore->line.tangents.breadths[slot.y];
    const int32_t columns =
        (int32_t)min_f((float)reach / breadth, (float)max_i64(reach, shore->frame->width / 2));
    for (int32_t y = -reach; shore->data->course_m && y <= reach; y++)
        for (int32_t x = -columns; x <= columns; x++) {
            const int64_t cell = frame_cell(shore->frame, slot.x + x, slot.y + y);
            if (cell < 0 || !(shore->data->course_m[cell] > 0))
                continue;
            const float apart = sqrtf(breadth * breadth * (float)x * (float)x + (float)(y * y));
            if (in_cells(shore, shore->data->course_m[cell]) > DETOUR_RATIO * (apart + 1))
                retreat = min_f(retreat, max_f(apart - RIVER_MARGIN_CELLS, 0));
        }
    return retreat;
}

static void plan_retreat(Shore *shore, float *retreat, float *room) {
    const CoastOptions *options = shore->options;
    const float full = in_cells(shore, options->retreat_m), probe = max_f(full, 1.5F);
    const Fractal coves =
        shore_noise(shore, shore->frame, NOISE_CLIFF, 14 * options->retreat_m, 5, 0.75);
    PARALLEL_FOR(i, 0, shore->line.count, shore->line.count * 16) {
        const Slot slot = shore->line.slots[i];
        const float slope =
            height_behind_m(shore, i, probe) / (probe * (float)shore->frame->cell_m);
        retreat[i] = full * shore->exposure[i] *
                     weakness(shore, frame_cell(shore->frame, slot.x, slot.y)) *
                     lerp_f(LOW_SHORE_SHARE, 1, min_f(slope / BOLD_SLOPE, 1));
        const Vec2f inland = {-shore->normal[i].x, -shore->normal[i].y};
        room[i] =
            MOST_OF_THICKNESS * shore_run(shore, i, inland, LAND, 3 * probe / MOST_OF_THICKNESS);
    }
    done_with(shore, shore->data->erodibility);
    waterline_blur(&shore->line, full / 2, retreat);
    PARALLEL_FOR(i, 0, shore->line.count, shore->line.count * 16) {
        const Slot slot = shore->line.slots[i];
        const float noise =
            (float)options->noise *
            clamp_f(fractal_at(&coves, slot.x, noise_row(shore->frame, slot.y)), -3, 1.7F);
        retreat[i] = min_f(retreat[i] * fast_exp2(RAGGEDNESS * noise), room[i]) * shore->freedom[i];
        retreat[i] = spare_rivers(shore, slot, retreat[i]);
    }
}

/* Whether a cell's steepest way down ends in the sea, or on a cell that the cliff has lowered. */
static bool drains(const Shore *shore, int64_t cell) {
    const CoastData *data = shore->data;
    for (;;) {
        int64_t around[8], lowest = cell;
        cells_around(shore->frame, cell, around);
        for (int k = 0; k < 8; k++) {
            const int64_t next = around[k];
            if (next >= 0 && data->height_m[next] < data->height_m[cell] &&
                data->land[next] != LAND)
                return true;
            if (next >= 0 && data->height_m[next] < data->height_m[lowest])
                lowest = next;
        }
        if (lowest == cell)
            return false;
        cell = lowest;
    }
}

/* A face can dip behind a neck of land that had to stay. Such cells rise until they drain, at most
 * to where they were. While this runs, the lowered cells are NEW_LAND. */
static Status mend_faces(const Shore *shore, const List *covered) {
    const CoastData *data = shore->data;
    const Covered *items = covered->items;
    List stuck = {0};
    float rise_m = LEAST_FALL_M;
    do {
        stuck.count = 0;
        List parts[PARALLEL_PARTS] = {{0}};
        PARALLEL_JOBS(covered->count)
        for (int64_t part = 0; part < PARALLEL_PARTS; part++)
            for (int64_t i = covered->count * part / PARALLEL_PARTS;
                 i < covered->count * (part + 1) / PARALLEL_PARTS; i++)
                if (data->land[items[i].cell] == NEW_LAND && !drains(shore, items[i].cell))
                    LIST_PUSH(&parts[part], Covered, items[i]);
        if (list_gather(&stuck, parts, PARALLEL_PARTS, sizeof(Covered)).failed)
            break;
        for (int64_t i = 0; i < stuck.count; i++) {
            const Covered *at = (const Covered *)stuck.items + i;
            data->height_m[at->cell] = min_f(data->height_m[at->cell] + rise_m, at->old_m);
            data->land[at->cell] = data->height_m[at->cell] < at->old_m ? NEW_LAND : LAND;
        }
        rise_m *= 2;
    } while (stuck.count);
    return list_end(&stuck);
}

static float cut_height_m(const Shore *shore, float reach, const Covered *at) {
    const float inside = at->inside, old_m = shore->data->height_m[at->cell];
    const float full = in_cells(shore, shore->options->retreat_m);
    if (shore->data->land[at->cell] == SEA)
        return inside > 0 ? min_f(old_m, -SHALLOWEST_M - PLATFORM_DEPTH_M * inside / full) : old_m;
    if (inside > 0) /* this land had to stay, and stands as a stack or a neck */
        return old_m;
    const float face_m =
        LEAST_FALL_M - FACE_SLOPE * (float)shore->frame->cell_m * inside / (1 + inside / reach);
    return face_m < old_m && !shore_is_fixed(shore, at->cell) ? face_m : old_m;
}

static Status cut(Shore *shore, float reach, List *covered) {
    const CoastData *data = shore->data;
    TRY(discs_cover(&shore->line.tangents, shore->discs, shore->line.count, reach, NULL, covered));
    Covered *items = covered->items;
    TRY(shore_move(shore, covered, SEA, 0, &shore->report->lost_cells));
    /* A cell's test reads its neighbours, so the new heights wait in old_m until all are known. */
    PARALLEL_FOR(i, 0, covered->count, covered->count)
        items[i].old_m = cut_height_m(shore, reach, &items[i]);
    PARALLEL_FOR(i, 0, covered->count, covered->count) {
        const int64_t cell = items[i].cell;
        const float new_m = items[i].old_m;
        items[i].old_m = data->height_m[cell];
        data->height_m[cell] = new_m;
        if (data->land[cell] != SEA && new_m < items[i].old_m)
            data->land[cell] = NEW_LAND;
    }
    TRY(mend_faces(shore, covered));
    int64_t fallen_um = 0;
    PARALLEL_CELLS_WITH(covered->count, reduction(+ : fallen_um))
    for (int64_t i = 0; i < covered->count; i++) {
        data->land[items[i].cell] = data->land[items[i].cell] != SEA;
        if (data->height_m[items[i].cell] < items[i].old_m)
            fallen_um += llround(1e6 * breadth_at(shore, items[i].cell) *
                                 ((double)items[i].old_m - data->height_m[items[i].cell]));
    }
    shore->report->cliffs_m3 = 1e-6 * (double)fallen_um * cell_area_m2(shore);
    return OK;
}

/* Shares the fallen rock's sand among the slots, by the wedge that each was to cut. */
static void supply_sand(Shore *shore, const float *wedge_m3) {
    double total_m3 = 0;
    for (int64_t i = 0; i < shore->line.count; i++)
        total_m3 += wedge_m3[i];
    /* The wedges are an estimate. Scaling them only when they overstate by far keeps sand local. */
    const float share = (float)fmin(SAND_SHARE, shore->report->cliffs_m3 / fmax(total_m3, 1e-30));
    for (int64_t i = 0; i < shore->line.count; i++)
        shore->sand_m3[i] += share * wedge_m3[i];
}

Status surf_cut_cliffs(Shore *shore) {
    if (!(shore->options->retreat_m > 0))
        return OK;
    float *retreat = POOL_ARRAY(&shore->pool, float, shore->line.count);
    float *spare = POOL_ARRAY(&shore->pool, float, shore->line.count);
    TRY(pool_status(&shore->pool));
    plan_retreat(shore, retreat, spare);
    PARALLEL_CELLS(shore->line.count)
    for (int64_t i = 0; i < shore->line.count; i++) {
        shore->discs[i] = (Disc){shore->line.slots[i], shore->point[i], retreat[i]};
        spare[i] = height_behind_m(shore, i, retreat[i]) / 2 * retreat[i] * shore->length[i] *
                   (float)cell_area_m2(shore);
        shore->point[i] = vec2f_step(shore->point[i], shore->normal[i], -retreat[i]);
    }
    List covered = {0};
    const Status status =
        cut(shore, max_f(1.5F * in_cells(shore, shore->options->retreat_m), 2), &covered);
    list_free(&covered);
    supply_sand(shore, spare);
    return status;
}
