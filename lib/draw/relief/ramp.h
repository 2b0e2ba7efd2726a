/* Colour ramps, and any layer as a picture. */
#ifndef GRABEN_DRAW_RELIEF_RAMP_H
#define GRABEN_DRAW_RELIEF_RAMP_H

#include "formats/color.h"
#include "grid/grid.h"

typedef enum { RAMP_GREY, RAMP_TERRAIN, RAMP_HEAT, RAMP_WATER, RAMP_DIVERGING } RampName;
#define RAMP_WORDS "grey|terrain|heat|water|diverging"

/* The colour at `t`, which is held to 0..1. */
Color ramp_at(RampName ramp, float t);

/* The same for up to RAMP_PIECE values at once, by channel. */
enum { RAMP_PIECE = 128 };
void ramp_row(RampName ramp, const float *t, int64_t count, float channels[3][RAMP_PIECE]);

/* As 0xRRGGBB. */
static inline uint32_t color_code(Color color) {
    uint8_t rgb[3];
    color_write(color, rgb);
    return (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
}

typedef struct {
    RampName ramp;
    double low, high; /* the values at the ramp's ends */
    bool logarithmic;
} Scale;

/* A scale that suits a layer: its name picks the ramp, and its values give the range. */
Scale scale_for(const Layer *layer, int64_t cells, bool logarithmic);

/* Whether a layer is best seen on a logarithmic scale. */
bool layer_is_logarithmic(const Layer *layer);

/* Paints RGBA pixels, clear where there is no data. Without a scale, a u8 layer takes its labels'
 * colours. Returns how many samples lay beyond the scale's ends. */
int64_t paint_layer(const Layer *layer, int64_t cells, const Scale *scale, uint8_t *rgba);

#endif
