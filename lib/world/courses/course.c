/* Distances spread from the mouths along the drawn cells. A piece that they do not reach is
 * bridged to the nearest water or draining line, and they spread again. */
#include "world/courses/course.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "grid/sphere.h"
#include "world/courses/winding.h"
#include "world/rivers/ground.h"

enum { MIN_RIVER_CELLS = 3 };

/* What a piece that does not drain may end at, best first. */
typedef enum { GOAL_SHORE_OR_LINE, GOAL_OPEN_LAKE, GOAL_EDGE } Goal;

typedef struct {
    const Drawing *drawing;
    const Frame *frame;
    bool edges_drain; /* as a sea would, on a map that has none */
    Skeleton skeleton;
    List queue; /* of int64_t */
    float *course_m;
    CourseReport *report;
} Tracing;

typedef struct {
    int64_t tip;
    Vec3 to;
    double cells;
} Gap;

static int lake_at(const Tracing *t, int64_t cell) {
    return t->drawing->lake ? t->drawing->lake[cell] : 0;
}

static bool is_sink(const Tracing *t, int64_t cell) {
    return cell < 0 ? t->edges_drain : !t->drawing->land[cell] || lake_at(t, cell) == LAKE_CLOSED;
}

static bool is_on_shore(const Tracing *t, int64_t cell) {
    for (int k = 0; k < NEIGHBOURS; k++)
        if (is_sink(t, frame_neighbour(t->frame, cell, k)))
            return true;
    return false;
}

static void draw(Tracing *t, Vec3 from, Vec3 to) {
    const int64_t steps = skeleton_steps(from, to);
    const double nudge = 1e-6; /* or rounding could part a line that runs along cells' sides */
    for (int64_t i = 0; i <= steps; i++) {
        const Vec3 point = point_between(from, to, (double)i / (double)steps);
        const int64_t cell = frame_cell_at(t->frame, (Vec3){point.x + nudge, point.y + nudge, 0});
        if (cell >= 0 && !is_sink(t, cell))
            skeleton_add(&t->skeleton, cell);
    }
}

static void reach(Tracing *t, int64_t cell, float distance_m) {
    if (t->course_m[cell] > 0 && t->course_m[cell] <= distance_m)
        return;
    t->course_m[cell] = distance_m;
    LIST_PUSH(&t->queue, int64_t, cell);
}

static float breadth_at(const Tracing *t, int64_t cell) {
    return (float)frame_row_breadth(t->frame, frame_centre(t->frame, cell).y);
}

static void spread(Tracing *t) {
    for (int64_t i = 0; i < t->queue.count; i++) {
        const int64_t cell = ((const int64_t *)t->queue.items)[i];
        const float here = t->course_m[cell], breadth = breadth_at(t, cell);
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t other = frame_neighbour(t->frame, cell, k);
            const float step_m = (float)t->frame->cell_m / (1 / neighbour_distance(k, breadth));
            if (other >= 0 && t->skeleton.marks[other])
                reach(t, other, max_f(here + step_m, just_above(here)));
        }
    }
    t->queue.count = 0;
}

static void spread_from_mouth(Tracing *t, int64_t cell) {
    reach(t, cell, (float)t->frame->cell_m / 2);
    spread(t);
}

static void spread_from_shores(Tracing *t) {
    for (int64_t i = 0; i < t->skeleton.cells.count; i++) {
        const int64_t cell = skeleton_cell(&t->skeleton, i);
        if (t->course_m[cell] > 0)
            LIST_PUSH(&t->queue, int64_t, cell);
        else if (is_on_shore(t, cell))
            reach(t, cell, (float)t->frame->cell_m / 2);
    }
    spread(t);
}

static bool is_goal(const Tracing *t, Vec3 at, Goal goal) {
    const int64_t cell = frame_cell_at(t->frame, at);
    if (goal == GOAL_SHORE_OR_LINE)
        return is_sink(t, cell) || (cell >= 0 && t->course_m[cell] > 0);
    if (goal == GOAL_OPEN_LAKE)
        return cell >= 0 && lake_at(t, cell) == LAKE_SPILLS;
    return cell >= 0 && (at.x == 0 || at.y == 0 || at.x == (double)(t->frame->width - 1) ||
                         at.y == (double)(t->frame->height - 1));
}

/* The nearest goal, if it is nearer than `best`. Squares about the tip are searched outwards. On a
 * sphere each of their columns stands for as many of the map's as make it square. */
