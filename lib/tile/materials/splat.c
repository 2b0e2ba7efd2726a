#include "tile/materials/splat.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "tile/materials/aerial.h"

/* Colours mix as the squares of their sRGB values, which is nearly as light does. */
typedef struct {
    float channel[3], mottle, grain;
} Paint;

/* Water takes this share of each colour from the bed for each metre, as a power of 2, and shows
 * its own colour in its place. Rivers and lakes carry silt, so they hide the bed sooner. */
static const float SEA_FADE[3] = {0.75F, 0.17F, 0.12F}, FRESH_FADE[3] = {4.4F, 3.2F, 2.9F};
static const float SHELF_RGB[3] = {20, 72, 98}, OCEAN_RGB[3] = {9, 30, 62},
                   FRESH_RGB[3] = {29, 67, 84};
#define ICE_SHEET_M 800.0F /* thicker than a valley's glacier */
#define HALF_OCEAN_M 90.0F /* where the sea is halfway from the one to the other */
#define SHALLOWEST_M 0.45F /* added to every depth, so that a brook can be seen */

/* How `noise` varies each channel: a little warmer where it is brighter, as drier ground is. */
static const float DRIFT[3] = {0.055F, 0.035F, 0.02F};

typedef struct {
    SitePiece piece;
    float left[SITE_PIECE]; /* the share of each cell that no later rule has taken */
    float light[3][SITE_PIECE], shares[SPLAT_MAX_MATERIALS][SITE_PIECE];
    uint8_t present[SPLAT_MAX_MATERIALS]; /* the material of each row of `shares` */
    int present_count;
} Canvas;

static Paint paint_of(const Material *material, int64_t rgb) {
    rgb = rgb < 0 ? material->rgb : rgb;
    Paint paint = {.mottle = material->mottle, .grain = material->grain};
    for (int c = 0; c < 3; c++) {
        const float value = (float)(rgb >> (16 - 8 * c) & 0xff);
        paint.channel[c] = value * value;
    }
    return paint;
}

SIMD_KERNEL(lay, (Paint paint, const float *cover, float *share, Canvas *canvas),
            (paint, cover, share, canvas)) {
    const int64_t count = canvas->piece.count;
    const float *patches = canvas->piece.values[FIELD_PATCHES],
                *grain = canvas->piece.values[FIELD_GRAIN];
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        const float taken = cover[x] * canvas->left[x];
        const float bright = max_f(1 + paint.mottle * patches[x] + paint.grain * grain[x], 0);
        canvas->left[x] -= taken;
        share[x] += taken;
        UNROLLED
        for (int c = 0; c < 3; c++)
            canvas->light[c][x] += taken * bright * bright * paint.channel[c];
    }
}

static float *share_of(Canvas *canvas, int material) {
    int at = 0;
    while (at < canvas->present_count && canvas->present[at] != material)
        at++;
    if (at == canvas->present_count) {
        canvas->present[canvas->present_count++] = (uint8_t)material;
        memset(canvas->shares[at], 0, sizeof canvas->shares[at]);
    }
    return canvas->shares[at];
}

SIMD_KERNEL(add_water, (const float *wet, Canvas *canvas), (wet, canvas)) {
    const SitePiece *piece = &canvas->piece;
    const int64_t count = piece->count;
    for (int c = 0; c < 3; c++) {
        const float sea_fade = SEA_FADE[c], fresh_fade = FRESH_FADE[c], drift = DRIFT[c];
        const float shelf = SHELF_RGB[c], ocean = OCEAN_RGB[c], fresh = FRESH_RGB[c];
        float *light = canvas->light[c];
        SIMD_LOOP
        for (int64_t x = 0; x < count; x++) {
            const float land = piece->values[FIELD_LAND][x], z = piece->values[FIELD_HEIGHT][x];
            const float varied = 1 + drift * piece->values[FIELD_NOISE][x];
            const float bed = light[x] * varied * varied;
            const float depth_m = piece->values[FIELD_WATER][x];
            const float own =
                lerp_f(lerp_f(ocean, shelf, HALF_OCEAN_M / (HALF_OCEAN_M + depth_m)), fresh, land);
            const float seen =
                fast_exp2(-(depth_m + SHALLOWEST_M) * lerp_f(sea_fade, fresh_fade, land));
            const float mixed = lerp_f(bed, own * own, wet[x] * (1 - seen));
            light[x] = z == z ? min_f(sqrtf(max_f(mixed, 0)) + 0.5F, 255) : 0;
        }
    }
}

/* A bridge hides the water, and on a coarse grid a river fills only part of its cell. */
static void find_wet(const Site *site, const SitePiece *piece, float *wet) {
    const Layer *part = site->water_cover, *deck = grid_find(site->grid, "deck");
    const int64_t first = piece->y * site->grid->frame.width + piece->x;
    float values[SITE_PIECE];
    for (int64_t x = 0; x < piece->count; x++)
        wet[x] = piece->values[FIELD_WATER][x] > 0;
    if (part) {
        layer_read(part, first, piece->count, values);
        for (int64_t x = 0; x < piece->count; x++)
            wet[x] = piece->values[FIELD_LAND][x] > 0 ? clamp_f(values[x] / 255, 0, 1) : 1;
    }
    if (deck) {
        layer_read(deck, first, piece->count, values);
        for (int64_t x = 0; x < piece->count; x++)
            wet[x] = isnan(values[x]) ? wet[x] : 0;
    }
}

