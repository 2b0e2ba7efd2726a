#include "tile/materials/aerial.h"

#include "base/hash.h"
#include "grid/seam.h"
#include "world/climate/seasons.h"

#define RULES_UP_TO_M 150.0
#define AERIAL_FROM_M 800.0

#define SOILS_WAVELENGTH_M 1.5e6
#define PATCHES_WAVELENGTH_CELLS 14
#define HIGH_CREST_M 600.0 /* above the ground round it */
#define USUAL_SWING_C 9.0F /* to either side of the mean, in a world without seasons */

/* In the order of Aerial's layers. */
enum { SUMMER, WINTER, SUMMER_RAIN, WINTER_RAIN, RIVER, SNOW, ICE, DUNE };
static const char *const NAMES[AERIAL_LAYERS] = {"temperature_summer",
                                                 "temperature_winter",
                                                 "rain_summer",
                                                 "rain_winter",
                                                 "water_cover",
                                                 "snow",
                                                 "ice",
                                                 "dune"};

enum {
    PALE_SAND = 0xdcc092,
    RED_EARTH = 0xbd8a58,
    COLD_GRAVEL = 0xb09c7a,
    DESERT_ROCK = 0x856b52,
    POLAR_ROCK = 0x857f75,
    STRAW = 0x8d844c,
    MEADOW = 0x5c7535,
    TUNDRA = 0x6f6c4a,
    TAIGA = 0x283f26,
    BROADLEAF = 0x335724,
    RAINFOREST = 0x1c4219,
    FIRN = 0xf0f4f8,
    PACK_ICE = 0xdde7ef,
};

typedef struct {
    Seasons year;
    float soil, patch; /* noises */
    float ridge;       /* from -1 in a deep valley to 1 on a high crest */
    float river, snow, ice_m, dune;
} Place;

double aerial_share_for(double cell_m) {
    return smoothstep_d(RULES_UP_TO_M, AERIAL_FROM_M, cell_m);
}

bool aerial_shows(const char *material) {
    static const char *const SHOWN[] = {"basalt", "ash", "salt", "sandstone", "clay", "town"};
    for (int i = 0; i < COUNT_OF(SHOWN); i++)
        if (strcmp(material, SHOWN[i]) == 0)
            return true;
    return false;
}

static const Layer *numbers_named(const Site *site, const char *name) {
    const Layer *layer = grid_find(site->grid, name);
    return layer && (layer->type == LAYER_F32 || layer->type == LAYER_U8) ? layer : NULL;
}

void aerial_start(Aerial *aerial, Site *site) {
    const Frame *frame = &site->grid->frame;
    const uint64_t seed = (uint64_t)site->options.seed;
    *aerial = (Aerial){.site = site,
                       .sea_ice = numbers_named(site, "sea_ice"),
                       .soils = fractal_make(frame, fmax(SOILS_WAVELENGTH_M / frame->cell_m, 2), 6,
                                             0.7, hash_stream(seed, 0xae71a1)),
                       .patches = fractal_make(frame, PATCHES_WAVELENGTH_CELLS, 3, 0.85,
                                               hash_stream(seed, 0xae71a2))};
    for (int i = 0; i < AERIAL_LAYERS; i++)
        aerial->layers[i] = numbers_named(site, NAMES[i]);
    site->fields[FIELD_TEMPERATURE].wanted = site->fields[FIELD_RAIN].wanted = true;
    site->fields[FIELD_RIDGE].wanted = true;
}

static Color toward(Color from, uint32_t rgb, float share) {
    return color_mix(from, color_hex(rgb), share);
}

/* Sand gathers in basins, and ranges stand out of it dark. */
static Color bare_ground(const Place *at) {
    Color color =
        toward(color_hex(PALE_SAND), RED_EARTH, 0.32F + 0.26F * at->soil + 0.06F * at->patch);
    color = toward(color, COLD_GRAVEL, 0.85F * smoothstep_f(19, 6, at->year.mean_c));
    color = toward(color, DESERT_ROCK, 0.1F + 0.6F * at->ridge + 0.05F * at->patch);
    return toward(color, POLAR_ROCK, smoothstep_f(14, 5, at->year.summer_c));
}

static Color forest(Seasons year) {
    const Color mild = toward(color_hex(TAIGA), BROADLEAF, smoothstep_f(0, 9, year.mean_c));
    return toward(mild, RAINFOREST, smoothstep_f(8, 21, year.winter_c));
}

/* The rain that parts steppe from forest: Köppen's, without its steps. */
static float needed_rain_m_yr(Seasons year) {
    const float in_summer = year.rain_summer_m_yr / max_f(2 * seasons_rain_m_yr(year), 1e-6F);
    return max_f(0.02F * year.mean_c + 0.28F * smoothstep_f(0.2F, 0.8F, in_summer), 0.16F);
}

/* Grass follows the year's rain. Trees need a warm summer too, and in the tropics they thin out
 * where one half of the year is dry. */
