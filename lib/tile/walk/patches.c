#include "base/parallel.h"
#include "base/sets.h"
#include "base/vector.h"
#include "grid/bilinear.h"
#include "grid/seam.h"
#include "tile/walk/regions.h"

/* One tile's runs, by row. */
typedef struct {
    const Walkable *walkable;
    const Regions *regions;
    OpenRun *runs;
    int64_t *starts;
} Sheet;

int32_t patch_root(OpenPatch *patches, int32_t patch) {
    return (int32_t)sets_root_among((uint32_t *)&patches->parent, sizeof *patches, (uint32_t)patch);
}

void patches_join(OpenPatch *patches, int32_t a, int32_t b) {
    a = patch_root(patches, a);
    b = patch_root(patches, b);
    if (a == b)
        return;
    OpenPatch *kept = &patches[a < b ? a : b], *joined = &patches[a < b ? b : a];
    joined->parent = kept->parent;
    kept->cells += joined->cells;
    kept->first = min_i64(kept->first, joined->first);
    kept->on_rim |= joined->on_rim;
}

int32_t runs_owner(const OpenRun *runs, int64_t count, int64_t column, int64_t row) {
    int64_t low = 0;
    for (int64_t high = count; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        const bool before =
            runs[middle].row < row || (runs[middle].row == row && runs[middle].column <= column);
        *(before ? &low : &high) = middle;
    }
    return count && runs[low].row == row && column >= runs[low].column &&
                   column < runs[low].column + runs[low].length
               ? runs[low].owner
               : -1;
}

static int32_t owner_at(const Sheet *sheet, int64_t x, int64_t y) {
    if (y < 0 || y >= sheet->walkable->frame.height)
        return -1;
    return runs_owner(sheet->runs + sheet->starts[y], sheet->starts[y + 1] - sheet->starts[y], x,
                      y);
}

static int32_t world_column(const Frame *frame, int64_t x) {
    return (int32_t)(frame_wrap_column(frame, frame->column + x));
}

static bool is_on_rim(const Walkable *walkable, const OpenRun *run) {
    return run->row < walkable->margin || run->row >= walkable->frame.height - walkable->margin ||
           run->column < walkable->margin ||
           run->column + run->length > walkable->frame.width - walkable->margin;
}

/* A run ends at the seam too, so that it lies in order in the world. */
static Status find_runs(const Walkable *walkable, List *runs, int64_t *starts) {
    const Frame *frame = &walkable->frame;
    const int64_t seam = frame->world_width - frame->column;
    for (int32_t y = 0; y < frame->height; y++) {
        const uint8_t *row = walkable->state + y * walkable->stride, *open;
        for (int64_t x = 0; (open = memchr(row + x, WALKABLE_OPEN, (size_t)(frame->width - x)));) {
            const int64_t from = x = open - row,
                          end = min_i64(frame->width, from < seam ? seam : INT64_MAX);
            while (x < end && row[x] == WALKABLE_OPEN)
                x++;
            LIST_PUSH(runs, OpenRun, (OpenRun){y, (int32_t)from, (int32_t)(x - from), 0});
        }
        starts[y + 1] = runs->count;
    }
    return list_status(runs);
}

static void name_patches(Regions *regions, const Sheet *sheet, OpenPatch *own) {
    const Frame *frame = &sheet->walkable->frame;
    OpenRun *runs = sheet->runs;
    for (int32_t i = 0, above = 0; i < sheet->starts[frame->height]; i++) {
        const OpenRun *run = &runs[i];
        own[i] = (OpenPatch){run->length,
                             (frame->row + run->row) * frame->world_width +
                                 world_column(frame, run->column),
                             i, 0, is_on_rim(sheet->walkable, run)};
        if (i && run[-1].row == run->row && run[-1].column + run[-1].length == run->column)
            patches_join(own, i - 1, i);
        while (
            runs[above].row < run->row - 1 ||
            (runs[above].row < run->row && runs[above].column + runs[above].length <= run->column))
            above++;
        for (int32_t j = above;
             runs[j].row < run->row && runs[j].column < run->column + run->length; j++)
            patches_join(own, j, i);
    }
    for (int32_t i = 0; i < sheet->starts[frame->height]; i++) {
        const int32_t root = patch_root(own, i);
        runs[i].owner = own[i].parent =
            root == i ? (int32_t)regions->patches.count : runs[root].owner;
        if (root == i)
            LIST_PUSH(&regions->patches, OpenPatch, own[i]);
        own[i].parent = root;
        if (is_on_rim(sheet->walkable, &runs[i]))
            LIST_PUSH(&regions->rim, OpenRun,
                      (OpenRun){(int32_t)frame->row + runs[i].row,
                                world_column(frame, runs[i].column), runs[i].length,
                                runs[i].owner});
    }
}

