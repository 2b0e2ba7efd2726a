#include "base/parallel.h"
#include "draw/view/state.h"

#define SMALLEST_PIXELS 1.3 /* of a prop that is drawn */
#define BRIGHTNESS 1.5
#define WHITE_BALANCE 0.3 /* the share of the light's own colour that the eye discounts */
#define DIMMEST 0.004     /* the eye adapts to no less light than this */

static double focal_pixels(const Shot *shot) {
    return (double)shot->width / 2 * cos_deg(shot->fov_deg / 2) / sin_deg(shot->fov_deg / 2);
}

double view_range_m(const Shot *shot, double height_m) {
    return height_m * focal_pixels(shot) / SMALLEST_PIXELS;
}

Status view_surface(Mosaic *ground, double east_m, double north_m, double *height_m) {
    float surface = 0;
    TRY(rings_read(ground, posts_at(east_m, north_m), &surface, NULL, NULL));
    *height_m = isfinite(surface) ? surface : 0;
    return OK;
}

static double luminance(Vec3 color) {
    return vec_dot(color, (Vec3){0.21, 0.72, 0.07});
}

/* The eye adapts most of the way, so that dusk is dimmer than noon but can still be seen. */
static Vec3 find_exposure(const ViewState *scene) {
    const Sky *sky = &scene->sky;
    const Vec3 light =
        vec_along(vec_along(sky->skylight, sky->sunlight, 0.3 + 0.7 * fmax(sky->to_sun.z, 0)),
                  (Vec3){1, 1, 1}, DIMMEST);
    const double level = luminance(light);
    const double night = scene->shot->moon ? 0.02 + 0.1 * scene->shot->light.lit_share : 1;
    const Vec3 white = {portable_pow(level / light.x, WHITE_BALANCE),
                        portable_pow(level / light.y, WHITE_BALANCE),
                        portable_pow(level / light.z, WHITE_BALANCE)};
    return vec_scale(white, BRIGHTNESS * scene->shot->exposure * night / portable_pow(level, 0.75));
}

/* Highlights roll off as on film, and by moonlight colours fade to blue. */
static Vec3 developed(Vec3 color, bool moon) {
    if (moon)
        color = vec_mix(color, vec_scale((Vec3){0.6, 0.95, 1.8}, luminance(color)), 0.75);
    return (Vec3){color.x / sqrt(1 + color.x * color.x), color.y / sqrt(1 + color.y * color.y),
                  color.z / sqrt(1 + color.z * color.z)};
}

/* The sky is smooth enough for one sample a pixel. */
static bool is_all_sky(const ViewState *scene, int64_t x, int64_t y) {
    for (int i = 0; i < SAMPLES * SAMPLES; i++)
        if (scene->depths[(SAMPLES * y + i / SAMPLES) * scene->width + SAMPLES * x + i % SAMPLES])
            return false;
    return true;
}

static void expose(const ViewState *scene, uint8_t *rgb) {
    const Shot *shot = scene->shot;
    const Vec3 exposure = find_exposure(scene);
    PARALLEL_FOR(y, 0, shot->height, shot->width * shot->height * 16)
        for (int64_t x = 0; x < shot->width; x++) {
            const int count = is_all_sky(scene, x, y) ? 1 : SAMPLES * SAMPLES;
            Vec3 sum = {0, 0, 0};
            for (int i = 0; i < count; i++) {
                const Vec3 light =
                    shade_sample(scene, SAMPLES * x + i % SAMPLES, SAMPLES * y + i / SAMPLES);
                sum =
                    vec_along(sum, developed(vec_times(light, exposure), shot->moon), 1.0 / count);
            }
            const double channels[3] = {sum.x, sum.y, sum.z};
            const double dither = hash_unit(hash_at(0, (int32_t)x, (int32_t)y));
            for (int c = 0; c < 3; c++)
                rgb[3 * (y * shot->width + x) + c] =
                    (uint8_t)(255 * sqrt(clamp_d(channels[c], 0, 0.9999)) + dither);
        }
}

static Status render(ViewState *scene, Mosaic *ground, const Instances *instances, uint8_t *rgb) {
    const Shot *shot = scene->shot;
    const double level = cos_deg(shot->pitch_deg), east = sin_deg(shot->yaw_deg),
                 north = cos_deg(shot->yaw_deg);
    scene->forward = (Vec3){level * east, level * north, sin_deg(shot->pitch_deg)};
    scene->right = (Vec3){north, -east, 0};
    scene->up = vec_cross(scene->right, scene->forward);
    scene->focal = SAMPLES * focal_pixels(shot);
    scene->width = SAMPLES * shot->width;
    scene->height = SAMPLES * shot->height;
    double under_m = 0;
    TRY(view_surface(ground, shot->eye.x, shot->eye.y, &under_m));
    scene->lift_m = 0.6 * fmax(shot->eye.z - under_m, 0); /* summits may be nearer than that */
    sky_make(shot, &scene->sky);
    TRY(props_gather(scene, mosaic_frame(ground), instances));
    TRY(rings_make(scene, ground));
    scene->depths = pool_take(&scene->pool, scene->width * scene->height, sizeof *scene->depths);
    TRY(pool_status(&scene->pool));
    TRY(mesh_draw(scene));
    props_draw(scene);
    expose(scene, rgb);
    return OK;
}

Status view_render(Mosaic *ground, const Instances *instances, const Shot *shot, uint8_t *rgb) {
    ViewState scene = {.shot = shot, .ground = ground};
    const Status status = render(&scene, ground, instances, rgb);
    pool_free(&scene.pool);
    return status;
}
