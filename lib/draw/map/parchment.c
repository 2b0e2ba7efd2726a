#include "draw/map/parchment.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "draw/map/paper.h"
#include "field/blur.h"
#include "field/distance.h"
#include "field/fractal.h"
#include "formats/color.h"

/* In pens. The lines that echo the shore grow further apart and fainter out to sea. */
static const float ECHOES[] = {5, 9.5F, 15.5F, 23, 33};
#define FROST_RGB 0xf6f8f2
#define GENERAL_SHADING 0.6F
#define SHORE_REACH 90.0F
#define SHORE_WIDTH 1.5F
#define CONTOUR_PITCH 20
#define TREE_PITCH 10.5
#define GROVE_WAVELENGTH 130

/* In deviations of their noise. On a planet it is the biomes that give forests their shapes. */
#define GROVES_FROM 0.55F
#define PLANET_GROVES_FROM (-0.6F)

/* Steeper ground is left to the contours. */
#define STEEPEST_WOODS 0.16F

typedef struct {
    float *ground;   /* heights, without the detail that a draughtsman would leave out */
    float *sea;      /* its outline is where this is a half */
    float *offshore; /* pixels from the land */
    float *inland;   /* and from the sea */
} Fields;

static Status soft_ground(const MapRaster *patch, double sigma, Pool *pool, float **ground) {
    const int64_t count = frame_cells(&patch->frame);
    float *values = *ground = POOL_ARRAY(pool, float, count);
    TRY(pool_status(pool));
    PARALLEL_CELLS(count)
    for (int64_t i = 0; i < count; i++)
        values[i] = patch->sea[i] == 255 || isnan(patch->height[i]) ? 0 : patch->height[i];
    return blur_frame_level(&patch->frame, values, sigma);
}

static Status make_fields(const MapRaster *patch, Pool *pool, Fields *fields) {
    const Frame *frame = &patch->frame;
    const int64_t count = frame_cells(frame);
    const double pen = patch_pen(patch);
    uint8_t *mask = POOL_ARRAY(pool, uint8_t, count);
    fields->sea = POOL_ARRAY(pool, float, count);
    fields->offshore = POOL_ARRAY(pool, float, count);
    fields->inland = POOL_ARRAY(pool, float, count);
    TRY(soft_ground(patch, pen, pool, &fields->ground));
    for (int64_t i = 0; i < count; i++) {
        fields->sea[i] = (float)patch->sea[i] / 255;
        mask[i] = patch->sea[i] > 127;
    }
    TRY(distance_to_mask(frame, mask, SHORE_REACH * (float)pen, fields->inland));
    for (int64_t i = 0; i < count; i++)
        mask[i] = !mask[i];
    TRY(distance_to_mask(frame, mask, SHORE_REACH * (float)pen, fields->offshore));
    TRY(blur_frame_level(frame, fields->offshore, 2 * pen));
    return blur_frame_level(frame, fields->sea, fmax(0.7 * pen, 0.9));
}

/* How much of a pixel a line covers, if the field is `off` from the line's value there. */
static float line_cover(float off, float rise, float width) {
    const float away = fabsf(off) / max_f(rise, 1e-9F);
    return rise > 0 ? clamp_f(max_f(width, 1) / 2 + 0.5F - away, 0, 1) * min_f(width, 1) : 0;
}

static Color sea_on(Color paper, const MapRaster *patch, const Fields *fields, int64_t x,
                    int64_t y) {
    const float pen = (float)patch_pen(patch);
    const float out = fields->offshore[y * patch->frame.width + x] / pen;
    const float near = max_f(1 - out / SHORE_REACH, 0), fourth = near * near * near * near;
    Color color = color_wash(paper, 0x8fbdd0, 0.42F + 0.42F * fourth);
    color = color_mix(
        color, color_mix(paper, color_hex(FROST_RGB), 0.6F),
        0.8F * smoothstep_f(0.3F, 0.8F, patch_wash(patch, y * patch->frame.width + x).frozen));
    if (out > ECHOES[COUNT_OF(ECHOES) - 1] + 2)
        return color;
    const float rise = rise_length(rise_at(&patch->frame, fields->offshore, x, y));
    for (int i = 0; i < COUNT_OF(ECHOES); i++)
        color = color_mix(color, color_hex(INK_BLUE),
                          line_cover((out - ECHOES[i]) * pen, rise, 0.8F * pen) *
                              (0.55F - 0.1F * (float)i));
    return color;
}

static Color land_on(Color paper, const MapRaster *patch, const Fields *fields, Look look,
                     int64_t x, int64_t y) {
    const int64_t pixel = y * patch->frame.width + x;
    const float share_of_top = fields->ground[pixel] / (float)look.land_top_m;
    const float edge = max_f(1 - fields->inland[pixel] / (14 * (float)patch_pen(patch)), 0);
    const Rise soft = rise_at(&patch->frame, fields->ground, x, y);
    const float per_m = 1.2F * (float)(look.exaggeration / patch->frame.cell_m);
    const float light = patch->emphasis.land > 1
                            ? patch_light(patch, x, y, GENERAL_SHADING * (float)look.exaggeration)
                            : light_on((Rise){soft.east * per_m, soft.south * per_m});
    Color color = color_wash(paper, 0xdfe6b4, 0.4F - 2 * share_of_top);
    color = color_wash(color, 0xe8c59a, min_f(1.1F * share_of_top, 0.7F));
    color = color_wash(color, 0xe6bd7e, 0.5F * edge * edge);
    color = color_mix(color, color_hex(FROST_RGB),
                      patch->ice ? 0.8F * (float)patch->ice[pixel] / 255 : 0);
    color = color_wash(color, 0x86705f, 0.8F * (1 - light));
    return color_mix(color, color_hex(0xfdf6e0), 1.1F * (light - 1));
}

