#include "base/parallel.h"
#include "draw/view/state.h"
#include "grid/seam.h"

enum { PART_BITS = 4, MAX_PARTS = 1 << PART_BITS, MAX_PROPS = 1 << 27 };
#define DETAILED_SAMPLES 14.0 /* a prop with a smaller radius on the screen is one plain shape */
#define TRUNK_RGB 0x4a3c2e

/* A solid of revolution about an upright axis. With s from -1 at its bottom to 1 at its top, the
 * square of its radius is radius^2 (a s^2 + b s + c). */
typedef struct {
    Vec3 centre;
    double radius_m, half_m, a, b, c;
} Part;

static double luck_of(const Prop *prop, int use) {
    return hash_unit(hash_mix(prop->luck + (uint32_t)use * 0x9e3779b9U));
}

/* Places are in shares of the prop's radius and height. */
static Part part_of(const Prop *prop, Vec3 centre, double radius, double half, Vec3 profile) {
    const Vec3 size = {prop->radius_m, prop->radius_m, prop->height_m};
    return (Part){vec_add(prop->foot, vec_times(centre, size)),
                  radius * prop->radius_m,
                  half * prop->height_m,
                  profile.x,
                  profile.y,
                  profile.z};
}

static const Vec3 BALL = {-1, 0, 1}, CONE = {0.25, -0.5, 0.25}, POST = {0, -0.25, 0.75};

/* Part 0 is the whole as seen from afar. Close to, part 1 is a trunk, and the rest replace 0. */
static Part find_part(const Prop *prop, int index) {
    const double turn = 2.4 * index + 6 * luck_of(prop, 0), t = fmod(turn, 4) / 2 - 1;
    const Vec3 side =
        vec_unit((Vec3){2 * fabs(t) - 1, t < 0 ? fabs(2 * t + 1) - 1 : 1 - fabs(2 * t - 1), 0});
    const double rise = (index - 2) / 8.0, size = 0.8 + 0.4 * luck_of(prop, index);
    if (prop->shape == SHAPE_PILLAR)
        return part_of(prop, (Vec3){0, 0, 0.5}, 1, 0.5, POST);
    if (index == 1)
        return part_of(prop, (Vec3){0, 0, 0.22}, 0.085, 0.25, POST);
    if (prop->shape == SHAPE_CONIFER)
        return index ? part_of(prop, vec_along((Vec3){0, 0, 0.26 + 0.61 * rise}, side, 0.05),
                               (1.05 - 0.8 * rise) * size, 0.16 - 0.03 * rise, CONE)
                     : part_of(prop, (Vec3){0, 0, 0.54}, 1.08, 0.46, CONE);
    const double middle = prop->shape == SHAPE_BROADLEAF ? 0.6 : 0.25, half = 1 - middle;
    if (!index)
        return part_of(prop, (Vec3){0, 0, middle}, 0.9, 0.95 * half, BALL);
    return part_of(prop,
                   vec_along((Vec3){0, 0, middle + half * (rise - 0.45)}, side,
                             0.58 * sqrt(1.02 - rise * rise)),
                   0.52 * size, 0.52 * size * half, BALL);
}

static bool is_leafy(const Prop *prop, int part) {
    return prop->shape <= SHAPE_BUSH && part != 1;
}

/* Clumps of leaves, or the facets of a stone. */
static Vec3 roughness(const Prop *prop, Vec3 point, double blur_m) {
    const Vec3 at = vec_along(point, prop->foot, -1);
    return ripples(prop->luck, at.x + 0.7 * at.z, at.y - 0.9 * at.z, 0.24 * prop->radius_m, blur_m,
                   3, 0.9);
}

static Vec3 normal_of(const Part *part, Vec3 point) {
    const Vec3 at = vec_along(point, part->centre, -1);
    const double flare = part->a * at.z / part->half_m + part->b / 2;
    return vec_unit((Vec3){at.x, at.y, -part->radius_m * part->radius_m * flare / part->half_m});
}

