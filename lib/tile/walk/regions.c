#include "tile/walk/regions.h"

#include "base/numeric.h"

static int compare_keys(const int64_t *a, const int64_t *b, int count) {
    for (int i = 0; i < count; i++)
        if (a[i] != b[i])
            return COMPARE(a[i], b[i]);
    return 0;
}

enum { GROUP_KEYS = 4, JUMP_KEYS = 10 };

/* The first GROUP_KEYS say which jumps compete, and the rest which of those is the easiest. */
static void find_keys(const Jump *jump, int64_t keys[JUMP_KEYS]) {
    const int64_t all[JUMP_KEYS] = {jump->from,
                                    jump->to,
                                    jump->row[0] / JUMP_BLOCK_CELLS,
                                    jump->column[0] / JUMP_BLOCK_CELLS,
                                    float_bits(jump->length_m),
                                    float_bits(fabsf(jump->height_m[1] - jump->height_m[0])),
                                    jump->row[0],
                                    jump->column[0],
                                    jump->row[1],
                                    jump->column[1]};
    memcpy(keys, all, sizeof all);
}

static int order_jumps(const Jump *a, const Jump *b, int keys) {
    int64_t of_a[JUMP_KEYS], of_b[JUMP_KEYS];
    find_keys(a, of_a);
    find_keys(b, of_b);
    return compare_keys(of_a, of_b, keys);
}

static int compare_jumps(const void *a, const void *b) {
    return order_jumps(a, b, JUMP_KEYS);
}

void jumps_thin(List *jumps) {
    list_sort(jumps, sizeof(Jump), compare_jumps);
    Jump *all = jumps->items;
    int64_t kept = 0;
    for (int64_t i = 0; i < jumps->count; i++)
        if (!kept || all[i].to < 0 || order_jumps(&all[kept - 1], &all[i], GROUP_KEYS))
            all[kept++] = all[i];
    jumps->count = kept;
}

static int compare_runs(const void *first, const void *second) {
    const OpenRun *a = first, *b = second;
    return compare_keys((int64_t[]){a->row, a->column}, (int64_t[]){b->row, b->column}, 2);
}

static int compare_regions(const void *first, const void *second) {
    const OpenPatch *a = first, *b = second;
    return compare_keys((int64_t[]){-a->cells, a->first}, (int64_t[]){-b->cells, b->first}, 2);
}

static int32_t far_end(const Regions *regions, const Jump *jump) {
    return jump->to >= 0
               ? jump->to
               : runs_owner(regions->rim.items, regions->rim.count, jump->column[1], jump->row[1]);
}

static Status number_regions(Regions *regions) {
    OpenPatch *patches = regions->patches.items;
    const Jump *joins = regions->joins.items;
    const double cell_m2 = regions->world.cell_m * regions->world.cell_m;
    for (int64_t i = 0; i < regions->joins.count; i++)
        if (far_end(regions, &joins[i]) >= 0)
            patches_join(patches, joins[i].from, far_end(regions, &joins[i]));
    const Door *before = NULL;
    for (int64_t i = 0; i < regions->doors.count; i++) {
        const Door *door = (const Door *)regions->doors.items + i;
        if (door->patch >= 0 && before && before->cave == door->cave)
            patches_join(patches, before->patch, door->patch);
        before = door->patch >= 0 ? door : before;
    }
    for (int32_t i = 0; i < regions->patches.count; i++)
        if (patches[i].parent == i &&
            (double)patches[i].cells * cell_m2 >= regions->gait.min_region_m2)
            LIST_PUSH(&regions->regions, OpenPatch, patches[i]);
    list_sort(&regions->regions, sizeof(OpenPatch), compare_regions);
    for (int32_t i = 0; i < regions->regions.count; i++)
        patches[((const OpenPatch *)regions->regions.items)[i].parent].region = i + 1;
    for (int32_t i = 0; i < regions->patches.count; i++)
        patches[i].region = patches[patch_root(patches, i)].region;
    return list_status(&regions->regions);
}

