#include "world/meet/kept.h"

#include "base/checksum.h"
#include "base/parallel.h"
#include "field/distance.h"
#include "field/window.h"
#include "flow/lake.h"
#include "grid/bilinear.h"
#include "grid/extent.h"

#define SHORE_CELLS 1.5F

Status solved_of(const Grid *grid, Solved *ground) {
    static const char *const names[] = {"land", "lake", "lake_level", "discharge", "height"};
    void *data[COUNT_OF(names)];
    for (int i = 0; i < COUNT_OF(names); i++) {
        const Layer *layer = grid_find(grid, names[i]);
        if (!layer || layer->type != (i < 2 ? LAYER_U8 : LAYER_F32))
            return FAIL("its ground lacks the layer \"%s\"", names[i]);
        data[i] = layer->data;
    }
    *ground = (Solved){data[0], data[1], data[2], data[3], data[4]};
    return OK;
}

bool kept_is_border(const Kept *kept, int64_t cell) {
    int64_t around[NEIGHBOURS];
    cells_around(&kept->window, cell, around);
    for (int k = 0; k < NEIGHBOURS; k++)
        if (around[k] >= 0 && !kept->held[around[k]])
            return true;
    return false;
}

Fractal ragged_noise(const Frame *map, float wavelength_cells) {
    return fractal_make(map, wavelength_cells, 4, 0.6, 0);
}

float ragged_factor(const Fractal *noise, const Frame *map, const Frame *window, int64_t x,
                    int64_t y) {
    const float stray = fractal_at(noise, (double)frame_wrap_column(map, window->column + x),
                                   (double)(window->row + y));
    return RAGGED_MEAN + (RAGGED_MEAN - 1) * clamp_f(stray / 1.5F, -1, 1);
}

Vec3 kept_place(const Kept *kept, int64_t cell) {
    const int64_t row = cell / kept->window.width;
    return (Vec3){frame_wrapped_east_m(&kept->window, cell % kept->window.width),
                  frame_north_m(&kept->window, row), 0};
}

/* A lake's level, or a distance along a river, is not blended with its neighbour's. */
static Status resample(const Kept *kept, const Grid *stored, Grid *grid) {
    for (const Layer *layer = stored->layers; layer < stored->layers + stored->layer_count;
         layer++) {
        const int64_t size = layer_type_bytes(layer->type);
        const bool blends = layer->type == LAYER_F32 && strcmp(layer->name, "lake_level") != 0 &&
                            strcmp(layer->name, "course") != 0;
        Layer model = *layer;
        ClassLabel *labels = POOL_ARRAY(&grid->pool, ClassLabel, layer->label_count + 1);
        TRY(pool_status(&grid->pool));
        for (int i = 0; i < layer->label_count; i++)
            labels[i] = (ClassLabel){
                pool_text(&grid->pool, layer->labels[i].name, strlen(layer->labels[i].name)),
                layer->labels[i].rgb};
        model.labels = labels;
        void *samples;
        TRY(grid_make(grid, &model, &samples));
        for (int64_t i = 0; i < frame_cells(&kept->window); i++) {
            const Vec3 at = kept_place(kept, i);
            if (blends)
                ((float *)samples)[i] = bilinear_sample(&stored->frame, layer->data, at.x, at.y);
            else
                memcpy((char *)samples + i * size,
                       (const char *)layer->data + bilinear_cell(&stored->frame, at.x, at.y) * size,
                       (size_t)size);
        }
    }
    return pool_status(&grid->pool);
}

static Status unpack(const Lock *lock, const char *part, Grid *grid) {
    TRY(lock_grid(lock, part, grid));
    const Frame *a = &grid->frame, *b = &lock->frame;
    return a->width == b->width && a->height == b->height && a->column == b->column &&
                   a->row == b->row && a->cell_m == b->cell_m && a->world_width == b->world_width &&
                   a->world_height == b->world_height
               ? OK
               : FAIL("its part \"%s\" does not cover its region", part);
}

Status kept_grid(const Kept *kept, const char *part, Grid *grid) {
    if (kept->is_exact)
        return unpack(kept->lock, part, grid);
    Grid *stored = POOL_ARRAY(&grid->pool, Grid, 1);
    TRY(pool_status(&grid->pool));
    grid->frame = kept->window;
    Status status = unpack(kept->lock, part, stored);
    status = status.failed ? status : resample(kept, stored, grid);
    grid_free(stored);
    return status;
}

