/* A cross-section: beds with their patterns, cover, water, and the cavities in white. */
#include "base/parallel.h"
#include "draw/map/paper.h"
#include "draw/section/drawing.h"
#include "field/distance.h"
#include "formats/color.h"
#include "grid/bilinear.h"
#include "tile/volume/build.h"

/* In pens. */
#define LEFT 92.0
#define WIDE 1060.0
#define TALLEST 1500.0
#define TALL_ENOUGH 380.0
#define FOOT 112.0
#define COURSE 6.0 /* between the lines of a pattern */
#define KEY_WIDE 176.0

enum { KEYS_IN_A_ROW = 6 };
enum { OPEN_AIR = GRID_MAX_LABELS, CAVITY, WATER };

typedef struct {
    SectionDrawing *drawing;
    Transect *transect;
    double length_m, m_per_row;
    Frame frame; /* of the drawing, in pixels */
    int masonry;
    uint16_t *kinds;  /* for each pixel: a material, or one of the above */
    float *fold_rows; /* for each column of pixels */
} Cutting;

static Vec2 point_along(const Transect *transect, double along_m) {
    const Vec2 *from = transect->points;
    for (;
         from + 2 < transect->points + transect->count && along_m > vec2_distance(from[0], from[1]);
         from++)
        along_m -= vec2_distance(from[0], from[1]);
    return vec2_step(from[0], vec2_toward(from[0], from[1]), along_m);
}

static Status choose_range(Cutting *cutting) {
    Transect *transect = cutting->transect;
    Probe probe = {.underground = cutting->drawing->underground};
    double low_m = INFINITY, high_m = -INFINITY;
    for (int64_t x = 0; x < cutting->frame.width; x++) {
        const Vec2 at = point_along(transect, cutting->length_m * ((double)x + 0.5) /
                                                  (double)cutting->frame.width);
        Gap gaps[COLUMN_MAX_SLABS];
        const int count = probe_gaps(&probe, underground_cell(probe.underground, at.x, at.y), gaps);
        low_m = count ? fmin(low_m, m_of_steps(gaps[0].floor)) : low_m;
        high_m = count ? fmax(high_m, m_of_steps(gaps[count - 1].floor)) : high_m;
    }
    TRY(underground_status(probe.underground));
    if (isinf(low_m))
        return FAIL("the line passes over no tile that has a volume");
    if (isnan(transect->range_m[0])) {
        const double spare_m = fmax(0.12 * (high_m - low_m), 8);
        transect->range_m[0] = floor(low_m - 2 * spare_m);
        transect->range_m[1] = ceil(high_m + spare_m);
    }
    const double true_pens =
        WIDE * (transect->range_m[1] - transect->range_m[0]) / cutting->length_m;
    if (isnan(transect->exaggeration))
        transect->exaggeration = true_pens > TALLEST
                                     ? round_figure(TALLEST / true_pens)
                                     : round_figure(fmax(TALL_ENOUGH / true_pens, 1));
    return OK;
}

/* Steps to the nearest floor or roof, held to `most`: above 0 in the rock, and below in the air. */
static double depth_in(const Column *column, double height, double most) {
    double nearest = most, sign = -1;
    for (int i = 0; i < column->count; i++) {
        const Slab *slab = &column->slabs[i];
        sign = height >= slab->foot && height < slab->top ? 1 : sign;
        if (!i || slab->foot > slab[-1].top)
            nearest = fmin(nearest, fabs(height - slab->foot));
        if (i + 1 == column->count || slab->top < slab[1].foot)
            nearest = fmin(nearest, fabs(height - slab->top));
    }
    return sign * nearest;
}

/* The four columns about a point of the line, and their weights. */
typedef struct {
    Column columns[4];
    double weights[4], top, water_top;
    const Column *nearest;
    bool is_built;
} Core;

