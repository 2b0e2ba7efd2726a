/* A large lake behind a volcanic dam overflows, and cuts a gorge that drains most of it. The valley
 * may run far past any plot, so this works on the whole map. */
#include "base/parallel.h"
#include "field/landmass.h"
#include "flow/area.h"
#include "flow/lake.h"
#include "world/volcano/plot.h"

#define LAKE_SHARE 0.06     /* of the radius squared: the area that such a lake keeps */
#define SHALLOWEST_LAKE_M 2 /* as basins_flood_struck has it */
#define WALL_SLOPE 1.0F     /* steeper than any flank, which it would otherwise shave to the top */

/* A hollow that is drained may fall apart into several, each with a sill of its own. */
enum { MOST_ROUNDS = 6 };

typedef struct {
    const VolcanoGround *ground;
    const List *volcanoes;
    uint8_t *free, *wet, *receiver;
    float *filled_m, *area;
    bool has_cut;
    List heights;
    Pool pool;
} Spillways;

static bool is_held(const VolcanoGround *g, int64_t cell) {
    return (g->land && !g->land[cell]) || g->lake[cell] == LAKE_CLOSED ||
           (g->course_m && g->course_m[cell] > 0);
}

/* That of the volcano which is nearest to a cell for its size, in cells. */
static double radius_near(const Spillways *s, int64_t cell) {
    const Frame *frame = s->ground->frame;
    const Vec3 at = frame_centre(frame, cell);
    double radius = 0, least = INFINITY;
    for (int64_t i = 0; i < s->volcanoes->count; i++) {
        const Volcano *v = (const Volcano *)s->volcanoes->items + i;
        const double out =
            frame_distance_m(frame, at, (Vec3){v->at.x, v->at.y, 0}) / v->wish.radius_m;
        if (v->fate == VOLCANO_BUILT && out < least) {
            least = out;
            radius = v->wish.radius_m / frame->cell_m;
        }
    }
    return radius;
}

/* The least height that keeps in the lakes beside a cell. */
static float bank_m(const VolcanoGround *g, int64_t cell) {
    int64_t around[NEIGHBOURS];
    cells_around(g->frame, cell, around);
    float level_m = -INFINITY;
    for (int k = 0; k < NEIGHBOURS; k++)
        if (around[k] >= 0 && g->lake[around[k]] == LAKE_SPILLS)
            level_m = fmaxf(level_m, g->level_m[around[k]]);
    return level_m;
}

/* Its middle is `off` from the cell's, by under a cell. It grows ring by ring, until its walls are
 * above the ground. */
static void cut_notch(Spillways *s, int64_t cell, Vec2 off, float bed_m) {
    const VolcanoGround *g = s->ground;
    const Vec3 at = frame_centre(g->frame, cell);
    const float step_m = WALL_SLOPE * (float)g->frame->cell_m;
    const double breadth = frame_row_breadth(g->frame, at.y);
    bool is_buried = true;
    for (int64_t ring = 0; is_buried && 2 * ring < g->frame->width; ring++) {
        is_buried = ring == 0;
        for (int64_t y = -ring; y <= ring; y++)
            for (int64_t x = -ring; x <= ring; x += y == -ring || y == ring ? 1 : 2 * ring) {
                const int64_t i = frame_cell(g->frame, (int64_t)at.x + x, (int64_t)at.y + y);
                if (i < 0 || is_held(g, i) || g->lake[i] == LAKE_SPILLS)
                    continue;
                const float away =
                    (float)length_of(breadth * ((double)x - off.x), (double)y - off.y);
                const float wall_m = max_f(bed_m + step_m * max_f(away - 1, 0), bank_m(g, i));
                if (g->height_m[i] > wall_m) {
                    g->lava_m[i] = max_f(g->lava_m[i] - (g->height_m[i] - wall_m), 0);
                    g->height_m[i] = wall_m;
                    s->has_cut = is_buried = true;
                }
            }
    }
}

static void cut_gorge(Spillways *s, int64_t cell, float bed_m) {
    const VolcanoGround *g = s->ground;
    Vec2 last = {0};
    while (cell >= 0 && s->filled_m[cell] > bed_m && s->receiver[cell] && !is_held(g, cell)) {
        const int k = __builtin_ctz(s->receiver[cell]);
        const Vec2 next = {neighbour_east(k), neighbour_south(k)};
        /* The mean of three cells takes the zigzag out of the way. */
        cut_notch(s, cell, (Vec2){(next.x - last.x) / 3, (next.y - last.y) / 3}, bed_m);
        cell = frame_neighbour(g->frame, cell, k);
        last = next;
    }
}

typedef struct {
    int64_t lowest;
    int64_t dam;       /* the cell beside the thickest of what has been laid round it; or -1 */
    float old_level_m; /* of the highest lake that was in it before; or NaN */
} DammedHollow;

