/* A plan of each level: inked walls with hatching behind them, and the other levels as shadows. */
#include <stdlib.h>

#include "base/parallel.h"
#include "draw/map/paper.h"
#include "draw/section/drawing.h"
#include "field/distance.h"
#include "formats/color.h"
#include "grid/bilinear.h"
#include "tile/volume/build.h"
#include "tile/volume/floors.h"

/* In pens. */
#define EDGE 34.0
#define CAPTION 30.0
#define FOOT 70.0
#define WALL 1.3
#define HATCH 6.5

#define MOST_CELLS 2.5e7
#define LEVEL_APART_M 5.0
#define LEAST_LEVEL_SHARE                                                                          \
    0.15 /* of the largest level's floor; a ramp has less at any one height                        \
          */
#define FULL_ROOM_M 4.0
#define TILE_M 2.0

enum { ELSEWHERE = 1, ROOFED = 2, OPEN = 4, BUILT = 8, SPARE_CELLS = 6 };

typedef struct {
    SectionDrawing *drawing;
    Storeys *storeys;
    List floors;
    Cell corner; /* the north-west one */
    int64_t width, height;
    double cell_m, pixels; /* for each cell */
    uint8_t *cells, *inside;
    float *floor_m, *room, *to_inside; /* `room` is 1 but where the roof comes down to a wall */
    Frame panel;
} PlanSheet;

static int compare_down(const void *a, const void *b) {
    return COMPARE(*(const double *)b, *(const double *)a);
}

/* Levels are the heights at which most floor lies. */
static Status find_levels(PlanSheet *atlas) {
    const Floor *floors = atlas->floors.items;
    Storeys *storeys = atlas->storeys;
    double *heights_m = POOL_ARRAY(&atlas->drawing->pool, double, atlas->floors.count);
    TRY(pool_status(&atlas->drawing->pool));
    int64_t count = 0, largest = 0;
    for (int64_t i = 0; i < atlas->floors.count; i++)
        if (floors[i].gap.roof != SKY)
            heights_m[count++] = m_of_steps(floors[i].gap.floor);
    qsort(heights_m, (size_t)count, sizeof *heights_m, compare_down);
    while (storeys->count < DRAWING_MAX_LEVELS) {
        int64_t most = 0;
        for (int64_t first = 0, end = 0; first < count; first++) {
            while (end < count && heights_m[end] > heights_m[first] - 2)
                end++;
            const double middle_m = heights_m[(first + end) / 2];
            bool is_new = end - first > most;
            for (int i = 0; i < storeys->count; i++)
                is_new &= fabs(middle_m - storeys->levels_m[i]) > LEVEL_APART_M;
            most = is_new ? end - first : most;
            storeys->levels_m[storeys->count] =
                is_new ? middle_m : storeys->levels_m[storeys->count];
        }
        largest = max_i64(largest, most);
        if ((double)most <= LEAST_LEVEL_SHARE * (double)largest)
            break;
        storeys->count++;
    }
    return storeys->count ? OK : FAIL("nothing in the window has a roof");
}

static Status find_floors(PlanSheet *atlas) {
    Underground *underground = atlas->drawing->underground;
    const Extent window = atlas->storeys->window;
    if ((window.east - window.west) * (window.north - window.south) >
            MOST_CELLS * atlas->cell_m * atlas->cell_m ||
        fmax(window.east - window.west, window.north - window.south) >
            MOST_CELLS / 256 * atlas->cell_m)
        return FAIL("a plan covers at most %.0f cells; give a smaller --window-m", MOST_CELLS);
    const double in_m = atlas->cell_m / 1024;
    TRY(floors_list(underground,
                    underground_cell(underground, window.west + in_m, window.south + in_m),
                    underground_cell(underground, window.east, window.north), &atlas->floors));
    if (!atlas->floors.count)
        return FAIL("there is no cavity in the window");
    const Floor *floors = atlas->floors.items;
    int64_t west = INT64_MAX, east = INT64_MIN;
    for (int64_t i = 0; i < atlas->floors.count; i++) {
        west = min_i64(west, floors[i].cell.east);
        east = max_i64(east, floors[i].cell.east);
    }
    atlas->corner = (Cell){west - SPARE_CELLS, floors->cell.north + SPARE_CELLS};
    atlas->width = east + SPARE_CELLS + 1 - atlas->corner.east;
    atlas->height =
        atlas->corner.north - floors[atlas->floors.count - 1].cell.north + SPARE_CELLS + 1;
    return OK;
}

