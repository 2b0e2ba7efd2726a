#include "draw/relief/ramp.h"

#include "base/parallel.h"
#include "field/histogram.h"

enum { MAX_STOPS = 9, BLOCK = 1024, STEPS = 4096 };

/* Each ramp's stops run from 0 to 1. */
static const struct {
    float at;
    uint32_t rgb;
} stops[][MAX_STOPS] = {
    [RAMP_GREY] = {{0, 0x000000}, {1, 0xffffff}},
    [RAMP_TERRAIN] = {{0, 0x6b9a5b},
                      {0.04F, 0x82a866},
                      {0.14F, 0xa9b878},
                      {0.3F, 0xcfc48c},
                      {0.5F, 0xc4a173},
                      {0.7F, 0xa88c76},
                      {0.85F, 0xbfb6b0},
                      {1, 0xfbfbfd}},
    [RAMP_HEAT] =
        {{0, 0x14102e}, {0.25F, 0x4f2a7f}, {0.5F, 0xb03a6e}, {0.75F, 0xf08a3c}, {1, 0xfdf3b4}},
    [RAMP_WATER] =
        {{0, 0xfbf9ee}, {0.25F, 0xcfe6d8}, {0.5F, 0x5fb0cf}, {0.75F, 0x1f5ca6}, {1, 0x081a4a}},
    [RAMP_DIVERGING] =
        {{0, 0x1d4f9c}, {0.4F, 0xa9cbe6}, {0.5F, 0xffffff}, {0.6F, 0xf4bfa1}, {1, 0xa81c25}},
};

Color ramp_at(RampName ramp, float t) {
    t = clamp_f(t, 0, 1);
    int next = 1;
    while (stops[ramp][next].at < t)
        next++;
    const float from = stops[ramp][next - 1].at, share = (t - from) / (stops[ramp][next].at - from);
    Color color = color_hex(stops[ramp][next - 1].rgb);
    for (int c = 0; c < 3; c++)
        color.channel[c] =
            lerp_f(color.channel[c], color_hex(stops[ramp][next].rgb).channel[c], share);
    return color;
}

SIMD_KERNEL(mix_stops,
            (RampName ramp, const float *values, int64_t count, float (*channels)[RAMP_PIECE]),
            (ramp, values, count, channels)) {
    float places[MAX_STOPS];
    int32_t colors[MAX_STOPS];
    for (int stop = 0; stop < MAX_STOPS; stop++) {
        places[stop] = stop && stops[ramp][stop].at == 0 ? 1 : stops[ramp][stop].at;
        colors[stop] = (int32_t)stops[ramp][stop].rgb;
    }
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float t = clamp_f(values[i], 0, 1);
        int32_t next = 1;
        UNROLLED
        for (int stop = 1; stop < MAX_STOPS - 1; stop++)
            next += places[stop] < t;
        const float from = places[next - 1], to = places[next];
        const int32_t low = colors[next - 1], high = colors[next];
        const float share = (t - from) / (to - from);
        UNROLLED
        for (int c = 0; c < 3; c++)
            channels[c][i] = lerp_f((float)(low >> (16 - 8 * c) & 0xff),
                                    (float)(high >> (16 - 8 * c) & 0xff), share);
    }
}

void ramp_row(RampName ramp, const float *t, int64_t count, float channels[3][RAMP_PIECE]) {
    mix_stops(ramp, t, count, channels);
}

bool layer_is_logarithmic(const Layer *layer) {
    return strcmp(layer->name, "area") == 0 || strcmp(layer->name, "discharge") == 0;
}

Scale scale_for(const Layer *layer, int64_t cells, bool logarithmic) {
    const Summary summary = summarise(layer, cells);
    Scale scale = {RAMP_HEAT, logarithmic ? summary.lowest_positive : summary.low, summary.high,
                   logarithmic};
    if (isnan(scale.low))
        scale.low = scale.high = 1;
    if (layer_is_logarithmic(layer) || strcmp(layer->name, "depth") == 0)
        scale.ramp = RAMP_WATER;
    else if (strcmp(layer->name, "height") == 0 || strcmp(layer->name, "filled") == 0)
        scale.ramp = RAMP_TERRAIN;
    else if (layer->type == LAYER_U8 && !logarithmic)
        scale =
            (Scale){RAMP_GREY, 0, strcmp(layer->name, "shade") ? fmax(scale.high, 1) : 255, false};
    else if (scale.low < 0 && scale.high > 0) {
        const double reach = fmax(-scale.low, scale.high);
        scale = (Scale){RAMP_DIVERGING, -reach, reach, false};
    }
    return scale;
}

SIMD_INLINE float on_axis(bool logarithmic, float value) {
    return logarithmic ? fast_log2(clamp_f(value, 1e-37F, 3e38F)) : value;
}

/* Red is in the low byte, and so comes first in memory. */
static uint32_t opaque_pixel(Color color) {
    uint32_t pixel = 0xff000000;
    for (int c = 0; c < 3; c++)
        pixel |= (uint32_t)(color.channel[c] + 0.5F) << 8 * c;
    return pixel;
}

SIMD_KERNEL(paint_scaled,
            (const float *values, int64_t count, Scale scale, const uint32_t *ramp,
             uint32_t *pixels, int64_t *beyond),
            (values, count, scale, ramp, pixels, beyond)) {
    const float low = (float)scale.low, high = (float)scale.high;
    const float start = on_axis(scale.logarithmic, low);
    const float span = max_f(on_axis(scale.logarithmic, high) - start, 1e-37F);
    const float at_low_end = scale.logarithmic ? 0 : low; /* zero has no logarithm */
    int32_t outside = 0;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float value = values[i], t = (on_axis(scale.logarithmic, value) - start) / span;
        const uint32_t pixel = ramp[(int32_t)(clamp_f(t, 0, 1) * STEPS + 0.5F)];
        pixels[i] = value == value ? pixel : 0;
        outside += (value != at_low_end) & ((value < low) | (value > high));
    }
    *beyond += outside;
}

int64_t paint_layer(const Layer *layer, int64_t cells, const Scale *scale, uint8_t *rgba) {
    uint32_t table[STEPS + 1];
    for (int i = 0; i <= STEPS; i++)
        table[i] =
            opaque_pixel(scale ? ramp_at(scale->ramp, (float)i / STEPS)
                               : color_hex(i < layer->label_count ? layer->labels[i].rgb : 0));
    int64_t beyond = 0;
    PARALLEL_FOR_WITH(block, 0, ceil_div(cells, BLOCK), cells, reduction(+ : beyond)) {
        const int64_t first = block * BLOCK;
        float values[BLOCK];
        uint32_t pixels[BLOCK];
        const int64_t count = min_i64(BLOCK, cells - first);
        layer_read(layer, first, count, values);
        if (scale)
            paint_scaled(values, count, *scale, table, pixels, &beyond);
        for (int64_t i = 0; i < count && !scale; i++)
            pixels[i] = table[(uint8_t)values[i]];
        memcpy(rgba + 4 * first, pixels, (size_t)count * sizeof *pixels);
    }
    return beyond;
}