static bool may_count(const Sheet *sheet, int32_t patch) {
    const OpenPatch *own = (const OpenPatch *)sheet->regions->patches.items + patch;
    const double cell_m = sheet->walkable->frame.cell_m;
    return own->on_rim ||
           (double)own->cells * cell_m * cell_m >= sheet->regions->gait.min_region_m2;
}

/* `to` is -1 where the far end lies in another tile. */
static Jump jump_between(const Sheet *sheet, int32_t from, int64_t x, int64_t y, int64_t dx,
                         int64_t dy) {
    const Frame *frame = &sheet->walkable->frame;
    const float *height = sheet->walkable->height + y * sheet->walkable->stride + x;
    return (Jump){from,
                  owner_at(sheet, x + dx, y + dy),
                  {world_column(frame, x), world_column(frame, x + dx)},
                  {(int32_t)(frame->row + y), (int32_t)(frame->row + y + dy)},
                  {height[0], height[dy * sheet->walkable->stride + dx]},
                  (float)(frame->cell_m * sqrt((double)(dx * dx + dy * dy)))};
}

static void try_jump(const Sheet *sheet, int32_t from, int64_t x, int64_t y, int dx, int dy,
                     List *jumps) {
    const Walkable *walkable = sheet->walkable;
    const Gait *gait = &sheet->regions->gait;
    const int64_t start = y * walkable->stride + x, step = dy * walkable->stride + dx;
    const double step_m = walkable->frame.cell_m * (dx && dy ? SQRT2_F : 1);
    float highest_m = -INFINITY;
    int64_t out = 1;
    for (; (double)out * step_m <= gait->jump_m &&
           walkable->state[start + out * step] == WALKABLE_SHUT;
         out++)
        highest_m = max_f(walkable->height[start + out * step], highest_m);
    const float from_m = walkable->height[start], to_m = walkable->height[start + out * step];
    if ((double)out * step_m > gait->jump_m ||
        walkable->state[start + out * step] != WALKABLE_OPEN || to_m - from_m > gait->climb_m ||
        from_m - to_m > gait->drop_m || highest_m > max_f(from_m, to_m) + gait->step_m)
        return;
    const Jump jump = jump_between(sheet, from, x, y, out * dx, out * dy);
    if (jump.to < 0 || (jump.to != from && may_count(sheet, jump.to)))
        LIST_PUSH(jumps, Jump, jump);
}

static void find_jumps(const Sheet *sheet, const OpenRun *run, List *jumps) {
    const int64_t stride = sheet->walkable->stride;
    for (int dy = -1; dy <= 1; dy++) {
        const uint8_t *row = sheet->walkable->state + (run->row + dy) * stride, *shut;
        const int64_t end = run->column + run->length;
        for (int64_t x = run->column - 1;
             (shut = memchr(row + x, WALKABLE_SHUT, (size_t)(end + 1 - x))); x++) {
            x = shut - row;
            for (int dx = -1; dx <= 1; dx++)
                if (x - dx >= run->column && x - dx < end)
                    try_jump(sheet, run->owner, x - dx, run->row, dx, dy, jumps);
        }
    }
}

static void add_joins(Regions *regions, const Sheet *sheet, const OpenRun *run) {
    const Walkable *walkable = sheet->walkable;
    const int64_t last = run->column + run->length - 1;
    const uint8_t *state = walkable->state + run->row * walkable->stride;
    if (last == walkable->frame.width - 1 && state[last + 1] == WALKABLE_OPEN)
        LIST_PUSH(&regions->joins, Jump, jump_between(sheet, run->owner, last, run->row, 1, 0));
    for (int64_t x = run->column; run->row == walkable->frame.height - 1 && x <= last; x++)
        if (state[x + walkable->stride] == WALKABLE_OPEN)
            LIST_PUSH(&regions->joins, Jump, jump_between(sheet, run->owner, x, run->row, 0, 1));
}

