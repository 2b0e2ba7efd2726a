/* The yardstick for erode: droplet erosion as it is usually written (Beyer 2015), one droplet at a
 * time on a surface that changes under it. It has no strata and no talus, and its droplets start
 * in row order, which is kind to the cache.
 *
 * droplets HEIGHTS.f32 SIDE CELL_M STEPS prints the seconds that the steps took, without the
 * reading, and the cubic cells that were moved. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LIFETIME = 16 };

static const float INERTIA = 0.3F, CAPACITY = 0.4F, EROSION = 0.1F, DEPOSITION = 0.12F;

typedef struct {
    float height, east, south;
} Ground;

static Ground ground_at(const float *map, long side, float x, float y) {
    const float *p = map + (long)y * side + (long)x;
    const float u = x - (float)(long)x, v = y - (float)(long)y;
    const float north = p[0] + (p[1] - p[0]) * u, south = p[side] + (p[side + 1] - p[side]) * u;
    return (Ground){north + (south - north) * v,
                    (p[1] - p[0]) * (1 - v) + (p[side + 1] - p[side]) * v, south - north};
}

static void spread(float *map, long side, float x, float y, float amount) {
    float *p = map + (long)y * side + (long)x;
    const float u = x - (float)(long)x, v = y - (float)(long)y;
    p[0] += amount * (1 - u) * (1 - v);
    p[1] += amount * u * (1 - v);
    p[side] += amount * (1 - u) * v;
    p[side + 1] += amount * u * v;
}

/* Returns how many steps it took. */
static long run_droplet(float *map, long side, float x, float y, double *moved) {
    float dx = 0, dy = 0, load = 0;
    for (long step = 1; step <= LIFETIME; step++) {
        const Ground here = ground_at(map, side, x, y);
        dx = dx * INERTIA - here.east * (1 - INERTIA);
        dy = dy * INERTIA - here.south * (1 - INERTIA);
        const float length = sqrtf(dx * dx + dy * dy);
        if (length == 0)
            return step;
        dx /= length;
        dy /= length;
        if (x + dx < 0 || y + dy < 0 || x + dx >= (float)(side - 1) || y + dy >= (float)(side - 1))
            return step;
        const float drop = here.height - ground_at(map, side, x + dx, y + dy).height;
        float change;
        if (drop < 0)
            change = -drop < load ? -drop : load;
        else if (load > CAPACITY * drop)
            change = (load - CAPACITY * drop) * DEPOSITION;
        else
            change = (load - CAPACITY * drop) * EROSION;
        spread(map, side, x, y, change);
        load -= change;
        *moved += fabsf(change);
        x += dx;
        y += dy;
    }
    return LIFETIME;
}

int main(int argc, char **argv) {
    const long side = argc == 5 ? atol(argv[2]) : 0;
    FILE *file = side > 3 ? fopen(argv[1], "rb") : NULL;
    const size_t cells = (size_t)(side * side);
    float *map = file ? malloc(cells * sizeof *map) : NULL;
    if (!map || fread(map, sizeof *map, cells, file) != cells) {
        fputs("usage: droplets HEIGHTS.f32 SIDE CELL_M STEPS\n", stderr);
        free(map);
        return 2;
    }
    const float cell_m = (float)atof(argv[3]);
    for (size_t i = 0; i < cells; i++)
        map[i] /= cell_m;
    const clock_t start = clock();
    uint32_t random = 1;
    double moved = 0;
    for (long left = atol(argv[4]); left > 0;)
        for (long y = 0; y < side - 3 && left > 0; y += 2)
            for (long x = 0; x < side - 3 && left > 0; x += 2) {
                random = random * 1664525 + 1013904223;
                left -= run_droplet(map, side, (float)x + (float)(random >> 24) / 128,
                                    (float)y + (float)(random >> 16 & 255) / 128, &moved);
            }
    printf("%g %g\n", (double)(clock() - start) / CLOCKS_PER_SEC, moved);
    free(map);
    return 0;
}
