/* The shore moves a cell at a time, nearest cells first, and each carries along the cell of the old
 * shore that it came from. A cell changes side only if that cuts and joins nothing. */
#include "world/paint/shore.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "field/stretch.h"
#include "grid/sphere.h"

enum { RINGS_PER_CELL = 2, POCKET_REACH = 16, GIVEN_UP = INT16_MAX };

typedef struct {
    int32_t x, y;
    int32_t dx, dy; /* from the old shore's cell */
    uint8_t class_index;
} Step;

typedef struct {
    const Frame *frame;
    const bool *is_land;
    int16_t *shift;
    double unit;
    uint8_t *classes;
    const float *breadths; /* of the rows */
} Advance;

/* Clockwise from the east, so that the even ones share a side. */
static const int AROUND[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                 {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

enum { NEITHER, WATER, LAND, BOTH };

static int side_at(const Advance *advance, int64_t x, int64_t y) {
    const int64_t cell = frame_cell(advance->frame, x, y);
    return cell < 0 ? NEITHER : advance->is_land[advance->classes[cell]] ? LAND : WATER;
}

/* The land and the water around the cell must each be one arc that shares a side with it. That
 * keeps their pieces whether corners count as touching or not. */
static bool may_change_side(const Advance *advance, int64_t x, int64_t y) {
    int sides[8], changes = 0, borders = 0;
    bool is_inside = true;
    for (int k = 0; k < 8; k++) {
        sides[k] = side_at(advance, x + AROUND[k][0], y + AROUND[k][1]);
        is_inside &= sides[k] != NEITHER;
        borders |= k % 2 ? 0 : sides[k];
    }
    for (int k = 0; k < 8; k++)
        changes += (sides[k] | sides[(k + 1) % 8]) == BOTH;
    return borders == BOTH && changes == (is_inside ? 2 : 1);
}

static double step_length(const Advance *advance, const Step *step) {
    const int64_t from = clamp_i64(step->y - step->dy, 0, advance->frame->height - 1);
    const double narrowing = advance->breadths[step->y] * advance->breadths[from];
    return sqrt(narrowing * step->dx * step->dx + (double)step->dy * step->dy);
}

/* The old shore is half a cell from that cell's centre, and on a sphere a cell may be narrow. */
static double beyond_shore(const Advance *advance, const Step *step) {
    const double length = step_length(advance, step);
    return length -
           (advance->frame->sphere ? length / fmax(length_of(step->dx, step->dy), 1) : 1) / 2;
}

static bool is_within_reach(const Advance *advance, const Step *step) {
    const int64_t cell = step->y * advance->frame->width + step->x;
    const bool is_land = advance->is_land[step->class_index];
    return advance->is_land[advance->classes[cell]] != is_land &&
           beyond_shore(advance, step) < (is_land ? 1 : -1) * advance->shift[cell] * advance->unit;
}

/* The step to neighbour k, and whether it is worth taking. */
static bool step_on(const Advance *advance, const Step *from, int k, Step *next) {
    const int64_t x = from->x + AROUND[k][0], y = from->y + AROUND[k][1];
    *next = (Step){(int32_t)wrap_i64(x, advance->frame->width), (int32_t)y, from->dx + AROUND[k][0],
                   from->dy + AROUND[k][1], from->class_index};
    return frame_cell(advance->frame, x, y) >= 0 && is_within_reach(advance, next);
}

static void start_row(const Advance *advance, int64_t y, List *steps) {
    const Frame *frame = advance->frame;
    const uint8_t *row = advance->classes + y * frame->width,
                  *north = advance->classes + frame_nearest_cell(frame, 0, y - 1),
                  *south = advance->classes + frame_nearest_cell(frame, 0, y + 1);
    for (int64_t x = 0; x < frame->width; x = stretch_next_edge(north, row, south, x, frame->width))
        for (int k = 0; k < 8 && advance->shift[y * frame->width + x]; k += 2) {
            const int64_t source = frame_cell(frame, x - AROUND[k][0], y - AROUND[k][1]);
            if (source < 0)
                continue;
            const Step step = {(int32_t)x, (int32_t)y, AROUND[k][0], AROUND[k][1],
                               advance->classes[source]};
            if (is_within_reach(advance, &step))
                LIST_PUSH(steps, Step, step);
        }
}

/* Where the shore has gone round a pocket that the noise spares, only a crack would lead to it. If
 * neighbour k of a blocked step is in one, this lists its cells to change too, the furthest first.
 */
static void give_up_pocket(const Advance *advance, const Step *blocked, int k, List *ring) {
    enum { SIDE = 2 * POCKET_REACH + 1, MIDDLE = SIDE * SIDE / 2 };
    const int own = advance->is_land[blocked->class_index] ? WATER : LAND;
    bool seen[SIDE * SIDE] = {0};
    int queue[SIDE * SIDE], count = 0;
    int64_t cells[SIDE * SIDE];
    if (side_at(advance, blocked->x + AROUND[k][0], blocked->y + AROUND[k][1]) == own)
        queue[count++] = MIDDLE + AROUND[k][1] * SIDE + AROUND[k][0];
    seen[MIDDLE] = seen[MIDDLE + AROUND[k][1] * SIDE + AROUND[k][0]] = true;
    for (int i = 0; i < count; i++) {
        const int dx = queue[i] % SIDE - POCKET_REACH, dy = queue[i] / SIDE - POCKET_REACH;
        cells[i] = frame_cell(advance->frame, blocked->x + dx, blocked->y + dy);
        const int shift = abs(advance->shift[cells[i]]);
        if (abs(dx) == POCKET_REACH || abs(dy) == POCKET_REACH || shift == 0 || shift == GIVEN_UP)
            return;
        for (int way = 0; way < 8; way += 2) {
            const int next = queue[i] + AROUND[way][1] * SIDE + AROUND[way][0];
            if (!seen[next] && side_at(advance, blocked->x + dx + AROUND[way][0],
                                       blocked->y + dy + AROUND[way][1]) == own)
                queue[count++] = next;
            seen[next] = true;
        }
    }
    while (count--) {
        advance->shift[cells[count]] = own == WATER ? GIVEN_UP : -GIVEN_UP;
        LIST_PUSH(ring, Step,
                  (Step){(int32_t)(cells[count] % advance->frame->width),
                         (int32_t)(cells[count] / advance->frame->width), blocked->dx, blocked->dy,
                         blocked->class_index});
    }
}

/* Takes the steps of one ring, to which each may add. Returns how many cells changed side. */
static int64_t take_ring(const Advance *advance, List *rings, int64_t ring) {
    int64_t moved = 0;
    for (int64_t i = 0; i < rings[ring].count; i++) {
        const Step step = ((const Step *)rings[ring].items)[i];
        const int64_t cell = step.y * advance->frame->width + step.x;
        if (!advance->shift[cell])
            continue;
        if (!may_change_side(advance, step.x, step.y)) {
            for (int k = 0; k < 8; k += 2)
                give_up_pocket(advance, &step, k, &rings[ring]);
            continue;
        }
        advance->classes[cell] = step.class_index;
        advance->shift[cell] = 0;
        moved++;
        Step next;
        for (int k = 0; k < 8; k += 2)
            if (step_on(advance, &step, k, &next)) {
                List *list =
                    &rings[max_i64(ring, (int64_t)(RINGS_PER_CELL * step_length(advance, &next)))];
                LIST_PUSH(list, Step, next);
            }
    }
    return moved;
}

Status shore_advance(const Frame *frame, const bool *is_land, int16_t *shift, double unit,
                     uint8_t *classes, int64_t *moved) {
    const int64_t count = (int64_t)(RINGS_PER_CELL * (INT16_MAX * unit + 2));
    Pool pool = {0};
    const Advance advance = {frame, is_land, shift,
                             unit,  classes, frame_row_breadths(frame, &pool)};
    List *rows = POOL_ARRAY(&pool, List, frame->height + count), *rings = rows;
    TRY(pool_status(&pool));
    rings += frame->height;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        start_row(&advance, y, &rows[y]);
    Status status = list_gather(rings, rows, frame->height, sizeof(Step));
    *moved = 0;
    for (int64_t ring = 0; ring < count; ring++) {
        *moved += take_ring(&advance, rings, ring);
        status = status.failed ? status : list_status(&rings[ring]);
        list_free(&rings[ring]);
    }
    pool_free(&pool);
    return status;
}
