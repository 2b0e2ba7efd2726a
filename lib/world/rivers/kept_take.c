/* Finds again the cells that reaches were drawn through, which their table does not say. A head
 * or a mouth lies on its cell's centre, and the rest follows from the receivers. */
#include "world/rivers/kept.h"

#include "grid/bilinear.h"

enum { IS_MOUTH = 0x80 };

typedef struct {
    const Drainage *d;
    const Waters *waters;
    const Lock *lock;
    uint8_t *tallies; /* each cell's count of donors, or IS_MOUTH */
    int64_t *heads;   /* each reach's cell; -1 until it is known */
    List queue, path; /* of int64_t */
    List *vertices;
} Taking;

static int64_t cell_under(const Drainage *d, const WaterVertex *v) {
    return drainage_cell_at(d, point_from_world(d->ground.frame, (Vec3){v->x, v->y, 0}));
}

static unsigned ways_of(const Drainage *d, int64_t cell) {
    return drainage_arms(d, cell) | d->receivers[cell];
}

static int64_t pop(List *queue) {
    return ((const int64_t *)queue->items)[--queue->count];
}

static void count_donors(Taking *t, int64_t head) {
    LIST_PUSH(&t->path, int64_t, head);
    while (t->path.count) {
        const int64_t cell = pop(&t->path);
        for (unsigned ways = ways_of(t->d, cell); ways; ways &= ways - 1) {
            const int64_t next = drainage_step(t->d, cell, __builtin_ctz(ways));
            if (!(t->tallies[next] & IS_MOUTH) && t->tallies[next]++ == 0)
                LIST_PUSH(&t->path, int64_t, next);
        }
    }
}

/* The arms of a fork are numbered in the order of their directions. */
static void follow(Taking *t, int64_t index) {
    const WaterVertex *head = waters_vertex(t->waters, waters_reach(t->waters, index)->first);
    int64_t cell = t->heads[index];
    unsigned ways = ways_of(t->d, cell);
    for (int64_t arm = index - 1; arm >= 0; arm--, ways &= ways - 1) {
        const WaterVertex *other = waters_vertex(t->waters, waters_reach(t->waters, arm)->first);
        if (other->x != head->x || other->y != head->y)
            break;
    }
    t->path.count = 0;
    LIST_PUSH(&t->path, int64_t, cell);
    while (ways) {
        cell = drainage_step(t->d, cell, __builtin_ctz(ways));
        LIST_PUSH(&t->path, int64_t, cell);
        ways = ways_of(t->d, cell);
        ways = t->tallies[cell] == 1 && __builtin_popcount(ways) == 1 ? ways : 0;
    }
}

/* The vertex of the path's cell `i`, given that of the one before. Its level lies between that
 * cell's and the next's, and the discharge or the width changes at it. */
static int64_t find_station(const Taking *t, const Reach *reach, int64_t i, int64_t before) {
    const WaterVertex *v = waters_vertex(t->waters, reach->first);
    const int64_t *cells = t->path.items, latest = reach->count - (t->path.count - i);
    int64_t best = latest;
    for (int64_t j = before + 1, most = -1;
         i + 1 < t->path.count && j <= min_i64(before + 2 * STATION_SAMPLES, latest); j++) {
        const int64_t fit =
            2 * (v[j].z <= t->d->surface[cells[i]] && v[j].z >= t->d->surface[cells[i + 1]]) +
            (v[j].discharge_m3_s != v[j - 1].discharge_m3_s || v[j].width_m != v[j - 1].width_m);
        best = fit > most ? j : best;
        most = max_i64(most, fit);
    }
    return best;
}

/* Whether the lock holds any of a step, and its frame all of it. */
static bool keeps_step(const Taking *t, const WaterVertex *first, const WaterVertex *last,
                       const Vec3 centres[2]) {
    bool is_kept = false, is_covered = true;
    for (int64_t i = -2; i <= last - first; i++) {
        const Vec3 at = i < 0 ? centres[i + 2] : (Vec3){first[i].x, first[i].y, 0};
        is_kept |= lock_keeps_point(t->lock, at.x, at.y);
        is_covered &= bilinear_covers(&t->lock->frame, at.x, at.y);
    }
    return is_kept && is_covered;
}

