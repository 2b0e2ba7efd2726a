/* Where the volcanoes of a painted patch stand: at the centres of the widest circles that fit. */
#include "base/parallel.h"
#include "field/blur.h"
#include "field/distance.h"
#include "field/landmass.h"
#include "grid/cells.h"
#include "world/volcano/plot.h"

enum { RAYS = 24 };
#define LONGEST_RAY                                                                                \
    1.5                 /* of the circle that fits: arms beyond this are left to another volcano   \
                         */
#define OVERLAP 1.15    /* the last of a concave foot is too thin to show, so it may stray */
#define LEAST_SHARE 0.5 /* of the widest circle: a smaller lobe of the patch gets none */
#define SPACING 1.7     /* between neighbours, in the circles of the larger */

#define FIELD_AREA 40 /* in the widest circle squared: a patch with room for a dozen */
#define FIELD_GAP 6
#define WIDEST_SHARE 1.6 /* of the radius that suits a wished height */

typedef struct {
    const Frame *map;
    const Landmass *mass;
    Frame box; /* the patch's, with a cell more on each side but at a pole */
    int64_t left, top;
    uint8_t *outside, *taken;
    float *room;
    double most; /* the widest circle that one volcano fills, in cells */
    Pool pool;
} VolcanoPatch;

typedef struct {
    float merit;
    int64_t cell;
} VolcanoSite;

static int compare_sites(const void *a, const void *b) {
    const VolcanoSite *first = a, *second = b;
    return first->merit != second->merit ? COMPARE(second->merit, first->merit)
                                         : COMPARE(first->cell, second->cell);
}

static Vec2 on_map(const VolcanoPatch *p, int64_t cell) {
    const Vec3 at = frame_centre(&p->box, cell);
    return (Vec2){(double)frame_wrap_x(p->map, (int64_t)at.x + p->left), at.y + (double)p->top};
}

static Status measure_room(VolcanoPatch *p) {
    p->box = frame_of_world(p->mass->width + 2, p->mass->height + 2, p->map->cell_m, false);
    p->left = p->mass->column - 1;
    p->top = p->mass->row - 1;
    if (p->map->sphere) {
        p->box = landmass_window(p->map, p->mass, 1);
        p->left = p->box.column - p->map->column;
        p->top = p->box.row - p->map->row;
    }
    const int64_t cells = frame_cells(&p->box);
    p->outside = POOL_ARRAY(&p->pool, uint8_t, cells);
    p->taken = POOL_ARRAY(&p->pool, uint8_t, cells);
    p->room = POOL_ARRAY(&p->pool, float, cells);
    TRY(pool_status(&p->pool));
    memset(p->outside, 1, (size_t)cells);
    for (const Run *run = p->mass->runs; run < p->mass->runs + p->mass->run_count; run++)
        memset(p->outside + (run->row - p->top) * p->box.width +
                   wrap_i64(p->mass->column + run_box_column(p->map, p->mass, run) - p->left,
                            p->map->sphere ? p->map->world_width : p->box.width),
               0, (size_t)run->length);
    return distance_to_mask(&p->box, p->outside, (float)p->most, p->room);
}

/* The cell of the box that is some cells east and south of a point, on the ground. */
static int64_t cell_beside(const VolcanoPatch *p, Vec3 at, Vec2 offset) {
    if (!p->box.sphere)
        return frame_nearest_cell(&p->box, nearest_i64(at.x + offset.x),
                                  nearest_i64(at.y + offset.y));
    const Chart chart = chart_about(&p->box, sphere_direction_at(&p->box, at),
                                    frame_of_world(1, 1, p->box.cell_m, false));
    at = sphere_point(&p->box, chart_direction(&chart, offset));
    return chart_map_cell(&p->box, p->box.column + nearest_i64(at.x),
                          p->box.row + nearest_i64(at.y));
}

/* Fits the foot to the patch, from how far it reaches each way. */
static void fit_foot(const VolcanoPatch *p, int64_t cell, double circle, Volcano *volcano) {
    const Vec3 at = frame_centre(&p->box, cell);
    double sum = 0;
    Vec2 first = {0}, second = {0};
    for (int ray = 0; ray < RAYS; ray++) {
        const Vec2 way = volcano_bearing((double)ray / RAYS);
        double reach = circle;
        while (reach < fmin(LONGEST_RAY * circle, p->most) &&
               !p->outside[cell_beside(p, at, (Vec2){way.x * reach, way.y * reach})])
            reach += 0.5;
        sum += reach;
        first = vec2_step(first, way, 2 * reach);
        second = vec2_step(second, vec2_turn(way, way), 2 * reach);
    }
    volcano->lean = (Vec2){first.x / sum, first.y / sum};
    volcano->stretch = (Vec2){second.x / sum, second.y / sum};
    if (isnan(volcano->wish.radius_m) || volcano->is_lesser) /* fmin passes over a NaN */
        volcano->wish.radius_m =
            fmin(volcano->wish.radius_m, OVERLAP * sum / RAYS * p->map->cell_m);
}

