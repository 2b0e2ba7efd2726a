#include "world/meet/restore.h"

#include "field/window.h"
#include "grid/cells.h"

#define HELD_ALONE 1e-6F /* a share of the collar that no cell of it is within */
#define SHALLOWEST_M 0.05F

typedef struct {
    const Kept *kept;
    const Frame *map;
    const Grid *old;
    float reach; /* as a share of the collar */
} Paste;

static int64_t map_cell(const Paste *p, int64_t cell) {
    const Frame *window = &p->kept->window;
    return window_cell(p->map, window, cell % window->width, cell / window->width);
}

/* The rest are of the drainage, which is found anew for the ground as it is. */
static bool is_blended(const Layer *layer) {
    static const char *const names[] = {"erodibility", "temperature", "rain",
                                        "snow",        "sediment",    "exposure"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcmp(layer->name, names[i]) == 0)
            return layer->type != LAYER_RGB8;
    return false;
}

static void blend(const Paste *p, const Layer *old, const Layer *layer) {
    for (int64_t i = 0; i < frame_cells(&p->kept->window); i++) {
        const int64_t cell = map_cell(p, i);
        float then, now;
        layer_read(old, i, 1, &then);
        layer_read(layer, cell, 1, &now);
        if (p->kept->away[i] >= p->reach || isnan(then) || isnan(now))
            continue;
        const float value = lerp_f(now, then, kept_share(p->kept, i));
        if (layer->type == LAYER_F32)
            ((float *)layer->data)[cell] = value;
        else if (layer->type == LAYER_U16)
            ((uint16_t *)layer->data)[cell] = (uint16_t)(value + 0.5F);
        else
            ((uint8_t *)layer->data)[cell] = (uint8_t)(value + 0.5F);
    }
}

/* A layer that the lock lacks had nothing there. */
static void paste_held(const Paste *p, const Layer *old, const Layer *layer) {
    const int64_t size = layer_type_bytes(layer->type);
    for (int64_t i = 0; i < frame_cells(&p->kept->window); i++) {
        char *to = (char *)layer->data + map_cell(p, i) * size;
        if (p->kept->held[i] && old)
            memcpy(to, (const char *)old->data + i * size, (size_t)size);
        else if (p->kept->held[i])
            memset(to, 0, (size_t)size);
    }
}

static Status paste_classes(const Paste *p, const Layer *old, Layer *layer, Pool *pool,
                            int64_t *overruled) {
    const Frame *window = &p->kept->window;
    uint8_t codes[GRID_MAX_LABELS] = {0};
    bool is_found[GRID_MAX_LABELS] = {0};
    for (int64_t i = 0; i < frame_cells(window); i++) {
        if (p->kept->away[i] >= min_f(KEPT_PARTING, p->reach))
            continue;
        const uint8_t code = ((const uint8_t *)old->data)[i];
        if (code >= old->label_count)
            return FAIL("its layer \"%s\" has a class with no name", old->name);
        if (!is_found[code])
            TRY(layer_label(layer, old->labels[code], pool, &codes[code]));
        is_found[code] = true;
        uint8_t *to = (uint8_t *)layer->data + map_cell(p, i);
        *overruled += p->kept->held[i] && *to != codes[code] && strcmp(layer->name, "class") == 0;
        *to = codes[code];
    }
    return OK;
}

/* The solved ground already meets the lock's. What waves and craters did to it fades, over the
 * collar, into what they had done. */
static void blend_reshaping(const Paste *p, const Solved *solved, const float *old_m,
                            const uint8_t *old_land, float *height_m, uint8_t *land) {
    const Solved *own = &p->kept->ground;
    for (int64_t i = 0; i < frame_cells(&p->kept->window); i++) {
        const int64_t cell = map_cell(p, i);
        const float change_m = kept_share(p->kept, i) * ((old_m[i] - own->height_m[i]) -
                                                         (height_m[cell] - solved->height_m[cell]));
        if (!(fabsf(change_m) > 0) || own->land[i] != solved->land[cell] || own->lake[i] ||
            solved->lake[cell])
            continue;
        const float now_m = height_m[cell], past = p->kept->away[i] - KEPT_PARTING;
        float new_m = now_m + change_m;
        /* A delta is so low that any depth would outweigh it. */
        if (land[cell] != old_land[i]) {
            new_m = (past < 0 ? old_m[i] : now_m) * min_f(fabsf(past) / KEPT_PARTING, 1);
            land[cell] = past < 0 ? old_land[i] : land[cell];
        }
        height_m[cell] = land[cell] ? max_f(new_m, min_f(fabsf(now_m), SHALLOWEST_M) / 2)
                                    : min_f(new_m, -SHALLOWEST_M);
    }
}