static bool take_core(const Cutting *cutting, Probe *probe, Vec2 at, Core *core) {
    Mosaic *ground = underground_mosaic(probe->underground);
    const double cell_m = mosaic_frame(ground)->cell_m;
    const double x = at.x / cell_m - 0.5, y = at.y / cell_m - 0.5;
    bilinear_factors(x - floor(x), y - floor(y), core->weights);
    const int nearest = bilinear_nearest(x - floor(x), y - floor(y));
    core->nearest = &core->columns[nearest];
    core->top = 0;
    core->is_built = false;
    for (int k = 0; k < 4; k++) {
        const int i = k ^ nearest; /* so that it can stand in for those past a tile's edge */
        const Column *column =
            probe_column(probe, (Cell){(int64_t)floor(x) + i % 2, (int64_t)floor(y) + i / 2});
        if (!k && (!column || !column->count))
            return false;
        column = column && column->count ? column : core->nearest;
        memmove(&core->columns[i], column, sizeof *column);
        core->top += core->weights[i] * column->slabs[column->count - 1].top;
        for (int slab = 0; slab < column->count; slab++)
            core->is_built |= column->slabs[slab].material == cutting->masonry;
    }
    float water_m = 0, height_m = 0;
    const Posts post = posts_at(at.x, at.y);
    const bool is_wet = mosaic_layer(ground, "water") &&
                        !mosaic_values(ground, "water", post, &water_m).failed && water_m > 0 &&
                        !mosaic_values(ground, "height", post, &height_m).failed;
    core->water_top = is_wet ? (height_m + water_m) * COLUMN_STEPS_PER_M : -INFINITY;
    return true;
}

/* Natural cavities and the surface are blended between columns, and masonry is drawn as it is. */
static int kind_at(const Core *core, const Pile *pile, double height, double most) {
    const Column *own = core->nearest;
    const double top = own->slabs[own->count - 1].top;
    if (height >= core->top)
        return height < core->water_top ? WATER : OPEN_AIR;
    double depth = 0;
    for (int i = 0; i < 4; i++) {
        const Column *column = core->is_built ? own : &core->columns[i];
        const double under = column->slabs[column->count - 1].top - height;
        depth += core->weights[i] * (under > 0 ? depth_in(column, height, most) : most / 8);
    }
    if (depth < 0)
        return CAVITY;
    const Slab *slab = own->slabs + own->count - 1;
    for (; slab > own->slabs && slab->material >= pile->bedded && slab->foot == slab[-1].top;
         slab--)
        if (core->top - height < top - slab->foot)
            return slab->material;
    while (slab > own->slabs && slab->foot > height)
        slab--;
    return slab_material_at(pile, own, slab, (int32_t)floor(height));
}

static void find_kinds(Cutting *cutting) {
    const Frame *frame = &cutting->frame;
    const double most = mosaic_frame(underground_mosaic(cutting->drawing->underground))->cell_m *
                        COLUMN_STEPS_PER_M;
    PARALLEL_FOR(x, 0, frame->width, frame_cells(frame)) {
        Probe probe = {.underground = cutting->drawing->underground};
        Core core;
        const bool has_rock =
            take_core(cutting, &probe,
                      point_along(cutting->transect,
                                  cutting->length_m * ((double)x + 0.5) / (double)frame->width),
                      &core);
        for (int i = 0; i < 4 && has_rock; i++)
            cutting->fold_rows[x] +=
                (float)(core.weights[i] * m_of_steps(core.columns[i].fold) / cutting->m_per_row);
        for (int64_t y = 0; y < frame->height; y++) {
            const double height_m =
                cutting->transect->range_m[1] - ((double)y + 0.5) * cutting->m_per_row;
            cutting->kinds[y * frame->width + x] =
                (uint16_t)(has_rock
                               ? kind_at(&core, probe.pile, height_m * COLUMN_STEPS_PER_M, most)
                               : OPEN_AIR);
        }
    }
}

