#include "world/paint/invent.h"

#include "world/geology/continents.h"

enum { PLANET_WIDTH = 1600, PLANET_HEIGHT = 800, MAP_WIDTH = 1280, MAP_HEIGHT = 960 };

static const Guess MEANINGS[TERRAINS] = {
    [TERRAIN_OCEAN] = {0x1b3a6b, GUESS_SEA, .name = "ocean", .depth_m = 900},
    [TERRAIN_SHELF] = {0x3f7fb8, GUESS_SEA, .name = "shelf", .depth_m = 200},
    [TERRAIN_PLAIN] = {0x7fb069, .relief = 0, .name = "plain"},
    [TERRAIN_UPLAND] = {0x4f8a4b, .relief = 0.3, .name = "upland"},
    [TERRAIN_HILLS] = {0xc9b26b, .relief = 0.58, .name = "hills"},
    [TERRAIN_MOUNTAINS] = {0x8a6a48, .relief = 0.87, .name = "mountains"},
    [TERRAIN_PEAKS] = {0xf2eee6, .relief = 1.08, .name = "peaks"},
};

Status invent_painting(const Draft *draft, double land_share, Pool *pool, Picture *picture,
                       Survey *survey) {
    const int64_t width = draft->wrap ? PLANET_WIDTH : MAP_WIDTH;
    const Frame frame = frame_of_world(width, draft->wrap ? PLANET_HEIGHT : MAP_HEIGHT,
                                       1000 * draft->width_km / (double)width, draft->wrap);
    const int64_t pixels = frame_cells(&frame);
    uint8_t *terrain = POOL_ARRAY(pool, uint8_t, pixels);
    *picture = (Picture){width, frame.height, .channels = 3, .bits = 8,
                         .pixels = POOL_ARRAY(pool, uint8_t, 3 * pixels)};
    TRY(pool_status(pool));
    TRY(continents_invent(&frame, draft->seed, land_share, terrain));
    *survey = (Survey){.count = TERRAINS};
    for (int i = 0; i < TERRAINS; i++)
        survey->classes[i] = MEANINGS[i];
    for (int64_t i = 0; i < pixels; i++) {
        survey->classes[terrain[i]].share += 1 / (double)pixels;
        for (int channel = 0; channel < 3; channel++)
            picture->pixels[3 * i + channel] =
                (uint8_t)color_channel(MEANINGS[terrain[i]].rgb, channel);
    }
    return OK;
}