static const Layer *old_layer(const Paste *p, const Layer *layer) {
    const Layer *old = grid_find(p->old, layer->name);
    return old && old->type == layer->type ? old : NULL;
}

static Status restore_ground(const Paste *p, const Solved *solved, const Grid *grid) {
    const Layer *height = grid_find(grid, "height"), *land = grid_find(grid, "land");
    if (!height || !solved)
        return OK;
    if (!old_layer(p, height) || !old_layer(p, land))
        return FAIL("its finished ground lacks its heights or its land");
    blend_reshaping(p, solved, old_layer(p, height)->data, old_layer(p, land)->data, height->data,
                    land->data);
    return OK;
}

/* A delta's arm falls by millimetres, so any blend would dam it. One that leaves the held ground
 * is put back as far as the sea. */
static Status restore_arms(const Paste *p, const Grid *grid) {
    const Layer *arms = grid_find(grid, "distributary"), *old = arms ? old_layer(p, arms) : NULL;
    const Layer *height = grid_find(grid, "height"), *land = grid_find(grid, "land");
    if (!p->kept->is_exact || !old || old->type != LAYER_U8 || !height || !land)
        return OK;
    const Frame *window = &p->kept->window;
    uint8_t *ways = old->data;
    List open = {0};
    for (int64_t i = 0; i < frame_cells(window); i++)
        if (p->kept->held[i] && ways[i])
            LIST_PUSH(&open, int64_t, i);
    while (open.count) {
        const int64_t from = ((const int64_t *)open.items)[--open.count];
        const unsigned given = ways[from];
        ways[from] = p->kept->held[from] ? ways[from] : 0; /* so that it is followed once */
        for (unsigned left = given; left; left &= left - 1) {
            const int64_t to = frame_neighbour(window, from, __builtin_ctz(left));
            if (to < 0 || p->kept->held[to])
                continue;
            const int64_t cell = map_cell(p, to);
            ((float *)height->data)[cell] = ((const float *)old_layer(p, height)->data)[to];
            ((uint8_t *)land->data)[cell] = ((const uint8_t *)old_layer(p, land)->data)[to];
            if (ways[to])
                ((uint8_t *)arms->data)[cell] = ways[to];
            LIST_PUSH(&open, int64_t, to);
        }
    }
    return list_end(&open);
}

/* On other cells the solve has given the lock its heights, with no dams left by resampling. */
static bool stays(const Paste *p, const Layer *layer, const Layer *old) {
    static const char *const resampled[] = {"height", "land",        "lake",  "lake_level",
                                            "area",   "course",      "water", "water_cover",
                                            "basin",  "distributary"};
    for (int i = 0; !p->kept->is_exact && i < COUNT_OF(resampled); i++)
        if (strcmp(layer->name, resampled[i]) == 0)
            return true;
    return !old && p->kept->has_gaps;
}

static Status paste_all(const Paste *p, const Solved *solved, Grid *grid, int64_t *overruled) {
    TRY(restore_ground(p, solved, grid));
    if (solved)
        TRY(restore_arms(p, grid));
    for (Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        const Layer *old = old_layer(p, layer);
        if (stays(p, layer, old))
            continue;
        if (old && old->label_count && layer->label_count) {
            TRY(paste_classes(p, old, layer, &grid->pool, overruled));
            continue;
        }
        if (old && is_blended(layer) && !p->kept->has_gaps)
            blend(p, old, layer);
        paste_held(p, old, layer);
    }
    return OK;
}

Status restore(const Kept *kept, const Solved *solved, Grid *grid, int64_t *overruled) {
    Pool pool = {0};
    Grid *old = POOL_ARRAY(&pool, Grid, 1);
    TRY(pool_status(&pool));
    Status status = kept_grid(kept, LOCK_WORLD, old);
    if (!status.failed)
        status = paste_all(&(Paste){kept, &grid->frame, old, solved ? 1 : HELD_ALONE}, solved, grid,
                           overruled);
    grid_free(old);
    pool_free(&pool);
    return status;
}
