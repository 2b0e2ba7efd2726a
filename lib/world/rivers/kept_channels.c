/* Which cells are channels in and near locks: those that were, and no small new ones. */
#include "world/rivers/rivers.h"

#include "world/rivers/kept.h"

/* A river that has lost its catchment is carried up its valley, to where this share of the area
 * of a channel is left. */
#define LEAST_CARRIED_SHARE (1.0 / 32)

static double units_of(const Drainage *d, double area_m2) {
    return area_m2 / d->unit_m2;
}

static bool drains_to(const Drainage *d, int64_t cell, int k) {
    const int64_t other = drainage_step(d, cell, k);
    return drainage_is_free(d, other) && d->receivers[other] == 1U << (k ^ 4);
}

static void carry_head(Drainage *d, int64_t cell) {
    const double least = LEAST_CARRIED_SHARE * units_of(d, d->options.channel_area_m2);
    for (int i = 0; i < LOCK_COLLAR_CELLS && !(d->marks[cell] & MARK_DRAWN); i++) {
        int64_t above = -1;
        for (int k = 0; k < NEIGHBOURS; k++)
            if (drains_to(d, cell, k) &&
                (above < 0 || d->area[drainage_step(d, cell, k)] > d->area[above]))
                above = drainage_step(d, cell, k);
        if (above < 0 || d->area[above] < least || d->marks[above] & (MARK_LAKE | MARK_PIT) ||
            (d->kept[above] & (KEPT_GROUND | KEPT_RIVER)) == KEPT_GROUND)
            return;
        d->kept[cell = above] |= KEPT_HEAD;
    }
}

static void find_fullest(const KeptWaters *kept, Vec3 centre, void *context) {
    int64_t *fullest = context;
    const int64_t cell = drainage_cell_at(kept->d, centre);
    if (drainage_is_free(kept->d, cell) && kept->d->area[cell] > kept->d->area[*fullest])
        *fullest = cell;
}

static void seed(const KeptWaters *kept, const KeptStep *step) {
    Drainage *d = kept->d;
    int64_t cell = step->from;
    if (!step->is_exact && !step->first->is_first)
        return;
    if (!step->is_exact)
        kept_visit(kept, kept_corridor_box(kept, step), find_fullest, &cell);
    if (d->marks[cell] & MARK_PIT)
        return;
    d->kept[cell] |= KEPT_HEAD;
    const Vec3 head = point_to_world(d->ground.frame, kept_centre(kept, step->lock, step->first));
    if (step->first->is_first && !lock_keeps_point(step->lock, head.x, head.y) &&
        !(d->marks[cell] & MARK_LAKE) && d->area[cell] < units_of(d, d->options.channel_area_m2))
        carry_head(d, cell);
}

typedef struct {
    double least, most; /* units of area */
    List stack;
} Quieting;

/* A stream that only just counts as a river is left out, with all above it. */
static void quiet_stray(const KeptWaters *kept, Vec3 centre, void *context) {
    Quieting *q = context;
    Drainage *d = kept->d;
    const int64_t start = drainage_cell_at(d, centre);
    if (d->kept[start] & (KEPT_RIVER | KEPT_QUIET) || d->area[start] < q->least ||
        d->area[start] >= q->most || !d->receivers[start] || d->marks[start] & MARK_LAKE)
        return;
    const int64_t next = drainage_step(d, start, __builtin_ctz(d->receivers[start]));
    if (!(d->kept[start] & KEPT_GROUND) && !(d->kept[next] & KEPT_EXACT))
        return;
    LIST_PUSH(&q->stack, int64_t, start);
    while (q->stack.count) {
        const int64_t cell = ((const int64_t *)q->stack.items)[--q->stack.count];
        d->kept[cell] |= KEPT_QUIET;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t other = drainage_step(d, cell, k);
            if (drains_to(d, cell, k) && d->area[other] >= q->least &&
                !(d->kept[other] & (KEPT_RIVER | KEPT_QUIET)))
                LIST_PUSH(&q->stack, int64_t, other);
        }
    }
}

Status kept_choose_channels(const KeptWaters *kept) {
    const Drainage *d = kept->d;
    Quieting q = {.least = units_of(d, d->options.channel_area_m2)};
    for (int64_t i = 0; i < kept->count; i++) {
        WaterOptions then = {.channel_area_m2 = NAN};
        water_options_settle(&then, kept->locks[i].frame.cell_m);
        q.most = KEPT_LEEWAY * fmax(q.least, units_of(d, then.channel_area_m2));
        if (kept->waters[i].level_m)
            kept_visit(kept, extent_of_frame(&kept->locks[i].frame), quiet_stray, &q);
    }
    for (int64_t i = 0; i < kept->steps.count; i++)
        seed(kept, kept_step(kept, i));
    return list_end(&q.stack);
}
