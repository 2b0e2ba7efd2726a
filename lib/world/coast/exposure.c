/* How hard the waves strike each slot. Their height grows as the root of the fetch. */
#include "base/parallel.h"
#include "world/coast/shore.h"

enum { RAYS = 24 };

#define LEE_SHARE 0.3F   /* of the swell's strength, in waves that run against it */
#define WRAP_ROUND 0.25F /* waves bend, so a headland is struck from a little behind too */
#define DRAWN_RETREATS 2 /* the exposure layer fades out over this many full retreats */
#define LEAST_DRAWN_CELLS 4

void surf_measure_exposure(Shore *shore) {
    const float limit = clamp_f(in_cells(shore, shore->options->fetch_m), 4, 1e6F);
    Vec2f rays[RAYS];
    float strength[RAYS], full = 0;
    for (int r = 0; r < RAYS; r++) {
        const double turn = 2 * PI * r / RAYS,
                     bearing = shore->options->swell_deg * PI / 180 + turn;
        rays[r] = (Vec2f){(float)portable_sin(bearing), (float)-portable_cos(bearing)};
        const float facing = (float)portable_cos(turn);
        strength[r] = lerp_f(LEE_SHARE, 1, (1 + facing) / 2);
        full += facing > 0.01F ? strength[r] * (facing + WRAP_ROUND) : 0;
    }
    PARALLEL_FOR(i, 0, shore->line.count, shore->line.count * RAYS) {
        float sum = 0;
        for (int r = 0; r < RAYS; r++) {
            const float facing = vec2f_dot(rays[r], shore->normal[i]) + WRAP_ROUND;
            if (facing > 0)
                sum +=
                    strength[r] * facing * sqrtf(shore_run(shore, i, rays[r], SEA, limit) / limit);
        }
        shore->exposure[i] = min_f(sum / full, 1);
    }
    waterline_blur(&shore->line, fmax(2, in_cells(shore, shore->options->retreat_m) / 2),
                   shore->exposure);
}

Status surf_draw_exposure(Shore *shore) {
    const float full =
        max_f(DRAWN_RETREATS * in_cells(shore, shore->options->retreat_m), LEAST_DRAWN_CELLS);
    for (int64_t i = 0; i < shore->line.count; i++) /* the nearest centres are half a cell away */
        shore->discs[i] =
            (Disc){shore->line.slots[i], shore->point[i], shore->exposure[i] * full + 0.5F};
    List covered = {0};
    const Status status =
        discs_cover(&shore->line.tangents, shore->discs, shore->line.count, 0, NULL, &covered);
    for (int64_t i = 0; i < covered.count; i++) {
        const Covered *at = (const Covered *)covered.items + i;
        shore->data->exposure[at->cell] = (uint8_t)(255 * min_f(at->inside / full, 1) + 0.5F);
    }
    list_free(&covered);
    return status;
}