static void settle_jumps(Regions *regions) {
    Jump *jumps = regions->jumps.items;
    int64_t kept = 0;
    for (int64_t i = 0; i < regions->jumps.count; i++) {
        Jump jump = jumps[i];
        const int32_t to = far_end(regions, &jump);
        jump.from = regions_of_patch(regions, jump.from);
        jump.to = to < 0 ? 0 : regions_of_patch(regions, to);
        if (jump.from && jump.to && jump.from != jump.to)
            jumps[kept++] = jump;
    }
    regions->jumps.count = kept;
    jumps_thin(&regions->jumps);
}

static void stand(const Regions *regions, Destination *place) {
    const Jump *near = place->near.items, *best = NULL;
    for (int64_t i = 0; i < place->near.count; i++)
        if (regions_of_patch(regions, near[i].to) &&
            (!best ||
             compare_keys(
                 (int64_t[]){float_bits(near[i].length_m), near[i].row[0], near[i].column[0]},
                 (int64_t[]){float_bits(best->length_m), best->row[0], best->column[0]}, 3) < 0))
            best = &near[i];
    if (!best || place->reach == PLACE_OFF_TILES)
        return;
    place->reach = PLACE_APART;
    place->region = regions_of_patch(regions, best->to);
    place->stand_m[0] = frame_east_m(&regions->world, best->column[0]);
    place->stand_m[1] = frame_north_m(&regions->world, best->row[0]);
}

/* Marks with `stamp` each region that jumps lead to. They are sorted by the one that they leave. */
static void follow_jumps(const Regions *regions, const int64_t *firsts, int32_t start,
                         int64_t stamp, int64_t *seen, int32_t *queue) {
    const Jump *jumps = regions->jumps.items;
    seen[queue[0] = start] = stamp;
    for (int64_t done = 0, count = 1; done < count; done++)
        for (int64_t i = firsts[queue[done]]; i < firsts[queue[done] + 1]; i++)
            if (seen[jumps[i].to] != stamp)
                seen[queue[count++] = jumps[i].to] = stamp;
}

static Status reach_places(Regions *regions, Pool *pool) {
    const int64_t count = regions->regions.count + 2;
    int64_t *firsts = POOL_ARRAY(pool, int64_t, count), *seen = POOL_ARRAY(pool, int64_t, count);
    int32_t *queue = POOL_ARRAY(pool, int32_t, count);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < regions->jumps.count; i++)
        firsts[((const Jump *)regions->jumps.items)[i].from + 1]++;
    for (int64_t i = 1; i < count; i++)
        firsts[i] += firsts[i - 1];
    Destination *places = regions->places;
    for (int64_t i = 0; i < regions->place_count; i++) {
        TRY(list_status(&places[i].near));
        stand(regions, &places[i]);
        places[i].start = -1;
    }
    for (int64_t start = 0; start < regions->place_count; start++) {
        if (!places[start].region || places[start].start >= 0)
            continue;
        follow_jumps(regions, firsts, places[start].region, start + 1, seen, queue);
        for (Destination *place = places + start; place < places + regions->place_count; place++)
            if (place->region && place->landmass == places[start].landmass) {
                place->start = start;
                place->reach = place->region == places[start].region ? PLACE_BY_WALKING
                               : seen[place->region] == start + 1    ? PLACE_BY_JUMPS
                                                                     : PLACE_APART;
            }
    }
    return OK;
}

Status regions_finish(Regions *regions) {
    TRY(list_status(&regions->rim));
    TRY(list_status(&regions->joins));
    list_sort(&regions->rim, sizeof(OpenRun), compare_runs);
    TRY(number_regions(regions));
    settle_jumps(regions);
    Pool pool = {0};
    const Status status = reach_places(regions, &pool);
    pool_free(&pool);
    return status;
}