/* Each floor belongs to the level that is nearest in height. */
static void mark_cells(PlanSheet *atlas, int level) {
    const Storeys *storeys = atlas->storeys;
    const int masonry = pile_material(underground_pile(atlas->drawing->underground), MASONRY);
    memset(atlas->cells, 0, (size_t)(atlas->width * atlas->height));
    for (int64_t i = 0; i < atlas->floors.count; i++) {
        const Floor *floor = (const Floor *)atlas->floors.items + i;
        const int64_t at = (atlas->corner.north - floor->cell.north) * atlas->width +
                           floor->cell.east - atlas->corner.east;
        const double floor_m = m_of_steps(floor->gap.floor);
        int nearest = 0;
        for (int k = 1; k < storeys->count; k++)
            nearest =
                fabs(floor_m - storeys->levels_m[k]) < fabs(floor_m - storeys->levels_m[nearest])
                    ? k
                    : nearest;
        if (nearest != level) {
            atlas->cells[at] |= ELSEWHERE;
        } else if (!(atlas->cells[at] & ROOFED)) {
            atlas->cells[at] |= (floor->gap.roof == SKY ? OPEN : ROOFED) |
                                (floor->gap.material == masonry ? BUILT : 0);
            atlas->floor_m[at] = (float)floor_m;
            atlas->room[at] = (float)fmin(
                m_of_steps((int64_t)floor->gap.roof - floor->gap.floor) / FULL_ROOM_M, 1);
        }
    }
}

/* What a pixel shows. Natural outlines run between the cells' centres, and built ones along their
 * sides. */
static int read_pixel(const PlanSheet *atlas, double x, double y, double *floor_m) {
    x = fmin(fmax(x / atlas->pixels - 0.5, 0), (double)atlas->width - 1.5);
    y = fmin(fmax(y / atlas->pixels - 0.5, 0), (double)atlas->height - 1.5);
    const int64_t first = (int64_t)y * atlas->width + (int64_t)x;
    double weights[4], own = 0, room = 0, elsewhere = 0, heaviest = 0;
    bilinear_factors(x - floor(x), y - floor(y), weights);
    const int nearest = bilinear_nearest(x - floor(x), y - floor(y));
    int all = 0, shown = 0;
    *floor_m = 0;
    for (int i = 0; i < 4; i++) {
        const int64_t at = first + i / 2 * atlas->width + i % 2;
        const int cell = atlas->cells[at];
        const double weight = cell & (ROOFED | OPEN) ? weights[i] : 0;
        own += weight;
        room += weight * atlas->room[at];
        *floor_m += weight * atlas->floor_m[at];
        elsewhere += cell & ELSEWHERE ? weights[i] : 0;
        shown = weight > heaviest ? cell : shown;
        heaviest = fmax(heaviest, weight);
        all |= cell;
    }
    *floor_m /= fmax(own, 1e-9);
    if (all & BUILT)
        return atlas->cells[first + nearest / 2 * atlas->width + nearest % 2];
    return room >= 0.36 ? shown : elsewhere >= 0.45;
}

