/* Where plates touch, and how they move there. */
#include "base/parallel.h"
#include "field/blur.h"
#include "field/fractal.h"
#include "world/geology/plates_rules.h"

/* The noise that makes a belt swell and pinch along its length. */
#define STRENGTH_DOUBLINGS 0.55F

static void measure(const Frame *frame, bool is_level, PlateContact *contact) {
    const Plate *p = contact->a, *q = contact->b;
    const float across = contact->x / (float)frame->width, period = frame->wrap;
    float east = eastward(across, q->x, period) - eastward(across, p->x, period),
          south = q->y - p->y;
    const float apart = sqrtf(east * east + south * south) + 1e-9F;
    east /= apart;
    south /= apart;
    const Vec2f slip = {p->east - q->east, p->south - q->south};
    contact->place = (Vec3){across, contact->y / (float)frame->width, 0};
    contact->normal = (Vec2f){east, south};
    contact->length = is_level ? south : east;
    contact->closing = vec2f_dot(slip, contact->normal);
    contact->speed = sqrtf(vec2f_dot(slip, slip));
}

Status contacts_find(const Tectonics *t, const Frame *frame, const uint8_t *plate, List *contacts) {
    const int64_t width = frame->width;
    for (int64_t y = 0, i = 0; y < frame->height; y++)
        for (int64_t x = 0; x < width; x++, i++) {
            const uint8_t others[2] = {plate[y * width + extend_i64(x - 1, width, frame->wrap)],
                                       plate[y ? i - width : i]};
            for (int is_level = 0; is_level < 2; is_level++) {
                if (others[is_level] == plate[i])
                    continue;
                PlateContact contact = {.a = &t->plates[others[is_level]],
                                        .b = &t->plates[plate[i]],
                                        .x = (float)x + (is_level ? 0.5F : 0),
                                        .y = (float)y + (is_level ? 0 : 0.5F)};
                (frame->sphere ? globe_measure : measure)(frame, is_level, &contact);
                LIST_PUSH(contacts, PlateContact, contact);
            }
        }
    return list_status(contacts);
}

void contact_drop(const Frame *frame, const PlateContact *contact, float behind, float amount,
                  float *field) {
    const Vec2f at = frame->sphere
                         ? globe_behind(frame, contact, behind)
                         : vec2f_step((Vec2f){contact->x, contact->y}, contact->normal, behind);
    const int64_t row = floor_i32(at.y), cell = frame_cell(frame, floor_i32(at.x), row);
    if (cell >= 0)
        field[cell] += amount / (float)frame_row_breadth(frame, (double)row);
}

Status contacts_spread(const Tectonics *t, const Frame *frame, double sigma_belts, float *field) {
    const float belt_cells = tectonics_belt_cells(t, frame);
    const Fractal strength = fractal_make(frame, 3 * belt_cells, 4, 0.6, t->strength_seed);
    const double sigma = fmax(sigma_belts * belt_cells, 0.7);
    const float peak_of_line = (float)(sqrt(2 * PI) * sigma);
    TRY(blur_frame(frame, field, sigma));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x += PLATES_PIECE) {
            const int64_t count = min_i64(PLATES_PIECE, frame->width - x);
            float doublings[PLATES_PIECE] = {0}, *row = field + y * frame->width + x;
            fractal_add_row(&strength, (double)x + 0.5, (double)y + 0.5, 1, count,
                            STRENGTH_DOUBLINGS, doublings);
            for (int64_t i = 0; i < count; i++)
                row[i] = max_f(row[i] * peak_of_line * fast_exp2(doublings[i]), 0);
        }
    return OK;
}
