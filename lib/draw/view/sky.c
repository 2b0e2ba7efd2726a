#include "draw/view/sky.h"

#define EARTH_M 6360e3
#define TOP_M 6430e3
#define AIR_SCALE_M 8000.0
#define DUST_SCALE_M 1300.0
#define DUST_PER_M 7e-6
#define DUST_FORWARD 0.72   /* Henyey and Greenstein's g */
#define LATER_BOUNCES 0.055 /* as a phase function; one bounce of the air's own averages 0.08 */
#define SKY_GAIN 1.55       /* photographs show the sky brighter than it is beside the ground */
#define DISC_RADIUS 0.0075
#define CLOUDS_ABOVE_M 2600.0
#define CLOUD_SIZE_M 4200.0

static const Vec3 AIR_PER_M = {5.8e-6, 13.5e-6, 33.1e-6},
                  OZONE_PER_M = {0.65e-6, 1.88e-6, 0.085e-6};

static double height_of(Vec3 point) {
    return sqrt(vec_dot(point, point)) - EARTH_M;
}

static double to_space_m(Vec3 from, Vec3 direction) {
    const double along = vec_dot(from, direction);
    return sqrt(fmax(along * along + TOP_M * TOP_M - vec_dot(from, from), 0)) - along;
}

static Vec3 loss_per_m(double height_m) {
    const double dust = 1.1 * DUST_PER_M * fading(height_m / DUST_SCALE_M);
    const Vec3 air = vec_along((Vec3){dust, dust, dust}, AIR_PER_M, fading(height_m / AIR_SCALE_M));
    return vec_along(air, OZONE_PER_M, fmax(1 - fabs(height_m - 25e3) / 15e3, 0));
}

/* Steps lengthen as the air thins. A ray into the Earth meets ever denser air, and so ends. */
static Vec3 sunlight_at(Vec3 point, Vec3 to_sun) {
    enum { STEPS = 10 };
    const double length_m = to_space_m(point, to_sun);
    Vec3 depth = {0, 0, 0};
    for (int i = 0; i < STEPS; i++) {
        const double share = (i + 0.5) / STEPS;
        const double height_m = height_of(vec_along(point, to_sun, length_m * share * share));
        depth = vec_along(depth, loss_per_m(fmax(height_m, -2e4)), length_m * 2 * share / STEPS);
    }
    return vec_fading(depth);
}

static double dust_phase(double cosine) {
    const double g = DUST_FORWARD, spread = 1 + g * g - 2 * g * cosine;
    return (1 - g * g) / (4 * PI * spread * sqrt(spread));
}

static Vec3 scattered(Vec3 eye, Vec3 direction, Vec3 to_sun) {
    enum { STEPS = 24 };
    const double length_m = to_space_m(eye, direction), cosine = vec_dot(direction, to_sun);
    const double air_phase = 3 * (1 + cosine * cosine) / (16 * PI);
    /* Light that has bounced comes down from the whole sky, so it is as blue as at that height. */
    const Vec3 bounced =
        vec_times(sunlight_at((Vec3){0, 0, EARTH_M + 14e3}, to_sun), (Vec3){0.55, 0.8, 1.25});
    const double bounces = LATER_BOUNCES * (0.3 + 0.7 * smoothstep_d(-0.05, 0.5, to_sun.z));
    Vec3 light = {0, 0, 0}, depth = {0, 0, 0};
    for (int i = 0; i < STEPS; i++) {
        const double share = (i + 0.5) / STEPS, step_m = length_m * 2 * share / STEPS;
        const Vec3 point = vec_along(eye, direction, length_m * share * share);
        const double height_m = height_of(point),
                     dust = DUST_PER_M * fading(height_m / DUST_SCALE_M);
        const Vec3 air = vec_scale(AIR_PER_M, fading(height_m / AIR_SCALE_M)),
                   grey = {dust, dust, dust};
        const Vec3 loss = vec_scale(loss_per_m(height_m), step_m);
        const Vec3 once = vec_times(vec_along(vec_scale(air, air_phase), grey, dust_phase(cosine)),
                                    sunlight_at(point, to_sun));
        const Vec3 turned = vec_along(once, vec_times(vec_add(air, grey), bounced), bounces);
        light =
            vec_along(light, vec_times(turned, vec_fading(vec_along(depth, loss, 0.5))), step_m);
        depth = vec_add(depth, loss);
    }
    return vec_scale(light, PI * SKY_GAIN);
}

void sky_make(const Shot *shot, Sky *sky) {
    const double level = cos_deg(shot->light.altitude_deg), up = sin_deg(shot->light.altitude_deg);
    const Vec3 eye = {0, 0, EARTH_M + clamp_d(shot->eye.z, 200, 3000)}, sun = {level, 0, up};
    sky->shot = shot;
    sky->to_sun = (Vec3){level * sin_deg(shot->light.azimuth_deg),
                         level * cos_deg(shot->light.azimuth_deg), up};
    sky->sunlight = vec_scale(sunlight_at(eye, sun), smoothstep_d(-0.01, 0.01, up));
    sky->cloudlight = sunlight_at((Vec3){0, 0, eye.z + CLOUDS_ABOVE_M}, sun);
    sky->skylight = (Vec3){0, 0, 0};
    double total = 0;
    for (int y = 0; y < SKY_UP; y++)
        for (int x = 0; x < SKY_AROUND; x++) {
            /* The table runs by the root of the sine of altitude, and the sine of half the turn. */
            const double v = (double)y / (SKY_UP - 1), u = (double)x / (SKY_AROUND - 1);
            const double z = v * v, out = sqrt(1 - z * z), toward = 1 - 2 * u * u;
            const double weight = z * v / sqrt(1.02 - u * u);
            sky->table[y][x] =
                scattered(eye, (Vec3){out * toward, out * sqrt(1 - toward * toward), z}, sun);
            sky->skylight = vec_along(sky->skylight, sky->table[y][x], weight);
            total += weight;
        }
    sky->skylight = vec_scale(sky->skylight, 1 / total);
}