/* Small patches of parallel strokes, each at an angle of its own. `at` is in pens. */
static bool is_hatched(Vec2 at, double from_wall) {
    const double x = at.x / HATCH, y = at.y / HATCH + 0.5 * floor(at.x / HATCH);
    const uint32_t luck = hash_at(3, (int32_t)x, (int32_t)y);
    const Vec2 way =
        vec2_toward((Vec2){0.5, 0.5}, (Vec2){hash_unit(luck), hash_unit(hash_mix(luck))});
    const double across = (way.x * at.x + way.y * at.y) / 2.1;
    return from_wall < HATCH * (0.65 + 0.35 * (luck & 3) / 3) && across - floor(across) < 0.3;
}

/* Floors have a line at every metre of height, stairs one for each tread, and rooms their flags. */
static Color paint_floor(const PlanSheet *atlas, int shown, double floor_m, int64_t x, int64_t y) {
    const double line = 0.7 * atlas->drawing->pen, rise_m = shown & BUILT ? 0.5 : 1;
    double east_m, south_m;
    const bool are_inside = read_pixel(atlas, (double)x + line, (double)y, &east_m) > ELSEWHERE &&
                            read_pixel(atlas, (double)x, (double)y + line, &south_m) > ELSEWHERE;
    const double step = floor(floor_m / rise_m + 0.3),
                 flag = atlas->pixels * TILE_M / atlas->cell_m;
    const Color plain = !(shown & ROOFED)
                            ? color_mix(color_hex(PAPER_PALE), color_hex(INK_RED), 0.55F)
                            : color_hex(0xfdf7e4);
    if (are_inside && (shown & (ROOFED | BUILT)) &&
        (step != floor(east_m / rise_m + 0.3) || step != floor(south_m / rise_m + 0.3)))
        return color_mix(plain, color_hex(shown & BUILT ? INK_BLACK : INK_BROWN), 0.7F);
    const bool is_joint = shown & BUILT && flag > 6 * line &&
                          (fmod((double)x, flag) < line || fmod((double)y, flag) < line);
    return color_mix(plain, color_hex(INK_BROWN), is_joint ? 0.25F : 0);
}

static Status draw_panel(PlanSheet *atlas, Vec2 corner) {
    Canvas *canvas = &atlas->drawing->canvas;
    const Frame *panel = &atlas->panel;
    const double pen = atlas->drawing->pen;
    PARALLEL_FOR(y, 0, panel->height, frame_cells(panel))
        for (int64_t x = 0; x < panel->width; x++)
            atlas->inside[y * panel->width + x] =
                !!(read_pixel(atlas, (double)x, (double)y, &(double){0}) & (ROOFED | BUILT));
    TRY(distance_to_mask(panel, atlas->inside, (float)(HATCH * pen + 1), atlas->to_inside));
    PARALLEL_FOR(y, 0, panel->height, frame_cells(panel))
        for (int64_t x = 0; x < panel->width; x++) {
            uint8_t *rgb = canvas->rgb + 3 * ((y + (int64_t)(corner.y * pen)) * canvas->width + x +
                                              (int64_t)(corner.x * pen));
            double floor_m;
            const int shown = read_pixel(atlas, (double)x, (double)y, &floor_m);
            const double from_wall = atlas->to_inside[y * panel->width + x] / pen;
            const float ink = from_wall <= WALL ? 0.95F
                              : is_hatched((Vec2){(double)x / pen, (double)y / pen}, from_wall)
                                  ? 0.6F
                                  : 0;
            color_write(shown > ELSEWHERE
                            ? paint_floor(atlas, shown, floor_m, x, y)
                            : color_mix(color_wash(color_read(rgb), INK_BROWN, 0.2F * (float)shown),
                                        color_hex(INK_BLACK), ink),
                        rgb);
        }
    return OK;
}