static Gap narrow_gap(const Tracing *t, int64_t tip, Goal goal, Gap best) {
    const Vec3 from = frame_centre(t->frame, tip);
    const double breadth = breadth_at(t, tip);
    const int64_t columns = (int64_t)ceil(1 / breadth), west = columns / 2;
    for (int64_t r = 0; (double)r < best.cells; r++)
        for (int64_t dy = -r; dy <= r; dy++)
            for (int64_t dx = -r; dx <= r; dx += dy == -r || dy == r ? 1 : 2 * r)
                for (int64_t x = dx * columns - west; x < (dx + 1) * columns - west; x++) {
                    const Vec3 to = {from.x + (double)x, from.y + (double)dy, 0};
                    if ((t->frame->sphere && 2 * llabs(x) > t->frame->world_width) ||
                        !is_goal(t, to, goal))
                        continue;
                    const double cells =
                        t->frame->sphere ? frame_distance_m(t->frame, from, to) / t->frame->cell_m
                                         : point_distance(from, to);
                    best = cells < best.cells ? (Gap){tip, to, cells} : best;
                }
    return best;
}

static bool is_loose_end(const Tracing *t, int64_t cell) {
    return t->course_m[cell] == 0 && __builtin_popcount(skeleton_links(&t->skeleton, cell)) == 1;
}

/* Of several ends in lakes, the one nearest the sea is taken to be downstream. */
static Gap choose_gap(const Tracing *t, Goal goal) {
    const double side = (double)max_i64(t->frame->width, t->frame->height);
    Gap best = {.tip = -1, .cells = fmin(t->drawing->snap_m / t->frame->cell_m, side) + 1};
    Gap seaward = {.tip = -1, .cells = side};
    for (int64_t i = 0; i < t->skeleton.cells.count; i++) {
        const int64_t cell = skeleton_cell(&t->skeleton, i);
        if (!is_loose_end(t, cell))
            continue;
        best = narrow_gap(t, cell, goal, best);
        if (goal == GOAL_OPEN_LAKE && lake_at(t, cell) == LAKE_SPILLS)
            seaward = narrow_gap(t, cell, GOAL_SHORE_OR_LINE, seaward);
    }
    return seaward.tip < 0 ? best : (Gap){seaward.tip, frame_centre(t->frame, seaward.tip), 0};
}

static bool close_a_gap(Tracing *t, Goal goal) {
    const Gap gap = choose_gap(t, goal);
    if (gap.tip < 0)
        return false;
    draw(t, frame_centre(t->frame, gap.tip), gap.to);
    t->report->extended += gap.cells > 0;
    if (goal != GOAL_SHORE_OR_LINE)
        spread_from_mouth(t, frame_cell_at(t->frame, gap.to));
    spread_from_shores(t);
    return t->course_m[gap.tip] > 0;
}

/* Erases the piece that holds a cell, and returns its size. */
static int64_t erase_piece(Tracing *t, int64_t start) {
    t->skeleton.marks[start] = 0;
    LIST_PUSH(&t->queue, int64_t, start);
    for (int64_t i = 0; i < t->queue.count; i++)
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t other =
                frame_neighbour(t->frame, ((const int64_t *)t->queue.items)[i], k);
            if (other >= 0 && t->skeleton.marks[other]) {
                t->skeleton.marks[other] = 0;
                LIST_PUSH(&t->queue, int64_t, other);
            }
        }
    const int64_t count = t->queue.count;
    t->queue.count = 0;
    return count;
}

static void erase_undrained(Tracing *t, bool from_tips) {
    for (int64_t i = 0; i < t->skeleton.cells.count; i++) {
        const int64_t cell = skeleton_cell(&t->skeleton, i);
        if (!t->skeleton.marks[cell] ||
            !(from_tips ? is_loose_end(t, cell) : t->course_m[cell] == 0))
            continue;
        List *list =
            erase_piece(t, cell) < MIN_RIVER_CELLS ? &t->report->specks : &t->report->undrained;
        LIST_PUSH(list, Vec3, frame_centre(t->frame, cell));
    }
}

static bool has_own_donor(const Tracing *t, int64_t cell) {
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t other = frame_neighbour(t->frame, cell, k);
        if (other >= 0 && t->skeleton.marks[other] &&
            skeleton_downstream(&t->skeleton, t->course_m, other) == cell)
            return true;
    }
    return false;
}

/* A line that joins at the very place where two ways down part hides that crest. The longer way is
 * then cleared until it no longer touches the line above. */
static void clear_forks(Tracing *t) {
    for (int64_t i = 0; i < t->skeleton.cells.count; i++) {
        const int64_t cell = skeleton_cell(&t->skeleton, i);
        const int64_t down = skeleton_downstream(&t->skeleton, t->course_m, cell);
        for (int k = 0; k < NEIGHBOURS && t->skeleton.marks[cell]; k++) {
            const int64_t other = frame_neighbour(t->frame, cell, k);
            if (other < 0 || !t->skeleton.marks[other] || t->course_m[other] > t->course_m[cell] ||
                frame_cells_touch(t->frame, other, down) || has_own_donor(t, other))
                continue;
            if (t->course_m[other] > MIN_RIVER_CELLS * t->frame->cell_m)
                LIST_PUSH(&t->report->cuts, Vec3, frame_centre(t->frame, other));
            t->skeleton.marks[other] = 0;
            t->course_m[other] = 0;
        }
    }
}

