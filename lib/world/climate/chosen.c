#include "world/climate/chosen.h"

#include <string.h>

#include "base/parallel.h"
#include "field/blur.h"
#include "world/climate/hearts.h"
#include "world/climate/record.h"

/* The deviation of the blur over a border is the greatest of these. */
#define BLEND_M 120.0
#define BLEND_CELLS 2.0
#define BLEND_OF_WORLD 0.008
#define LANDFORM_SLOPE                                                                             \
    0.05F /* ground this far above its surroundings, over that deviation, is a ridge */

#define NEAR_FROM 0.05F    /* a class that is less of the ground round about moves nothing */
#define WETNESS_PLAY 1.08F /* a chosen wetness keeps this much of its rain shadows, each way */

typedef struct {
    const ClimateData *data;
    const uint8_t *classes;
    int64_t cells;
    double deviation; /* in cells */
    float *land;      /* how much of it is near; the sea is no border */
    float *ridge;     /* from -1 in a valley to 1 */
    float *share;
    float *waiting; /* the share of the hearts that are still to come */
} Blend;

static bool is_land(const ClimateData *data, int64_t i) {
    return fabsf(data->height_m[i]) <= 1e9F &&
           (data->land ? data->land[i] : data->height_m[i] != 0);
}

/* Replaces `values`, which are 0 at sea, with their means over the land near each cell. */
static Status spread(const Blend *blend, float *values) {
    const Frame *frame = blend->data->frame;
    TRY(blur_frame(frame, values, blend->deviation));
    PARALLEL_CELLS(blend->cells)
    for (int64_t i = 0; i < blend->cells; i++)
        values[i] = blend->land[i] > 1e-3F ? values[i] / blend->land[i] : 0;
    return OK;
}

static Status survey(const Blend *blend) {
    const ClimateData *data = blend->data;
    const Frame *frame = data->frame;
    PARALLEL_CELLS(blend->cells)
    for (int64_t i = 0; i < blend->cells; i++) {
        blend->land[i] = is_land(data, i);
        blend->ridge[i] = is_land(data, i) ? data->height_m[i] : 0;
    }
    TRY(blur_frame(frame, blend->land, blend->deviation));
    TRY(spread(blend, blend->ridge));
    const float ridge_m = LANDFORM_SLOPE * (float)(blend->deviation * frame->cell_m);
    PARALLEL_CELLS(blend->cells)
    for (int64_t i = 0; i < blend->cells; i++) {
        const float above_m = is_land(data, i) ? data->height_m[i] - blend->ridge[i] : 0;
        blend->ridge[i] = above_m / (fabsf(above_m) + ridge_m);
    }
    return OK;
}

static Status spread_by_class(const Blend *blend, const float of_class[256], float *values) {
    PARALLEL_CELLS(blend->cells)
    for (int64_t i = 0; i < blend->cells; i++)
        values[i] = is_land(blend->data, i) ? of_class[blend->classes[i]] : 0;
    return spread(blend, values);
}

static Heart heart_of(ChosenCover cover) {
    Heart heart = cover.koppen ? heart_of_koppen(cover.koppen) : heart_of_biome(cover.biome);
    if (cover.wetness > 0)
        heart.wetness = (Bounds){cover.wetness / WETNESS_PLAY, cover.wetness * WETNESS_PLAY};
    return heart;
}

SIMD_INLINE float toward(float value, Bounds bounds, float share) {
    return lerp_f(value, clamp_f(value, bounds.least, bounds.most), share);
}

/* Rain changes by a ratio, so that a desert and a forest meet half way. `near` is the share of the
 * ground round about that has this heart. */
SIMD_INLINE Seasons moved(Seasons year, Heart heart, float near, float ridge) {
    const float rain = max_f(seasons_rain_m_yr(year), 1e-6F);
    const float wetness = rain / seasons_evaporation_m_yr(year);
    const float wanted = clamp_f(wetness, heart.wetness.least, heart.wetness.most);
    const float leaning = clamp_f(fast_log2(wetness / wanted), -1, 1) * ridge;
    const float share = smoothstep_f(0.1F, 0.9F, near + 1.2F * near * (1 - near) * leaning);
    Seasons to = {.summer_c = toward(year.summer_c, heart.summer_c, share)};
    to.winter_c = min_f(toward(year.winter_c, heart.winter_c, share), to.summer_c);
    to.mean_c = (to.summer_c + to.winter_c) / 2;
    const float to_rain =
        min_f(wetness * fast_pow(wanted / wetness, share) * seasons_evaporation_m_yr(to),
              CLIMATE_MAX_RAIN_M_YR / 2);
    const float in_summer = toward(year.rain_summer_m_yr / (2 * rain), heart.summer_share, share);
    to.rain_summer_m_yr = 2 * to_rain * in_summer;
    to.rain_winter_m_yr = 2 * to_rain * (1 - in_summer);
    return to;
}

