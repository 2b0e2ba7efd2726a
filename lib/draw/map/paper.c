#include "draw/map/paper.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/fractal.h"
#include "formats/color.h"

/* In pens. */
#define STAIN_WAVELENGTH 420
#define GRAIN_WAVELENGTH 5
#define BROWNED_REACH 110.0F

Status paper_lay(Canvas *canvas, double pen, uint32_t seed) {
    const Frame frame = frame_of_world(canvas->width, canvas->height, 1, canvas->wrap);
    const Fractal stains = fractal_make(&frame, STAIN_WAVELENGTH * pen, 6, 0.62, seed);
    const Noise grain = noise_make(&frame, GRAIN_WAVELENGTH * pen, hash_mix(seed));
    const int64_t width = canvas->width;
    Pool pool = {0};
    float *rows = POOL_ARRAY(&pool, float, width *omp_get_max_threads());
    TRY(pool_status(&pool));
    PARALLEL_FOR(y, 0, canvas->height, width * canvas->height) {
        float *stain = rows + width * omp_get_thread_num();
        memset(stain, 0, (size_t)width * sizeof *stain);
        fractal_add_row(&stains, 0, (double)y, 1, width, 1, stain);
        noise_add_row(&grain, 0, (double)y, 1, width, 0.22F, stain);
        for (int64_t x = 0; x < width; x++) {
            int64_t inset = min_i64(y, canvas->height - 1 - y);
            inset = canvas->wrap ? inset : min_i64(inset, min_i64(x, width - 1 - x));
            const float edge = max_f(1 - (float)inset / (BROWNED_REACH * (float)pen), 0);
            const float speck = hash_unit(hash_at(seed, (int32_t)x, (int32_t)y)) - 0.5F;
            const float age =
                0.2F + 0.065F * stain[x] + 0.05F * speck + edge * edge * (0.38F + 0.08F * stain[x]);
            color_write(color_mix(color_hex(0xf8eed3), color_hex(0xc29a5b), age),
                        canvas->rgb + 3 * (y * width + x));
        }
    }
    pool_free(&pool);
    return OK;
}

/* One side of the border, as a function of the distance along it and in from the edge. */
static Vec2 on_side(const Canvas *canvas, int side, double along, double inset) {
    const double far = (double)(side < 2 ? canvas->height : canvas->width);
    const double across = side & 1 ? far - inset : inset;
    return side < 2 ? (Vec2){along, across} : (Vec2){across, along};
}

static void stencil_band(Canvas *canvas, int side, double from, double to, double outer,
                         double inner) {
    const Vec2 corners[] = {on_side(canvas, side, from, outer), on_side(canvas, side, to, outer),
                            on_side(canvas, side, to, inner), on_side(canvas, side, from, inner)};
    stencil_polygon(canvas, corners, 4);
}

void paper_border(Canvas *canvas, double pen, double bar) {
    const double inner = floor(paper_margin(pen)), middle = floor(11 * pen), outer = floor(6 * pen);
    const int sides = canvas->wrap ? 2 : 4;
    for (int side = 0; side < sides; side++)
        stencil_band(canvas, side, 0, (double)(side < 2 ? canvas->width : canvas->height), 0,
                     inner);
    canvas_paint(canvas, 0xe2c995, 0.92F);
    const double keep = canvas->wrap ? 0 : 1;
    for (int side = 0; side < sides; side++) {
        const double length = (double)(side < 2 ? canvas->width : canvas->height);
        stencil_band(canvas, side, keep * outer, length - keep * outer, outer, outer + 2 * pen);
        stencil_band(canvas, side, keep * middle, length - keep * middle, middle, middle + pen);
        stencil_band(canvas, side, keep * middle, length - keep * middle, inner - pen, inner);
        const double start = keep * inner, pairs = fmax(floor((length - 2 * start) / bar / 2), 1);
        const double step = (length - 2 * start) / pairs;
        for (int64_t i = 0; i < (int64_t)pairs; i++)
            stencil_band(canvas, side, start + (double)i * step, start + ((double)i + 0.5) * step,
                         middle, inner);
    }
    canvas_paint(canvas, INK_BLACK, 0.85F);
}

/* `turn` runs clockwise from north, 1 for a whole circle. */
static Vec2 polar(Vec2 centre, double radius, double turn) {
    return (Vec2){centre.x + radius * portable_sin(2 * PI * turn),
                  centre.y - radius * portable_cos(2 * PI * turn)};
}

static void draw_point(Canvas *canvas, Vec2 centre, double length, double turn, uint32_t ink,
                       double pen) {
    const Vec2 point[] = {polar(centre, length, turn), polar(centre, length * 0.2, turn + 0.125),
                          centre, polar(centre, length * 0.2, turn - 0.125)};
    stencil_polygon(canvas, point, 4);
    canvas_paint(canvas, PAPER_PALE, 1);
    stencil_polygon(canvas, point, 3);
    canvas_paint(canvas, ink, 0.9F);
    stencil_path(canvas, point, 4, true, 0.8 * pen);
    canvas_paint(canvas, INK_BLACK, 0.9F);
}

void paper_compass(Canvas *canvas, Vec2 centre, double radius, double pen) {
    enum { TICKS = 64 };
    for (int i = 0; i < TICKS; i++) {
        const double turn = (double)i / TICKS, next = (double)(i + 1) / TICKS;
        const double rings[] = {0.66 * radius, 0.72 * radius, 0.76 * radius};
        for (int ring = 0; ring < 3; ring++)
            stencil_line(canvas, polar(centre, rings[ring], turn), polar(centre, rings[ring], next),
                         (ring == 2 ? 1.4 : 0.8) * pen);
        stencil_line(canvas, polar(centre, rings[0], turn), polar(centre, rings[1], turn),
                     0.8 * pen);
    }
    canvas_paint(canvas, INK_BLACK, 0.8F);
    for (int i = 1; i < 16; i += 2)
        draw_point(canvas, centre, 0.5 * radius, i / 16.0, INK_BLUE, pen);
    for (int i = 1; i < 8; i += 2)
        draw_point(canvas, centre, 0.7 * radius, i / 8.0, INK_BROWN, pen);
    for (int i = 0; i < 4; i++)
        draw_point(canvas, centre, radius, i / 4.0, i ? INK_BLACK : INK_RED, pen);
}

double round_figure(double value) {
    double power = 1;
    while (power * 10 <= value)
        power *= 10;
    while (power > value)
        power /= 10;
    return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}