static DammedHollow survey_hollow(const VolcanoGround *g, const Landmass *hollow) {
    DammedHollow found = {run_start(g->frame, hollow->runs), -1, NAN};
    float thickest_m = 0;
    for (const Run *run = hollow->runs; run < hollow->runs + hollow->run_count; run++)
        for (int64_t i = run_start(g->frame, run), n = run->length; n--; i++) {
            int64_t around[NEIGHBOURS]; /* a steep dam may have no foot under the water */
            cells_around(g->frame, i, around);
            for (int k = 0; k < NEIGHBOURS; k++)
                if (around[k] >= 0 &&
                    g->height_m[around[k]] - g->before_m[around[k]] > thickest_m) {
                    thickest_m = g->height_m[around[k]] - g->before_m[around[k]];
                    found.dam = i;
                }
            found.lowest = g->height_m[i] < g->height_m[found.lowest] ? i : found.lowest;
            if (g->lake[i] == LAKE_SPILLS)
                found.old_level_m = fmaxf(found.old_level_m, g->level_m[i]);
        }
    return found;
}

/* A lake that was there before goes back to its own level. */
static void lower_lake(Spillways *s, const Landmass *hollow) {
    const VolcanoGround *g = s->ground;
    const DammedHollow found = survey_hollow(g, hollow);
    if (found.dam < 0)
        return;
    if (!isnan(found.old_level_m)) {
        cut_gorge(s, found.lowest, found.old_level_m);
        return;
    }
    const double radius = radius_near(s, found.dam);
    const double kept = LAKE_SHARE * radius * radius /
                        frame_row_breadth(g->frame, frame_centre(g->frame, found.lowest).y);
    if ((double)hollow->cells <= 2 * kept + 1)
        return;
    s->heights.count = 0;
    for (const Run *run = hollow->runs; run < hollow->runs + hollow->run_count; run++)
        for (int64_t i = run_start(g->frame, run), n = run->length; n--; i++)
            LIST_PUSH(&s->heights, float, g->height_m[i]);
    list_sort(&s->heights, sizeof(float), compare_floats);
    const float bed_m =
        s->heights.count == hollow->cells ? ((const float *)s->heights.items)[(int64_t)kept] : NAN;
    if (s->filled_m[found.lowest] - g->height_m[found.lowest] >= SHALLOWEST_LAKE_M)
        cut_gorge(s, found.lowest, bed_m);
}

/* An old lake rises to whatever sill is left, and a hollow too shallow for a new one silts up. */
static void fill_hollow(const Spillways *s, const Landmass *hollow) {
    const VolcanoGround *g = s->ground;
    const DammedHollow found = survey_hollow(g, hollow);
    const bool is_shallow =
        s->filled_m[found.lowest] - g->height_m[found.lowest] < SHALLOWEST_LAKE_M;
    for (const Run *run = hollow->runs; found.dam >= 0 && run < hollow->runs + hollow->run_count;
         run++)
        for (int64_t i = run_start(g->frame, run), n = run->length; n--; i++)
            if (!isnan(found.old_level_m)) {
                g->lake[i] = LAKE_SPILLS;
                g->level_m[i] = s->filled_m[i];
            } else if (is_shallow && !is_held(g, i)) {
                g->height_m[i] = s->filled_m[i];
            }
}

static Status cut_all(Spillways *s) {
    const VolcanoGround *g = s->ground;
    const int64_t cells = frame_cells(g->frame);
    s->free = POOL_ARRAY(&s->pool, uint8_t, cells);
    s->wet = POOL_ARRAY(&s->pool, uint8_t, cells);
    s->receiver = POOL_ARRAY(&s->pool, uint8_t, cells);
    s->filled_m = POOL_ARRAY(&s->pool, float, cells);
    s->area = POOL_ARRAY(&s->pool, float, cells);
    TRY(pool_status(&s->pool));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        s->free[i] = (!g->land || g->land[i]) && g->lake[i] != LAKE_CLOSED;
    const AreaOptions options = {.open_edges = !g->land,
                                 .steepness = &(Steepness){.receiver = s->receiver}};
    Landmasses hollows;
    int round = 0;
    do {
        AreaReport report;
        TRY(flow_area(g->frame, g->height_m, s->free, options, s->area, s->filled_m, &report));
        PARALLEL_CELLS(cells)
        for (int64_t i = 0; i < cells; i++)
            s->wet[i] = s->free[i] && s->filled_m[i] > g->height_m[i];
        TRY(landmasses_find(g->frame, s->wet, &s->pool, &hollows));
        s->has_cut = false;
        for (int64_t i = 0; round < MOST_ROUNDS && i < hollows.count; i++)
            lower_lake(s, &hollows.items[i]);
        round++;
    } while (s->has_cut);
    for (int64_t i = 0; i < hollows.count; i++)
        fill_hollow(s, &hollows.items[i]);
    TRY(list_status(&s->heights));
    return plains_grade(g, s->receiver, s->filled_m, s->wet);
}

Status spillways_cut(const VolcanoGround *ground, const List *volcanoes) {
    Spillways s = {.ground = ground, .volcanoes = volcanoes};
    const Status status = cut_all(&s);
    list_free(&s.heights);
    pool_free(&s.pool);
    return status;
}
