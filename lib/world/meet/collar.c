/* A lock's ground, laid over the world's. */
#include "world/meet/meet.h"

#include "field/distance.h"
#include "field/sheet.h"
#include "field/window.h"
#include "flow/fill.h"
#include "flow/lake.h"

#define SEA_SLOPE 0.05F    /* of the floor that two shores are blended by */
#define STEEPEST_SHARE 0.8 /* of the critical slope, for ground that falls to a new shore */
/* Round a heightmap the collar is only a smooth guess. It is aimed for as far out, but it shows
 * over so much less. */
#define GUESS_NARROWING 4.0F
enum { COURSE_SLACK_CELLS = 3, LEAST_STREAM_CELLS = 64 };

/* The water's way over the kept ground: its hollows are filled, and it goes on past a gap. */
static Status find_surface(const Kept *kept, Pool *pool, float *surface_m) {
    const Frame *window = &kept->window;
    for (int64_t i = 0; i < frame_cells(window); i++)
        surface_m[i] = solved_surface_m(&kept->ground, i);
    TRY(sheet_fill_voids(window, surface_m));
    Lattice lattice;
    TRY(lattice_of_frame(&lattice, window, pool));
    float *bed = POOL_ARRAY(pool, float, lattice.size),
          *filled = POOL_ARRAY(pool, float, lattice.size);
    uint32_t *labels = POOL_ARRAY(pool, uint32_t, lattice.size);
    uint8_t *pointers = POOL_ARRAY(pool, uint8_t, lattice.size);
    TRY(pool_status(pool));
    for (int64_t y = 0, i = 0; y < window->height; y++)
        for (int64_t x = 0; x < window->width; x++, i++) {
            const bool is_known = !isnan(kept->ground.height_m[i]);
            bed[lattice_at(&lattice, x, y)] = is_known ? surface_m[i] : -MAX_HEIGHT;
            lattice.kind[lattice_at(&lattice, x, y)] =
                is_known && kept->ground.land[i] && kept->ground.lake[i] != LAKE_CLOSED;
        }
    lattice_finish(&lattice);
    lattice_set_margin(&lattice, bed,
                       (float[]){-MAX_HEIGHT, -MAX_HEIGHT, -MAX_HEIGHT, -MAX_HEIGHT});
    TRY(flow_fill(&lattice, bed, filled, labels, pointers));
    for (int64_t y = 0, i = 0; y < window->height; y++)
        for (int64_t x = 0; x < window->width; x++, i++)
            surface_m[i] = max_f(surface_m[i], filled[lattice_at(&lattice, x, y)]);
    return OK;
}

/* Heights on land, and a floor that falls from the shore. A blend of two such gives a shore that
 * follows the valleys of the higher. */
static Status signed_heights(const Kept *kept, const uint8_t *land, const float *surface_m,
                             float *result) {
    TRY(distance_to_mask(&kept->window, land, kept->collar_cells, result));
    for (int64_t i = 0; i < frame_cells(&kept->window); i++)
        result[i] = land[i] ? max_f(surface_m[i], 1e-3F)
                            : -SEA_SLOPE * (float)kept->window.cell_m * result[i];
    return OK;
}

static void lay_held(const Rework *rework, const Kept *kept, int64_t from, int64_t to,
                     float surface_m) {
    const Solved *ground = &rework->ground, *own = &kept->ground;
    ground->land[to] = own->land[from];
    ground->lake[to] = own->lake[from];
    ground->lake_level_m[to] = own->lake[from] ? surface_m : NAN;
    ground->discharge_m3_yr[to] = own->discharge_m3_yr[from];
    rework->guide_m[to] = own->land[from] ? surface_m : 0;
    ground->height_m[to] = own->lake[from] ? own->height_m[from] : rework->guide_m[to];
    rework->guide[to] = (GuideCell){0};
}

static void drain_lake(const Solved *ground, int64_t cell) {
    ground->lake[cell] = LAKE_NONE;
    ground->lake_level_m[cell] = NAN;
}

/* Where two collars overlap, each guides by the square of its nearness. */
static void lay_collar(const Rework *rework, int64_t to, float away, bool is_land, float surface_m,
                       float *weight) {
    const Solved *ground = &rework->ground;
    GuideCell *guide = &rework->guide[to];
    const float own = 1 / (away * away);
    rework->guide_m[to] =
        is_land ? lerp_f(rework->guide_m[to], surface_m, own / (own + *weight)) : 0;
    *weight += own;
    ground->land[to] = is_land;
    if (!is_land) {
        drain_lake(ground, to);
        ground->height_m[to] = ground->discharge_m3_yr[to] = 0;
    }
    const uint8_t loose = (uint8_t)(GUIDE_FULL * smoothstep_f(0, 1, away) + 1 - away / 2);
    guide->loose = loose < guide->loose ? loose : guide->loose;
    guide->role = GUIDE_AIMS;
}

