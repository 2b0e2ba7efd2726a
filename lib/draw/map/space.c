#include "draw/map/space.h"

#include "base/parallel.h"
#include "formats/color.h"

#define AIR_RGB 0x6fa8e8
#define AIR_DEPTH 0.035 /* of the radius: how far out its glow reaches */
#define RIM_HAZE 0.62F

/* The sun is behind the viewer, and up to the left, as the relief's light is. */
static const Vec3 SUN = {-0.3, -0.3, 0.9055};

static Color lit_from_space(Color ground, Vec2 at, double radius) {
    const double out = length_of(at.x, at.y);
    const float facing = (float)sqrt(fmax(1 - out * out, 0)), edge = 1 - facing;
    const float sun = max_f((float)vec_dot(SUN, (Vec3){at.x, at.y, facing}), 0);
    const Color air = color_mix(color_hex(SPACE_RGB), color_hex(AIR_RGB), 0.5F + 1.1F * sun);
    const float left = max_f((float)(1 - (out - 1) / AIR_DEPTH), 0);
    const Color glow =
        color_mix(color_hex(SPACE_RGB), air, RIM_HAZE * min_f(left * left * left, 1));
    for (int c = 0; c < 3; c++)
        ground.channel[c] *= 0.42F + 0.63F * sqrtf(sun);
    ground = color_mix(ground, air, 0.035F + RIM_HAZE * edge * edge * edge);
    return color_mix(ground, glow, (float)((out - 1) * radius + 1));
}

void space_light_globe(Canvas *canvas, Vec2 centre, double radius) {
    const double reach = radius * (1 + AIR_DEPTH);
    const int64_t top = max_i64((int64_t)(centre.y - reach), 0),
                  bottom = min_i64((int64_t)(centre.y + reach) + 1, canvas->height);
    const int64_t left = max_i64((int64_t)(centre.x - reach), 0),
                  right = min_i64((int64_t)(centre.x + reach) + 1, canvas->width);
    PARALLEL_FOR(y, top, bottom, (bottom - top) * (right - left))
        for (int64_t x = left; x < right; x++) {
            const Vec2 at = {((double)x + 0.5 - centre.x) / radius,
                             ((double)y + 0.5 - centre.y) / radius};
            uint8_t *rgb = canvas->rgb + 3 * (y * canvas->width + x);
            if (length_of(at.x, at.y) < 1 + AIR_DEPTH)
                color_write(lit_from_space(color_read(rgb), at, radius), rgb);
        }
}
