/* Kept lakes: their levels are compared, and their shores put back. */
#include "world/rivers/kept.h"

#include <stdlib.h>

#include "grid/bilinear.h"

/* Resampling moves a lake's sill, and dams gorges, by up to about this share of the larger cell. */
#define RESAMPLED_SLACK 0.5

typedef struct {
    const LockedWater *water;
    Finding *flooded, *drained;
} Comparison;

static void compare_cell(const KeptWaters *kept, Vec3 centre, void *context) {
    const Comparison *c = context;
    const Drainage *d = kept->d;
    const Lock *lock = c->water->lock;
    const Vec3 at = point_to_world(d->ground.frame, centre);
    const int64_t cell = drainage_cell_at(d, centre);
    if (lock_distance_m(lock, at.x, at.y) > 0 || kept_owner(kept, centre) != c->water ||
        d->marks[cell] & (MARK_SEA | MARK_VOID))
        return;
    const double ground_m = d->ground.height[drainage_on_map(d, cell)];
    const double was = fmax(c->water->level_m[bilinear_cell(&lock->frame, at.x, at.y)], ground_m);
    const bool is_wet = d->marks[cell] & MARK_LAKE && !drainage_pond(d, d->label[cell])->is_pan;
    const double is = is_wet || was > ground_m ? d->surface[cell] : ground_m;
    const double slack_m =
        c->water->is_exact ? LEVEL_SLACK_M
                           : RESAMPLED_SLACK * fmax(lock->frame.cell_m, d->ground.frame->cell_m);
    if (fabs(is - was) > slack_m)
        finding_add(
            is > was ? c->flooded : c->drained,
            (Finding){.at = centre, .was = was, .is = is, .badness = fabs(is - was), .lock = lock});
}

void kept_compare_lakes(const KeptWaters *kept, Finding *flooded, Finding *drained) {
    for (const LockedWater *water = kept->waters; water < kept->waters + kept->count; water++)
        if (water->level_m)
            kept_visit_lock(kept, water->lock, compare_cell,
                            &(Comparison){water, flooded, drained});
}

/* A shore's vertex, and the two centres that it lies between, as their middle in half cells. */
typedef struct {
    int64_t x, y;
    Vec2 at;
} ShorePost;

static int64_t half_cells(double cells) {
    const int64_t nearest = nearest_i64(cells);
    return fabs(cells - (double)nearest) < 0.01 ? 2 * nearest : 2 * (int64_t)floor(cells) + 1;
}

static ShorePost post_of(const Frame *frame, Vec2 at) {
    const Vec3 point = point_from_world(frame, (Vec3){at.x, at.y, 0});
    const int64_t x = half_cells(point.x);
    return (ShorePost){frame->wrap ? wrap_i64(x, 2 * frame->world_width) : x, half_cells(point.y),
                       at};
}

static int compare_posts(const void *a, const void *b) {
    const ShorePost *p = a, *q = b;
    return p->y != q->y ? COMPARE(p->y, q->y) : COMPARE(p->x, q->x);
}

/* A vertex only slides between its two centres, so the rings stay apart. */
Status kept_paste_shores(const KeptWaters *kept, Waters *waters) {
    const Frame *frame = kept->d->ground.frame;
    List posts = {0};
    for (const LockedWater *water = kept->waters; water < kept->waters + kept->count; water++)
        for (int64_t i = 0; water->is_exact && i < water->shore_count; i++) {
            const Vec2 at = water->shores[i];
            if (kept_owner(kept, point_from_world(frame, (Vec3){at.x, at.y, 0})) == water)
                LIST_PUSH(&posts, ShorePost, post_of(frame, at));
        }
    list_sort(&posts, sizeof(ShorePost), compare_posts);
    for (int64_t l = 0; posts.count && l < waters->lakes.count; l++) {
        Lake *lake = waters_lake(waters, l);
        for (int64_t i = 0; !lake_is_pan(lake) && i < lake->count; i++) {
            WaterVertex *v = waters_vertex(waters, lake->first + i);
            const ShorePost post = post_of(frame, (Vec2){v->x, v->y});
            const ShorePost *old =
                bsearch(&post, posts.items, (size_t)posts.count, sizeof post, compare_posts);
            if (old) {
                v->x = seam_nearest(old->at.x, v->x, waters->wrap_m);
                v->y = old->at.y;
            }
        }
        lake->box = waters_box(waters, lake->first, lake->count);
    }
    return list_end(&posts);
}
