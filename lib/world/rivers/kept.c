/* Reading the water of locks, and marking it on the drainage. */
#include "world/rivers/kept.h"

#include "grid/bilinear.h"

#define MOST_SECTION_M 1e6F

const LockedWater *kept_owner(const KeptWaters *kept, Vec3 point) {
    const Vec3 at = point_to_world(kept->d->ground.frame, point);
    double away_m;
    const Lock *lock = lock_nearest(kept->locks, kept->count, at.x, at.y, &away_m);
    return lock && away_m <= lock_rim_m(lock) ? &kept->waters[lock - kept->locks] : NULL;
}

void kept_visit(const KeptWaters *kept, Extent extent, CellVisitor *visit, void *context) {
    const Frame *frame = kept->d->ground.frame;
    const Vec3 first = point_from_world(frame, (Vec3){extent.west, extent.north, 0});
    const Vec3 last = point_from_world(frame, (Vec3){extent.east, extent.south, 0});
    const int64_t left = (int64_t)ceil(first.x);
    for (int64_t y = (int64_t)ceil(first.y); (double)y <= last.y; y++)
        for (int64_t x = left; (double)x <= last.x && x < left + frame->world_width; x++)
            if (frame_cell(frame, x, y) >= 0)
                visit(kept, (Vec3){(double)x, (double)y, 0}, context);
}

Vec3 kept_centre(const KeptWaters *kept, const Lock *lock, const KeptVertex *vertex) {
    return point_from_world(kept->d->ground.frame,
                            point_to_world(&lock->frame, frame_centre(&lock->frame, vertex->cell)));
}

/* The copy is aligned, as the part need not be. */
static Status copy_records(const Lock *lock, const char *name, int64_t size, Pool *pool,
                           const void **records, int64_t *count) {
    const LockPart *part = lock_part(lock, name);
    if (!part || part->count % size)
        return FAIL("its part \"%s\" is %s", name, part ? "cut short" : "missing");
    void *copy = pool_take(pool, part->count + 1, 1);
    TRY(pool_status(pool));
    *records = memcpy(copy, part->bytes, (size_t)part->count);
    *count = part->count / size;
    return OK;
}

static bool lies_in(const Lock *lock, double x, double y) {
    return fabs(x) + fabs(y) < 1e10 && bilinear_covers(&lock->frame, x, y);
}

/* The tests fail for NaN too. */
static Status check_vertices(const LockedWater *water) {
    const Frame *frame = &water->lock->frame;
    const KeptVertex *station = NULL, *end = water->vertices + water->vertex_count;
    for (const KeptVertex *v = water->vertices; v < end; v++) {
        const bool is_end = v->is_first || v + 1 == end || v[1].is_first;
        if (!lies_in(water->lock, v->at.x, v->at.y) || !(fabsf(v->at.z) <= MAX_HEIGHT) ||
            !(v->at.width_m >= 0 && v->at.depth_m >= 0 && v->at.discharge_m3_s >= 0 &&
              v->at.width_m + v->at.depth_m <= MOST_SECTION_M) ||
            v->cell < (is_end ? 0 : -1) || v->cell >= frame_cells(frame) ||
            (!v->is_first &&
             (!station || (v->cell >= 0 && (v->cell == station->cell ||
                                            !frame_cells_touch(frame, station->cell, v->cell))))))
            return FAIL("vertex %lld of its rivers is unsound", (long long)(v - water->vertices));
        station = v->cell >= 0 ? v : station;
    }
    for (int64_t i = 0; i < water->shore_count; i++)
        if (!lies_in(water->lock, water->shores[i].x, water->shores[i].y))
            return FAIL("vertex %lld of its shores is unsound", (long long)i);
    return OK;
}

static Status copy_levels(const Grid *grid, Pool *pool, LockedWater *water) {
    const Frame *frame = &water->lock->frame;
    if (grid->layer_count != 1 || grid->layers->type != LAYER_F32 ||
        grid->frame.width != frame->width || grid->frame.height != frame->height)
        return FAIL("its lakes do not cover its region");
    float *level_m = POOL_ARRAY(pool, float, frame_cells(frame));
    TRY(pool_status(pool));
    water->level_m =
        memcpy(level_m, grid->layers->data, (size_t)frame_cells(frame) * sizeof(float));
    return OK;
}

static Status read_water(const Lock *lock, Drainage *d, LockedWater *water) {
    const Frame *frame = d->ground.frame;
    *water = (LockedWater){.lock = lock,
                           .is_exact = frame->world_width == lock->frame.world_width &&
                                       frame->world_height == lock->frame.world_height};
    if (lock->is_valleys || !lock_part(lock, LOCK_RIVERS))
        return OK;
    TRY(copy_records(lock, LOCK_RIVERS, sizeof(KeptVertex), &d->pool,
                     (const void **)&water->vertices, &water->vertex_count));
    TRY(copy_records(lock, LOCK_SHORES, sizeof(Vec2), &d->pool, (const void **)&water->shores,
                     &water->shore_count));
    TRY(check_vertices(water));
    Grid *grid = POOL_ARRAY(&d->pool, Grid, 1);
    TRY(pool_status(&d->pool));
    Status status = lock_grid(lock, LOCK_LAKES, grid);
    status = status.failed ? status : copy_levels(grid, &d->pool, water);
    grid_free(grid);
    return status;
}

