/* Which plate each cell is on. */
#include "base/parallel.h"
#include "field/spline.h"
#include "world/geology/plates_rules.h"

Status places_make(const Tectonics *t, const Frame *frame, Pool *pool, Places *places) {
    *places = (Places){frame,
                       (double)t->lattice.height / (double)(t->lattice.width * frame->world_height),
                       frame->sphere ? POOL_ARRAY(pool, Vec2f, frame->width) : NULL};
    for (int64_t x = 0; places->meridians && x < frame->width; x++) {
        const int64_t own = frame_wrap_column(frame, frame->column + x) - frame->column;
        const Vec3 way = sphere_direction(sphere_longitude_deg(frame, (double)own), 0);
        places->meridians[x] = (Vec2f){(float)way.x, (float)way.y};
    }
    return pool_status(pool);
}

void places_read(const Places *places, int64_t x, int64_t y, int64_t count, PlaceRun *piece) {
    const Frame *frame = places->frame;
    if (frame->sphere) {
        const Vec3 row =
            vec_scale(sphere_direction(0, sphere_latitude_deg(frame, (double)y)), GLOBE_RADIUS);
        for (int64_t i = 0; i < count; i++) {
            piece->along[0][i] = (float)row.x * places->meridians[x + i].x;
            piece->along[1][i] = (float)row.x * places->meridians[x + i].y;
            piece->along[2][i] = (float)row.z;
        }
        return;
    }
    const double step = 1 / (double)frame->world_width;
    for (int64_t i = 0; i < count; i++) {
        piece->along[0][i] =
            (float)(((double)wrap_i64(frame->column + x + i, frame->world_width) + 0.5) * step);
        piece->along[1][i] = (float)(((double)(frame->row + y) + 0.5) * places->row_step);
        piece->along[2][i] = 0;
    }
}

SIMD_KERNEL(find_nearest,
            (const Tectonics *t, const PlaceRun *bent, int64_t count, uint8_t *result),
            (t, bent, count, result)) {
    float least[PLATES_PIECE], nearest[PLATES_PIECE];
    const float period = period_of(&t->lattice);
    for (int64_t i = 0; i < count; i++) {
        least[i] = INFINITY;
        nearest[i] = 0;
    }
    for (int index = 0; index < t->count; index++) {
        const Plate plate = t->plates[index];
        SIMD_LOOP
        for (int64_t i = 0; i < count; i++) {
            const float x = eastward(plate.x, bent->along[0][i], period),
                        y = bent->along[1][i] - plate.y, z = bent->along[2][i] - plate.z;
            const float distance = sqrtf(x * x + y * y + z * z) - plate.head_start;
            nearest[i] = distance < least[i] ? (float)index : nearest[i];
            least[i] = min_f(distance, least[i]);
        }
    }
    for (int64_t i = 0; i < count; i++)
        result[i] = (uint8_t)(int32_t)nearest[i];
}

void tectonics_nearest(const Tectonics *t, const PlaceRun *bent, int64_t count, uint8_t *result) {
    find_nearest(t, bent, count, result);
}

Status tectonics_outline(const Tectonics *t, const Frame *frame, uint8_t *plate) {
    Pool pool = {0};
    Places places;
    Spline bends[3];
    Status status = places_make(t, frame, &pool, &places);
    for (int axis = 0; axis < 3 && t->bends[axis] && !status.failed; axis++)
        status = spline_make(&t->lattice, t->bends[axis], frame, &pool, &bends[axis]);
    PARALLEL_FOR(y, 0, status.failed ? 0 : frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x += PLATES_PIECE) {
            const int64_t count = min_i64(PLATES_PIECE, frame->width - x);
            PlaceRun piece;
            places_read(&places, x, y, count, &piece);
            for (int axis = 0; axis < 3 && t->bends[axis]; axis++) {
                float bend[PLATES_PIECE];
                spline_read(&bends[axis], x, y, count, bend);
                for (int64_t i = 0; i < count; i++)
                    piece.along[axis][i] += bend[i];
            }
            find_nearest(t, &piece, count, plate + y * frame->width + x);
        }
    pool_free(&pool);
    return status;
}
