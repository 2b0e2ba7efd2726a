#include "world/paint/invent.h"

#include "world/geology/continents.h"

enum { PLANET_WIDTH = 1600, PLANET_HEIGHT = 800, MAP_WIDTH = 1280, MAP_HEIGHT = 960 };

#define VARIED_FROM_KM 24 /* a smaller world has no room for glaciers, deserts and volcanoes */
#define VARIED_TO_KM 400  /* on a larger one the climate puts the deserts, and a cone is a speck */

static const Guess MEANINGS[TERRAINS] = {
    [TERRAIN_OCEAN] = {0x1b3a6b, GUESS_SEA, .name = "ocean", .depth_m = 900},
    [TERRAIN_SHELF] = {0x3f7fb8, GUESS_SEA, .name = "shelf", .depth_m = 200},
    [TERRAIN_PLAIN] = {0x7fb069, .relief = 0, .name = "plain", .landscape = "plain"},
    [TERRAIN_UPLAND] = {0x4f8a4b, .relief = 0.3, .name = "upland", .landscape = "hills"},
    [TERRAIN_HILLS] = {0xc9b26b, .relief = 0.58, .name = "hills", .landscape = "hills"},
    [TERRAIN_MOUNTAINS] = {0x8a6a48, .relief = 0.87, .name = "mountains", .landscape = "mountains"},
    [TERRAIN_PEAKS] = {0xf2eee6, .relief = 1.08, .name = "peaks", .landscape = "alpine"},
    [TERRAIN_CANYON] = {0xc4703f, .name = "canyon", .landscape = "canyon"},
    [TERRAIN_BADLANDS] = {0xc9b8a0, .name = "badlands", .landscape = "badlands"},
    [TERRAIN_DUNES] = {0xe8c878, .name = "dunes", .landscape = "dunes"},
    [TERRAIN_VOLCANO] = {0x5a4a4a, .name = "volcano", .landscape = "volcano"},
};

Status invent_painting(const Draft *draft, double land_share, Pool *pool, Picture *picture,
                       Survey *survey) {
    const int64_t width = draft->wrap ? PLANET_WIDTH : MAP_WIDTH;
    Frame frame = frame_of_world(width, draft->wrap ? PLANET_HEIGHT : MAP_HEIGHT,
                                 1000 * draft->width_km / (double)width, draft->wrap);
    frame.sphere = draft->sphere;
    const int64_t pixels = frame_cells(&frame);
    uint8_t *terrain = POOL_ARRAY(pool, uint8_t, pixels);
    *picture = (Picture){width, frame.height, .channels = 3, .bits = 8,
                         .pixels = POOL_ARRAY(pool, uint8_t, 3 * pixels)};
    TRY(pool_status(pool));
    const bool is_varied = draft->width_km >= VARIED_FROM_KM && draft->width_km <= VARIED_TO_KM;
    TRY(continents_invent(&frame, draft->seed, land_share, is_varied, terrain));
    *survey = (Survey){.count = is_varied ? TERRAINS : TERRAIN_CANYON};
    for (int i = 0; i < survey->count; i++)
        survey->classes[i] = MEANINGS[i];
    if (draft->width_km < VARIED_FROM_KM)
        survey->classes[TERRAIN_PEAKS].landscape = "mountains";
    survey_weigh(&frame, terrain, survey);
    for (int64_t i = 0; i < pixels; i++)
        for (int channel = 0; channel < 3; channel++)
            picture->pixels[3 * i + channel] =
                (uint8_t)color_channel(MEANINGS[terrain[i]].rgb, channel);
    return OK;
}