static void paint(const MapRaster *patch, const Fields *fields, Look look, uint8_t *rgb) {
    const Frame *frame = &patch->frame;
    const float shore_width = SHORE_WIDTH * (float)patch_pen(patch);
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x++) {
            const int64_t pixel = y * frame->width + x;
            if (isnan(patch->height[pixel]))
                continue;
            const Color paper = color_read(rgb + 3 * pixel);
            const float sea = (float)patch->sea[pixel] / 255, off = fields->sea[pixel] - 0.5F;
            Color color = sea < 1 ? land_on(paper, patch, fields, look, x, y) : paper;
            if (sea > 0)
                color = color_mix(color, sea_on(paper, patch, fields, x, y), sea);
            if (fabsf(off) < 0.49F) {
                const float rise = rise_length(rise_at(frame, fields->sea, x, y));
                color = color_mix(color, color_hex(INK_BLACK),
                                  0.9F * line_cover(off, rise, shore_width));
            }
            color_write(color, rgb + 3 * pixel);
        }
}

Status parchment_ground(const MapRaster *patch, Look look, Canvas *canvas) {
    Pool pool = {0};
    Fields fields = {0};
    const Status status = make_fields(patch, &pool, &fields);
    if (!status.failed)
        paint(patch, &fields, look, canvas->rgb);
    pool_free(&pool);
    return status;
}

static void paint_contours(const MapRaster *patch, const float *ground, float interval_m,
                           uint8_t *rgb) {
    const Frame *frame = &patch->frame;
    const float pen = (float)patch_pen(patch);
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x++) {
            const int64_t pixel = y * frame->width + x;
            const float level = floorf(ground[pixel] / interval_m + 0.5F);
            if (level == 0 || patch->sea[pixel] || isnan(patch->height[pixel]))
                continue;
            const bool is_heavy = fmodf(level, 5) == 0;
            const float rise = rise_length(rise_at(frame, ground, x, y));
            const float apart = (is_heavy ? 5.0F : 1.0F) * interval_m / max_f(rise * pen, 1e-9F);
            const float cover = line_cover(ground[pixel] - level * interval_m, rise,
                                           (is_heavy ? 1.1F : 0.7F) * pen);
            const float strength = (is_heavy ? 0.6F : 0.5F) * clamp_f(apart / 2 - 0.8F, 0, 1);
            color_write(
                color_mix(color_read(rgb + 3 * pixel), color_hex(INK_BROWN), cover * strength),
                rgb + 3 * pixel);
        }
}

double contour_interval_m(const MapRaster *patch) {
    double sum_m = 0, count = 0;
    for (int64_t y = 0; y < patch->frame.height; y += 3)
        for (int64_t x = 0; x < patch->frame.width; x += 3) {
            const float rise_m = rise_length(rise_at(&patch->frame, patch->height, x, y));
            if (!patch->sea[y * patch->frame.width + x] && isfinite(rise_m)) {
                sum_m += rise_m;
                count++;
            }
        }
    return round_figure(fmax(CONTOUR_PITCH * patch_pen(patch) * sum_m / fmax(count, 1), 1));
}

Status draw_contours(const MapRaster *patch, double interval_m, Canvas *canvas) {
    Pool pool = {0};
    float *ground;
    const Status status = soft_ground(patch, 1.5 * patch_pen(patch), &pool, &ground);
    if (!status.failed)
        paint_contours(patch, ground, (float)interval_m, canvas->rgb);
    pool_free(&pool);
    return status;
}

static bool has_room_for_tree(const MapRaster *patch, Vec2 foot, double size) {
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            const int64_t pixel =
                patch_pixel(patch, (Vec2){foot.x + 2 * size * dx, foot.y + size * (2.4 * dy - 1)});
            if (pixel < 0 || patch->sea[pixel] || patch->wet[pixel] > 127 || !patch->woods[pixel])
                return false;
            const Rise rise = rise_at(&patch->frame, patch->height, pixel % patch->frame.width,
                                      pixel / patch->frame.width);
            if (patch->woods[pixel] != WOODS_MARKED &&
                !(rise_length(rise) * fmax(patch->emphasis.land / 2, 1) <
                  STEEPEST_WOODS * patch->frame.cell_m))
                return false;
        }
    return true;
}

