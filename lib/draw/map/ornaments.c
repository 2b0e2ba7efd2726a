#include "draw/map/ornaments.h"

#include "draw/map/paper.h"
#include "draw/map/scale_bar.h"
#include "field/distance.h"

/* In pens. */
#define TITLE_SIZE 34
#define ROSE_RADIUS 84

/* Open water is looked for at every this many pixels. */
enum { STRIDE = 4 };

typedef struct {
    const MapRaster *patch;
    Frame frame;
    float *room; /* pixels to the nearest land, edge or ornament */
} Openings;

static Vec2 spot_of(int64_t x, int64_t y) {
    return (Vec2){STRIDE * ((double)x + 0.5), STRIDE * ((double)y + 0.5)};
}

static Status find_openings(const MapRaster *patch, Pool *pool, Openings *open) {
    const Frame *full = &patch->frame;
    const Frame frame = frame_of_world(ceil_div(full->width, STRIDE),
                                       ceil_div(full->height, STRIDE), 1, full->wrap);
    *open = (Openings){patch, frame, POOL_ARRAY(pool, float, frame_cells(&frame))};
    uint8_t *taken = POOL_ARRAY(pool, uint8_t, frame_cells(&frame));
    TRY(pool_status(pool));
    const int64_t margin = (int64_t)paper_margin(patch_pen(patch));
    for (int64_t y = 0; y < full->height; y++)
        for (int64_t x = 0; x < full->width; x++)
            taken[y / STRIDE * frame.width + x / STRIDE] |=
                patch->sea[y * full->width + x] < 255 || min_i64(x, full->width - 1 - x) < margin ||
                min_i64(y, full->height - 1 - y) < margin;
    TRY(distance_to_mask(&frame, taken, (float)(frame.width + frame.height), open->room));
    for (int64_t i = 0; i < frame_cells(&frame); i++)
        open->room[i] *= STRIDE;
    return OK;
}

static void occupy(Openings *open, Vec2 centre, double half, double room) {
    const int64_t width = open->frame.width;
    for (int64_t y = 0; y < open->frame.height; y++)
        for (int64_t x = 0; x < width; x++) {
            const double east = fmax(fabs(spot_of(x, y).x - centre.x) - half, 0);
            const double south = spot_of(x, y).y - centre.y;
            float *here = &open->room[y * width + x];
            *here = min_f(*here, (float)(length_of(east, south) - 1.5 * room));
        }
}

/* Takes the place where a level line, `half` to each side, has most room, if that is enough. */
static bool take_opening(Openings *open, double half, double room, Vec2 *centre) {
    const int64_t width = open->frame.width, reach = (int64_t)(half / STRIDE);
    float best = 0;
    for (int64_t y = 0; y < open->frame.height; y++)
        for (int64_t x = reach; x < width - reach; x++) {
            float least = INFINITY;
            for (int64_t k = -4; k <= 4; k++)
                least = min_f(least, open->room[y * width + x + k * reach / 4]);
            if (least > best) {
                best = least;
                *centre = spot_of(x, y);
            }
        }
    if (best < room)
        return false;
    occupy(open, *centre, half, room);
    return true;
}

static void draw_title(Openings *open, const Lettering *lettering, const char *title,
                       double contour_m, Canvas *canvas) {
    const double pen = patch_pen(open->patch), scale_height = scale_bar_height(open->patch);
    const double half_height = (*title ? 40 : 14) * pen + scale_height / 2;
    Type type = {.size = TITLE_SIZE * pen, .tracking = 0.1, .spread = 0.15 * pen};
    type.size *=
        fmin(0.4 * (double)canvas->width / (lettering_width(lettering, title, type) + 1), 1);
    const double half_width =
        fmax(lettering_width(lettering, title, type), SCALE_BAR_PENS * pen) / 2 + 28 * pen;
    if (4 * half_width > (double)canvas->width || 6 * half_height > (double)canvas->height)
        return;
    Vec2 centre = {0, 0};
    if (!take_opening(open, half_width - half_height, 1.3 * half_height, &centre)) {
        centre = (Vec2){2 * paper_margin(pen) + half_width,
                        (double)canvas->height - 2 * paper_margin(pen) - half_height};
        occupy(open, centre, half_width - half_height, half_height);
    }
    stencil_box(canvas, (Vec2){centre.x + 3 * pen, centre.y + 3 * pen}, half_width, half_height, 0);
    canvas_paint(canvas, INK_BLACK, 0.18F);
    stencil_box(canvas, centre, half_width, half_height, 0);
    canvas_paint(canvas, PAPER_PALE, 0.95F);
    stencil_box(canvas, centre, half_width, half_height, 1.8 * pen);
    stencil_box(canvas, centre, half_width - 5 * pen, half_height - 5 * pen, 0.7 * pen);
    stencil_aligned(canvas, lettering, title, type,
                    (Vec2){centre.x, centre.y - half_height + 50 * pen}, 0.5);
    stencil_scale_bar(open->patch, lettering, contour_m,
                      (Vec2){centre.x, centre.y + half_height - 13 * pen - scale_height}, canvas);
    canvas_paint(canvas, INK_BLACK, 0.92F);
}

Status draw_ornaments(const MapRaster *patch, const Lettering *lettering, const char *title,
                      double contour_m, Canvas *canvas) {
    const double pen = patch_pen(patch), radius = ROSE_RADIUS * pen;
    Pool pool = {0};
    Openings open;
    const Status status = find_openings(patch, &pool, &open);
    Vec2 centre = {0, 0};
    if (!status.failed)
        draw_title(&open, lettering, title, contour_m, canvas);
    if (!status.failed && take_opening(&open, 0, 1.35 * radius, &centre)) {
        paper_compass(canvas, centre, radius, pen);
        stencil_aligned(canvas, lettering, "N", (Type){.size = 22 * pen, .spread = 0.2 * pen},
                        (Vec2){centre.x, centre.y - radius - 6 * pen}, 0.5);
        canvas_paint(canvas, INK_BLACK, 0.92F);
    }
    pool_free(&pool);
    return status;
}
