#include "draw/map/canvas.h"

#include "base/numeric.h"
#include "draw/relief/ramp.h"
#include "grid/seam.h"

/* Each row of a polygon is measured along this many lines. */
enum { SUBROWS = 8 };

/* A long line is drawn in pieces, so that the boxes searched round them stay small. */
#define PIECE_PX 24.0

static void forget_use(Canvas *canvas) {
    canvas->left = canvas->top = INT32_MAX;
    canvas->right = canvas->bottom = INT32_MIN;
}

Status canvas_make(int64_t width, int64_t height, bool wrap, Pool *pool, Canvas *canvas) {
    *canvas = (Canvas){.width = width, .height = height, .wrap = wrap};
    canvas->rgb = POOL_ARRAY(pool, uint8_t, 3 * width * height);
    canvas->stencil = POOL_ARRAY(pool, uint8_t, width * height);
    forget_use(canvas);
    return pool_status(pool);
}

void stencil_pixel(Canvas *canvas, int64_t x, int64_t y, float share) {
    if (share <= 0 || y < 0 || y >= canvas->height ||
        (!canvas->wrap && (x < 0 || x >= canvas->width)))
        return;
    uint8_t *cover = &canvas->stencil[y * canvas->width + wrap_i64(x, canvas->width)];
    *cover = (uint8_t)max_f(*cover, min_f(share, 1) * 255 + 0.5F);
    canvas->left = min_i64(canvas->left, x);
    canvas->right = max_i64(canvas->right, x + 1);
    canvas->top = min_i64(canvas->top, y);
    canvas->bottom = max_i64(canvas->bottom, y + 1);
}

/* The pixel that holds a position, or the nearest that can be drawn on. */
static int64_t row_at(const Canvas *canvas, double y) {
    return (int64_t)floor(fmin(fmax(y, 0), (double)canvas->height));
}

static int64_t column_at(const Canvas *canvas, double x) {
    const double beyond = canvas->wrap ? 8 * (double)canvas->width : 0;
    return (int64_t)floor(fmin(fmax(x, -beyond), (double)canvas->width + beyond));
}

static void stencil_piece(Canvas *canvas, Vec2 from, Vec2 to, double width) {
    const double reach = fmax(width, 1) / 2 + 0.5, strength = fmin(width, 1);
    const int64_t left = column_at(canvas, fmin(from.x, to.x) - reach);
    const int64_t right = column_at(canvas, fmax(from.x, to.x) + reach);
    const int64_t bottom = row_at(canvas, fmax(from.y, to.y) + reach);
    for (int64_t y = row_at(canvas, fmin(from.y, to.y) - reach); y <= bottom; y++)
        for (int64_t x = left; x <= right; x++) {
            const Vec2 here = {(double)x + 0.5, (double)y + 0.5};
            const Vec2 nearest = vec2_between(from, to, vec2_project(here, from, to));
            const float inside = (float)(reach - vec2_distance(here, nearest));
            stencil_pixel(canvas, x, y, min_f(inside, 1) * (float)strength);
        }
}

void stencil_line(Canvas *canvas, Vec2 from, Vec2 to, double width) {
    if (isnan(from.x + to.x))
        return;
    const int64_t pieces = 1 + (int64_t)fmin(vec2_distance(from, to) / PIECE_PX, 4096);
    for (int64_t i = 0; i < pieces; i++)
        stencil_piece(canvas, vec2_between(from, to, (double)i / (double)pieces),
                      vec2_between(from, to, (double)(i + 1) / (double)pieces), width);
}

void stencil_disc(Canvas *canvas, Vec2 centre, double radius) {
    stencil_piece(canvas, centre, centre, 2 * radius);
}

void stencil_path(Canvas *canvas, const Vec2 *spots, int64_t count, bool closed, double width) {
    for (int64_t i = 0; i < count - !closed; i++)
        stencil_line(canvas, spots[i], spots[(i + 1) % count], width);
}

