#include "world/meet/restore.h"

#include "grid/cells.h"
#include "world/meet/paste.h"

#define HELD_ALONE 1e-6F /* a share of the collar that no cell of it is within */

/* Every world has these, so a lock that lacks one is older than it, and the new values stand. */
static bool is_of_seasons(const Layer *layer) {
    static const char *const names[] = {
        "temperature_summer", "temperature_winter", "rain_summer", "rain_winter", "evaporation",
        "wind_east",          "wind_north",         "sea_ice",     "koppen"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcmp(layer->name, names[i]) == 0)
            return true;
    return false;
}

/* The rest are of the drainage, which is found anew for the ground as it is. */
static bool is_blended(const Layer *layer) {
    static const char *const names[] = {"erodibility", "temperature", "rain", "snow",
                                        "sediment",    "exposure",    "ice",  "snowpack",
                                        "till",        "lava",        "ash",  "dune_floor"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcmp(layer->name, names[i]) == 0)
            return layer->type != LAYER_RGB8;
    return layer->type == LAYER_F32 && is_of_seasons(layer);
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
        else if (p->kept->held[i] && strcmp(layer->name, "course") == 0)
            memcpy(to, &(float){NAN}, (size_t)size);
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

/* On other cells the solve has given the lock its heights, with no dams left by resampling. */
static bool stays(const Paste *p, const Layer *layer, const Layer *old) {
    static const char *const resampled[] = {"height", "land",        "lake",  "lake_level",
                                            "area",   "course",      "water", "water_cover",
                                            "basin",  "distributary"};
    for (int i = 0; !p->kept->is_exact && i < COUNT_OF(resampled); i++)
        if (strcmp(layer->name, resampled[i]) == 0)
            return true;
    if (strcmp(layer->name, old ? "dune_form" : "dune_floor") == 0)
        return true; /* restore_dunes has the one; and with no sand, the other is of no account */
    return !old && (p->kept->has_gaps || is_of_seasons(layer));
}

static Status paste_all(const Paste *p, const Solved *solved, Grid *grid, int64_t *overruled) {
    TRY(restore_dunes(p, grid));
    restore_beds(p, grid);
    if (solved && grid_find(grid, "height"))
        TRY(restore_collar(p, solved, grid));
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
