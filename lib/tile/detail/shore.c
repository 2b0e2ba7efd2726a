#include "tile/detail/shore.h"

#define FREEBOARD_M 0.3F /* the least that land stands above the water, a cell from it */
#define PLATFORM_M 38.0F
#define STACK_BELT_M 70.0F
#define BERM_M 0.7F
#define BERM_AT_M 14.0F
#define DUNE_M 3.2F
#define DUNE_SPACING_M 46.0F

typedef struct {
    float broad, middle, fine;
} Noises;

/* The spline knows nothing of the mask, so this bends it through the level at the waterline. */
SIMD_INLINE float plain_shore(float above_m, float from_m, float coarse_m) {
    const float t = min_f(fabsf(from_m) / coarse_m, 1);
    const float kept =
        lerp_f(max_f(above_m, FREEBOARD_M), above_m, ease_between(1.2F, 2.4F, from_m / coarse_m));
    return t * (2 - t) * (from_m > 0 ? kept : min_f(above_m, -FREEBOARD_M));
}

/* A bench that dips from just above the sea to just under it, cut by clefts. */
SIMD_INLINE float rock_platform(float plain_m, float shore_m, Noises n) {
    const float out = -shore_m / PLATFORM_M + 0.2F * n.broad + 0.07F * n.middle;
    const float cleft = 1 - ease_between(0, 0.7F, fabsf(n.middle + 0.1F * n.fine));
    const float bench_m = 0.75F - 1.1F * clamp_f(out, 0, 2) + 0.03F * n.fine - 0.45F * cleft;
    return lerp_f(bench_m, min_f(plain_m, bench_m), ease_between(0.8F, 1.2F, out));
}

/* A face with a step in it, from the platform to the brink. */
SIMD_INLINE float cliff_face(float foot_m, float above_m, float from_m, float cliff_m, Noises n,
                             float cell_m, float coarse_m) {
    const float face_m = 2 * cell_m + 0.2F * cliff_m, t = from_m / face_m;
    const float step = clamp_f(0.5F + 0.25F * n.broad, 0.1F, 0.9F);
    const float rise = step * ease_between(0, 0.6F, t) + (1 - step) * ease_between(0.55F, 1.3F, t);
    const float brink_m = cliff_m * (0.8F + 0.05F * n.broad + 0.015F * n.fine);
    const float top_m = lerp_f(max_f(above_m, brink_m), above_m,
                               ease_between(0.5F, 2.5F, from_m / max_f(coarse_m, face_m)));
    return lerp_f(foot_m, top_m, rise);
}

SIMD_INLINE float sand_relief(float from_m, float reach_m, Noises n) {
    const float berm_at = from_m / BERM_AT_M + 0.07F * n.broad + 0.03F * n.middle;
    const float berm = ease_between(0.2F, 1, berm_at) - 0.8F * ease_between(1, 1.9F, berm_at);
    /* Ridges along the shore, with the steep side to the land, broken by hollows. */
    const float turns = from_m / DUNE_SPACING_M + 0.11F * n.broad + 0.015F * n.middle;
    const float phase = turns - (float)floor_i32(turns);
    const float ridge = ease_between(0, 0.7F, phase) - ease_between(0.7F, 1, phase);
    const float belt =
        ease_between(22, 55, from_m) * (1 - ease_between(0.4F, 0.85F, from_m / reach_m));
    const float whole = clamp_f(0.7F - 0.22F * n.broad + 0.06F * n.middle, 0, 1.3F);
    return BERM_M * berm * (1 - ease_between(30, 60, from_m)) + DUNE_M * belt * ridge * whole;
}

SIMD_KERNEL(shape, (ShoreRow row, int32_t count), (row, count)) {
    const float(*field)[STRIP_WIDTH] = row.spline->values;
    const float coarse_m = row.spline->patch->cell_m, reach_m = row.spline->patch->shore_reach_m;
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const Noises n = {row.noise[SHORE_BROAD][i], row.noise[SHORE_MIDDLE][i],
                          row.noise[SHORE_FINE][i]};
        const float shore_m = field[FIELD_SHORE_M][i], cliff_m = field[FIELD_CLIFF_M][i];
        const float level_m = row.level_m[i], height_m = row.height_m[i];
        const float near = 1 - ease_between(0.6F, 0.85F, fabsf(shore_m) / reach_m);
        const float free = row.amount * (1 - field[FIELD_PROTECT][i]) * near *
                           (1 - ease_between(0.1F, 0.4F, field[FIELD_STREAM][i]));
        const float sand = ease_between(0.1F, 0.5F, field[FIELD_SAND][i]) * near;
        const float rocky = ease_between(0.04F, 0.3F, field[FIELD_SURF][i]) *
                            ease_between(2, 6, cliff_m) * (1 - sand) * free * (level_m == 0) *
                            (1 - ease_between(0.35F, 0.55F, -shore_m / reach_m));

        /* Under half a coarse cell, so the shore stays where the world has it. */
        const float ragged =
            0.15F * row.noise[SHORE_REGION][i] + 0.05F * n.broad + 0.025F * n.middle * (1 - sand);
        const float plain_from_m =
            shore_m + min_f(coarse_m, 25) * clamp_f(ragged, -0.4F, 0.4F) * free;
        const float inlets_m = 5.5F * n.broad + 1.8F * n.middle + 0.4F * n.fine;
        const float stack_m = 15 * (0.9F * n.broad + 0.4F * n.middle + 0.05F * n.fine - 0.95F +
                                    shore_m / STACK_BELT_M);
        const float rocky_from_m =
            max_f(shore_m + inlets_m, min_f(stack_m, 3 * row.cell_m + 0.3F * cliff_m));

        const float plain_m = plain_shore(height_m - level_m, plain_from_m, coarse_m);
        const float rock_m = cliff_face(rock_platform(plain_m, shore_m, n), height_m - level_m,
                                        rocky_from_m, cliff_m, n, row.cell_m, coarse_m);
        const float above_m =
            lerp_f(plain_m, rock_m, rocky) + sand * free * sand_relief(shore_m, reach_m, n);
        const bool inland = (shore_m > 3 * coarse_m) & (rocky == 0) & (sand == 0);
        const bool wet = (above_m < 0) & (plain_from_m < 1.2F * coarse_m + 20 * rocky);
        row.height_m[i] = inland ? height_m : level_m + above_m;
        row.water_m[i] = wet ? level_m - (level_m + above_m) : 0;
        row.sand[i] = sand;
        row.rocky[i] = rocky;

        const float from_m = lerp_f(plain_from_m, rocky_from_m - 0.3F * cliff_m, rocky);
        const float low = (1 - ease_between(0.25F, 2, above_m)) *
                          (1 - ease_between(1.5F, 2.5F, shore_m / coarse_m));
        /* Just short of wholly calm, so that erode may still level a spike on a stack. */
        const float edge = 254.0F / 255 * (1 - ease_between(2, 6, from_m / row.cell_m));
        row.calm[i] = max_f(max_f(row.calm[i], sand), max_f(low, edge * near));
    }
}

void shore_shape(const ShoreRow *row) {
    shape(*row, row->spline->count);
}