SIMD_KERNEL(move_run, (const Blend *blend, Heart heart, int64_t first, int64_t count),
            (blend, heart, first, count)) {
    const ClimateData data = *blend->data;
    const float *near = blend->share + first, *ridge = blend->ridge + first;
    int32_t touched = 0;
    for (int64_t i = 0; i < count; i++)
        touched += near[i] > NEAR_FROM;
    if (!touched)
        return;
    float land[CLIMATE_RUN];
    for (int64_t i = 0; i < count; i++)
        land[i] = is_land(&data, first + i);
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const Seasons year = climate_year_at(&data, first + i),
                      to = moved(year, heart, near[i], ridge[i]);
        const bool moves = (near[i] > NEAR_FROM) & !isnan(year.mean_c);
        climate_put_year(&data, first + i,
                         (Seasons){.summer_c = moves ? to.summer_c : year.summer_c,
                                   moves ? to.winter_c : year.winter_c,
                                   moves ? to.rain_summer_m_yr : year.rain_summer_m_yr,
                                   moves ? to.rain_winter_m_yr : year.rain_winter_m_yr});
    }
    /* The air offshore follows the class, so that its shore has no fringe. The sea's ice does not.
     */
    uint8_t sea_ice_months[CLIMATE_RUN], biome[CLIMATE_RUN];
    memcpy(sea_ice_months, data.sea_ice_months + first, (size_t)count);
    memcpy(biome, data.biome + first, (size_t)count);
    climate_classify(&data, first, count, land);
    for (int64_t i = 0; i < count; i++)
        if (land[i] == 0) {
            data.sea_ice_months[first + i] = sea_ice_months[i];
            data.biome[first + i] = biome[i];
        }
}

static void move_toward(const Blend *blend, Heart heart) {
    PARALLEL_FOR(run, 0, ceil_div(blend->cells, CLIMATE_RUN), blend->cells)
        move_run(blend, heart, run * CLIMATE_RUN,
                 min_i64(CLIMATE_RUN, blend->cells - run * CLIMATE_RUN));
}

/* A heart gets its share of what the later ones leave, so that no strip of the climate's own lies
 * between two classes. */
static void take_turn(const Blend *blend) {
    PARALLEL_CELLS(blend->cells)
    for (int64_t i = 0; i < blend->cells; i++) {
        blend->waiting[i] -= blend->share[i];
        blend->share[i] = min_f(blend->share[i] / max_f(1 - blend->waiting[i], NEAR_FROM), 1);
    }
}

static bool comes_before(ChosenCover a, ChosenCover b) {
    if (a.koppen != b.koppen)
        return a.koppen < b.koppen;
    return a.biome != b.biome ? a.biome < b.biome : a.wetness < b.wetness;
}

static Status choose(const Blend *blend, const ChosenCover *chosen, float *snow) {
    float of_class[256];
    TRY(survey(blend));
    for (int c = 0; c < 256; c++)
        of_class[c] = comes_before((ChosenCover){0}, chosen[c]);
    TRY(spread_by_class(blend, of_class, blend->waiting));
    /* In the order of the biomes and then of wetness, so that the legend's order changes nothing.
     */
    for (ChosenCover done = {0};;) {
        const ChosenCover *next = NULL;
        for (const ChosenCover *cover = chosen; cover < chosen + 256; cover++)
            if (comes_before(done, *cover) && (!next || comes_before(*cover, *next)))
                next = cover;
        if (!next)
            break;
        done = *next;
        for (int c = 0; c < 256; c++)
            of_class[c] = !comes_before(chosen[c], done) && !comes_before(done, chosen[c]);
        TRY(spread_by_class(blend, of_class, blend->share));
        take_turn(blend);
        move_toward(blend, heart_of(done));
    }
    if (!snow)
        return OK;
    for (int c = 0; c < 256; c++)
        of_class[c] = chosen[c].snow;
    TRY(spread_by_class(blend, of_class, snow));
    PARALLEL_CELLS(blend->cells)
    for (int64_t i = 0; i < blend->cells; i++)
        snow[i] =
            snow[i] < 1e-3F ? 0 : clamp_f(snow[i] * (1 + (1 - snow[i]) * blend->ridge[i]), 0, 1);
    return OK;
}

Status climate_choose(const ClimateData *data, const uint8_t *classes, const ChosenCover *chosen,
                      float *snow) {
    const int64_t cells = frame_cells(data->frame);
    Pool pool = {0};
    const Blend blend = {data,
                         classes,
                         cells,
                         fmax(fmax(BLEND_M / data->frame->cell_m, BLEND_CELLS),
                              BLEND_OF_WORLD * (double)data->frame->world_width),
                         POOL_ARRAY(&pool, float, cells),
                         POOL_ARRAY(&pool, float, cells),
                         POOL_ARRAY(&pool, float, cells),
                         POOL_ARRAY(&pool, float, cells)};
    const Status status =
        pool.refused_bytes > 0 ? pool_status(&pool) : choose(&blend, chosen, snow);
    pool_free(&pool);
    return status;
}