static void find_footing(const Sheet *sheet, Destination *place) {
    const Frame *frame = &sheet->walkable->frame;
    if (bilinear_distance_m(frame, place->east_m, place->north_m) > PLACE_SNAP_M)
        return;
    if (bilinear_covers(frame, place->east_m, place->north_m))
        place->reach = PLACE_SHUT_IN;
    const double x = seam_nearest(place->east_m / frame->cell_m - (double)frame->column,
                                  (double)frame->width / 2, frame_turn_cells(frame));
    const double y = (double)(frame->world_height - frame->row) - place->north_m / frame->cell_m;
    const int64_t reach = (int64_t)(PLACE_SNAP_M / frame->cell_m) + 1;
    for (int64_t row = (int64_t)y - reach; row <= (int64_t)y + reach; row++)
        for (int64_t column = (int64_t)x - reach; column <= (int64_t)x + reach; column++) {
            const double east = (double)column + 0.5 - x, south = (double)row + 0.5 - y;
            const float away_m = (float)(frame->cell_m * length_of(east, south));
            const int32_t owner = owner_at(sheet, frame_wrap_x(frame, column), row);
            if (owner >= 0 && away_m <= fmax(PLACE_SNAP_M, frame->cell_m))
                LIST_PUSH(&place->near, Jump,
                          (Jump){.to = owner,
                                 .column = {world_column(frame, column)},
                                 .row = {(int32_t)(frame->row + row)},
                                 .length_m = away_m});
        }
}

static Status add_sheet(Regions *regions, const Walkable *walkable, List *runs, Pool *pool) {
    const int64_t rows = walkable->frame.height;
    Sheet sheet = {walkable, regions, NULL, POOL_ARRAY(pool, int64_t, rows + 1)};
    TRY(pool_status(pool));
    TRY(find_runs(walkable, runs, sheet.starts));
    if (regions->patches.count + runs->count > INT32_MAX)
        return FAIL("the open ground is in too many pieces; raise --cell-m");
    OpenPatch *own = POOL_ARRAY(pool, OpenPatch, runs->count + 1);
    List *found = POOL_ARRAY(pool, List, rows + 1), jumps = {0};
    TRY(pool_status(pool));
    sheet.runs = runs->items;
    name_patches(regions, &sheet, own);
    TRY(list_status(&regions->patches));
    PARALLEL_FOR(y, 0, rows, frame_cells(&walkable->frame))
        for (int64_t i = sheet.starts[y]; i < sheet.starts[y + 1]; i++)
            if (may_count(&sheet, sheet.runs[i].owner))
                find_jumps(&sheet, &sheet.runs[i], &found[y]);
    const Status gathered = list_gather(&jumps, found, rows, sizeof(Jump));
    jumps_thin(&jumps);
    TRY(list_gather(&regions->jumps, &jumps, 1, sizeof(Jump)));
    for (int64_t i = 0; i < runs->count; i++)
        add_joins(regions, &sheet, &sheet.runs[i]);
    for (int64_t i = 0; i < regions->place_count; i++)
        find_footing(&sheet, &regions->places[i]);
    for (int64_t i = 0; i < regions->doors.count; i++) {
        Door *door = (Door *)regions->doors.items + i;
        if (door->patch >= 0 || !bilinear_covers(&walkable->frame, door->east_m, door->north_m))
            continue;
        const int64_t cell = bilinear_cell(&walkable->frame, door->east_m, door->north_m);
        door->patch = owner_at(&sheet, cell % walkable->frame.width, cell / walkable->frame.width);
    }
    return gathered;
}

Status regions_add(Regions *regions, const Walkable *walkable, List *runs) {
    Pool pool = {0};
    regions->world = frame_of_world(walkable->frame.world_width, walkable->frame.world_height,
                                    walkable->frame.cell_m, walkable->frame.wrap);
    const Status status = add_sheet(regions, walkable, runs, &pool);
    pool_free(&pool);
    return status;
}
