#include "world/coast/discs.h"

#include "base/parallel.h"

enum { STRIP_ROWS = 16, LANES = 16 };

typedef struct {
    int64_t left, right, top, bottom; /* inclusive */
} Box;

/* `at` is the disc's offset on the map. */
static Box box_of(const Frame *frame, const Disc *disc, Vec2f at, float reach) {
    const float half = disc->radius + reach;
    return (Box){disc->slot.x - floor_i32(half - at.x), disc->slot.x + floor_i32(half + at.x),
                 max_i64(disc->slot.y - floor_i32(half - at.y), 0),
                 min_i64(disc->slot.y + floor_i32(half + at.y), frame->height - 1)};
}

/* Works in whole vectors. What it writes past the box is as true as the rest, so rows are
 * padded.
 */
SIMD_KERNEL(stamp, (const Disc *disc, Box box, int64_t stride, float *corner),
            (disc, box, stride, corner)) {
    const Vec2f at = disc->offset;
    const float radius = disc->radius;
    for (int64_t y = box.top; y <= box.bottom; y++) {
        const float south = (float)(y - disc->slot.y) - at.y;
        for (int64_t x = box.left; x <= box.right; x += LANES) {
            float *inside = corner + (y - box.top) * stride + (x - box.left);
            const int32_t first = (int32_t)(x - disc->slot.x);
            SIMD_LOOP
            for (int32_t i = 0; i < LANES; i++) {
                const float east = (float)(first + i) - at.x;
                inside[i] = max_f(inside[i], radius - sqrtf(east * east + south * south));
            }
        }
    }
}

/* On a sphere the square of a distance is, by the haversines, that of the rows between plus
 * `breadths` times that of the equator's chord over the columns between. */
typedef struct {
    float radius, east, south, breadths, per_turn;
} Arc;

SIMD_KERNEL(stamp_arc, (Arc arc, int32_t count, float *inside), (arc, count, inside)) {
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float east = (float)i - arc.east, turns = east * arc.per_turn, t = turns * turns;
        const float chord = east * (1 + t * (-1.644934F + t * (0.811742F - t * 0.1834F)));
        inside[i] = max_f(inside[i],
                          arc.radius - sqrtf(arc.breadths * chord * chord + arc.south * arc.south));
    }
}

typedef struct {
    const Frame *frame;
    const Tangents *tangents;
    const Disc *discs;
    float reach;
    const uint8_t *skip;
    int64_t stride;
} Job;

static void stamp_on_globe(const Job *job, const Disc *disc, Vec2f at, Box box, float *rows) {
    const int64_t width = job->frame->width;
    const float own = (float)frame_row_breadth(job->frame, (double)disc->slot.y + at.y);
    for (int64_t y = box.top; y <= box.bottom; y++) {
        Arc arc = {.radius = disc->radius,
                   .south = (float)(y - disc->slot.y) - at.y,
                   .breadths = own * job->tangents->breadths[y],
                   .per_turn = 1 / (float)width};
        /* An arc is at most this much longer than its chord. */
        const float half = min_f((float)(PI / 2) * (disc->radius + job->reach) /
                                     sqrtf(max_f(arc.breadths, 1e-20F)),
                                 (float)width / 2);
        const int64_t end = floor_i32(at.x + half) + 1;
        for (int64_t east = -floor_i32(half - at.x), count; east < end; east += count) {
            const int64_t x = wrap_i64(disc->slot.x + east, width);
            count = min_i64(end - east, width - x);
            arc.east = at.x - (float)east;
            stamp_arc(arc, (int32_t)count, rows + (y - box.top) * job->stride + x);
        }
    }
}

static void stamp_in_strip(const Job *job, const Disc *disc, int64_t top, float *strip) {
    const int64_t width = job->frame->width;
    const Vec2f at = tangent_to_map(job->tangents, disc->slot.y, disc->offset);
    Box box = box_of(job->frame, disc, at, job->reach);
    box.top = max_i64(box.top, top);
    box.bottom = min_i64(box.bottom, top + STRIP_ROWS - 1);
    if (job->frame->sphere) {
        stamp_on_globe(job, disc, at, box, strip + (box.top - top) * job->stride);
        return;
    }
    for (int64_t turn = job->frame->wrap ? box.left - wrap_i64(box.left, width) : 0;
         turn <= (job->frame->wrap ? box.right : 0); turn += width) {
        const Box part = {max_i64(box.left, turn), min_i64(box.right, turn + width - 1), box.top,
                          box.bottom};
        if (part.left <= part.right)
            stamp(disc, part, job->stride,
                  strip + (part.top - top) * job->stride + part.left - turn);
    }
}

static void cover_strip(const Job *job, const List *members, int64_t top, float *strip,
                        List *covered) {
    const int64_t width = job->frame->width;
    const float outside = -job->reach;
    for (int64_t i = 0; i < STRIP_ROWS * job->stride; i++)
        strip[i] = outside;
    for (int64_t i = 0; i < members->count; i++)
        stamp_in_strip(job, &job->discs[((const int64_t *)members->items)[i]], top, strip);
    for (int64_t y = top; y < min_i64(top + STRIP_ROWS, job->frame->height); y++) {
        const float *row = strip + (y - top) * job->stride;
        for (int64_t first = 0; first < width; first += LANES) {
            int any = 0;
            for (int i = 0; i < LANES; i++)
                any |= row[first + i] > outside;
            if (!any)
                continue;
            for (int64_t x = first; x < min_i64(first + LANES, width); x++)
                if (row[x] > outside && !(job->skip && job->skip[y * width + x]))
                    LIST_PUSH(covered, Covered, (Covered){y * width + x, row[x], 0});
        }
    }
}

Status discs_cover(const Tangents *tangents, const Disc *discs, int64_t count, float reach,
                   const uint8_t *skip, List *covered) {
    const Frame *frame = tangents->frame;
    const Job job = {frame, tangents, discs, reach, skip, frame->width + LANES};
    const int64_t strips = ceil_div(frame->height, STRIP_ROWS), room = STRIP_ROWS * job.stride;
    Pool pool = {0};
    List *members = POOL_ARRAY(&pool, List, 2 * strips);
    float *buffers = POOL_ARRAY(&pool, float, parallel_threads(frame_cells(frame)) * room);
    Status status = pool_status(&pool);
    if (!status.failed) {
        List *found = members + strips;
        for (int64_t i = 0; i < count; i++) {
            const Vec2f at = tangent_to_map(tangents, discs[i].slot.y, discs[i].offset);
            const Box box = box_of(frame, &discs[i], at, reach);
            for (int64_t y = box.top; y <= box.bottom; y += STRIP_ROWS - y % STRIP_ROWS)
                LIST_PUSH(&members[y / STRIP_ROWS], int64_t, i);
        }
        PARALLEL_JOBS(frame_cells(frame))
        for (int64_t s = 0; s < strips; s++) {
            if (members[s].count)
                cover_strip(&job, &members[s], s * STRIP_ROWS,
                            buffers + omp_get_thread_num() * room, &found[s]);
            found[s].refused_bytes += members[s].refused_bytes;
            list_free(&members[s]);
        }
        status = list_gather(covered, found, strips, sizeof(Covered));
    }
    pool_free(&pool);
    return status;
}
