/* A cross-fade of two unrelated grounds is smoother than either, and shows as a stripe. So the new
 * ground is only held to within some slack of the kept, which grows outward from nothing. Every
 * sample then has the whole texture of one or the other, and they meet where they intersect, along
 * lines that follow the landforms. */
#include "tile/keep/shape.h"

#include "base/numeric.h"
#include "tile/keep/keep.h"

#define SLACK_M 12.0F      /* what the slack would reach at the end of the rim */
#define FADE_FROM 0.35F    /* what is left by then is cross-faded, or it would end in a wall */
#define ROUNDING_M 0.004F  /* a few steps of a float at the height of any mountain */
#define COVER_MOVES_M 0.3F /* ground that moves this far has a new cover */

static void *samples_of(const Grid *grid, const char *name, LayerType type) {
    const Layer *layer = grid_find(grid, name);
    return layer && layer->type == type ? layer->data : NULL;
}

ShapeLayers shape_of(const Grid *grid) {
    return (ShapeLayers){samples_of(grid, "height", LAYER_F32),
                         samples_of(grid, "water", LAYER_F32), samples_of(grid, "land", LAYER_U8),
                         samples_of(grid, KEEP_SCULPT, LAYER_F32)};
}

typedef struct {
    float height_m, water_m;
    uint8_t land;
} Sample;

static Sample sample_of(const ShapeLayers *shape, int64_t i) {
    return (Sample){shape->height_m[i], shape->water_m ? shape->water_m[i] : 0,
                    shape->land ? shape->land[i] : 1};
}

static void set_sample(const ShapeLayers *shape, int64_t i, Sample sample) {
    shape->height_m[i] = sample.height_m;
    if (shape->water_m)
        shape->water_m[i] = sample.water_m;
    if (shape->land)
        shape->land[i] = sample.land;
}

static float level_m(Sample sample) {
    return sample.height_m + sample.water_m;
}

/* Ground of that height, under the water of another sample. */
static Sample flooded(float height_m, Sample wet) {
    const float water_m = wet.water_m > 0 ? max_f(level_m(wet) - height_m, 0) : 0;
    return (Sample){height_m, water_m, water_m > 0 || !(wet.water_m > 0) ? wet.land : 1};
}

/* A sculpt that raised a bed dry left no trace of its water, but the new ground has the same. */
static Sample unsculpted(Sample kept, float sculpt_m, Sample made) {
    const float height_m = kept.height_m - sculpt_m;
    if (fabsf(height_m - made.height_m) <= ROUNDING_M)
        return made;
    return flooded(height_m, !(kept.water_m > 0) && sculpt_m > 0 && made.water_m > 0 ? made : kept);
}

/* Rises as `value` does, but levels off smoothly at `limit`. */
static float held(float value, float limit) {
    const float over = clamp_f(value / limit - 0.5F, 0, 1);
    return value <= limit / 2 ? value : limit * (0.5F + over - over * over / 2);
}

/* Water that only one of them has keeps its level, as long as the other's ground would hold it. */
static Sample between(Sample kept, Sample made, float height_m, float share) {
    const bool was_wet = kept.water_m > 0, is_wet = made.water_m > 0;
    const Sample wet = was_wet ? kept : made, dry = was_wet ? made : kept;
    if (was_wet && is_wet) {
        const float surface_m = lerp_f(level_m(kept), level_m(made), share);
        return flooded(height_m, (Sample){surface_m - 1, 1, share < 0.5F ? kept.land : made.land});
    }
    return flooded(height_m, was_wet != is_wet && dry.height_m >= level_m(wet) ? wet
                             : share < 0.5F                                    ? kept
                                                                               : made);
}

void shape_hand_over(const ShapeLayers *old, int64_t from, float gone, const ShapeLayers *now,
                     int64_t to) {
    const Sample made = sample_of(now, to);
    Sample kept = sample_of(old, from);
    if (old->sculpt_m && old->sculpt_m[from] != 0)
        kept = unsculpted(kept, old->sculpt_m[from], made);
    if (gone <= 0) {
        set_sample(now, to, kept);
        return;
    }
    const float apart_m = fabsf(made.height_m - kept.height_m),
                faded = smoothstep_f(FADE_FROM, 1, gone), slack_m = SLACK_M * gone * gone;
    if (!(apart_m > slack_m / 2) || isinf(apart_m))
        return;
    const float share = min_f(faded + held((1 - faded) * apart_m, slack_m + 1e-9F) / apart_m, 1);
    set_sample(now, to, between(kept, made, lerp_f(kept.height_m, made.height_m, share), share));
}

static bool is_rounding(const ShapeLayers *old, int64_t from, const ShapeLayers *now, int64_t to) {
    return old->sculpt_m && old->sculpt_m[from] != 0 &&
           fabsf(now->height_m[to] - old->height_m[from]) <= 2 * ROUNDING_M;
}

void shape_settle(const ShapeLayers *old, int64_t from, const ShapeLayers *now, int64_t to) {
    if (is_rounding(old, from, now, to))
        set_sample(now, to, sample_of(old, from));
}

float shape_stays(const ShapeLayers *old, int64_t from, const ShapeLayers *now, int64_t to) {
    const Sample kept = sample_of(old, from), made = sample_of(now, to);
    const float moved_m = fabsf(made.height_m - kept.height_m);
    if (!(moved_m > 0) || is_rounding(old, from, now, to))
        return 1;
    if ((kept.water_m > 0) != (made.water_m > 0))
        return 0;
    return min_f(1 - smoothstep_f(0, COVER_MOVES_M, moved_m), 254.0F / 255);
}