/* A crest has no neighbour further from a mouth. One that is not a tip has two ways down, or is a
 * mouth that nothing flows through. Each is cleared, which leaves trees. */
static void clear_crests(Tracing *t) {
    for (int64_t i = 0; i < t->skeleton.cells.count; i++) {
        const int64_t cell = skeleton_cell(&t->skeleton, i);
        const bool is_mouth = t->course_m[cell] == (float)t->frame->cell_m / 2;
        bool is_crest = t->skeleton.marks[cell];
        for (int k = 0; k < NEIGHBOURS && is_crest; k++) {
            const int64_t other = frame_neighbour(t->frame, cell, k);
            is_crest = other < 0 || t->course_m[other] <= t->course_m[cell];
        }
        t->report->rivers += is_mouth && !is_crest;
        if (!is_crest || (!is_mouth && __builtin_popcount(skeleton_links(&t->skeleton, cell)) < 2))
            continue;
        if (t->course_m[cell] > MIN_RIVER_CELLS * t->frame->cell_m)
            LIST_PUSH(&t->report->cuts, Vec3, frame_centre(t->frame, cell));
        t->skeleton.marks[cell] = 0;
    }
    for (int64_t i = 0; i < t->skeleton.cells.count; i++)
        if (!t->skeleton.marks[skeleton_cell(&t->skeleton, i)])
            t->course_m[skeleton_cell(&t->skeleton, i)] = 0;
}

static Status part_trees(Tracing *t) {
    t->report->rivers = 0;
    clear_crests(t);
    clear_forks(t);
    return skeleton_tidy(&t->skeleton);
}

/* The mouths stay where they are, and the distances are found again from them. */
static Status wind(Tracing *t) {
    const float mouth_m = (float)t->frame->cell_m / 2;
    for (int64_t i = 0; i < t->skeleton.cells.count; i++)
        if (t->course_m[skeleton_cell(&t->skeleton, i)] == mouth_m)
            LIST_PUSH(&t->queue, int64_t, skeleton_cell(&t->skeleton, i));
    TRY(winding_redraw(t->drawing, &t->skeleton, t->course_m));
    for (int64_t i = 0; i < t->queue.count; i++)
        t->course_m[((const int64_t *)t->queue.items)[i]] = mouth_m;
    spread(t);
    return part_trees(t);
}

static Status trace(Tracing *t) {
    const Stroke *strokes = t->drawing->strokes->items;
    for (int64_t i = 0; i < t->drawing->strokes->count; i++)
        draw(t, strokes[i].from, strokes[i].to);
    TRY(skeleton_thin(&t->skeleton));
    TRY(skeleton_prune(&t->skeleton));
    spread_from_shores(t);
    while (close_a_gap(t, GOAL_SHORE_OR_LINE) ||
           (t->drawing->lake && close_a_gap(t, GOAL_OPEN_LAKE)) ||
           (!t->frame->wrap && close_a_gap(t, GOAL_EDGE)))
        TRY(list_status(&t->skeleton.cells));
    erase_undrained(t, true);
    erase_undrained(t, false);
    TRY(part_trees(t));
    if (t->drawing->meander > 0)
        TRY(wind(t));
    t->report->cells = t->skeleton.cells.count;
    TRY(list_status(&t->report->undrained));
    TRY(list_status(&t->report->cuts));
    TRY(list_status(&t->report->specks));
    return list_status(&t->queue);
}

Status course_trace(const Drawing *drawing, float *course_m, CourseReport *report) {
    const Frame *frame = drawing->frame;
    Pool pool = {0};
    Tracing t = {
        .drawing = drawing,
        .frame = frame,
        .edges_drain = !frame->sphere && !memchr(drawing->land, 0, (size_t)frame_cells(frame)),
        .skeleton = {.frame = *frame, .marks = POOL_ARRAY(&pool, uint8_t, frame_cells(frame))},
        .course_m = course_m,
        .report = report};
    *report = (CourseReport){0};
    Status status = pool_status(&pool);
    if (!status.failed)
        status = trace(&t);
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t cell = 0; cell < frame_cells(frame); cell++)
        course_m[cell] = course_m[cell] > 0 ? course_m[cell] : NAN;
    list_free(&t.skeleton.cells);
    list_free(&t.queue);
    pool_free(&pool);
    return status;
}
