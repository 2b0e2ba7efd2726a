/* Fitted belts as text, for a lock of the valleys. A fit is chaotic, so one that was done again
 * after a distant edit would move the pass. graben-fit(1) describes the line. */
#include "world/fit/col.h"

#include "base/records.h"

enum { FIRST = 0, LAST = 2, HEIGHT = 4, AT, ACROSS = AT + 2, HALF_WIDTH = ACROSS + 2 };
enum { STEEPNESS = HALF_WIDTH + 1, STRENGTHS, SHOULDERS = STRENGTHS + 2, ERROR, FIGURES };

#define LARGEST 1e18
#define MOST_LOG 20.0
#define SAME_M 0.5
#define MOST_OVERLAP 4096.0 /* how many times the map a belt's discs may cover */

void col_add_text(const Col *col, const Frame *frame, Text *text) {
    const Vec3 first = *line_at(&col->wish->line, 0), last = *line_last(&col->wish->line);
    const Vec3 at = point_to_world(frame, locale_map_point(&col->locale, col->at));
    const ColTry *now = &col->now;
    text_add(text, "%.2f %.2f %.2f %.2f %.10g", first.x, first.y, last.x, last.y,
             col->wish->height_m);
    text_add(text, " %.17g %.17g %.17g %.17g", at.x, at.y, col->across.x, col->across.y);
    text_add(text, " %.17g %.17g %.17g %.17g %.17g %.17g", col->half_width_m, col->steepness,
             now->strength[0], now->strength[1], now->shoulders, col_error(col, frame->cell_m));
    for (int64_t i = 0; i < col->way.count; i++) {
        const Vec3 point =
            point_to_world(frame, locale_map_point(&col->locale, *line_at(&col->way, i)));
        text_add(text, " %.17g %.17g %.17g", point.x, point.y, point.z);
    }
    text_add(text, "\n");
}

static bool is_of_wish(const PassWish *wish, const double *f) {
    return point_distance(*line_at(&wish->line, 0), (Vec3){f[FIRST], f[FIRST + 1], 0}) < SAME_M &&
           point_distance(*line_last(&wish->line), (Vec3){f[LAST], f[LAST + 1], 0}) < SAME_M &&
           fabs(wish->height_m - f[HEIGHT]) < SAME_M;
}

static bool is_sound(const Col *col, const Frame *frame) {
    const double radius = col->half_width_m / frame->cell_m;
    const double side = (double)(frame->width + frame->height) + 64;
    bool is_near = fabs(col->at.x) < 2 * side && fabs(col->at.y) < 2 * side;
    for (int64_t i = 0; i < col->way.count; i++)
        is_near = is_near && point_distance(*line_at(&col->way, i), col->at) < 2 * side;
    return is_near && col->way.count > 1 && radius > 0 && radius < side && col->steepness >= 0 &&
           (double)col->way.count * (radius + 1) * (radius + 1) < MOST_OVERLAP * side * side &&
           fabs(col->now.strength[0]) + fabs(col->now.strength[1]) + fabs(col->now.shoulders) <
               MOST_LOG;
}

static bool read_belt(Col *col, const Frame *frame, const double *f, char *rest) {
    col->at = locale_point(&col->locale, point_from_world(frame, (Vec3){f[AT], f[AT + 1], 0}));
    col->across = (Vec2){f[ACROSS], f[ACROSS + 1]};
    col->half_width_m = f[HALF_WIDTH];
    col->steepness = f[STEEPNESS];
    col->now = (ColTry){.strength = {f[STRENGTHS], f[STRENGTHS + 1]}, .shoulders = f[SHOULDERS]};
    col->kept_error = f[ERROR];
    col->way.count = 0;
    for (double p[3]; *rest;
         line_push(&col->way,
                   locale_point(&col->locale, point_from_world(frame, (Vec3){p[0], p[1], p[2]}))))
        if (!next_reals(&rest, ' ', LARGEST, 3, p))
            return false;
    return is_sound(col, frame);
}

Status col_restore(Col *col, const SolveData *data, const char *belts, Pool *pool) {
    char *rest = pool_text(pool, belts, strlen(belts));
    TRY(pool_status(pool));
    col->belt.count = 0;
    for (int number = 1; *rest; number++) {
        char *line = next_line(&rest);
        double figures[FIGURES];
        const bool is_read = next_reals(&line, ' ', LARGEST, FIGURES, figures);
        if (is_read && !is_of_wish(col->wish, figures))
            continue;
        if (!is_read || !read_belt(col, data->frame, figures, line))
            return FAIL("line %d of the passes in the lock of the valleys is malformed; remove "
                        "that lock, and keep the valleys again",
                        number);
        return col_lay_belt(col, data);
    }
    return OK;
}
