#include "world/solver/chart_courses.h"

#include "base/heap.h"

static bool is_own(const Charted *charted, int64_t cell) {
    return cell >= 0 && charted->own[charted_box_cell(charted, cell)];
}

/* The drawn neighbour that is nearest to the mouth; at a mouth, the cell itself. */
static int64_t drawn_next(const Charted *charted, const float *course_m, int64_t cell) {
    int64_t around[NEIGHBOURS], next = cell;
    cells_around(charted->map, cell, around);
    for (int k = 0; k < NEIGHBOURS; k++)
        if (is_own(charted, around[k]) && course_m[around[k]] > 0 &&
            course_m[around[k]] < course_m[next])
            next = around[k];
    return next;
}

/* A cell keeps the least distance that it is given, so one beside it always has a lesser. */
static void draw_link(const Charted *charted, const float *course_m, int64_t cell, float *chart_m) {
    const Frame *frame = &charted->chart.frame;
    const int64_t next = drawn_next(charted, course_m, cell);
    const Vec3 from = frame_centre(frame, charted_cell(charted, cell)),
               to = point_near(frame, frame_centre(frame, charted_cell(charted, next)), from);
    const int64_t steps = (int64_t)fmax(fmax(fabs(to.x - from.x), fabs(to.y - from.y)), 1);
    for (int64_t step = 0; step < steps; step++) {
        const double along = (double)step / (double)steps;
        const int64_t at = frame_cell_at(frame, point_between(from, to, along));
        const float left_m = lerp_f(course_m[cell], course_m[next], (float)along);
        if (chart_m[at] == 0 || left_m < chart_m[at]) {
            chart_m[at] = left_m;
            charted_pin(charted, at, cell);
        }
    }
}

void courses_chart(const Charted *charted, const float *course_m, float *chart_m) {
    const Landmass *mass = charted->mass;
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
        for (int64_t i = 0, start = run_start(charted->map, run); i < run->length; i++)
            if (course_m[start + i] > 0)
                draw_link(charted, course_m, start + i, chart_m);
}

static void cut_below(float *height_m, float above_m) {
    *height_m = min_f(*height_m, -just_above(-above_m));
}

Status courses_recut(const Charted *charted, const float *course_m, float *height_m) {
    const Landmass *mass = charted->mass;
    List heads_first = {0};
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
        for (int64_t i = 0, start = run_start(charted->map, run); i < run->length; i++)
            if (course_m[start + i] > 0)
                queue_push(&heads_first, -course_m[start + i], start + i);
    for (float ignored; heads_first.count;) {
        const int64_t cell = queue_pop(&heads_first, &ignored),
                      next = drawn_next(charted, course_m, cell);
        int64_t around[NEIGHBOURS];
        cells_around(charted->map, cell, around);
        for (int k = 0; k < NEIGHBOURS; k++)
            if (is_own(charted, around[k]) && !(course_m[around[k]] > 0))
                cut_below(&height_m[cell], height_m[around[k]]);
        if (next != cell)
            cut_below(&height_m[next], height_m[cell]);
    }
    return list_end(&heads_first);
}
