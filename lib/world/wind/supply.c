/* How much sand there is, and which wind shapes it. */
#include "base/parallel.h"
#include "field/blur.h"
#include "world/wind/field.h"

/* Of the ground round about, the share that must be sandy for the first dunes, and for all. */
#define FIRST_COVER 0.16F
#define FULL_COVER 0.98F
#define LEAST_COVER 1e-3F
#define RAGGED 0.1F         /* how far tongues and bays move the border, as such a share */
#define TONGUE_SPACINGS 4.0 /* their wavelength */
#define LEANEST 0.66F       /* the share of its supply that the poorest part of an erg has */
#define REGION_SPACINGS 11.0
#define BELT_WANDER 0.8 /* spacings by which the edge of a belt of wind strays */

enum { STREAM_TONGUES = 0xd00e0, STREAM_REGIONS };

typedef struct {
    float *land, *own;   /* the shares round each cell that are land, and of one class */
    float *cover, *most; /* the sum of those for sandy classes, and the greatest */
    float *supply;       /* that sum, weighted */
    uint8_t *leader;     /* the class with the greatest */
} SandShares;

/* A class of -1 is any. */
static Status share_of(const SandField *field, int c, double spacing_m, float *share) {
    const uint8_t *classes = field->work->setting->classes;
    PARALLEL_CELLS(field->cells)
    for (int64_t i = 0; i < field->cells; i++)
        share[i] = field->on_map[i] >= 0 && (c < 0 || !classes || classes[field->on_map[i]] == c);
    return blur_frame(&field->frame, share, sand_field_cells(field, spacing_m, THINNING_SPACINGS));
}

static Status add_class(const SandField *field, int c, const SandShares *shares) {
    const SandSource *source = &field->work->setting->sources[c];
    TRY(share_of(field, -1, source->form.spacing_m, shares->land));
    TRY(share_of(field, c, source->form.spacing_m, shares->own));
    PARALLEL_CELLS(field->cells)
    for (int64_t i = 0; i < field->cells; i++) {
        const float share = field->on_map[i] < 0 ? 0 : shares->own[i] / shares->land[i];
        shares->cover[i] += share;
        shares->supply[i] += share * (float)source->supply;
        shares->leader[i] = share > shares->most[i] ? (uint8_t)c : shares->leader[i];
        shares->most[i] = max_f(shares->most[i], share);
    }
    return OK;
}

static int belt_of(const SandField *field, int64_t y, float noise) {
    const double *ends = field->work->setting->climate.latitude_deg;
    const double north_m = frame_north_m(&field->frame, y) + BELT_WANDER * field->spacing_m * noise;
    const double north = north_m / frame_world_height_m(&field->frame);
    const double belts = (north - 0.5) * (ends[1] - ends[0]) / WIND_BELT_DEG;
    return (int)clamp_d(belts + WIND_BELTS / 2.0, 0, WIND_BELTS - 1);
}

Status sand_field_supply(SandField *field) {
    Pool *pool = &field->pool;
    const int64_t cells = field->cells;
    const SandShares shares = {POOL_ARRAY(pool, float, cells), POOL_ARRAY(pool, float, cells),
                               POOL_ARRAY(pool, float, cells), POOL_ARRAY(pool, float, cells),
                               POOL_ARRAY(pool, float, cells), POOL_ARRAY(pool, uint8_t, cells)};
    TRY(pool_status(pool));
    for (int c = 0; c < GRID_MAX_LABELS; c++)
        if (field->has_class[c])
            TRY(add_class(field, c, &shares));
    float *tongues = shares.land, *regions = shares.own;
    const double spacing = sand_field_cells(field, field->spacing_m, 1);
    sand_field_noise(field, TONGUE_SPACINGS * spacing, STREAM_TONGUES, tongues);
    sand_field_noise(field, REGION_SPACINGS * spacing, STREAM_REGIONS, regions);
    Erg *erg = field->work->erg;
    PARALLEL_FOR(y, 0, field->frame.height, cells)
        for (int64_t i = y * field->frame.width; i < (y + 1) * field->frame.width; i++) {
            const float cover = shares.cover[i];
            if (cover < LEAST_COVER)
                continue;
            const float ragged = cover + RAGGED * tongues[i] * 4 * cover * (1 - cover);
            const float inside = clamp_f((ragged - FIRST_COVER) / (FULL_COVER - FIRST_COVER), 0, 1);
            const float rich = lerp_f(LEANEST, 1, smoothstep_f(-1.8F, 0.2F, regions[i]));
            /* Slow to rise, so that the belt of lone barchans is wide. */
            const float thick = inside * (0.4F + 0.6F * inside * inside * inside);
            erg->supply[field->on_map[i]] = shares.supply[i] / cover * thick * rich;
            erg->form[field->on_map[i]] =
                field->work
                    ->forms[shares.leader[i]][belt_of(field, y, tongues[i] + 2 * regions[i])];
        }
    return OK;
}