static Status lay(Rework *rework, const Kept *kept, float *weights, Pool *pool) {
    const Frame *map = rework->rates->frame, *window = &kept->window;
    const int64_t cells = frame_cells(window);
    float *surface_m = POOL_ARRAY(pool, float, cells), *now_m = POOL_ARRAY(pool, float, cells),
          *old_signed = POOL_ARRAY(pool, float, cells),
          *new_signed = POOL_ARRAY(pool, float, cells);
    uint8_t *land = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    TRY(find_surface(kept, pool, surface_m));
    for (int64_t i = 0; i < cells; i++)
        land[i] = isnan(kept->ground.height_m[i]) ? surface_m[i] > 0 : kept->ground.land[i];
    TRY(signed_heights(kept, land, surface_m, old_signed));
    window_cut(map, window, rework->ground.land, 1, land);
    window_cut(map, window, rework->guide_m, sizeof(float), now_m);
    TRY(signed_heights(kept, land, now_m, new_signed));
    for (int64_t y = 0, i = 0; y < window->height; y++)
        for (int64_t x = 0; x < window->width; x++, i++) {
            const int64_t cell = window_cell(map, window, x, y);
            if (isinf(weights[cell]))
                continue;
            if (kept->held[i]) {
                lay_held(rework, kept, i, cell, surface_m[i]);
                weights[cell] = INFINITY;
            } else if (kept->away[i] < 1 && rework->guide[cell].loose) {
                if (kept->away[i] < KEPT_PARTING && !kept->ground.lake[i])
                    drain_lake(&rework->ground, cell);
                const float away = kept->away[i] * (kept->has_gaps ? GUESS_NARROWING : 1);
                lay_collar(rework, cell, min_f(away, 1),
                           lerp_f(old_signed[i], new_signed[i], smoothstep_f(0, 1, away)) > 0,
                           old_signed[i] > 0 ? surface_m[i] : 0, &weights[cell]);
            }
        }
    return OK;
}

Status meet_lay_kept(Rework *rework, const Kept *kept, float *weights) {
    Pool pool = {0};
    const Status status = lay(rework, kept, weights, &pool);
    pool_free(&pool);
    return status;
}

static Status check_shore(const Rework *rework, const Kept *kept, Pool *pool) {
    const Frame *map = rework->rates->frame, *window = &kept->window;
    const int64_t cells = frame_cells(window);
    uint8_t *sea = POOL_ARRAY(pool, uint8_t, cells);
    float *distance = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    window_cut(map, window, rework->ground.land, 1, sea);
    for (int64_t i = 0; i < cells; i++)
        sea[i] = !sea[i] && (kept->ground.land[i] || isnan(kept->ground.height_m[i]));
    const float reach = (float)(window->width + window->height);
    TRY(distance_to_mask(window, sea, reach, distance));
    const double steepest = STEEPEST_SHARE * rework->options->critical_slope * map->cell_m;
    int64_t worst = -1;
    double most_m = map->cell_m;
    for (int64_t i = 0; i < cells; i++) {
        const double excess_m = kept->ground.height_m[i] - steepest * distance[i];
        if (kept->held[i] && distance[i] < reach && excess_m > most_m) {
            worst = i;
            most_m = excess_m;
        }
    }
    const Vec3 at = kept_place(kept, max_i64(worst, 0));
    return worst < 0
               ? OK
               : FAIL("its ground at %.0f, %.0f m stands %.0f m high, and the sea now comes "
                      "within %.0f m of it, which is too steep a fall; paint land there, or "
                      "remove the lock",
                      at.x, at.y, kept->ground.height_m[worst], distance[worst] * map->cell_m);
}

Status meet_check_shore(const Rework *rework, const Kept *kept) {
    Pool pool = {0};
    const Status status = check_shore(rework, kept, &pool);
    pool_free(&pool);
    return status;
}

static bool has_water_near(const Kept *kept, int64_t x, int64_t y) {
    const Frame *window = &kept->window;
    const double least = LEAST_STREAM_CELLS * window->cell_m * window->cell_m;
    for (int64_t row = y - COURSE_SLACK_CELLS; row <= y + COURSE_SLACK_CELLS; row++)
        for (int64_t column = x - COURSE_SLACK_CELLS; column <= x + COURSE_SLACK_CELLS; column++) {
            const int64_t cell = frame_nearest_cell(window, column, row);
            if ((kept->course_m && kept->course_m[cell] > 0) ||
                kept->ground.discharge_m3_yr[cell] >= least)
                return true;
        }
    return false;
}

Status meet_check_courses(const Rework *rework, const Kept *kept) {
    const Frame *window = &kept->window;
    const float *course_m = rework->rates->course_m;
    for (int64_t y = 0, i = 0; course_m && y < window->height; y++)
        for (int64_t x = 0; x < window->width; x++, i++)
            if (kept->held[i] && kept->ground.land[i] && !kept->ground.lake[i] &&
                course_m[window_cell(rework->rates->frame, window, x, y)] > 0 &&
                !has_water_near(kept, x, y))
                return FAIL(
                    "a river is drawn through its ground at %.0f, %.0f m, where it has "
                    "none; draw the river at least %.0f m round the lock, or remove the lock",
                    kept_place(kept, i).x, kept_place(kept, i).y, lock_rim_m(kept->lock));
    return OK;
}
