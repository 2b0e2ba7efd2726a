/* Thermal weathering. Both cells of a pair work out the same whole flux, so nothing is lost. */
#include "base/parallel.h"
#include "detail/storm.h"

/* Shares of a height difference that move in a sweep. Their sum is under a quarter, to be stable.
 */
#define SLIDING 0.11F
#define CREEP 0.07F
#define FALLING 0.06F
/* Above the angle of repose, the slope at which rock stands: when soft, and more when hardest. */
#define SOFT_STANDS 0.45F
#define HARD_STANDS 5.0F

typedef struct {
    const uint32_t *height, *loose;
    uint32_t *next_height, *next_loose;
    const uint8_t *give, *hardness;
    int64_t steps[2]; /* to two neighbours; the other two are opposite */
    float run, repose;
} Sweep;

typedef struct {
    int32_t height, loose;
} Change;

SIMD_INLINE Change exchange(const Sweep *s, int64_t i, int64_t n, Change change) {
    const float rise = units_between(s->height[n], s->height[i]);
    const bool gains = rise > 0;
    const float drop = min_f(fabsf(rise), 64 * UNITS_PER_CELL);
    const float own_cover = (float)(int32_t)s->loose[i], other_cover = (float)(int32_t)s->loose[n];
    const float own_hard = (float)s->hardness[i], other_hard = (float)s->hardness[n];
    const float hard = (gains ? other_hard : own_hard) * (1.0F / 255);
    const float free = min_f((float)s->give[i], (float)s->give[n]) * (1.0F / 255);
    const float steep = drop - s->repose * s->run;
    const float slid =
        min_f(SLIDING * max_f(steep, 0) + CREEP * drop, 0.24F * (gains ? other_cover : own_cover));
    const float fell =
        FALLING * max_f(steep - (SOFT_STANDS + HARD_STANDS * hard * hard) * s->run, 0);
    const int32_t sliding = (int32_t)(slid * free), all = sliding + (int32_t)(fell * free);
    return (Change){change.height + (gains ? all : -all), change.loose + (gains ? all : -sliding)};
}

SIMD_KERNEL(sweep_row, (Sweep s, int64_t first, int64_t count), (s, first, count)) {
    SIMD_LOOP
    for (int64_t i = first; i < first + count; i++) {
        Change change = {0, 0};
        change = exchange(&s, i, i + s.steps[0], change);
        change = exchange(&s, i, i - s.steps[0], change);
        change = exchange(&s, i, i + s.steps[1], change);
        change = exchange(&s, i, i - s.steps[1], change);
        s.next_height[i] = s.height[i] + (uint32_t)change.height;
        s.next_loose[i] = s.loose[i] + (uint32_t)change.loose;
    }
}

static void sweep(const Sweep *s, int64_t width, CoreBox box) {
    PARALLEL_ROWS(box.width * box.height)
    for (int64_t y = box.top; y < box.top + box.height; y++)
        sweep_row(*s, y * width + box.left, box.width);
}

/* Across the corners and then across the sides, so that cones are round. */
void storm_slide(Storm *storm, CoreBox box) {
    const int64_t w = storm->frame.width;
    const double angle = storm->options->repose_deg * PI / 180;
    const float repose = (float)(portable_sin(angle) / portable_cos(angle));
    sweep(&(Sweep){storm->height,
                   storm->loose,
                   storm->spare,
                   storm->dropped,
                   storm->give,
                   storm->hardness,
                   {w - 1, w + 1},
                   SQRT2_F * UNITS_PER_CELL,
                   repose},
          w, core_grown(box, 1));
    sweep(&(Sweep){storm->spare,
                   storm->dropped,
                   storm->height,
                   storm->loose,
                   storm->give,
                   storm->hardness,
                   {1, w},
                   UNITS_PER_CELL,
                   repose},
          w, box);
}
