#include "draw/map/markers.h"

#include "draw/map/paper.h"
#include "grid/seam.h"

/* In pens. */
#define NAME_SIZE 17
#define COUNT_SIZE 14

typedef struct {
    int64_t index;
    double square;
} Nearest;

typedef struct {
    Vec2 centre;
    double half_width, half_height;
} Claim;

static Nearest nearest_to(const Canvas *canvas, const Marker *markers, int64_t count, int64_t one) {
    Nearest nearest = {one, INFINITY};
    for (int64_t i = 0; i < count; i++) {
        const double east = canvas_east_of(canvas, markers[one].spot.x, markers[i].spot.x);
        const double south = markers[i].spot.y - markers[one].spot.y;
        if (i != one && markers[i].count && east * east + south * south < nearest.square)
            nearest = (Nearest){i, east * east + south * south};
    }
    return nearest;
}

static void absorb(const Canvas *canvas, Marker *into, Marker *other) {
    into->count += other->count;
    const double share = (double)other->count / (double)into->count, width = (double)canvas->width;
    into->spot.x += share * canvas_east_of(canvas, into->spot.x, other->spot.x);
    into->spot.y += share * (other->spot.y - into->spot.y);
    into->spot.x = seam_wrap(into->spot.x, canvas->wrap ? width : 0);
    into->name = "";
    other->count = 0;
}

Status markers_merge(const Canvas *canvas, Marker *markers, int64_t *count, double apart) {
    Pool pool = {0};
    Nearest *nearest = POOL_ARRAY(&pool, Nearest, *count + 1);
    TRY(pool_status(&pool));
    for (int64_t i = 0; i < *count; i++)
        nearest[i] = nearest_to(canvas, markers, *count, i);
    /* A marker's entry is found again when it moves, so the closest pair is always on record. An
     * entry that has gone stale is found again when its turn comes. */
    for (;;) {
        int64_t one = -1;
        for (int64_t i = 0; i < *count; i++)
            if (markers[i].count && (one < 0 || nearest[i].square < nearest[one].square))
                one = i;
        if (one < 0 || nearest[one].square >= apart * apart)
            break;
        const Nearest now = nearest_to(canvas, markers, *count, one);
        const bool is_closest = now.square <= nearest[one].square;
        if (is_closest)
            absorb(canvas, &markers[one], &markers[now.index]);
        nearest[one] = is_closest ? nearest_to(canvas, markers, *count, one) : now;
    }
    int64_t left = 0;
    for (int64_t i = 0; i < *count; i++)
        if (markers[i].count)
            markers[left++] = markers[i];
    *count = left;
    pool_free(&pool);
    return OK;
}

static double radius_of(const Marker *marker, double pen) {
    return pen * (marker->count > 99 ? 14 : marker->count > 1 ? 11 : 5);
}

static void stencil_symbol(Canvas *canvas, const Marker *marker, double radius) {
    const Vec2 at = marker->spot;
    const double far = 1.25 * radius;
    const Vec2 diamond[] = {
        {at.x, at.y - far}, {at.x + far, at.y}, {at.x, at.y + far}, {at.x - far, at.y}};
    if (marker->is_town || marker->count > 1)
        stencil_disc(canvas, at, radius);
    else
        stencil_polygon(canvas, diamond, 4);
}

static void draw_symbol(Canvas *canvas, const Lettering *lettering, const Marker *marker,
                        double pen) {
    const double radius = radius_of(marker, pen);
    const double radii[] = {radius + 1.2 * pen, radius, radius - 1.2 * pen, radius - 2.4 * pen};
    const uint32_t inks[] = {PAPER_PALE, INK_BLACK, PAPER_PALE, INK_RED};
    for (int i = 0; i < COUNT_OF(inks); i++) {
        stencil_symbol(canvas, marker, radii[i]);
        canvas_paint(canvas, inks[i], i ? 1 : 0.6F);
    }
    if (marker->count == 1)
        return;
    char number[24];
    snprintf(number, sizeof number, "%lld", (long long)marker->count);
    const Type type = {.size = COUNT_SIZE * pen, .spread = 0.2 * pen};
    const double width = lettering_width(lettering, number, type);
    stencil_text(canvas, lettering, number, type,
                 (Vec2){marker->spot.x - width / 2, marker->spot.y + 0.34 * type.size});
    canvas_paint(canvas, 0xfff8e4, 1);
}

static bool is_free(const Canvas *canvas, const Claim *claims, int64_t count, Claim wanted,
                    double margin) {
    const Vec2 at = wanted.centre;
    if (fmin(at.y, (double)canvas->height - at.y) < wanted.half_height + margin ||
        fmin(at.x, (double)canvas->width - at.x) < wanted.half_width + (canvas->wrap ? 0 : margin))
        return false;
    for (int64_t i = 0; i < count; i++)
        if (fabs(claims[i].centre.y - at.y) < claims[i].half_height + wanted.half_height &&
            fabs(canvas_east_of(canvas, claims[i].centre.x, at.x)) <
                claims[i].half_width + wanted.half_width)
            return false;
    return true;
}

static bool draw_name(Canvas *canvas, const Lettering *lettering, const Marker *marker, double pen,
                      Claim *claims, int64_t *claimed) {
    static const Vec2 SIDES[] = {{1, 0},  {-1, 0},  {0, -1}, {0, 1},
                                 {1, -1}, {-1, -1}, {1, 1},  {-1, 1}};
    Type type = {.size = NAME_SIZE * pen, .tracking = 0.03, .spread = 2.2 * pen};
    const double gap = radius_of(marker, pen) + 4 * pen;
    Claim claim = {.half_width = lettering_width(lettering, marker->name, type) / 2,
                   .half_height = 0.5 * type.size};
    for (int i = 0; i < COUNT_OF(SIDES); i++) {
        claim.centre = (Vec2){marker->spot.x + SIDES[i].x * (gap + claim.half_width),
                              marker->spot.y + SIDES[i].y * (gap + claim.half_height)};
        if (!is_free(canvas, claims, *claimed, claim, paper_margin(pen)))
            continue;
        claims[(*claimed)++] = claim;
        const Vec2 start = {claim.centre.x - claim.half_width, claim.centre.y + 0.28 * type.size};
        stencil_text(canvas, lettering, marker->name, type, start);
        canvas_paint(canvas, PAPER_PALE, 0.8F);
        type.spread = 0.12 * pen;
        stencil_text(canvas, lettering, marker->name, type, start);
        canvas_paint(canvas, INK_BLACK, 1);
        return true;
    }
    return false;
}

Status markers_draw(Canvas *canvas, const Lettering *lettering, const Marker *markers,
                    int64_t count, double pen, int64_t *unnamed) {
    Pool pool = {0};
    Claim *claims = POOL_ARRAY(&pool, Claim, 2 * count + 1);
    TRY(pool_status(&pool));
    int64_t claimed = 0;
    for (int64_t i = 0; i < count; i++) {
        const double reach = radius_of(&markers[i], pen) + pen;
        claims[claimed++] = (Claim){markers[i].spot, reach, reach};
        draw_symbol(canvas, lettering, &markers[i], pen);
    }
    *unnamed = 0;
    for (int64_t i = 0; i < count; i++)
        if (*markers[i].name && !draw_name(canvas, lettering, &markers[i], pen, claims, &claimed))
            (*unnamed)++;
    pool_free(&pool);
    return OK;
}
