#include "draw/map/mountains.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "draw/map/paper.h"
#include "field/blur.h"
#include "field/histogram.h"

/* In pens. */
#define SEARCH_PITCH 4.0
#define RUGGED_REACH 3.0
#define SMALLEST 5.0 /* half the width of a symbol */
#define LARGEST 16.0

/* Grandeur is the geometric mean of height and of the heights' spread. These shares are of that of
 * the map's grandest ground, which is taken to be no less than a modest range's. */
#define GRANDEST_SHARE 0.99
#define LEAST_GRANDEST_M 250.0F
#define HILLS_FROM 0.34F
#define MOUNTAINS_FROM 0.46F
#define MOST_LAND_SHARE 0.3 /* that symbols may cover */

typedef struct {
    Vec2 foot;
    float rank, size;
    uint32_t chance;
} Peak;

static bool is_icy(const MapRaster *patch, int64_t pixel) {
    return pixel >= 0 && patch->ice && patch->ice[pixel] > 127;
}

/* The edge of an ice sheet is steep, and is no range. A summit's own cap has little ice round it.
 */
static bool is_ice_sheet(const MapRaster *patch, int64_t pixel) {
    const int64_t x = pixel % patch->frame.width, y = pixel / patch->frame.width;
    const double reach = LARGEST * patch_pen(patch);
    int icy = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            icy += is_icy(
                patch, patch_pixel(patch, (Vec2){(double)x + dx * reach, (double)y + dy * reach}));
    return icy >= 4;
}

static bool is_bare_land(const MapRaster *patch, int64_t pixel) {
    return pixel >= 0 && !patch->sea[pixel] && !isnan(patch->height[pixel]) &&
           !(is_icy(patch, pixel) && is_ice_sheet(patch, pixel));
}

static Status find_grandeur(const MapRaster *patch, float *spare, float *grandeur) {
    const Frame *frame = &patch->frame;
    const double sigma = RUGGED_REACH * patch_pen(patch);
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        spare[i] = max_f(patch->height[i], 0);
        grandeur[i] = spare[i] * spare[i];
    }
    TRY(blur_frame_level(frame, spare, sigma));
    TRY(blur_frame_level(frame, grandeur, sigma));
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const float spread_m = sqrtf(max_f(grandeur[i] - spare[i] * spare[i], 0));
        grandeur[i] = is_bare_land(patch, i) ? sqrtf(spread_m * max_f(patch->height[i], 0)) : 0;
    }
    return OK;
}

static void gather(const MapRaster *patch, const float *grandeur, Histogram *all, uint32_t seed,
                   List *peaks) {
    const int64_t width = patch->frame.width,
                  pitch = (int64_t)ceil(SEARCH_PITCH * patch_pen(patch));
    for (int64_t i = 0; i < frame_cells(&patch->frame); i++)
        all->counts[histogram_bin(grandeur[i])] += grandeur[i] > 0;
    const float grandest = fmaxf(histogram_quantile(all, GRANDEST_SHARE), LEAST_GRANDEST_M);
    const float least = fmaxf(histogram_quantile(all, 1 - MOST_LAND_SHARE), HILLS_FROM * grandest);
    for (int64_t top = 0; top < patch->frame.height; top += pitch)
        for (int64_t left = 0; left < width; left += pitch) {
            int64_t best = top * width + left;
            for (int64_t y = top; y < min_i64(top + pitch, patch->frame.height); y++)
                for (int64_t x = left; x < min_i64(left + pitch, width); x++)
                    best = grandeur[y * width + x] > grandeur[best] ? y * width + x : best;
            const int64_t x = best % width, y = best / width;
            const float rank = HILLS_FROM + (1 - HILLS_FROM) * (grandeur[best] - least) /
                                                max_f(grandest - least, 0.3F * grandest);
            const float size = lerp_f(SMALLEST, LARGEST,
                                      clamp_f((rank - HILLS_FROM) / (1.25F - HILLS_FROM), 0, 1));
            if (grandeur[best] >= least)
                LIST_PUSH(peaks, Peak,
                          (Peak){{(double)x + 0.5, (double)y + 0.5},
                                 rank,
                                 size * (float)patch_pen(patch),
                                 hash_at(seed, (int32_t)x, (int32_t)y)});
        }
}

static int compare_north_first(const void *a, const void *b) {
    const Peak *one = a, *other = b;
    return one->foot.y != other->foot.y ? COMPARE(one->foot.y, other->foot.y)
                                        : COMPARE(one->foot.x, other->foot.x);
}

static int compare_grandest_first(const void *a, const void *b) {
    const Peak *one = a, *other = b;
    return one->rank != other->rank ? COMPARE(other->rank, one->rank) : compare_north_first(a, b);
}

/* Sets a mask in an ellipse round a peak's foot, `reach` of its size to either side. */
static void mark_round(const MapRaster *patch, const Peak *peak, double reach, uint8_t value,
                       uint8_t *mask) {
    const int64_t radius = (int64_t)ceil(reach * peak->size);
    for (int64_t dy = -radius; dy <= radius; dy++)
        for (int64_t dx = -radius; dx <= radius; dx++) {
            const int64_t pixel =
                patch_pixel(patch, (Vec2){peak->foot.x + (double)dx, peak->foot.y + (double)dy});
            if (pixel >= 0 && length_of((double)dx, 1.45 * (double)dy) < reach * peak->size)
                mask[pixel] = value;
        }
}

