/* The rivers and lakes that locks keep. graben-lock(5) describes their parts.
 *
 * A lock holds its rivers' lines, and the cells that they were drawn through. The water is routed
 * as ever, but those cells are channels whatever drains to them, and from one to the next the old
 * line is copied. So the network stays one, and discharge is what is now carried. On cells of
 * another size the old lines only guide the new. */
#ifndef GRABEN_WORLD_RIVERS_KEPT_H
#define GRABEN_WORLD_RIVERS_KEPT_H

#include "grid/extent.h"
#include "world/rivers/channels.h"

#define LOCK_RIVERS "rivers" /* of KeptVertex */
#define LOCK_SHORES "shores" /* of Vec2: the lakes' vertices, in metres */
#define LOCK_LAKES "lakes"   /* a grid of the lakes' levels, with no data where it is dry */

typedef struct {
    const Lock *lock;
    bool is_exact; /* its cells are the map's */
    const KeptVertex *vertices;
    const Vec2 *shores;
    int64_t vertex_count, shore_count;
    const float *level_m; /* NULL if the lock keeps no water */
} LockedWater;

typedef struct {
    Drainage *d;
    const Lock *locks;
    LockedWater *waters; /* one for each lock */
    int64_t count;
    List steps; /* of KeptStep, in order of their cells */
} KeptWaters;

/* One sort of trouble: how often it was found, and the worst. */
typedef struct {
    int64_t count;
    Vec3 at; /* in cells */
    double was, is, badness;
    const Lock *lock;
} Finding;

static inline void finding_add(Finding *all, Finding one) {
    one.count = all->count + 1;
    if (!all->count++ || one.badness > all->badness)
        *all = one;
}

static inline bool lock_keeps_point(const Lock *lock, double east_m, double north_m) {
    return lock_distance_m(lock, east_m, north_m) <= lock_rim_m(lock);
}

/* The water of the lock that holds a point, in cells, or its rim; or else NULL. */
const LockedWater *kept_owner(const KeptWaters *kept, Vec3 point);

/* Appends the KeptVertex of all that `lock` keeps of `waters`, which were traced on `d`. It must
 * be linked. `lost` tells of reaches that do not follow its receivers. */
Status kept_take_rivers(Drainage *d, const Waters *waters, const Lock *lock, List *vertices,
                        Finding *lost);

/* The steps, in order, each after the one named. A failure to load is that of `*culprit`. */
Status kept_load(KeptWaters *kept, const Lock **culprit); /* drainage_link */
Status kept_choose_channels(const KeptWaters *kept);      /* drainage_gather */
Status kept_graft(const KeptWaters *kept,
                  Channels *channels); /* reaches_trace, which is then redone */
Status kept_paste_shores(const KeptWaters *kept, Waters *waters); /* lakes_trace */

/* Locked cells that a lake now covers more deeply, and less. Both are of levels. */
void kept_compare_lakes(const KeptWaters *kept, Finding *flooded, Finding *drained);

/* The kept vertices that `waters` lack: in the rims too, or only in the locked cells. */
Status kept_find_moved(const KeptWaters *kept, const Waters *waters, bool in_rims, Finding *moved);

/* Where rivers that no lock keeps enter one, and where kept ones carry far more or less. Both are
 * of discharges. */
void kept_compare_flows(const KeptWaters *kept, const Channels *channels, Finding *strays,
                        Finding *changed);

/* Visits each cell of the map, as a point in cells, that lies in an extent. */
typedef void CellVisitor(const KeptWaters *kept, Vec3 centre, void *context);
void kept_visit(const KeptWaters *kept, Extent extent, CellVisitor *visit, void *context);

/* The same for the cells that a lock may keep. */
static inline void kept_visit_lock(const KeptWaters *kept, const Lock *lock, CellVisitor *visit,
                                   void *context) {
    kept_visit(kept, extent_grown(lock->box_m, lock_rim_m(lock)), visit, context);
}

/* The centre of the lock's cell that a vertex was drawn for, in the map's cells. */
Vec3 kept_centre(const KeptWaters *kept, const Lock *lock, const KeptVertex *vertex);

/* How far from those, in the map's cells, the same river may run on cells of another size. */
static inline double kept_corridor(const KeptWaters *kept, const Lock *lock) {
    return 1.5 * fmax(lock->frame.cell_m / kept->d->ground.frame->cell_m, 1);
}

static inline Extent kept_corridor_box(const KeptWaters *kept, const KeptStep *step) {
    const Frame *frame = kept->d->ground.frame;
    const Vec3 at = point_to_world(frame, kept_centre(kept, step->lock, step->first));
    return extent_with(EXTENT_EMPTY, at.x, at.y, kept_corridor(kept, step->lock) * frame->cell_m);
}

static inline const KeptStep *kept_step(const KeptWaters *kept, int64_t index) {
    return (const KeptStep *)kept->steps.items + index;
}

#endif