void stencil_dashes(Canvas *canvas, const Vec2 *spots, int64_t count, double width, double dash) {
    const double period = dash * 5 / 3;
    double phase = 0;
    for (int64_t i = 0; i + 1 < count; i++) {
        const double length = vec2_distance(spots[i], spots[i + 1]);
        for (int64_t k = 0; length > 0 && (double)k * period - phase < length; k++) {
            const double start = (double)k * period - phase;
            if (start + dash > 0)
                stencil_line(canvas, vec2_between(spots[i], spots[i + 1], fmax(start, 0) / length),
                             vec2_between(spots[i], spots[i + 1], fmin((start + dash) / length, 1)),
                             width);
        }
        phase = isnan(length) ? 0 : fmod(phase + length, period);
    }
}

/* Where the outline crosses the line at `y`, from west to east. */
static int find_crossings(const Vec2 *spots, int64_t count, double y, double *crossings) {
    int found = 0;
    for (int64_t i = 0; i < count && found < STENCIL_MAX_CROSSINGS; i++) {
        const Vec2 from = spots[i], to = spots[(i + 1) % count];
        if ((from.y <= y) == (to.y <= y))
            continue;
        const double x = vec2_between(from, to, (y - from.y) / (to.y - from.y)).x;
        int place = found++;
        for (; place > 0 && crossings[place - 1] > x; place--)
            crossings[place] = crossings[place - 1];
        crossings[place] = x;
    }
    return found;
}

void stencil_polygon(Canvas *canvas, const Vec2 *spots, int64_t count) {
    Vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int64_t i = 0; i < count; i++) {
        low = (Vec2){fmin(low.x, spots[i].x), fmin(low.y, spots[i].y)};
        high = (Vec2){fmax(high.x, spots[i].x), fmax(high.y, spots[i].y)};
    }
    double crossings[SUBROWS][STENCIL_MAX_CROSSINGS];
    for (int64_t y = row_at(canvas, low.y); y <= row_at(canvas, high.y); y++) {
        int found[SUBROWS];
        for (int s = 0; s < SUBROWS; s++)
            found[s] = find_crossings(spots, count, (double)y + (s + 0.5) / SUBROWS, crossings[s]);
        for (int64_t x = column_at(canvas, low.x); x <= column_at(canvas, high.x); x++) {
            float cover = 0;
            for (int s = 0; s < SUBROWS; s++)
                for (int i = 0; i + 1 < found[s]; i += 2)
                    cover += clamp_f((float)(crossings[s][i + 1] - (double)x), 0, 1) -
                             clamp_f((float)(crossings[s][i] - (double)x), 0, 1);
            stencil_pixel(canvas, x, y, cover / SUBROWS);
        }
    }
}

void stencil_box(Canvas *canvas, Vec2 centre, double half_width, double half_height, double line) {
    const Vec2 corners[] = {{centre.x - half_width, centre.y - half_height},
                            {centre.x + half_width, centre.y - half_height},
                            {centre.x + half_width, centre.y + half_height},
                            {centre.x - half_width, centre.y + half_height}};
    if (line > 0)
        stencil_path(canvas, corners, 4, true, line);
    else
        stencil_polygon(canvas, corners, 4);
}

void canvas_paint(Canvas *canvas, uint32_t rgb, float opacity) {
    const Color color = color_hex(rgb);
    const int64_t right = min_i64(canvas->right, canvas->left + canvas->width);
    for (int64_t y = canvas->top; y < canvas->bottom; y++)
        for (int64_t x = canvas->left; x < right; x++) {
            const int64_t pixel = y * canvas->width + wrap_i64(x, canvas->width);
            if (!canvas->stencil[pixel])
                continue;
            const float share = opacity * (float)canvas->stencil[pixel] / 255;
            uint8_t *channels = canvas->rgb + 3 * pixel;
            for (int c = 0; c < 3; c++)
                channels[c] = (uint8_t)(lerp_f(channels[c], color.channel[c], share) + 0.5F);
            canvas->stencil[pixel] = 0;
        }
    forget_use(canvas);
}

double canvas_east_of(const Canvas *canvas, double from, double to) {
    return seam_offset(from, to, canvas->wrap ? (double)canvas->width : 0);
}
