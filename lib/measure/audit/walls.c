/* From marked cells to the walls and fins that are reported. */
#include "measure/audit/walls.h"
#include "field/landmass.h"
#include "grid/sphere.h"

static double longest_side(const Frame *frame, const Landmass *string) {
    const double middle = (double)string->row + (double)(string->height - 1) / 2;
    return fmax((double)string->width * frame_row_breadth(frame, middle), (double)string->height);
}

static void fill_string(const Frame *frame, const Landmass *string, uint8_t *mask) {
    for (const Run *run = string->runs; run < string->runs + string->run_count; run++)
        memset(mask + run_start(frame, run), 1, (size_t)run->length);
}

/* Adds to `found` the strings that pass one test and are long enough. */
static Status confirm(const Walls *walls, const List *marked, int test, uint8_t *mask,
                      uint8_t *found, Pool *pool) {
    const int64_t *cells = marked->items;
    int64_t count = 0;
    for (int64_t i = 0; i < marked->count; i++)
        count += mask[cells[i]] = walls->marks[cells[i]] >> test & 1;
    Landmasses strings = {0};
    if (count && count >= walls->least_cells[test])
        TRY(landmasses_find(walls->frame, mask, pool, &strings));
    for (int64_t i = 0; i < strings.count; i++)
        if (longest_side(walls->frame, &strings.items[i]) >= (double)walls->least_cells[test])
            fill_string(walls->frame, &strings.items[i], found);
    return OK;
}

static Wall wall_of(const Walls *walls, const Landmass *string) {
    const Frame *frame = walls->frame;
    int64_t top = run_start(frame, string->runs);
    for (const Run *run = string->runs; run < string->runs + string->run_count; run++)
        for (int64_t i = 0, first = run_start(frame, run); i < run->length; i++)
            top = walls->height_m[first + i] > walls->height_m[top] ? first + i : top;
    return (Wall){top, longest_side(frame, string) * frame->cell_m, walls->height_m[top]};
}

static Status search(const WaterAudit *audit, WaterRule rule, List *marked, Pool *pool, List *all) {
    const Frame *frame = audit->ground->frame;
    const int64_t cells = frame_cells(frame);
    Walls walls = {audit, frame, POOL_ARRAY(pool, uint8_t, cells),
                   .height_m = POOL_ARRAY(pool, float, cells)};
    uint8_t *mask = POOL_ARRAY(pool, uint8_t, cells), *found = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    memory_expect_sparse(walls.height_m, cells * (int64_t)sizeof *walls.height_m);
    (rule == RULE_NO_FIN ? walls_mark_fins : walls_mark_rivers)(&walls);
    for (int64_t cell = 0; cell < cells; cell++)
        if (walls.marks[cell])
            LIST_PUSH(marked, int64_t, cell);
    TRY(list_status(marked));
    for (int test = 0; test < WALL_MOST_TESTS; test++)
        TRY(confirm(&walls, marked, test, mask, found, pool));
    Landmasses strings;
    TRY(landmasses_find(frame, found, pool, &strings));
    for (int64_t i = 0; i < strings.count; i++)
        LIST_PUSH(all, Wall, wall_of(&walls, &strings.items[i]));
    return list_status(all);
}

Status audit_find_walls(const WaterAudit *audit, WaterRule rule, List *found) {
    Pool pool = {0};
    List marked = {0};
    const Status status = search(audit, rule, &marked, &pool, found);
    list_free(&marked);
    pool_free(&pool);
    return status;
}

Status audit_walls(WaterAudit *audit, WaterRule rule) {
    const Frame *frame = audit->ground->frame;
    List found = {0};
    const Status status = audit_find_walls(audit, rule, &found);
    for (int64_t i = 0; i < found.count; i++) {
        const Wall *wall = (const Wall *)found.items + i;
        const Vec3 world = point_to_world(frame, frame_centre(frame, wall->cell));
        audit_fault(audit, rule, &(WaterVertex){.x = world.x, .y = world.y},
                    "for %.0f m one stands above the ground beside it, by %.3g m", wall->length_m,
                    wall->height_m);
    }
    list_free(&found);
    return status;
}
