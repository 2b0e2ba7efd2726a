#include "tile/refine/gully.h"

#include "base/hash.h"

#define SHORTEST_CELLS 5.0 /* the droplets make what is finer */
#define OCTAVE_RATIO 2.13  /* not 2, or the lattices would line up */
#define WAVES_PER_NODE 0.8F
#define OCTAVE_GAIN 0.85F
#define STEERING 1.3F /* over 1, so that side gullies leave at a wider angle */
#define ROUNDING 0.25F

void gullies_begin(Gullies *gullies, const Frame *tile, Strip strip, double longest_m,
                   uint32_t seed) {
    gullies->count = strip.count;
    gullies->octave_count = 0;
    double wavelength_m = longest_m;
    while (wavelength_m >= SHORTEST_CELLS * tile->cell_m &&
           gullies->octave_count < GULLY_MAX_OCTAVES) {
        GullyOctave *octave = &gullies->octaves[gullies->octave_count++];
        const double wanted = tile->cell_m / (wavelength_m * WAVES_PER_NODE);
        const int64_t period = max_i64((int64_t)((double)tile->world_width * wanted + 0.5), 1);
        octave->seed = seed = hash_mix(seed + 1);
        octave->per_cell = tile->wrap ? (double)period / (double)tile->world_width : wanted;
        octave->wavelength_m = (float)wavelength_m;
        for (int32_t i = 0; i < strip.count; i++) {
            const double x =
                ((double)(strip.column + i) + 0.5) * octave->per_cell + hash_unit(seed);
            const int64_t west = (int64_t)floor(x), turn = tile->wrap ? period : INT32_MAX;
            octave->fraction[i] = (float)(x - floor(x));
            octave->west[i] = (uint32_t)wrap_i64(west, turn) * 0x85ebca6bU;
            octave->east[i] = (uint32_t)wrap_i64(west + 1, turn) * 0x85ebca6bU;
        }
        wavelength_m /= OCTAVE_RATIO;
    }
}

/* A cubic that is within 2 % of the cosine of so many turns. */
SIMD_INLINE float wave(float turns) {
    const float whole = (turns + 0x1.8p23F) - 0x1.8p23F, t = 1 - 4 * fabsf(turns - whole);
    return t * (1.5F - 0.5F * t * t);
}

typedef struct {
    float cosine, sine;
} Phasor;

SIMD_INLINE Phasor add_node(Phasor sum, uint32_t key, float across, float weight) {
    const float turns = across + hash_unit(hash_mix(key));
    return (Phasor){sum.cosine + weight * wave(turns), sum.sine + weight * wave(turns - 0.25F)};
}

SIMD_KERNEL(add_octave,
            (const GullyOctave *octave, int32_t count, uint32_t north, uint32_t south, float v,
             GullyRow ground, float *share),
            (octave, count, north, south, v, ground, share)) {
    const float lower = SMOOTHSTEP(v), quarter_m = octave->wavelength_m / 4;
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float gx = ground.east_slope[i], gy = ground.south_slope[i], u = octave->fraction[i];
        const float inverse = 1 / sqrtf(gx * gx + gy * gy + 1e-4F);
        const float ax = -gy * inverse, ay = gx * inverse; /* along the contour */
        const float dx = ax * WAVES_PER_NODE, dy = ay * WAVES_PER_NODE, across = u * dx + v * dy;
        const float right = SMOOTHSTEP(u);
        Phasor p = {0, 0};
        p = add_node(p, north + octave->west[i], across, (1 - right) * (1 - lower));
        p = add_node(p, north + octave->east[i], across - dx, right * (1 - lower));
        p = add_node(p, south + octave->west[i], across - dy, (1 - right) * lower);
        p = add_node(p, south + octave->east[i], across - dx - dy, right * lower);
        /* Where the nodes cancel, a gully forks or ends, and there the phasor stays short. */
        const float scale = 1 / sqrtf(p.cosine * p.cosine + p.sine * p.sine + 0.06F);
        const float cosine = p.cosine * scale, sine = p.sine * scale;
        /* Straight sides, with a crest and a floor that are only just rounded. */
        const float side = sine / (fabsf(sine) + ROUNDING);
        const float profile = cosine * (1 - 0.36F * sine * side);
        const float steepness = ground.sides[i] * share[i];
        ground.height_m[i] += steepness * quarter_m * profile;
        ground.east_slope[i] = gx - STEERING * steepness * side * ax;
        ground.south_slope[i] = gy - STEERING * steepness * side * ay;
        /* Finer gullies keep off this one's crests and floors, which they would break up. */
        share[i] = OCTAVE_GAIN * lerp_f(share[i], 1, 0.2F) * (1 - 0.6F * profile * profile);
    }
}

void gullies_add(const Gullies *gullies, int64_t row, const GullyRow *ground) {
    float share[STRIP_WIDTH];
    for (int32_t i = 0; i < gullies->count; i++)
        share[i] = 1;
    for (int k = 0; k < gullies->octave_count; k++) {
        const GullyOctave *octave = &gullies->octaves[k];
        const double y = ((double)row + 0.5) * octave->per_cell + hash_unit(hash_mix(octave->seed));
        const int32_t north = (int32_t)floor(y);
        add_octave(octave, gullies->count, hash_at(octave->seed, 0, north),
                   hash_at(octave->seed, 0, north + 1), (float)(y - north), *ground, share);
    }
}