static Status take_round(VolcanoPatch *p, int64_t cell, double radius) {
    const Vec3 at = frame_centre(&p->box, cell);
    if (p->box.sphere) {
        Landmass disc;
        TRY(chart_disc(&p->box, sphere_direction_at(&p->box, at), radius, &p->pool, &disc));
        landmass_mark(&p->box, &disc, p->taken);
        pool_drop(&p->pool, disc.runs);
        return OK;
    }
    for (int64_t down = -(int64_t)radius; down <= (int64_t)radius; down++) {
        const int64_t y = (int64_t)at.y + down;
        const int64_t half = (int64_t)sqrt(radius * radius - (double)(down * down));
        const int64_t west = max_i64((int64_t)at.x - half, 0);
        const int64_t end = min_i64((int64_t)at.x + half + 1, p->box.width);
        if (y >= 0 && y < p->box.height)
            memset(p->taken + y * p->box.width + west, 1, (size_t)(end - west));
    }
    return OK;
}

/* Where there is room for more than one volcano fills, chance decides. */
static Status rank_sites(const VolcanoPatch *p, int64_t seed, List *sites) {
    float widest = 0;
    for (int64_t i = 0; i < frame_cells(&p->box); i++)
        widest = max_f(widest, p->room[i]);
    const int64_t stride = 1 + (int64_t)widest / 32;
    const int64_t west = !frame_wraps(&p->box);
    for (int64_t y = p->mass->row - p->top; y < p->box.height; y += stride)
        for (int64_t x = west, i = y * p->box.width + x; x < p->box.width; x += stride, i += stride)
            if (p->room[i] >= LEAST_SHARE * widest)
                LIST_PUSH(sites, VolcanoSite,
                          (VolcanoSite){
                              p->room[i] + hash_unit(volcano_seed(p->map, seed, on_map(p, i))), i});
    list_sort(sites, sizeof(VolcanoSite), compare_sites);
    return list_status(sites);
}

static Status site_patch(VolcanoPatch *p, const Volcano *model, int64_t seed, List *sites,
                         List *volcanoes) {
    TRY(measure_room(p));
    TRY(rank_sites(p, seed, sites));
    const bool is_field = landmass_true_cells(p->map, p->mass) > FIELD_AREA * p->most * p->most;

    for (int64_t i = 0; i < sites->count; i++) {
        const int64_t cell = ((const VolcanoSite *)sites->items)[i].cell;
        if (p->taken[cell])
            continue;
        Volcano volcano = *model;
        volcano.at = on_map(p, cell);
        volcano.is_painted = true;
        uint32_t state = volcano_seed(p->map, seed, volcano.at);
        /* No two of a chain are alike. */
        const double share = i ? 0.9 - 0.35 * volcano_draw(&state) : 1;
        const double circle = fmax(share * p->room[cell], fmin(p->room[cell], VOLCANO_LEAST_CELLS));
        volcano.is_lesser |= i > 0;
        fit_foot(p, cell, circle, &volcano);
        const double gap = volcano_draw(&state); /* in a field, some huddle and some stand alone */
        TRY(take_round(p, cell,
                       SPACING * p->room[cell] * (is_field ? 1.2 + FIELD_GAP * gap * gap : 1)));
        LIST_PUSH(volcanoes, Volcano, volcano);
    }
    return list_status(volcanoes);
}

Status volcanoes_site(const Frame *frame, const uint8_t *mask, const Volcano *model, int64_t seed,
                      List *volcanoes) {
    const VolcanoBuild *build = volcano_build_of(model->wish.kind);
    const double suited_m = model->wish.height_m > 0
                                ? WIDEST_SHARE * model->wish.height_m / build->rise
                                : build->widest_m;
    const double most_m = (isnan(model->wish.radius_m) ? suited_m : model->wish.radius_m) / OVERLAP;
    Pool pool = {0};
    Landmasses patches;
    Status status = landmasses_find(frame, mask, &pool, &patches);
    for (int64_t i = 0; !status.failed && i < patches.count; i++) {
        VolcanoPatch patch = {frame, &patches.items[i],
                              .most = floor(fmax(most_m / frame->cell_m, VOLCANO_LEAST_CELLS + 1))};
        List sites = {0};
        Volcano like = *model;
        like.is_lesser = i > 0;
        status = site_patch(&patch, &like, seed, &sites, volcanoes);
        list_free(&sites);
        pool_free(&patch.pool);
    }
    pool_free(&pool);
    return status;
}
