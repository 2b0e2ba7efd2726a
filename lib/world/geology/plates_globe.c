/* On a sphere a plate is a cell of the globe, and turns about an Euler pole. */
#include "base/hash.h"
#include "world/geology/plates_rules.h"

#define CONTINENT_SINE 0.89 /* of the latitudes that continents are sown within */
#define MOST_TWIST 0.7      /* about its own middle, beside its drift */

static Vec3 direction_of(const Plate *plate) {
    return vec_unit((Vec3){plate->x, plate->y, plate->z});
}

/* East and south at a direction. */
static void axes_at(Vec3 up, Vec3 *east, Vec3 *south) {
    *east = vec_unit((Vec3){-up.y, up.x + 1e-12, 0});
    *south = vec_cross(*east, up);
}

static Vec3 along_ground(Vec3 up, Vec2 way) {
    Vec3 east, south;
    axes_at(up, &east, &south);
    return vec_along(vec_scale(east, way.x), south, way.y);
}

static Plate plate_toward(Vec3 direction) {
    const Vec3 at = vec_scale(vec_unit(direction), GLOBE_RADIUS);
    return (Plate){.x = (float)at.x, .y = (float)at.y, .z = (float)at.z};
}

Plate globe_place(bool is_continent, float u, float v) {
    const double z = (is_continent ? CONTINENT_SINE : 1) * (2 * v - 1), out = sqrt(1 - z * z);
    return plate_toward((Vec3){out * cos_deg(360 * u), out * sin_deg(360 * u), z});
}

Plate globe_place_beside(const Plate *mate, Vec2 offset) {
    const Vec3 up = direction_of(mate);
    offset.y *= up.z > 0 ? 1 : -1;
    return plate_toward(vec_along(up, along_ground(up, offset), 1 / GLOBE_RADIUS));
}

Vec2f globe_bearing(const Plate *from, const Plate *to) {
    Vec3 east, south;
    axes_at(direction_of(from), &east, &south);
    const Vec3 chord = {to->x - from->x, to->y - from->y, to->z - from->z};
    const Vec2 way = vec2_toward((Vec2){0}, (Vec2){vec_dot(chord, east), vec_dot(chord, south)});
    const double apart = sqrt(vec_dot(chord, chord));
    return (Vec2f){(float)(apart * way.x), (float)(apart * way.y)};
}

Vec3 globe_spin(const Plate *plate, uint32_t seed) {
    const Vec3 up = direction_of(plate);
    return vec_along(vec_cross(up, along_ground(up, (Vec2){plate->east, plate->south})), up,
                     MOST_TWIST * (2 * hash_unit(seed) - 1));
}

void globe_measure(const Frame *globe, bool is_level, PlateContact *contact) {
    const Vec3 up = sphere_direction_at(globe, (Vec3){contact->x - 0.5, contact->y - 0.5, 0});
    Vec3 east, south;
    axes_at(up, &east, &south);
    const Vec3 chord = vec_along(direction_of(contact->b), direction_of(contact->a), -1);
    const Vec2 normal = vec2_toward((Vec2){0}, (Vec2){vec_dot(chord, east), vec_dot(chord, south)});
    const Vec3 motion = vec_cross(vec_along(contact->a->spin, contact->b->spin, -1), up);
    const Vec2 slip = {vec_dot(motion, east), vec_dot(motion, south)};
    contact->place = vec_scale(up, GLOBE_RADIUS);
    contact->normal = (Vec2f){(float)normal.x, (float)normal.y};
    contact->length = (float)(is_level ? normal.y * length_of(up.x, up.y) : normal.x);
    contact->closing = (float)(slip.x * normal.x + slip.y * normal.y);
    contact->speed = (float)length_of(slip.x, slip.y);
}

Vec2f globe_behind(const Frame *globe, const PlateContact *contact, float cells) {
    const Vec3 up = vec_unit(contact->place);
    const Vec3 way = along_ground(up, (Vec2){contact->normal.x, contact->normal.y});
    const Vec3 point =
        sphere_point(globe, vec_along(up, way, cells / (GLOBE_RADIUS * (double)globe->width)));
    return (Vec2f){(float)(point.x + 0.5), (float)fmin(point.y + 0.5, (double)globe->height - 0.5)};
}