static void draw_conifer(Canvas *canvas, Vec2 foot, double size, double pen) {
    static const Vec2 CROWN[] = {{0, -3},   {0.55, -1.6}, {0.3, -1.6},  {0.9, -0.5},
                                 {0, -0.5}, {-0.9, -0.5}, {-0.3, -1.6}, {-0.55, -1.6}};
    Vec2 spots[COUNT_OF(CROWN)];
    for (int i = 0; i < COUNT_OF(CROWN); i++)
        spots[i] = vec2_step(foot, CROWN[i], size);
    stencil_polygon(canvas, spots, COUNT_OF(spots));
    canvas_paint(canvas, 0xa3b088, 0.95F);
    stencil_polygon(canvas, spots, COUNT_OF(spots) / 2 + 1);
    canvas_paint(canvas, 0x667a52, 0.95F);
    stencil_path(canvas, spots, COUNT_OF(spots), true, 0.7 * pen);
    stencil_line(canvas, foot, spots[COUNT_OF(spots) / 2], pen);
    canvas_paint(canvas, INK_GREEN, 0.92F);
}

static void draw_palm(Canvas *canvas, Vec2 foot, double size, double pen) {
    static const Vec2 FRONDS[][2] = {{{0.7, -0.2}, {1.2, 0.45}}, {{0.45, -0.65}, {1.1, -0.55}}};
    const Vec2 heart = {foot.x + 0.2 * size, foot.y - 2 * size};
    stencil_line(canvas, foot, heart, pen);
    canvas_paint(canvas, INK_BROWN, 0.92F);
    for (int i = 0; i < 2 * COUNT_OF(FRONDS); i++) {
        const Vec2 *frond = FRONDS[i / 2];
        const double side = i % 2 ? size : -size;
        const Vec2 bend = {heart.x + side * frond[0].x, heart.y + size * frond[0].y};
        stencil_line(canvas, heart, bend, 1.4 * pen);
        stencil_line(canvas, bend, (Vec2){heart.x + side * frond[1].x, heart.y + size * frond[1].y},
                     pen);
    }
    canvas_paint(canvas, 0x4f6b34, 0.92F);
}

static void draw_broadleaf(Canvas *canvas, Vec2 foot, double size, double pen) {
    static const Vec2 LOBES[] = {{-0.45, -1.15}, {0.45, -1.15}, {0, -1.75}};
    stencil_line(canvas, foot, (Vec2){foot.x, foot.y - size}, pen);
    const struct {
        double shift, radius;
        uint32_t rgb;
    } coats[] = {{0, 0.66 * size + 0.7 * pen, INK_GREEN},
                 {0, 0.66 * size, 0x9aa56c},
                 {-0.14 * size, 0.46 * size, 0xc6cb93}};
    for (int coat = 0; coat < COUNT_OF(coats); coat++) {
        for (int i = 0; i < COUNT_OF(LOBES); i++)
            stencil_disc(canvas,
                         (Vec2){foot.x + LOBES[i].x * size + coats[coat].shift,
                                foot.y + LOBES[i].y * size + coats[coat].shift},
                         coats[coat].radius);
        canvas_paint(canvas, coats[coat].rgb, 0.92F);
    }
}

/* A tropical forest has broad leaves among its palms. */
static void draw_tree(Canvas *canvas, int kind, uint32_t chance, Vec2 foot, double size,
                      double pen) {
    stencil_line(canvas, foot, (Vec2){foot.x + 1.2 * size, foot.y}, pen);
    canvas_paint(canvas, INK_GREEN, 0.35F);
    if (kind == WOODS_CONIFER)
        draw_conifer(canvas, foot, size, pen);
    else if (kind == WOODS_PALM && chance % 3)
        draw_palm(canvas, foot, size, pen);
    else
        draw_broadleaf(canvas, foot, size, pen);
}

void parchment_woods(const MapRaster *patch, uint32_t seed, Canvas *canvas) {
    const double pen = patch_pen(patch), width = (double)canvas->width;
    const Fractal groves = fractal_make(&patch->frame, GROVE_WAVELENGTH * pen, 3, 0.5, seed);
    const int32_t columns = (int32_t)ceil(width / (TREE_PITCH * pen));
    const double pitch = width / columns, row_pitch = 0.72 * TREE_PITCH * pen;
    for (int32_t row = 0; (row + 1) * row_pitch < (double)canvas->height; row++)
        for (int32_t column = 0; column < columns; column++) {
            const uint32_t chance = hash_at(seed, column, row), more = hash_mix(chance);
            const Vec2 foot = {(column + 0.5 * (row & 1) + 0.55 * hash_unit(chance)) * pitch,
                               (row + 0.6 * hash_unit(more)) * row_pitch};
            const double size = pen * (2.7 + 0.8 * hash_unit(hash_mix(more)));
            if (!has_room_for_tree(patch, foot, size))
                continue;
            /* A forest that was marked is drawn whole, and one that only could grow, as groves. */
            const int kind = patch->woods[patch_pixel(patch, (Vec2){foot.x, foot.y - size})];
            if (kind == WOODS_MARKED ||
                fractal_at(&groves, foot.x, foot.y) >
                    (patch->globe.turn_m > 0 ? PLANET_GROVES_FROM : GROVES_FROM))
                draw_tree(canvas, kind, more, foot, size, pen);
        }
}