static void draw_part(const ViewState *scene, const Prop *prop, int index) {
    const Part part = find_part(prop, index);
    const Vec3 eye = scene->shot->eye, middle = scene_project(scene, part.centre);
    const double bound_m = part.radius_m + part.half_m * fabs(scene->forward.z),
                 near_m = middle.z - bound_m;
    if (near_m < 0.2 || part.radius_m <= 0 || part.half_m <= 0)
        return;
    const double x = middle.x / middle.z, y = middle.y / middle.z;
    const double high_m = part.half_m * scene->up.z + part.radius_m * fabs(scene->forward.z);
    const double wide =
        (scene->focal * part.radius_m + fabs(x - (double)scene->width / 2) * bound_m) / near_m;
    const double high =
        (scene->focal * high_m + fabs(y - (double)scene->height / 2) * bound_m) / near_m;
    const int64_t left = (int64_t)clamp_d(x - wide, 0, (double)scene->width),
                  right = (int64_t)clamp_d(x + wide + 1, 0, (double)scene->width);
    const int64_t top = (int64_t)clamp_d(y - high, 0, (double)scene->height),
                  bottom = (int64_t)clamp_d(y + high + 1, 0, (double)scene->height);
    const Vec3 shrink = {1 / part.radius_m, 1 / part.radius_m, 1 / part.half_m};
    const Vec3 o = vec_times(vec_along(eye, part.centre, -1), shrink);
    const double c = o.x * o.x + o.y * o.y - (part.a * o.z + part.b) * o.z - part.c;
    const uint64_t hidden_by = (uint64_t)(float_bits((float)(1 / near_m)) + 2) << 32;
    const uint32_t what = (uint32_t)(prop - scene->props + 1) << PART_BITS | (uint32_t)index;
    for (int64_t row = top; row < bottom; row++)
        for (int64_t column = left, at = row * scene->width + left; column < right;
             column++, at++) {
            if (atomic_load_explicit(&scene->depths[at], memory_order_relaxed) > hidden_by)
                continue;
            const Vec3 ray = scene_ray(scene, (double)column + 0.5, (double)row + 0.5),
                       d = vec_times(ray, shrink);
            const double a = d.x * d.x + d.y * d.y - part.a * d.z * d.z;
            const double b = o.x * d.x + o.y * d.y - (part.a * o.z + part.b / 2) * d.z;
            if (b * b < a * c)
                continue;
            double depth = (-b - sqrt(b * b - a * c)) / a;
            if (!(fabs(o.z + depth * d.z) <= 1)) /* it went in by an open end */
                depth = (-b + sqrt(b * b - a * c)) / a;
            if (!(fabs(o.z + depth * d.z) <= 1 && depth >= near_m))
                continue;
            const Vec3 point = vec_along(eye, ray, depth);
            /* Foliage frays toward its outline. */
            if (index && is_leafy(prop, index) &&
                roughness(prop, point, depth / scene->focal).z * 0.55 + 0.4 >
                    fabs(vec_dot(normal_of(&part, point), ray)))
                continue;
            scene_plot(scene, at, 1 / depth, what);
        }
}

/* Whether a ball round the prop lies wholly off one side of the picture. */
static bool is_out_of_sight(const ViewState *scene, const Prop *prop) {
    const Vec3 at = scene_project(scene, vec_along(prop->foot, (Vec3){0, 0, 0.5}, prop->height_m));
    const double width = (double)scene->width, height = (double)scene->height;
    const double slack =
        (prop->height_m + 1.5 * prop->radius_m) * (scene->focal + fmax(width, height) / 2);
    return at.x < -slack || at.y < -slack || at.x > width * at.z + slack ||
           at.y > height * at.z + slack;
}

void props_draw(const ViewState *scene) {
    PARALLEL_FOR(i, 0, scene->prop_count, scene->prop_count * 100) {
        const Prop *prop = &scene->props[i];
        const double depth = scene_project(scene, prop->foot).z;
        if (is_out_of_sight(scene, prop))
            continue;
        if (prop->shape == SHAPE_PILLAR ||
            prop->radius_m * scene->focal < DETAILED_SAMPLES * depth / 2)
            draw_part(scene, prop, 0);
        else
            for (int part = prop->shape <= SHAPE_BROADLEAF ? 1 : 2; part <= 10; part++)
                draw_part(scene, prop, part);
    }
}