static void blend_aerial(const Splat *splat, const Color *colors, Canvas *canvas) {
    for (int64_t x = 0; x < canvas->piece.count; x++) {
        float share = canvas->piece.values[FIELD_LAND][x] > 0;
        for (int i = 0; share > 0 && i < canvas->present_count; i++)
            share -=
                splat->materials[canvas->present[i]].shows_from_afar ? canvas->shares[i][x] : 0;
        for (int c = 0; share > 0 && c < 3; c++)
            canvas->light[c][x] =
                lerp_f(canvas->light[c][x], colors[x].channel[c] * colors[x].channel[c],
                       splat->aerial * share);
    }
}

static void add_floes(const Splat *splat, const Color *colors, const float *floes, Canvas *canvas) {
    for (int64_t x = 0; x < canvas->piece.count; x++)
        for (int c = 0; floes[x] > 0 && !isnan(canvas->piece.values[FIELD_HEIGHT][x]) && c < 3; c++)
            canvas->light[c][x] = lerp_f(canvas->light[c][x], colors[x].channel[c],
                                         splat->aerial * min_f(floes[x], 1));
}

/* The firn of an ice sheet is of one white, and `noise` would blotch it like cloud. */
static void calm_ice_sheets(const Site *site, SitePiece *piece) {
    const Layer *ice = grid_find(site->grid, "ice");
    float thickness_m[SITE_PIECE];
    if (ice)
        layer_read(ice, piece->y * site->grid->frame.width + piece->x, piece->count, thickness_m);
    for (int64_t x = 0; ice && x < piece->count; x++)
        piece->values[FIELD_NOISE][x] *=
            1 - 0.9F * smoothstep_f(ICE_SHEET_M / 2, ICE_SHEET_M, thickness_m[x]);
}

/* `aerial` may be NULL. */
static void finish_colors(const Site *site, const Splat *splat, const Aerial *aerial,
                          Canvas *canvas) {
    Color colors[SITE_PIECE];
    float wet[SITE_PIECE], floes[SITE_PIECE];
    if (aerial) {
        aerial_read(aerial, &canvas->piece, colors, floes);
        blend_aerial(splat, colors, canvas);
    }
    calm_ice_sheets(site, &canvas->piece);
    find_wet(site, &canvas->piece, wet);
    add_water(wet, canvas);
    if (aerial)
        add_floes(splat, colors, floes, canvas);
}

static void paint_piece(const Site *site, const Splat *splat, const Aerial *aerial,
                        Canvas *canvas) {
    const SitePiece *piece = &canvas->piece;
    float cover[SITE_PIECE];
    site_read(site, &canvas->piece);
    memset(canvas->light, 0, sizeof canvas->light);
    canvas->present_count = 0;
    for (int64_t x = 0; x < SITE_PIECE; x++)
        canvas->left[x] = 1;
    for (int i = splat->rule_count - 1; i >= -1; i--) {
        const CoverRule *rule = i < 0 ? &(CoverRule){.strength = 1, .rgb = -1} : &splat->rules[i];
        if (cover_piece(rule, piece, cover))
            lay(paint_of(&splat->materials[rule->target], rule->rgb), cover,
                share_of(canvas, rule->target), canvas);
    }
    finish_colors(site, splat, aerial, canvas);
    const int64_t first = piece->y * site->grid->frame.width + piece->x;
    uint8_t *layers[2 * MIX_SLOTS];
    for (int i = 0; i < 2 * MIX_SLOTS; i++)
        layers[i] = splat->mix[i] + first;
    mix_of_rows(canvas->present, canvas->shares[0], SITE_PIECE, canvas->present_count, piece->count,
                layers);
    uint8_t *color = splat->color + 3 * first;
    for (int64_t x = 0, count = piece->count; x < count; x++)
        for (int c = 0; c < 3; c++)
            color[3 * x + c] = (uint8_t)canvas->light[c][x];
}

Status splat_paint(Site *site, const Splat *splat) {
    const Frame *frame = &site->grid->frame;
    for (int field = FIELD_NOISE; field <= FIELD_GRAIN; field++)
        site->fields[field].wanted = true;
    Aerial aerial;
    if (splat->aerial > 0)
        aerial_start(&aerial, site);
    TRY(site_prepare(site));
    Canvas *canvases = POOL_ARRAY(&site->pool, Canvas, parallel_threads(frame_cells(frame)));
    TRY(pool_status(&site->pool));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        Canvas *canvas = &canvases[omp_get_thread_num()];
        SitePiece *piece = &canvas->piece;
        for (piece->x = 0, piece->y = y; piece->x < frame->width; piece->x += SITE_PIECE) {
            piece->count = min_i64(SITE_PIECE, frame->width - piece->x);
            paint_piece(site, splat, splat->aerial > 0 ? &aerial : NULL, canvas);
        }
    }
    return OK;
}
