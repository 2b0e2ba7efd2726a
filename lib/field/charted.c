#include "field/charted.h"

#include "base/parallel.h"
#include "field/window.h"

/* Bits of `land`, until the shore is settled. */
enum { SAMPLED_LAND = 1, FLIPPED = 2 };

int64_t charted_box_cell(const Charted *charted, int64_t cell) {
    const Frame *map = charted->map;
    return chart_map_cell(&charted->box, map->column + cell % map->width,
                          map->row + cell / map->width);
}

/* In the whole globe, so that every window has the same. */
static Vec2f place_of_cell(const Frame *map, int64_t x, int64_t y) {
    return (Vec2f){(float)frame_wrap_column(map, map->column + x), (float)(map->row + y)};
}

static Vec2 point_of_place(const Charted *charted, Vec2f place) {
    const Frame *map = charted->map;
    const Vec3 centre = {place.x - (double)map->column, place.y - (double)map->row, 0};
    const Vec2 at = chart_point(&charted->chart, sphere_direction_at(map, centre));
    return (Vec2){clamp_d(at.x, -FRAME_MAX_SIDE, FRAME_MAX_SIDE),
                  clamp_d(at.y, -FRAME_MAX_SIDE, FRAME_MAX_SIDE)};
}

int64_t charted_cell(const Charted *charted, int64_t map_cell) {
    const Frame *map = charted->map;
    const Vec2 at =
        point_of_place(charted, place_of_cell(map, map_cell % map->width, map_cell / map->width));
    return frame_nearest_cell(&charted->chart.frame, nearest_i64(at.x), nearest_i64(at.y));
}

void charted_pin(const Charted *charted, int64_t cell, int64_t map_cell) {
    const Frame *map = charted->map;
    charted->land[cell] = 1;
    charted->places[cell] = place_of_cell(map, map_cell % map->width, map_cell / map->width);
}

static void place_batch(void *context, const ChartBatch *batch) {
    const Charted *charted = context;
    const Frame *box = &charted->box;
    for (int64_t i = 0; i < batch->count; i++) {
        const Vec2f at = {(float)batch->x[i], (float)batch->y[i]};
        const int64_t x = wrap_i64(nearest_i64(at.x) - box->column, box->world_width),
                      y = clamp_i64(nearest_i64(at.y), 0, box->world_height - 1) - box->row;
        charted->places[batch->cell + i] = at;
        charted->land[batch->cell + i] =
            x < box->width && y >= 0 && y < box->height && charted->own[y * box->width + x];
    }
}

/* If none of the four chart cells round a cell of the box is of its kind, the nearest becomes so.
 */
static void keep_cell(const Charted *charted, int64_t x, int64_t y) {
    const Frame *frame = &charted->chart.frame, *box = &charted->box;
    const uint8_t is_land = charted->own[y * box->width + x];
    const Vec2f place = place_of_cell(box, x, y);
    const Vec2 at = point_of_place(charted, place);
    for (int i = 0; i < 4; i++) {
        const int64_t cell = frame_nearest_cell(frame, nearest_i64(at.x - 0.5) + (i & 1),
                                                nearest_i64(at.y - 0.5) + (i >> 1));
        if ((charted->land[cell] & SAMPLED_LAND) == is_land)
            return;
    }
    const int64_t cell = frame_nearest_cell(frame, nearest_i64(at.x), nearest_i64(at.y));
    charted->land[cell] |= FLIPPED;
    charted->places[cell] = place;
}

/* The map's cells are narrow from east to west, so any on such a shore may be missed. */
static void keep_shore(const Charted *charted) {
    const Frame *box = &charted->box;
    for (int64_t y = 0; y < box->height; y++) {
        const uint8_t *row = charted->own + y * box->width;
        const uint8_t *north = y ? row - box->width : row,
                      *south = y + 1 < box->height ? row + box->width : row;
        for (int64_t x = 0; x < box->width; x++) {
            const bool is_inner = x && x + 1 < box->width;
            const uint8_t
                west = row[is_inner ? x - 1 : extend_i64(x - 1, box->width, frame_wraps(box))],
                east = row[is_inner ? x + 1 : extend_i64(x + 1, box->width, frame_wraps(box))];
            if (west != row[x] || east != row[x] || (north[x] != row[x] && south[x] != row[x]))
                keep_cell(charted, x, y);
        }
    }
    uint8_t *land = charted->land;
    const int64_t cells = frame_cells(&charted->chart.frame);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        land[i] = (land[i] ^ land[i] / FLIPPED) & SAMPLED_LAND;
}

Status charted_open(Charted *charted, const Frame *map, const Landmass *mass, int64_t margin) {
    *charted = (Charted){.map = map, .mass = mass, .box = landmass_window(map, mass, 1)};
    TRY(chart_fit(map, mass, margin, &charted->chart));
    const int64_t cells = frame_cells(&charted->chart.frame);
    charted->land = POOL_ARRAY(&charted->pool, uint8_t, cells);
    charted->places = POOL_ARRAY(&charted->pool, Vec2f, cells);
    charted->own = POOL_ARRAY(&charted->pool, uint8_t, frame_cells(&charted->box));
    TRY(pool_status(&charted->pool));
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
        memset(charted->own + charted_box_cell(charted, run_start(map, run)), 1,
               (size_t)run->length);
    chart_visit(&charted->chart, map, place_batch, charted);
    keep_shore(charted);
    return OK;
}

void charted_take(const Charted *charted, ChartLayers layers) {
    const Frame *frame = &charted->chart.frame;
    const double last_row = (double)charted->map->world_height - 0.501;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t cell = y * frame->width; cell < (y + 1) * frame->width; cell++)
            if (charted->land[cell]) {
                const Vec2f at = charted->places[cell];
                chart_carry(charted->map, (Vec2){at.x, clamp_d(at.y, -0.5, last_row)}, layers,
                            cell);
            }
}
