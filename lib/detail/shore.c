#include "detail/shore.h"

#define FREEBOARD_M 0.3F /* the least that land stands above the water, a cell from it */
#define PLATFORM_M 38.0F
#define STACK_BELT_M 45.0F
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

/* A face with a step in it, over a platform that lies awash. */
SIMD_INLINE float rocky_shore(float plain_m, float above_m, float from_m, float cliff_m, Noises n,
                              float cell_m, float coarse_m) {
    const float face_m = 2 * cell_m + 0.22F * cliff_m, t = from_m / face_m;
    const float step = clamp_f(0.5F + 0.22F * n.middle, 0.1F, 0.9F);
    const float rise = step * ease_between(0, 0.5F, t) + (1 - step) * ease_between(0.6F, 1.3F, t);
    const float brink_m = cliff_m * (0.8F + 0.06F * n.broad + 0.03F * n.fine);
    const float top_m = lerp_f(max_f(above_m, brink_m), above_m,
                               ease_between(1, 3, from_m / max_f(coarse_m, face_m)));
    const float slabs = n.middle + 0.5F * n.fine;
    const float platform_m = -0.55F + 0.75F * ease_between(0.2F, 0.6F, slabs) + 0.09F * n.fine -
                             0.7F * ease_between(0.9F, 1.3F, -slabs);
    const float off = ease_between(0.7F, 1.1F, -from_m / PLATFORM_M + 0.15F * n.broad);
    return lerp_f(lerp_f(platform_m, plain_m, off), top_m, rise);
}

SIMD_INLINE float sand_relief(float from_m, float reach_m, Noises n) {
    const float berm_at = from_m / BERM_AT_M + 0.1F * n.broad + 0.04F * n.middle;
    const float berm = ease_between(0.2F, 1, berm_at) - 0.8F * ease_between(1, 1.9F, berm_at);
    /* Ridges along the shore, with the steep side to the land, broken by hollows. */
    const float turns = from_m / DUNE_SPACING_M + 0.2F * n.broad + 0.05F * n.middle;
    const float phase = turns - (float)floor_i32(turns);
    const float ridge = ease_between(0, 0.7F, phase) - ease_between(0.7F, 1, phase);
    const float belt =
        ease_between(22, 55, from_m) * (1 - ease_between(0.4F, 0.85F, from_m / reach_m));
    const float whole = clamp_f(0.65F - 0.25F * n.broad + 0.15F * n.middle, 0, 1.3F);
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
                            ease_between(2, 6, cliff_m) * (1 - sand) * free * (level_m == 0);

        const float ragged_m = min_f(coarse_m, 25) * (0.06F * n.broad + 0.025F * n.middle);
        const float plain_from_m = shore_m + ragged_m * free * (1 - sand);
        const float geos_m = 5 * n.broad + 3.5F * (0.8F - fabsf(n.middle)) + 0.7F * n.fine;
        const float stack_m = 7 * (0.8F * n.middle + 0.45F * n.broad + 0.12F * n.fine - 1.15F +
                                   shore_m / STACK_BELT_M);
        const float rocky_from_m = max_f(shore_m + geos_m, min_f(stack_m, 6));

        const float plain_m = plain_shore(height_m - level_m, plain_from_m, coarse_m);
        const float rock_m = rocky_shore(plain_m, height_m - level_m, rocky_from_m, cliff_m, n,
                                         row.cell_m, coarse_m);
        const float above_m =
            lerp_f(plain_m, rock_m, rocky) + sand * free * sand_relief(shore_m, reach_m, n);
        const bool inland = (shore_m > 3 * coarse_m) & (rocky == 0) & (sand == 0);
        const bool wet = (above_m < 0) & (plain_from_m < 1.2F * coarse_m + 20 * rocky);
        row.height_m[i] = inland ? height_m : level_m + above_m;
        row.water_m[i] = wet ? level_m - (level_m + above_m) : 0;
        row.sand[i] = sand;

        const float from_m = lerp_f(plain_from_m, rocky_from_m - 0.3F * cliff_m, rocky);
        const float low = (1 - ease_between(0.5F, 2, above_m)) *
                          (1 - ease_between(1.5F, 2.5F, shore_m / coarse_m));
        const float edge = 1 - ease_between(2, 6, from_m / row.cell_m);
        row.calm[i] = max_f(max_f(row.calm[i], sand), max_f(low, edge * near));
    }
}

void shore_shape(const ShoreRow *row) {
    shape(*row, row->spline->count);
}