/* Bricks for hard beds, dashes for soft, and dots for what is loose. `at` is in pens. */
static Color paint_material(const Cutting *cutting, int material, Vec2 at, Color paper) {
    const Pile *pile = underground_pile(cutting->drawing->underground);
    if (material == cutting->masonry)
        return color_mix(paper, color_hex(INK_RED), 0.8F);
    const double row = floor(at.y / COURSE), down = at.y - row * COURSE;
    const double along = at.x / (3 * COURSE) + hash_unit(hash_at(1, (int32_t)row, 0));
    const double across = along - floor(along);
    const bool is_inked = material >= pile->bedded
                              ? hash_at(2, (int32_t)at.x, (int32_t)floor(at.y)) % 7 == 0
                          : material % 2 ? down < 0.6 || across < 0.035
                                         : down < 0.6 && across < 0.4;
    return color_mix(color_wash(paper, pile->labels[material].rgb, 0.72F), color_hex(INK_BLACK),
                     is_inked ? 0.4F : 0);
}

static Status paint_kinds(Cutting *cutting, bool *seen) {
    SectionDrawing *drawing = cutting->drawing;
    const Frame *frame = &cutting->frame;
    const double pen = drawing->pen;
    uint8_t *air = POOL_ARRAY(&drawing->pool, uint8_t, frame_cells(frame));
    float *to_air = POOL_ARRAY(&drawing->pool, float, frame_cells(frame));
    TRY(pool_status(&drawing->pool));
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        air[i] = cutting->kinds[i] >= OPEN_AIR;
        seen[cutting->kinds[i]] = true;
    }
    TRY(distance_to_mask(frame, air, (float)(3 * pen + 1), to_air));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, i = y * frame->width; x < frame->width; x++, i++) {
            uint8_t *rgb = drawing->canvas.rgb +
                           3 * ((y + (int64_t)(DRAWING_HEAD_PENS * pen)) * drawing->canvas.width +
                                x + (int64_t)(LEFT * pen));
            const int kind = cutting->kinds[i];
            Color color = color_read(rgb);
            if (kind < OPEN_AIR) {
                color = paint_material(
                    cutting, kind,
                    (Vec2){(double)x / pen, ((double)y - cutting->fold_rows[x]) / pen}, color);
                const bool is_contact = y > 1 && cutting->kinds[i - 2 * frame->width] != kind;
                color = color_mix(color, color_hex(INK_BLACK),
                                  to_air[i] <= 1.2 * pen ? 0.92F
                                  : is_contact           ? 0.5F
                                                         : 0);
            } else if (kind != OPEN_AIR) {
                color = kind == WATER ? color_wash(color, WASH_WATER, 1) : color_hex(0xfffaea);
            }
            color_write(color, rgb);
        }
    return OK;
}

static void draw_key(Cutting *cutting, const bool *seen, double top) {
    SectionDrawing *drawing = cutting->drawing;
    const Pile *pile = underground_pile(drawing->underground);
    for (int material = 0, count = 0; material < pile->materials && count < 2 * KEYS_IN_A_ROW;
         material++) {
        if (!seen[material])
            continue;
        const int row = count / KEYS_IN_A_ROW;
        const Vec2 corner = {LEFT + KEY_WIDE * (count++ % KEYS_IN_A_ROW), top + 22 * row};
        for (int64_t y = (int64_t)(corner.y * drawing->pen);
             (double)y < (corner.y + 15) * drawing->pen; y++)
            for (int64_t x = (int64_t)(corner.x * drawing->pen);
                 (double)x < (corner.x + 34) * drawing->pen; x++) {
                uint8_t *rgb = drawing->canvas.rgb + 3 * (y * drawing->canvas.width + x);
                color_write(
                    paint_material(cutting, material,
                                   (Vec2){(double)x / drawing->pen, (double)y / drawing->pen},
                                   color_read(rgb)),
                    rgb);
            }
        drawing_write(drawing, (Vec2){corner.x + 42, corner.y + 12}, 13, 0, "%.40s",
                      pile->labels[material].name);
    }
}