static Vec3 clear_sky(const Sky *sky, Vec3 direction, double up) {
    const Vec3 sun = sky->to_sun;
    const double toward = (direction.x * sun.x + direction.y * sun.y) /
                          sqrt((direction.x * direction.x + direction.y * direction.y) *
                                   (sun.x * sun.x + sun.y * sun.y) +
                               1e-20);
    const double u = sqrt(clamp_d((1 - toward) / 2, 0, 0.99999)) * (SKY_AROUND - 1);
    const double v = sqrt(clamp_d(up, 0, 0.99999)) * (SKY_UP - 1);
    const int x = (int)u, y = (int)v;
    return vec_mix(vec_mix(sky->table[y][x], sky->table[y][x + 1], u - x),
                   vec_mix(sky->table[y + 1][x], sky->table[y + 1][x + 1], u - x), v - y);
}

/* Where the ground meets the sky, both tend to this. */
static Vec3 haze_color(const Sky *sky, Vec3 direction) {
    return clear_sky(sky, direction, 0.035);
}

/* One thin sheet, darker where more of it lies toward the sun. */
static Vec3 add_clouds(const Sky *sky, Vec3 behind, Vec3 direction, double blur) {
    const Shot *shot = sky->shot;
    const double distance_m = CLOUDS_ABOVE_M / (direction.z + 0.03);
    const Vec3 at = vec_along(shot->eye, direction, distance_m);
    const uint32_t seed = hash_stream((uint64_t)shot->seed, 0xc10d);
    const double blur_m = blur * distance_m / (direction.z + 0.1), edge = 0.75 - 1.5 * shot->clouds;
    const double density = ripples(seed, at.x, at.y, CLOUD_SIZE_M, blur_m, 6, 0.5).z - edge;
    if (density <= 0)
        return behind;
    const Vec3 sunward = vec_along(at, sky->to_sun, 350);
    const double shadowing =
        ripples(seed, sunward.x, sunward.y, CLOUD_SIZE_M, blur_m, 3, 0.5).z - edge;
    const double lit = 0.3 + 0.65 * fading(2 * fmax(shadowing, 0)) +
                       0.5 * dust_phase(vec_dot(direction, sky->to_sun)) * fading(3 * density);
    const Vec3 cloud = vec_along(vec_scale(sky->skylight, 1.3), sky->cloudlight, lit);
    return vec_mix(behind, cloud,
                   smoothstep_d(0, 0.55, density) * fading(distance_m / 45e3) *
                       smoothstep_d(0.01, 0.09, direction.z));
}

Vec3 sky_color(const Sky *sky, Vec3 direction, double blur, bool with_disc) {
    const Shot *shot = sky->shot;
    Vec3 color = clear_sky(sky, direction, fmax(direction.z, 0.035));
    const double off = sqrt(fmax(2 - 2 * vec_dot(direction, sky->to_sun), 0)) / DISC_RADIUS;
    if (with_disc)
        color = vec_along(color, sky->sunlight,
                          shot->moon ? 9 * smoothstep_d(1.1, 0.9, off)
                                     : 60 / (1 + off * off * (1 + off * off)));
    if (shot->clouds > 0 && direction.z > 0.01)
        color = add_clouds(sky, color, direction, blur);
    const double column_m = DUST_SCALE_M * fading(fmax(shot->eye.z, 0) / DUST_SCALE_M);
    return vec_mix(haze_color(sky, direction), color,
                   fading(column_m / shot->haze_m / fmax(direction.z, 1e-4)));
}

/* The mean density of a layer that thins with height, between two heights. */
static double mean_density(double a_m, double b_m, double scale_m) {
    const double a = fmax(a_m, 0) / scale_m, b = fmax(b_m, 0) / scale_m;
    return fabs(a - b) < 0.05 ? fading((a + b) / 2) : (fading(a) - fading(b)) / (b - a);
}

Vec3 sky_haze(const Sky *sky, Vec3 color, Vec3 direction, double distance_m) {
    const double from_m = sky->shot->eye.z, to_m = from_m + direction.z * distance_m;
    const double dust = mean_density(from_m, to_m, DUST_SCALE_M) / sky->shot->haze_m;
    const Vec3 loss = vec_along((Vec3){0.85 * dust, dust, 1.2 * dust}, AIR_PER_M,
                                0.5 * mean_density(from_m, to_m, AIR_SCALE_M));
    const Vec3 kept = vec_fading(vec_scale(loss, distance_m));
    const Vec3 haze = haze_color(sky, direction);
    return vec_add(haze, vec_times(vec_along(color, haze, -1), kept));
}