static void draw_foot(const PlanSheet *atlas, double y) {
    SectionDrawing *drawing = atlas->drawing;
    const double pens_per_m = atlas->pixels / drawing->pen / atlas->cell_m,
                 bar_m = round_figure(220 / pens_per_m);
    const double left = EDGE + 20, right = left + bar_m * pens_per_m;
    drawing_rule(drawing, (Vec2){left, y}, (Vec2){right, y}, 1.6);
    for (int i = 0; i <= 5; i++)
        drawing_rule(drawing, (Vec2){left + (right - left) * i / 5, y - 4},
                     (Vec2){left + (right - left) * i / 5, y}, 1);
    drawing_write(drawing, (Vec2){right + 10, y + 3}, 14, 0, "%g m", bar_m);
    drawing_write(drawing, (Vec2){DRAWING_PENS - EDGE - 70, y + 3}, 13, 1,
                  "red is open to the sky  \u00b7  each plan starts at %.0f east, %.0f north",
                  (double)atlas->corner.east * atlas->cell_m,
                  (double)(atlas->corner.north + 1 - atlas->height) * atlas->cell_m);
    paper_compass(&drawing->canvas,
                  (Vec2){(DRAWING_PENS - EDGE - 26) * drawing->pen, (y - 4) * drawing->pen},
                  25 * drawing->pen, 0.6 * drawing->pen);
}

static Status draw_all(PlanSheet *atlas) {
    SectionDrawing *drawing = atlas->drawing;
    Storeys *storeys = atlas->storeys;
    TRY(find_floors(atlas));
    if (!storeys->count)
        TRY(find_levels(atlas));
    qsort(storeys->levels_m, (size_t)storeys->count, sizeof(double), compare_down);
    const double shape = (double)atlas->height / (double)atlas->width;
    const int across =
        (int)fmin(fmax(floor(sqrt(storeys->count * shape) + 0.5), 1), storeys->count);
    const double wide = (DRAWING_PENS - 2 * EDGE) / across,
                 cell_pens =
                     fmin(wide / (double)atlas->width, DRAWING_PENS / (double)atlas->height);
    const double tall = cell_pens * (double)atlas->height + CAPTION,
                 foot = DRAWING_HEAD_PENS + tall * (double)ceil_div(storeys->count, across);
    TRY(drawing_begin(drawing, foot + FOOT));
    atlas->pixels = cell_pens * drawing->pen;
    atlas->panel = frame_of_world((int64_t)ceil(atlas->pixels * (double)atlas->width),
                                  (int64_t)ceil(atlas->pixels * (double)atlas->height), 1, false);
    atlas->cells = POOL_ARRAY(&drawing->pool, uint8_t, atlas->width * atlas->height);
    atlas->floor_m = POOL_ARRAY(&drawing->pool, float, atlas->width * atlas->height);
    atlas->room = POOL_ARRAY(&drawing->pool, float, atlas->width * atlas->height);
    atlas->inside = POOL_ARRAY(&drawing->pool, uint8_t, frame_cells(&atlas->panel));
    atlas->to_inside = POOL_ARRAY(&drawing->pool, float, frame_cells(&atlas->panel));
    TRY(pool_status(&drawing->pool));
    for (int level = 0; level < storeys->count; level++) {
        const int row = level / across;
        const Vec2 head = {EDGE + wide * (level % across + 0.5), DRAWING_HEAD_PENS + tall * row};
        mark_cells(atlas, level);
        TRY(draw_panel(atlas,
                       (Vec2){head.x - cell_pens * (double)atlas->width / 2, head.y + CAPTION}));
        drawing_write(drawing, (Vec2){head.x, head.y + CAPTION - 8}, 17, 0.5, "Level %d, at %.0f m",
                      level + 1, storeys->levels_m[level]);
    }
    draw_foot(atlas, foot + 26);
    return OK;
}

Status storeys_draw(SectionDrawing *drawing, Storeys *storeys) {
    PlanSheet atlas = {drawing, storeys,
                       .cell_m = mosaic_frame(underground_mosaic(drawing->underground))->cell_m};
    const Status status = draw_all(&atlas);
    list_free(&atlas.floors);
    return status;
}