static void draw_axes(const Cutting *cutting, double tall) {
    SectionDrawing *drawing = cutting->drawing;
    const Transect *transect = cutting->transect;
    const double top = DRAWING_HEAD_PENS, foot = top + tall,
                 span_m = transect->range_m[1] - transect->range_m[0];
    const double rise_m = round_figure(span_m * 70 / tall),
                 run_m = round_figure(cutting->length_m / 6);
    drawing_rule(drawing, (Vec2){LEFT, top}, (Vec2){LEFT, foot}, 1);
    drawing_rule(drawing, (Vec2){LEFT, foot}, (Vec2){LEFT + WIDE, foot}, 1);
    for (int64_t i = (int64_t)ceil(transect->range_m[0] / rise_m);
         (double)i * rise_m <= transect->range_m[1]; i++) {
        const double y = foot - tall * ((double)i * rise_m - transect->range_m[0]) / span_m;
        drawing_rule(drawing, (Vec2){LEFT - 5, y}, (Vec2){LEFT, y}, 1);
        drawing_write(drawing, (Vec2){LEFT - 9, y + 4}, 13, 1, "%g m", (double)i * rise_m);
    }
    for (int i = 0; i * run_m <= cutting->length_m; i++) {
        const double x = LEFT + WIDE * i * run_m / cutting->length_m;
        drawing_rule(drawing, (Vec2){x, foot}, (Vec2){x, foot + 5}, 1);
        drawing_write(drawing, (Vec2){x, foot + 19}, 13, 0.5, "%g m", i * run_m);
    }
    for (int end = 0; end < 2; end++) {
        const Vec2 at = transect->points[end ? transect->count - 1 : 0];
        drawing_write(drawing, (Vec2){LEFT + end * WIDE, foot + 37}, 12, end,
                      "%.0f east, %.0f north", at.x, at.y);
    }
    drawing_write(drawing, (Vec2){LEFT + WIDE / 2, foot + 37}, 12, 0.5, "heights \u00d7 %g",
                  transect->exaggeration);
}

Status section_draw(SectionDrawing *drawing, Transect *transect) {
    const double pen = (double)(drawing->width_px * DRAWING_FINER) / DRAWING_PENS;
    Cutting cutting = {drawing, transect,
                       .frame = frame_of_world((int64_t)(WIDE * pen), 1, 1, false),
                       .masonry = pile_material(underground_pile(drawing->underground), MASONRY)};
    for (int64_t i = 1; i < transect->count; i++)
        cutting.length_m += vec2_distance(transect->points[i - 1], transect->points[i]);
    if (cutting.length_m < 1)
        return FAIL("the line is under a metre long");
    TRY(choose_range(&cutting));
    cutting.m_per_row = cutting.length_m / (double)cutting.frame.width / transect->exaggeration;
    const double rows = ceil((transect->range_m[1] - transect->range_m[0]) / cutting.m_per_row);
    TRY(drawing_begin(drawing, DRAWING_HEAD_PENS + rows / pen + FOOT));
    cutting.frame = frame_of_world(cutting.frame.width, (int64_t)rows, 1, false);
    cutting.kinds = POOL_ARRAY(&drawing->pool, uint16_t, frame_cells(&cutting.frame));
    cutting.fold_rows = POOL_ARRAY(&drawing->pool, float, cutting.frame.width);
    TRY(pool_status(&drawing->pool));
    find_kinds(&cutting);
    bool seen[WATER + 1] = {0};
    TRY(paint_kinds(&cutting, seen));
    draw_axes(&cutting, rows / pen);
    draw_key(&cutting, seen, DRAWING_HEAD_PENS + rows / pen + 50);
    return OK;
}
