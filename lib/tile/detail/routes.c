#include "tile/detail/routes.h"

#include "base/parallel.h"
#include "tile/refine/strip.h"

#define HEAD_CELLS 6.0F

static float head_m2(const Patch *patch) {
    return max_f(HEAD_M2, HEAD_CELLS * patch->cell_m * patch->cell_m);
}

/* The area says where the world's water went, out of hollows too. Among the cells that have more,
 * the steepest and fullest takes it; on a fan, where none has, a lower one does. */
static uint8_t find_receiver(const Routes *routes, int64_t cell) {
    const float *z = routes->patch->height_m, *area = routes->patch->area_m2;
    uint8_t best = HERE;
    float most = 0;
    for (uint8_t way = 0; way < 9; way++) {
        const int64_t other = toward(routes, cell, way);
        const float fall =
            (z[cell] - z[other]) * (way & 1 ? 1 : SQRT_HALF_F) / routes->patch->cell_m;
        const bool fuller = area[other] > area[cell] || routes->patch->wet[other];
        const float pull =
            (max_f(fall, 0) + (fuller ? 1e-4F : 0)) * sqrtf(area[other] + 1) * (fuller ? 1 : 1e-9F);
        best = way != HERE && pull > most ? way : best;
        most = way != HERE ? max_f(most, pull) : most;
    }
    return best;
}

/* Water that is spread over a slope has no line. A head has more than the cells to its sides. */
static bool could_be_head(const Routes *routes, int64_t cell) {
    const Patch *patch = routes->patch;
    const int way = routes->receiver[cell];
    const int64_t side = (way % 3 - 1) * patch->box.width - (way / 3 - 1);
    const float *area = patch->area_m2 + cell;
    const float least = head_m2(patch);
    const float hollow = ease_between(0, 0.03F, -patch->fields[FIELD_BEND_M][cell] / patch->cell_m);
    return *area > least * (5 - 4 * hollow) && *area > max_f(area[side], area[-side]) &&
           *area > 0.8F * (area[side] + area[-side]);
}

static void route(Routes *routes) {
    const Patch *patch = routes->patch;
    const int64_t width = patch->box.width, cells = patch_cells(patch);
    const CoreBox inner = core_grown((CoreBox){0, 0, width, patch->box.height}, -ROUTES_RIM);
    const float least = 0.25F * head_m2(patch);
    PARALLEL_FOR(y, 0, patch->box.height, cells)
        for (int64_t x = 0, i = y * width; x < width; x++, i++) {
            const bool flows =
                core_holds(inner, x, y) && !patch->wet[i] && patch->area_m2[i] > least;
            routes->receiver[i] = flows ? find_receiver(routes, i) : HERE;
            routes->runs[i] = routes->receiver[i] != HERE && could_be_head(routes, i) ? RUN_ON : 0;
            routes->donor[i] = HERE;
        }
    for (uint8_t left = RUN_ON; left > 1; left--)
        for (int64_t i = 0; i < cells; i++)
            if (routes->runs[i] == left) {
                uint8_t *next = &routes->runs[toward(routes, i, routes->receiver[i])];
                *next = *next > left - 1 ? *next : left - 1;
            }
    for (int64_t i = 0; i < cells; i++) {
        routes->receiver[i] = routes->runs[i] > 1 ? routes->receiver[i] : HERE;
        routes->count += routes->runs[i] > 0;
        const int64_t to = toward(routes, i, routes->receiver[i]);
        if (to != i && (routes->donor[to] == HERE ||
                        patch->area_m2[i] > patch->area_m2[toward(routes, to, routes->donor[to])]))
            routes->donor[to] = (uint8_t)(8 - routes->receiver[i]);
    }
}

Status routes_find(const Patch *patch, Pool *pool, Routes *routes) {
    const int64_t cells = patch_cells(patch);
    *routes = (Routes){patch, POOL_ARRAY(pool, uint8_t, cells), POOL_ARRAY(pool, uint8_t, cells),
                       POOL_ARRAY(pool, uint8_t, cells), 0};
    TRY(pool_status(pool));
    route(routes);
    return OK;
}
