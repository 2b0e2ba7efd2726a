/* Walls: the fins that graben check finds, and the seams where two grounds do not meet. */
#include "measure/audit/walls.h"
#include "base/parallel.h"
#include "grid/sphere.h"
#include "measure/judge/judge.h"
#include "world/rivers/rivers.h"
#include "world/strata/beds.h"

/* A seam is a step along a row or a column that is sheerer than the steps beside it by this slope.
 * No cliff keeps so straight for so many cells. */
#define SEAM_SLOPE 1.0F
enum { SEAM_CELLS = 48 };

typedef struct {
    const Evidence *evidence;
    const uint8_t *is_lake; /* SEEN_LAKE or 0 */
    float least_m;
} Seams;

static bool may_be_seam(const Seams *seams, int64_t cell) {
    const Evidence *e = seams->evidence;
    return cell >= 0 && (!e->terrain->land || e->terrain->land[cell]) && !seams->is_lake[cell] &&
           !(e->ice_m && e->ice_m[cell] > 0) && !(e->beds && e->beds->contrast[cell] > 0);
}

/* The step from a cell to the next one east or south, if it is sheer; or 0. */
static float sheer_step_m(const Seams *seams, int64_t x, int64_t y, bool is_south) {
    const MeasuredGround *terrain = seams->evidence->terrain;
    float z[4];
    for (int i = 0; i < 4; i++) {
        const int64_t cell =
            frame_cell(terrain->frame, is_south ? x : x + i - 1, is_south ? y + i - 1 : y);
        if (!may_be_seam(seams, cell))
            return 0;
        z[i] = terrain->height[cell];
    }
    const float step_m = z[2] - z[1], sign = step_m < 0 ? -1.0F : 1.0F;
    const float beside_m = max_f(0, max_f(sign * (z[1] - z[0]), sign * (z[3] - z[2])));
    return sign * step_m - beside_m >= seams->least_m ? step_m : 0;
}

/* Follows the line east of a column, or south of a row. Any seam covers one of the cells tried. */
static void follow_line(const Seams *seams, int64_t line, bool is_south, List *walls) {
    const Frame *frame = seams->evidence->terrain->frame;
    const int64_t length = is_south ? frame->width : frame->height;
#define STEP_AT(i) sheer_step_m(seams, is_south ? (i) : line, is_south ? line : (i), is_south)
    for (int64_t at = SEAM_CELLS - 1; at < length; at += SEAM_CELLS) {
        const float step_m = STEP_AT(at);
        int64_t first = at;
        while (step_m != 0 && first > 0 && STEP_AT(first - 1) * step_m > 0)
            first--;
        while (step_m != 0 && at + 1 < length && STEP_AT(at + 1) * step_m > 0)
            at++;
        const int64_t count = at - first + 1, middle = first + count / 2;
        const double cells =
            (double)count * (is_south ? frame_row_breadth(frame, (double)line) : 1);
        if (cells >= SEAM_CELLS)
            LIST_PUSH(walls, Wall,
                      (Wall){is_south ? line * frame->width + middle : middle * frame->width + line,
                             cells * frame->cell_m, fabsf(STEP_AT(middle))});
    }
#undef STEP_AT
}

static bool is_near_any(const Frame *frame, const Wall *walls, int64_t count, const Wall *wall) {
    const Vec3 at = frame_centre(frame, wall->cell);
    for (const Wall *other = walls; other < walls + count; other++)
        if (point_distance(at, point_near(frame, frame_centre(frame, other->cell), at)) <=
            fmax(wall->length_m, other->length_m) / frame->cell_m / 2 + SEAM_CELLS / 4.0)
            return true;
    return false;
}

static int compare_walls(const void *a, const void *b) {
    const Wall *p = a, *q = b;
    return p->height_m != q->height_m ? COMPARE(q->height_m, p->height_m)
                                      : COMPARE(p->cell, q->cell);
}

/* The two faces of one wall are found apart, and each of them by both searches. */
static void keep_one_of_each(const Frame *frame, List *walls) {
    list_sort(walls, sizeof(Wall), compare_walls);
    Wall *all = walls->items;
    int64_t kept = 0;
    for (int64_t i = 0; i < walls->count; i++)
        if (!is_near_any(frame, all, min_i64(kept, MOST_WALLS_TOLD), &all[i]))
            all[kept++] = all[i];
    walls->count = kept;
}

static Status search(const Evidence *evidence, Pool *pool, List *walls) {
    const MeasuredGround *terrain = evidence->terrain;
    const Frame *frame = terrain->frame;
    WaterOptions water = {.tolerance_m = NAN};
    water_options_settle(&water, frame->cell_m);
    const WaterGround ground = {frame, terrain->height, .land = terrain->land};
    WaterAudit audit = {&ground, evidence->beds, terrain->water_m, .tolerance_m = water.tolerance_m,
                        .seen = POOL_ARRAY(pool, uint8_t, frame_cells(frame))};
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, terrain->water_m ? frame->height : 0, frame_cells(frame))
        for (int64_t cell = y * frame->width; cell < (y + 1) * frame->width; cell++)
            audit.seen[cell] = terrain_has_lake(terrain, cell) ? SEEN_LAKE : 0;
    if (!evidence->has_blades)
        TRY(audit_find_walls(&audit, RULE_NO_FIN, walls));
    const Seams seams = {
        evidence, audit.seen,
        clamp_f(SEAM_SLOPE * (float)frame->cell_m, (float)water.tolerance_m, WALL_ANY_HEIGHT_M)};
    for (int64_t x = 0; x < frame->width; x++)
        follow_line(&seams, x, false, walls);
    for (int64_t y = 0; y < frame->height; y++)
        follow_line(&seams, y, true, walls);
    keep_one_of_each(frame, walls);
    return list_status(walls);
}

Status find_walls(const Evidence *evidence, List *walls) {
    Pool pool = {0};
    const Status status = search(evidence, &pool, walls);
    pool_free(&pool);
    return status;
}