static Color with_plants(Color ground, const Place *at) {
    const Seasons year = at->year;
    const float luck = max_f(1 + 0.09F * at->patch + 0.05F * at->soil - 0.15F * at->ridge, 0);
    const float per_rain = luck / needed_rain_m_yr(year), banks = 2.5F * sqrtf(at->river);
    const float wetness = seasons_rain_m_yr(year) * per_rain + banks;
    const float in_drought = min_f(year.rain_summer_m_yr, year.rain_winter_m_yr) * per_rain + banks;
    const float for_trees = lerp_f(wetness, in_drought, 0.3F * smoothstep_f(0, 18, year.winter_c));
    const float canopy = min_f(0.86F + 0.08F * at->patch + 0.5F * fabsf(at->ridge), 1);
    const float summer_c = year.summer_c + 0.7F * at->patch;
    Color grass = toward(color_hex(STRAW), MEADOW, smoothstep_f(0.65F, 1.4F, wetness));
    grass = toward(grass, TUNDRA, smoothstep_f(14, 8, summer_c));
    const Color open =
        color_mix(ground, grass, smoothstep_f(0.2F, 0.85F, wetness) * smoothstep_f(2, 9, summer_c));
    return color_mix(open, forest(year),
                     canopy * smoothstep_f(0.85F, 2.2F, for_trees) * smoothstep_f(8, 13, summer_c));
}

static Color land_color(const Place *at) {
    Color color = toward(with_plants(bare_ground(at), at), PALE_SAND, 3 * at->dune);
    for (int c = 0; c < 3; c++)
        color.channel[c] *= 1 + 0.02F * at->patch;
    const float lasting = smoothstep_f(4, 0, at->year.summer_c + 0.6F * at->patch);
    const float given = max_f(smoothstep_f(0.35F, 0.6F, at->snow), smoothstep_f(1, 20, at->ice_m));
    return toward(color, FIRN, max_f(lasting, given));
}

/* The pack as it is in early summer: ragged at its edge, and greyer where it is young. */
static float floe_cover(float months, float soil, float patch) {
    const float lasts = months + min_f(months / 6, 1) * (0.45F * soil + 0.3F * patch);
    return smoothstep_f(6.1F, 6.9F, lasts) *
           (0.72F + 0.25F * smoothstep_f(6, 9.5F, lasts + 0.4F * patch));
}

static void read_noise(const Aerial *aerial, const Fractal *noise, const SitePiece *piece,
                       float *values) {
    const Frame *frame = &aerial->site->grid->frame;
    memset(values, 0, SITE_PIECE * sizeof *values);
    fractal_add_row(noise, (double)frame_wrap_column(frame, frame->column + piece->x) + 0.5,
                    (double)(frame->row + piece->y) + 0.5, 1, piece->count, 1, values);
}

static Seasons year_at(const Aerial *aerial, const SitePiece *piece, float read[][SITE_PIECE],
                       int64_t x) {
    const float mean_c = piece->values[FIELD_TEMPERATURE][x], rain = piece->values[FIELD_RAIN][x];
    const Layer *const *has = aerial->layers;
    return (Seasons){mean_c, has[SUMMER] ? read[SUMMER][x] : mean_c + USUAL_SWING_C,
                     has[WINTER] ? read[WINTER][x] : mean_c - USUAL_SWING_C,
                     has[SUMMER_RAIN] ? read[SUMMER_RAIN][x] : rain,
                     has[WINTER_RAIN] ? read[WINTER_RAIN][x] : rain};
}

void aerial_read(const Aerial *aerial, const SitePiece *piece, Color *colors, float *floes) {
    const Frame *frame = &aerial->site->grid->frame;
    const int64_t first = piece->y * frame->width + piece->x;
    float read[AERIAL_LAYERS][SITE_PIECE] = {0}, months[SITE_PIECE] = {0};
    float soils[SITE_PIECE], patches[SITE_PIECE];
    for (int i = 0; i < AERIAL_LAYERS; i++)
        if (aerial->layers[i])
            layer_read(aerial->layers[i], first, piece->count, read[i]);
    if (aerial->sea_ice)
        layer_read(aerial->sea_ice, first, piece->count, months);
    read_noise(aerial, &aerial->soils, piece, soils);
    read_noise(aerial, &aerial->patches, piece, patches);
    const float per_ridge =
        (float)((double)aerial->site->blur_radius * frame->cell_m / HIGH_CREST_M);
    for (int64_t x = 0; x < piece->count; x++) {
        const bool is_land = piece->values[FIELD_LAND][x] > 0;
        floes[x] = is_land ? 0 : floe_cover(months[x], soils[x], patches[x]);
        colors[x] = !is_land
                        ? color_hex(PACK_ICE)
                        : land_color(&(Place){
                              .year = year_at(aerial, piece, read, x),
                              .soil = soils[x],
                              .patch = patches[x],
                              .ridge = clamp_f(per_ridge * piece->values[FIELD_RIDGE][x], -1, 1),
                              .river = clamp_f(read[RIVER][x] / 255, 0, 1),
                              .snow = read[SNOW][x],
                              .ice_m = read[ICE][x],
                              .dune = read[DUNE][x]});
    }
}