static void mark_ground(const KeptWaters *kept, Vec3 centre, void *context) {
    const LockedWater *water = context;
    if (kept_owner(kept, centre) != water)
        return;
    const Vec3 at = point_to_world(kept->d->ground.frame, centre);
    const bool is_lake = !isnan(water->level_m[bilinear_cell(&water->lock->frame, at.x, at.y)]);
    kept->d->kept[drainage_cell_at(kept->d, centre)] |=
        KEPT_GROUND | (water->is_exact ? KEPT_EXACT | (is_lake ? KEPT_LAKE : 0) : 0);
}

static void mark_river(const KeptWaters *kept, Vec3 centre, void *context) {
    (void)context;
    kept->d->kept[drainage_cell_at(kept->d, centre)] |= KEPT_RIVER;
}

/* The way across a flat, or out of the rim, depends on ground that has changed. The old one is
 * taken unless it climbs or leads back. */
static bool turn_water(Drainage *d, const KeptStep *step) {
    int k = 0;
    while (k < NEIGHBOURS && drainage_step(d, step->from, k) != step->to)
        k++;
    if (k == NEIGHBOURS || !drainage_is_free(d, step->from))
        return false;
    const unsigned arms = drainage_arms(d, step->from);
    if (arms || d->receivers[step->from] == 1U << k)
        return !arms || arms >> k & 1;
    const float z = d->surface[step->from];
    for (int64_t cell = step->to; d->surface[cell] >= z;
         cell = drainage_step(d, cell, __builtin_ctz(d->receivers[cell]))) {
        if (cell == step->from || d->surface[cell] > z)
            return false;
        if (!d->receivers[cell])
            break;
    }
    d->receivers[step->from] = (uint8_t)(1U << k);
    return true;
}

/* From the foot up, so that the way below a step is already the old one. */
static void add_steps(KeptWaters *kept, const LockedWater *water) {
    Drainage *d = kept->d;
    const KeptVertex *last = NULL;
    for (int64_t i = water->vertex_count - 1; i >= 0; i--) {
        const KeptVertex *first = &water->vertices[i], *below = last;
        if (first->cell < 0)
            continue;
        last = first->is_first ? NULL : first;
        if (!below)
            continue;
        const Vec3 from = kept_centre(kept, water->lock, first);
        const Vec3 to = kept_centre(kept, water->lock, below);
        const LockedWater *owner = kept_owner(kept, from);
        const KeptStep step = {drainage_cell_at(d, from),
                               drainage_cell_at(d, to),
                               first,
                               below,
                               water->lock,
                               water->is_exact};
        if ((owner && owner != water) || frame_cell_at(d->ground.frame, from) < 0 ||
            frame_cell_at(d->ground.frame, to) < 0 || (step.is_exact && !turn_water(d, &step)))
            continue;
        LIST_PUSH(&kept->steps, KeptStep, step);
        d->kept[step.from] |= KEPT_RIVER;
        d->kept[step.to] |= KEPT_RIVER;
        if (!step.is_exact)
            kept_visit(kept, kept_corridor_box(kept, &step), mark_river, NULL);
    }
}

static int compare_steps(const void *a, const void *b) {
    const KeptStep *p = a, *q = b;
    return p->from != q->from   ? COMPARE(p->from, q->from)
           : p->lock != q->lock ? COMPARE(p->lock, q->lock)
                                : COMPARE(p->first, q->first);
}

Status kept_load(KeptWaters *kept, const Lock **culprit) {
    Drainage *d = kept->d;
    *culprit = kept->locks;
    kept->waters = POOL_ARRAY(&d->pool, LockedWater, kept->count);
    d->kept = POOL_ARRAY(&d->pool, uint8_t, d->lattice.size);
    TRY(pool_status(&d->pool));
    memory_expect_sparse(d->kept, d->lattice.size);
    for (int64_t i = 0; i < kept->count; i++) {
        const Status status = read_water(*culprit = &kept->locks[i], d, &kept->waters[i]);
        if (status.failed)
            return FAIL("the lock is damaged: %.400s; restore it, or remove it", status.cause);
    }
    for (LockedWater *water = kept->waters; water < kept->waters + kept->count; water++)
        if (water->level_m) {
            kept_visit_lock(kept, water->lock, mark_ground, water);
            add_steps(kept, water);
        }
    list_sort(&kept->steps, sizeof(KeptStep), compare_steps);
    return list_status(&kept->steps);
}