static Status hold_lakes(Kept *kept, Pool *pool) {
    const Frame *window = &kept->window;
    uint8_t *water = POOL_ARRAY(pool, uint8_t, frame_cells(window));
    TRY(pool_status(pool));
    Landmasses lakes;
    const Layer *finished = grid_find(&kept->solved, LOCK_FINISHED_LAKE);
    const Solved watered = {.lake = finished && finished->type == LAYER_U8 ? finished->data
                                                                           : kept->ground.lake};
    TRY(solved_lakes(window, &watered, pool, &lakes));
    for (const Landmass *lake = lakes.items; lake < lakes.items + lakes.count; lake++)
        if (landmass_touches(window, lake, kept->held))
            landmass_mark(window, lake, water);
    TRY(distance_to_mask(window, water, SHORE_CELLS + 1, kept->away));
    for (int64_t i = 0; i < frame_cells(window); i++)
        kept->held[i] |= kept->away[i] <= SHORE_CELLS;
    return OK;
}

Status solved_check(const Frame *frame, const Solved *ground, bool *has_gaps) {
    int is_wild = 0, gaps = 0;
    PARALLEL_CELLS_WITH(frame_cells(frame), reduction(| : is_wild, gaps))
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        gaps |= isnan(ground->height_m[i]);
        is_wild |= (ground->land[i] > 1) | (ground->lake[i] > LAKE_CLOSED * ground->land[i]) |
                   (fabsf(ground->height_m[i]) > MAX_KEPT_M) |
                   ((ground->lake[i] > 0) & !(fabsf(ground->lake_level_m[i]) <= MAX_KEPT_M));
    }
    if (has_gaps)
        *has_gaps = gaps;
    return is_wild || (gaps && !has_gaps) ? FAIL("it holds ground that no world could have") : OK;
}

Status kept_open(const Lock *lock, const Frame *map, Kept *kept) {
    TRY(lock_check_world(lock, map));
    if (lock->is_valleys)
        return FAIL("it keeps the valleys, and no one place; give it to graben revise");
    kept->lock = lock;
    kept->is_exact =
        lock->frame.world_width == map->width && lock->frame.world_height == map->height;
    kept->window = window_of_extent(map, extent_of_frame(&lock->frame));
    const int64_t cells = frame_cells(&kept->window);
    if (kept->window.width < 1 || kept->window.height < 1)
        return FAIL("it is smaller than one of this world's cells; put cell_m back");
    TRY(kept_grid(kept, LOCK_SOLVED, &kept->solved));
    TRY(solved_of(&kept->solved, &kept->ground));
    TRY(solved_check(&kept->window, &kept->ground, &kept->has_gaps));
    const Layer *course = grid_find(&kept->solved, "course");
    kept->course_m = course && course->type == LAYER_F32 ? course->data : NULL;
    Pool *pool = &kept->solved.pool;
    kept->held = POOL_ARRAY(pool, uint8_t, cells);
    kept->away = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < cells; i++) {
        const Vec3 at = kept_place(kept, i);
        kept->held[i] = lock_distance_m(lock, at.x, at.y) <= lock_rim_m(lock) &&
                        !isnan(kept->ground.height_m[i]);
    }
    TRY(hold_lakes(kept, pool));
    kept->collar_cells = (float)((LOCK_COLLAR_CELLS - 2) * lock->frame.cell_m / map->cell_m);
    TRY(distance_to_mask(&kept->window, kept->held, kept->collar_cells, kept->away));
    const Fractal noise = ragged_noise(map, kept->collar_cells);
    for (int64_t y = 0, i = 0; y < kept->window.height; y++)
        for (int64_t x = 0; x < kept->window.width; x++, i++)
            kept->away[i] *= ragged_factor(&noise, map, &kept->window, x, y) / kept->collar_cells;
    return OK;
}

void kept_free(Kept *kept) {
    grid_free(&kept->solved);
}

Digits free_ground_digest(const Frame *map, const float *height_m) {
    return digits_of_double(checksum_of(height_m, frame_cells(map) * (int64_t)sizeof *height_m));
}

Status kept_check_overlap(const Frame *map, const Kept *one, const Kept *other) {
    const double tolerance_m = one->is_exact && other->is_exact ? 0 : map->cell_m;
    if (!extents_touch(map, extent_of_frame(&one->window), extent_of_frame(&other->window)))
        return OK;
    for (int64_t i = 0; i < frame_cells(&one->window); i++) {
        const Vec3 at = kept_place(one, i);
        if (!one->held[i] || !bilinear_covers(&other->window, at.x, at.y))
            continue;
        const int64_t cell = bilinear_cell(&other->window, at.x, at.y);
        const float apart_m = fabsf(one->ground.height_m[i] - other->ground.height_m[cell]);
        if (other->held[cell] && apart_m > tolerance_m)
            return FAIL("%s and %s both hold the ground at %.0f, %.0f m, at heights %.3g m apart; "
                        "remove one, build, and lock its place again",
                        one->lock->source, other->lock->source, at.x, at.y, apart_m);
    }
    return OK;
}