static void take_reach(Taking *t, const Reach *reach) {
    const WaterVertex *v = waters_vertex(t->waters, reach->first);
    const int64_t *cells = t->path.items;
    bool was_kept = false;
    for (int64_t i = 1, first = 0, last; i < t->path.count; i++, first = last) {
        last = find_station(t, reach, i, first);
        Vec3 centres[2];
        for (int end = 0; end < 2; end++)
            centres[end] =
                point_to_world(t->d->ground.frame, drainage_centre(t->d, cells[i - 1 + end]));
        const bool is_kept = keeps_step(t, v + first, v + last, centres);
        for (int64_t j = first + was_kept; is_kept && j <= last; j++) {
            const Vec3 centre = centres[j == last];
            const int64_t cell =
                j == first || j == last ? bilinear_cell(&t->lock->frame, centre.x, centre.y) : -1;
            LIST_PUSH(t->vertices, KeptVertex, (KeptVertex){v[j], (int32_t)cell, j == first});
        }
        was_kept = is_kept;
    }
}

/* The reaches below one, as indices from `*first`. */
static int64_t count_below(const Waters *waters, const Reach *reach, int64_t *first) {
    *first = (int64_t)reach->into_id - 1;
    return reach->into == INTO_REACH && *first >= 0
               ? min_i64(reach->arms, waters->reaches.count - *first)
               : 0;
}

static void find_sources(Taking *t) {
    const Waters *waters = t->waters;
    for (int64_t i = 0, first; i < waters->reaches.count; i++) {
        const Reach *reach = waters_reach(waters, i);
        for (int64_t arm = count_below(waters, reach, &first) - 1; arm >= 0; arm--)
            t->heads[first + arm] = -1;
        if (reach->into != INTO_REACH)
            t->tallies[cell_under(t->d, waters_vertex(waters, reach->first + reach->count - 1))] =
                IS_MOUTH;
    }
    for (int64_t i = 0, last = 0; i < waters->reaches.count; i++) {
        if (t->heads[i] < 0)
            continue;
        t->heads[i] = cell_under(t->d, waters_vertex(waters, waters_reach(waters, i)->first));
        if (t->heads[i] != last)
            count_donors(t, last = t->heads[i]);
        LIST_PUSH(&t->queue, int64_t, i);
    }
}

Status kept_take_rivers(Drainage *d, const Waters *waters, const Lock *lock, List *vertices,
                        Finding *lost) {
    const Frame *frame = d->ground.frame;
    Taking t = {d,
                waters,
                lock,
                POOL_ARRAY(&d->pool, uint8_t, d->lattice.size),
                POOL_ARRAY(&d->pool, int64_t, waters->reaches.count),
                .vertices = vertices};
    TRY(pool_status(&d->pool));
    find_sources(&t);
    while (t.queue.count && t.path.refused_bytes == 0) {
        const int64_t index = pop(&t.queue);
        const Reach *reach = waters_reach(waters, index);
        follow(&t, index);
        for (int64_t first, arm = count_below(waters, reach, &first) - 1; arm >= 0; arm--)
            if (t.heads[first + arm] < 0 && t.path.count) {
                t.heads[first + arm] = ((const int64_t *)t.path.items)[t.path.count - 1];
                LIST_PUSH(&t.queue, int64_t, first + arm);
            }
        if (!extents_touch(frame, reach->box,
                           extent_grown(lock->box_m, lock_rim_m(lock) + frame->cell_m)))
            continue;
        if (t.path.count > 1 && t.path.count <= reach->count)
            take_reach(&t, reach);
        else
            finding_add(lost, (Finding){.at = drainage_centre(d, t.heads[index]), .lock = lock});
    }
    const Status status = list_end(&t.queue);
    TRY(list_end(&t.path));
    return status.failed ? status : list_status(vertices);
}
