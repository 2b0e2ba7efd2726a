#include "draw/relief/hillshade.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "draw/relief/generalise.h"
#include "grid/seam.h"
#include "grid/sphere.h"

enum { LAMPS = 4, PIECE = 1024 };

typedef struct {
    float east[LAMPS], north[LAMPS]; /* unit vectors toward each lamp, on the map */
    float level, up;                 /* cosine and sine of the altitude */
    float per_east, per_north;       /* from a weighted sum of heights to a slope */
    bool multidirectional;
} Lamps;

SIMD_INLINE float or_else(float value, float fallback) {
    return value == value ? value : fallback;
}

SIMD_INLINE float lit_by(const Lamps *lamps, int lamp, float east, float north) {
    return max_f(lamps->up - lamps->level * (east * lamps->east[lamp] + north * lamps->north[lamp]),
                 0);
}

/* After Mark 1992. Each lamp counts for most on the slopes that face toward it or away: weighting
 * those that it rakes instead gives a muddy grey. */
SIMD_INLINE float lit_by_all(const Lamps *lamps, float east, float north) {
    float sum = 0, total = 0;
    UNROLLED
    for (int lamp = 0; lamp < LAMPS; lamp++) {
        const float along = east * lamps->east[lamp] + north * lamps->north[lamp];
        const float weight = along * along + 1e-12F;
        sum += weight * lit_by(lamps, lamp, east, north);
        total += weight;
    }
    return sum / total;
}

/* Horn's gradient. Each row starts one cell west of the first to shade. */
SIMD_INLINE void shade_cells(Lamps lamps, bool all, const float *above, const float *row,
                             const float *below, int64_t count, uint8_t *shade) {
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        const float z = row[x + 1];
        const float rising = or_else(above[x + 2], z) - or_else(below[x], z);
        const float falling = or_else(below[x + 2], z) - or_else(above[x], z);
        const float east =
            lamps.per_east * (rising + falling + 2 * (or_else(row[x + 2], z) - or_else(row[x], z)));
        const float north =
            lamps.per_north *
            (rising - falling + 2 * (or_else(above[x + 1], z) - or_else(below[x + 1], z)));
        const float light = all ? lit_by_all(&lamps, east, north) : lit_by(&lamps, 0, east, north);
        const float value = 255 * light / sqrtf(1 + east * east + north * north) + 0.5F;
        shade[x] = (uint8_t)(int32_t)(z == z ? clamp_f(value, 0, 255) : 0);
    }
}

SIMD_KERNEL(shade_piece,
            (const Lamps *lamps, const float *above, const float *row, const float *below,
             int64_t count, uint8_t *shade),
            (lamps, above, row, below, count, shade)) {
    if (lamps->multidirectional)
        shade_cells(*lamps, true, above, row, below, count, shade);
    else
        shade_cells(*lamps, false, above, row, below, count, shade);
}

/* Past an edge the ground goes on at the same slope, so that a plane is even to its last cell. */
static float extended(const Frame *frame, const float *height, int64_t x, int64_t y) {
    x = frame_wrap_x(frame, x);
    const int64_t column = clamp_i64(x, 0, frame->width - 1),
                  row = clamp_i64(y, 0, frame->height - 1);
    const int64_t mirror = clamp_i64(2 * row - y, 0, frame->height - 1) * frame->width +
                           clamp_i64(2 * column - x, 0, frame->width - 1);
    const float edge = height[row * frame->width + column];
    return column == x && row == y ? edge : edge + (edge - height[mirror]);
}

static void shade_with_edges(const Frame *frame, const float *height, const Lamps *lamps, int64_t x,
                             int64_t y, int64_t count, uint8_t *shade) {
    float rows[3][PIECE + 2];
    for (int64_t row = 0; row < 3; row++)
        for (int64_t i = 0; i < count + 2; i++)
            rows[row][i] = extended(frame, height, x + i - 1, y + row - 1);
    shade_piece(lamps, rows[0], rows[1], rows[2], count, shade + y * frame->width + x);
}

void hillshade(const Frame *frame, const float *height, Light light, uint8_t *shade) {
    static const double turns_deg[LAMPS] = {0, -90, -45, 45};
    const int64_t width = frame->width;
    Lamps aimed = {.level = (float)portable_cos(light.altitude_deg * PI / 180),
                   .up = (float)portable_sin(light.altitude_deg * PI / 180),
                   .multidirectional = light.multidirectional};
    for (int i = 0; i < LAMPS; i++) {
        aimed.east[i] = (float)portable_sin((light.azimuth_deg + turns_deg[i]) * PI / 180);
        aimed.north[i] = (float)portable_cos((light.azimuth_deg + turns_deg[i]) * PI / 180);
    }
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        const double per_rise = light.exaggeration / (8 * frame->cell_m) *
                                (light.calms_poles ? polar_calm(frame, y) : 1);
        Lamps lamps = aimed;
        lamps.per_east = (float)(per_rise / frame_row_breadth(frame, (double)y));
        lamps.per_north = (float)per_rise;
        if (y == 0 || y == frame->height - 1 || width < 3) {
            for (int64_t x = 0; x < width; x += PIECE)
                shade_with_edges(frame, height, &lamps, x, y, min_i64(PIECE, width - x), shade);
            continue;
        }
        const float *row = height + y * width;
        shade_with_edges(frame, height, &lamps, 0, y, 1, shade);
        shade_piece(&lamps, row - width, row, row + width, width - 2, shade + y * width + 1);
        shade_with_edges(frame, height, &lamps, width - 1, y, 1, shade);
    }
}