static bool stands_on_land(const MapRaster *patch, const Peak *peak) {
    for (int side = -1; side <= 1; side += 2)
        if (!is_bare_land(patch, patch_pixel(patch, (Vec2){peak->foot.x + 0.5 * side * peak->size,
                                                           peak->foot.y + 0.25 * peak->size})))
            return false;
    return true;
}

static void thin(const MapRaster *patch, uint8_t *taken, List *peaks) {
    Peak *all = peaks->items;
    int64_t kept = 0;
    list_sort(peaks, sizeof(Peak), compare_grandest_first);
    for (int64_t i = 0; i < peaks->count; i++) {
        if (taken[patch_pixel(patch, all[i].foot)] || !stands_on_land(patch, &all[i]))
            continue;
        mark_round(patch, &all[i], all[i].rank < MOUNTAINS_FROM ? 2.3 : 1.35, 1, taken);
        if (patch->woods)
            mark_round(patch, &all[i], 1, 0, patch->woods);
        all[kept++] = all[i];
    }
    peaks->count = kept;
    list_sort(peaks, sizeof(Peak), compare_north_first);
}

static Status place(const MapRaster *patch, uint32_t seed, Pool *pool, List *peaks) {
    const int64_t count = frame_cells(&patch->frame);
    float *spare = POOL_ARRAY(pool, float, count), *grandeur = POOL_ARRAY(pool, float, count);
    uint8_t *taken = POOL_ARRAY(pool, uint8_t, count);
    Histogram *all = POOL_ARRAY(pool, Histogram, 1);
    TRY(pool_status(pool));
    TRY(find_grandeur(patch, spare, grandeur));
    gather(patch, grandeur, all, seed, peaks);
    thin(patch, taken, peaks);
    return list_status(peaks);
}

Status mountains_place(const MapRaster *patch, uint32_t seed, List *peaks) {
    Pool pool = {0};
    const Status status = place(patch, seed, &pool, peaks);
    pool_free(&pool);
    return status;
}

/* A point of a symbol, whose base runs from -1 to 1 and whose y is up, moved a little by chance. */
static Vec2 drawn_at(const Peak *peak, Vec2 point, int index, double shake) {
    const double size = peak->size, lean = 0.3 * (hash_unit(peak->chance) - 0.5);
    const double x =
        point.x + lean * point.y + shake * (hash_unit(hash_at(peak->chance, index, 0)) - 0.5);
    const double y =
        point.y * (1 + 1.5 * shake * (hash_unit(hash_at(peak->chance, index, 1)) - 0.5));
    return (Vec2){peak->foot.x + size * x, peak->foot.y + size * (0.3 - y)};
}

enum { SKYLINE = 7, SUMMIT = 3, SPUR = 3 };

/* The skyline from west to east, and then the spur from its foot up toward the summit. */
static const Vec2 MOUNTAIN[SKYLINE + SPUR] = {
    {-1.05, 0},   {-0.6, 0.42}, {-0.33, 0.7}, {0, 1.2},      {0.3, 0.74},
    {0.58, 0.46}, {1.05, 0},    {0.2, -0.08}, {-0.04, 0.36}, {0.1, 0.72}};
static const Vec2 HILL[SKYLINE + SPUR] = {{-1, 0},      {-0.65, 0.36}, {-0.33, 0.58}, {0, 0.66},
                                          {0.33, 0.58}, {0.65, 0.36},  {1, 0},        {0.4, 0},
                                          {0.35, 0.25}, {0.2, 0.5}};

static void draw_peak(const Peak *peak, double pen, Canvas *canvas) {
    const bool is_hill = peak->rank < MOUNTAINS_FROM;
    Vec2 spots[SKYLINE + SPUR];
    for (int i = 0; i < COUNT_OF(spots); i++)
        spots[i] = drawn_at(peak, (is_hill ? HILL : MOUNTAIN)[i], i, is_hill ? 0.06 : 0.17);
    stencil_polygon(canvas, spots, SKYLINE + 1);
    canvas_paint(canvas, PAPER_PALE, is_hill ? 0.55F : 0.93F);
    stencil_polygon(canvas, spots + SUMMIT, COUNT_OF(spots) - SUMMIT);
    canvas_paint(canvas, INK_BROWN, is_hill ? 0.35F : 0.62F);
    for (int i = 0; i + 1 < SKYLINE; i++)
        stencil_line(canvas, spots[i], spots[i + 1],
                     pen * (i == 0 || i == SKYLINE - 2 ? 0.7
                            : is_hill                  ? 0.9
                                                       : 1.2));
    if (!is_hill)
        stencil_path(canvas, (Vec2[]){spots[SUMMIT], spots[SKYLINE + 2], spots[SKYLINE + 1]}, 3,
                     false, 0.7 * pen);
    canvas_paint(canvas, is_hill ? INK_BROWN : INK_BLACK, 0.9F);
}

void mountains_draw(const MapRaster *patch, const List *peaks, Canvas *canvas) {
    for (int64_t i = 0; i < peaks->count; i++)
        draw_peak((const Peak *)peaks->items + i, patch_pen(patch), canvas);
}
