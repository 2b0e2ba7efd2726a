#include "tile/volume/floors.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "base/sets.h"
#include "grid/seam.h"

enum { BAND_ROWS = 64 };

static Status list_band(Underground *underground, Cell north_west, int64_t width, int64_t rows,
                        uint8_t *holes, List *floors) {
    Mosaic *ground = underground_mosaic(underground);
    const double cell_m = mosaic_frame(ground)->cell_m;
    const Posts posts = {cell_m / 2,        cell_m / 2, cell_m, north_west.east,
                         -north_west.north, width,      rows};
    if (mosaic_layer(ground, "hole"))
        TRY(mosaic_labels(ground, "hole", posts, holes));
    List lines[BAND_ROWS] = {0};
    PARALLEL_JOBS(width * rows)
    for (int64_t y = 0; y < rows; y++) {
        Probe probe = {.underground = underground};
        for (int64_t x = 0; x < width; x++) {
            const Cell cell = {north_west.east + x, north_west.north - y};
            const Column *column = probe_column(&probe, cell);
            bool is_hollow = holes[y * width + x];
            for (int i = 1; column && i < column->count; i++)
                is_hollow |= column->slabs[i].foot > column->slabs[i - 1].top;
            Gap gaps[COLUMN_MAX_SLABS];
            const int count =
                is_hollow ? probe_gaps(&probe, cell, gaps) - !holes[y * width + x] : 0;
            for (int i = 0; i < count; i++)
                LIST_PUSH(&lines[y], Floor, (Floor){cell, gaps[i], 0});
        }
    }
    return list_gather(floors, lines, rows, sizeof(Floor));
}

Status floors_list(Underground *underground, Cell south_west, Cell north_east, List *floors) {
    const int64_t width = north_east.east - south_west.east + 1;
    Pool pool = {0};
    uint8_t *holes = POOL_ARRAY(&pool, uint8_t, width * BAND_ROWS);
    Status status = pool_status(&pool);
    for (int64_t north = north_east.north; north >= south_west.north && !status.failed;
         north -= BAND_ROWS)
        status = list_band(underground, (Cell){south_west.east, north}, width,
                           min_i64(BAND_ROWS, north - south_west.north + 1), holes, floors);
    pool_free(&pool);
    return status.failed ? status : underground_status(underground);
}

static int compare_floors(const void *first, const void *second) {
    const Floor *a = first, *b = second;
    return a->cell.north != b->cell.north ? COMPARE(b->cell.north, a->cell.north)
           : a->cell.east != b->cell.east ? COMPARE(a->cell.east, b->cell.east)
                                          : COMPARE(a->gap.floor, b->gap.floor);
}

static int compare_doorways(const void *first, const void *second) {
    const Doorway *a = first, *b = second;
    return a->cave != b->cave
               ? COMPARE(a->cave, b->cave)
               : compare_floors(&(Floor){.cell = a->cell}, &(Floor){.cell = b->cell});
}

static uint32_t first_of_cave(Floor *floors, int64_t index) {
    return sets_root_among(&floors->cave, sizeof *floors, (uint32_t)index);
}

static Cell in_world(const Frame *frame, Cell cell) {
    return (Cell){frame_wrap_column(frame, cell.east), cell.north};
}

/* A step can be taken back, so it is enough to try each one from the earlier of its floors. */
static void join_floor(Probe *probe, const Walker *body, const List *all, int64_t index,
                       List *doorways) {
    static const int SIDES[4][2] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};
    const Frame *frame = mosaic_frame(underground_mosaic(probe->underground));
    Floor *floors = all->items;
    const Floor own = floors[index];
    for (int side = 0; side < (own.gap.roof == SKY ? 4 : 2); side++) {
        Floor next = {.cell = in_world(frame, (Cell){own.cell.east + SIDES[side][0],
                                                     own.cell.north + SIDES[side][1]})};
        if (body_step(probe, body, own.cell, own.gap, next.cell, &next.gap) != FOOTING_FIRM)
            continue;
        const Floor *found =
            bsearch(&next, floors, (size_t)all->count, sizeof next, compare_floors);
        if (!found) {
            LIST_PUSH(doorways, Doorway, (Doorway){index, next.cell, next.gap.floor});
            continue;
        }
        const int64_t a = first_of_cave(floors, index), b = first_of_cave(floors, found - floors);
        floors[max_i64(a, b)].cave = (uint32_t)min_i64(a, b);
    }
}

Status floors_survey(Underground *underground, const Walker *body, List *floors, List *doorways) {
    const Mosaic *ground = underground_mosaic(underground);
    for (int64_t tile = 0; tile < mosaic_tile_count(ground); tile++) {
        const Frame frame = mosaic_tile_frame(ground, tile);
        const int64_t north = frame.world_height - 1 - frame.row;
        TRY(floors_list(
            underground, (Cell){frame.column, north - frame.height + 1},
            (Cell){frame.column + min_i64(frame.width, frame.wrap ? frame.world_width : INT64_MAX) -
                       1,
                   north},
            floors));
    }
    Probe probe = {.underground = underground};
    Floor *all = floors->items;
    int64_t kept = 0;
    for (int64_t i = 0; i < floors->count; i++)
        if (body_footing(&probe, body, all[i].cell, all[i].gap) == FOOTING_FIRM)
            all[kept++] = (Floor){in_world(mosaic_frame(ground), all[i].cell), all[i].gap, 0};
    floors->count = kept;
    list_sort(floors, sizeof(Floor), compare_floors);
    for (int64_t i = 0; i < kept; i++)
        all[i].cave = (uint32_t)i;
    for (int64_t i = 0; i < kept; i++)
        join_floor(&probe, body, floors, i, doorways);
    for (int64_t i = 0; i < kept; i++)
        all[i].cave = first_of_cave(all, i);
    for (int64_t i = 0; i < doorways->count; i++) {
        Doorway *doorway = (Doorway *)doorways->items + i;
        doorway->cave = all[doorway->cave].cave;
    }
    list_sort(doorways, sizeof(Doorway), compare_doorways);
    TRY(list_status(doorways));
    return underground_status(underground);
}
