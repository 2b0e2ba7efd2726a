/* The sea floor on the world's own cells: the shelf's fields, brought up to the true shoreline. */
#include "base/parallel.h"
#include "field/regrid.h"
#include "world/coast/shelf.h"

#define SHOALING_NODES 4 /* from the shore, within which the shelf's cells are too coarse */

/* A row of a field, between its own rows, with two more values at each end. */
SIMD_KERNEL(blend_rows, (const Frame *frame, const float *field, Position y, float *row),
            (frame, field, y, row)) {
    const int64_t width = frame->width;
    /* In halves, since a row over a pole is turned by one. */
    const int64_t ends[3] = {0, width / 2, width};
    for (int half = 0; half < 2; half++) {
        const float *rows[4];
        for (int j = 0; j < 4; j++) {
            int64_t turn;
            rows[j] = field + regrid_row_beyond(frame, y.index + j - 1, &turn) * width;
            rows[j] += (ends[half] + turn) % width;
        }
        SIMD_LOOP
        for (int64_t x = 0; x < ends[half + 1] - ends[half]; x++)
            row[ends[half] + x] = cubic(rows[0][x], rows[1][x], rows[2][x], rows[3][x], y.fraction);
    }
    for (int64_t x = 0; x < 2; x++) {
        row[-1 - x] = row[extend_i64(-1 - x, width, frame->wrap)];
        row[width + x] = row[extend_i64(width + x, width, frame->wrap)];
    }
}

static inline float row_at(const float *row, Position x) {
    const float *v = row + x.index;
    return cubic(v[-1], v[0], v[1], v[2], x.fraction);
}

typedef struct {
    const Shore *shore;
    Shelf shelf;
    Position *columns;
    List near; /* of Covered: the sea beside the shore */
    int64_t *row_starts;
    float reach, cells_per_node;
} Floor;

/* Returns how many of its sea cells had a height. */
static int64_t lay_row(const Floor *floor, int64_t y, float *row) {
    const CoastData *data = floor->shore->data;
    const Frame *coarse = &floor->shelf.frame;
    const int64_t width = data->frame->width, first = y * width;
    const Position down = regrid_position(y, coarse->height, data->frame->height);
    const float *old_m = data->old_height_m + first;
    float *height_m = data->height_m + first;
    int64_t replaced = 0;
    blend_rows(coarse, floor->shelf.depth_m, down, row);
    for (int64_t x = 0; x < width; x++)
        if (data->old_land[first + x]) {
            height_m[x] = old_m[x];
        } else {
            replaced += fabsf(old_m[x]) > 0;
            height_m[x] = -max_f(row_at(row, floor->columns[x]), SHALLOWEST_M);
        }
    blend_rows(coarse, floor->shelf.offshore, down, row);
    for (int64_t i = floor->row_starts[y]; i < floor->row_starts[y + 1]; i++) {
        const Covered *at = (const Covered *)floor->near.items + i;
        const int64_t x = at->cell - first;
        const float offshore = max_f(row_at(row, floor->columns[x]), 0.25F) * floor->cells_per_node;
        const float share =
            lerp_f(min_f(-at->inside / offshore, 1), 1, smoothstep_f(0, floor->reach, -at->inside));
        height_m[x] = min_f(height_m[x] * share, -SHALLOWEST_M);
    }
    for (int64_t x = 0; data->floor_m && x < width; x++)
        if (!data->old_land[first + x] && isfinite(data->floor_m[first + x]))
            height_m[x] = min_f(data->floor_m[first + x], -SHALLOWEST_M);
    return replaced;
}

static Status lay(Floor *floor, Pool *pool) {
    const Shore *shore = floor->shore;
    const Frame *frame = shore->frame, *coarse = &floor->shelf.frame;
    TRY(shelf_make(shore, pool, &floor->shelf));
    floor->cells_per_node = in_cells(shore, coarse->cell_m);
    floor->reach = SHOALING_NODES * floor->cells_per_node;
    for (int64_t i = 0; i < shore->line.count; i++)
        shore->discs[i] = (Disc){shore->line.slots[i], shore->point[i], 0};
    TRY(discs_cover(&shore->line.tangents, shore->discs, shore->line.count, floor->reach,
                    shore->data->old_land, &floor->near));

    const int64_t room = coarse->width + 4;
    floor->columns = POOL_ARRAY(pool, Position, frame->width);
    floor->row_starts = POOL_ARRAY(pool, int64_t, frame->height + 1);
    float *rows = POOL_ARRAY(pool, float, parallel_threads(frame_cells(frame)) * room);
    TRY(pool_status(pool));
    for (int64_t x = 0; x < frame->width; x++)
        floor->columns[x] = regrid_position(x, coarse->width, frame->width);
    const Covered *near = floor->near.items;
    for (int64_t y = 0, i = 0; y <= frame->height; y++) {
        while (i < floor->near.count && near[i].cell < y * frame->width)
            i++;
        floor->row_starts[y] = i;
    }
    int64_t replaced = 0;
    PARALLEL_FOR_WITH(y, 0, frame->height, frame_cells(frame), reduction(+ : replaced))
        replaced += lay_row(floor, y, rows + omp_get_thread_num() * room + 2);
    shore->report->replaced_cells = replaced;
    return OK;
}

Status floor_lay(Shore *shore) {
    Pool pool = {0};
    Floor floor = {.shore = shore};
    const Status status = lay(&floor, &pool);
    list_free(&floor.near);
    pool_free(&pool);
    done_with(shore, shore->data->old_height_m);
    return status;
}