Finish props_finish(const ViewState *scene, uint32_t what, Vec3 point, double blur_m) {
    const Prop *prop = &scene->props[(what >> PART_BITS) - 1];
    const int index = (int)(what & (MAX_PARTS - 1));
    const Part part = find_part(prop, index), whole = find_part(prop, 0);
    const uint32_t rgb = index == 1 ? TRUNK_RGB : prop->rgb;
    const bool leafy = is_leafy(prop, index);
    const Vec3 rough = roughness(prop, point, blur_m);
    const double bright = (0.8 + 0.65 * luck_of(prop, 20)) * (1 + 0.3 * rough.z);
    const double yellow = leafy ? 0.5 * luck_of(prop, 21) - 0.2 : 0;
    const Vec3 normal =
        vec_along(normal_of(&part, point), normal_of(&whole, point), leafy ? 0.8 : 0);
    const double rise = clamp_d((point.z - prop->foot.z) / prop->height_m, 0, 1);
    return (Finish){
        vec_times(vec_of_srgb(rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff),
                  vec_scale((Vec3){1 + yellow, 1 + yellow / 4, 1 - yellow / 2}, bright)),
        vec_unit(vec_along(normal, (Vec3){rough.x, rough.y, rough.z}, leafy ? 0.4 : 0.25)),
        leafy ? 0.3 + 0.75 * rise : 0.55 + 0.4 * rise, leafy ? 0.22 : 0};
}

void props_cover(const ViewState *scene, const Ring *ring, float *canopy) {
    const double step_m = ring->posts.step_m;
    for (const Prop *prop = scene->props; prop < scene->props + scene->prop_count; prop++) {
        const double x = (prop->foot.x - ring->west_m) / step_m,
                     y = (ring->top_m - prop->foot.y) / step_m;
        const double radius = prop->radius_m / step_m;
        const int64_t right = min_i64((int64_t)floor(x + radius), ring->posts.width - 1);
        const int64_t bottom = min_i64((int64_t)floor(y + radius), ring->posts.height - 1);
        for (int64_t row = max_i64((int64_t)ceil(y - radius), 0); row <= bottom; row++)
            for (int64_t column = max_i64((int64_t)ceil(x - radius), 0); column <= right;
                 column++) {
                const double east = (double)column - x, south = (double)row - y;
                const double out = (east * east + south * south) / (radius * radius);
                const double share =
                    prop->shape == SHAPE_CONIFER ? 1 - 0.9 * sqrt(out) : 0.9 - 0.45 * out;
                float *top = &canopy[row * ring->posts.width + column];
                *top = out < 1 ? max_f((float)(prop->foot.z + share * prop->height_m), *top) : *top;
            }
    }
}

Status props_gather(ViewState *scene, const Frame *frame, const Instances *instances) {
    const Instance *items = instances->items.items;
    const double range = view_range_m(scene->shot, 1);
    const Vec3 eye = scene->shot->eye;
    if (instances->items.count >= MAX_PROPS)
        return FAIL("a view holds at most %d instances", MAX_PROPS);
    scene->props = POOL_ARRAY(&scene->pool, Prop, instances->items.count + 1);
    TRY(pool_status(&scene->pool));
    for (int64_t i = 0; i < instances->items.count; i++) {
        const InstanceKind *kind = (const InstanceKind *)instances->kinds.items + items[i].kind;
        Vec3 foot = {items[i].east_m, items[i].north_m, items[i].height_m};
        const uint32_t luck =
            hash_at(float_bits(items[i].yaw_deg), (int32_t)float_bits((float)foot.x),
                    (int32_t)float_bits((float)foot.y));
        foot.x = seam_nearest(foot.x, eye.x, frame_turn_m(frame));
        const Vec3 away = vec_along(foot, eye, -1);
        const double height_m = kind->height_m * items[i].scale;
        if (vec_dot(away, away) < range * range * height_m * height_m)
            scene->props[scene->prop_count++] =
                (Prop){foot, (float)height_m, (float)kind->radius_m * items[i].scale,
                       luck, kind->rgb,       kind->shape};
    }
    return OK;
}
