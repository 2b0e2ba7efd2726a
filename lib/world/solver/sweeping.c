/* Over a time step a river has many courses across its own deposits, where the routing gives it
 * one, and would leave it on a ridge. So alluvium spreads sideways, and keeps the slopes of a fan.
 */
#include "base/parallel.h"
#include "world/solver/alluvium.h"
#include "world/solver/course.h"
#include "world/solver/sediment.h"

#define HALF_LOOSE_M 2.0F /* alluvium this deep covers half of the bed */

/* A plain keeps the slopes that would wear at this rate, which gives its streams their valleys. */
#define PLAIN_RATE_M_YR 1e-5F
#define STEEPEST_PLAIN 0.02F
#define BANK_M 3.0F /* a higher bank slumps, or its river would lie in a slot */
#define SLUMP_SHARE 0.2F
#define OUTFLOW_FACES 4.0F /* that may draw on one cell's alluvium */
#define SHOAL_M 5.0F
#define CHANNEL_CELLS 300.0F /* a river with this flow lets its banks slump half as fast */

/* Diffusivity over a cell's area. It has to undo ridges a cell wide, whatever a cell is. */
#define SPREADING_PER_YR 1.5e-4
#define MOST_SPREADING 16.0 /* in one step */

/* From 1 on dry ground, to 0 under water that is too deep to fill in passing. */
SIMD_INLINE float shoal_share(float surface_m, float bed_m) {
    return max_f(1 - (surface_m - bed_m) * (1 / SHOAL_M), 0);
}

SIMD_KERNEL(least_slopes_row, (const Sediment *sediment, const Level *level, Span cells),
            (sediment, level, cells)) {
    const float *alluvium = sediment->alluvium, *bed = sediment->bed, *water = level->work,
                *surface = level->height, *grade = level->grade;
    float *least = sediment->least_slope;
    SIMD_LOOP
    for (int64_t i = cells.first; i < cells.end; i++)
        least[i] = alluvium[i] / (alluvium[i] + HALF_LOOSE_M) * shoal_share(surface[i], bed[i]) *
                   min_f(PLAIN_RATE_M_YR / max_f(water[i], 1e-25F), STEEPEST_PLAIN);
    for (int64_t i = cells.first; level->lake && i < cells.end; i++)
        least[i] *= 1 - level->lake[i];
    for (int64_t i = cells.first; grade && i < cells.end; i++)
        least[i] += shoal_share(surface[i], bed[i]) * grade[i] * 1.5F /
                    (1 + WEAKNESS_UNIT * (float)level->weakness[i]); /* as noise, about 1 */
}

void sediment_find_least_slopes(const Sediment *sediment, const Level *level) {
    PARALLEL_FOR(y, 0, level->lattice.height, level->lattice.size)
        least_slopes_row(sediment, level, lattice_row(&level->lattice, y));
    for (int64_t i = 0; i < level->links.count; i++)
        sediment->least_slope[((const CourseLink *)level->links.items)[i].cell] = 0;
}

/* How freely ground crosses the east and the south face of each cell, from 0 to 1. */
typedef struct {
    float *east, *south;
} Faces;

/* By the depth of alluvium on the higher side, so that no more is asked of it than it has. The
 * slope counts the fall along the face too, `side` cells off, or the grid's axes would show. */
SIMD_INLINE float face_of(const float *z, const float *loose_m, const float *channels, int64_t cell,
                          int64_t other, int64_t side, float total) {
    const float drop = z[cell] - z[other], ours = loose_m[cell], theirs = loose_m[other];
    const float depth = min_f(ours, theirs) < 0 ? 0 : drop > 0 ? ours : theirs;
    const float our_channel = channels[cell], their_channel = channels[other];
    const float channel = drop > 0 ? their_channel : our_channel;
    const float along = (z[cell + side] - z[cell - side] + z[other + side] - z[other - side]) / 4;
    const float fall = sqrtf(drop * drop + (fabsf(along) < MAX_HEIGHT ? along * along : 0));
    const float slumping = SLUMP_SHARE * max_f(1 - BANK_M / max_f(fall, 1e-6F), 0);
    return max_f(1 / (1 + channel * channel), slumping) * depth /
           (depth + HALF_LOOSE_M + OUTFLOW_FACES * total * fall);
}

SIMD_KERNEL(faces_row,
            (const Level *level, const float *channels, Faces faces, float total, Span cells),
            (level, channels, faces, total, cells)) {
    const float *z = level->height, *loose_m = level->work;
    const int64_t stride = level->lattice.stride;
    SIMD_LOOP
    for (int64_t i = cells.first; i < cells.end; i++) {
        faces.east[i] = face_of(z, loose_m, channels, i, i + 1, stride, total);
        faces.south[i] = face_of(z, loose_m, channels, i, i + stride, 1, total);
    }
    /* In a chart, the smaller of two cells then moves no faster than on a plane. */
    for (int64_t i = cells.first; level->scale && i < cells.end; i++) {
        faces.east[i] *=
            min_f(level_area(level, i), level_area(level, lattice_beside(&level->lattice, i, 0)));
        faces.south[i] *= min_f(level_area(level, i), level_area(level, i + stride));
    }
}

/* Outlets, and drawn rivers with their banks, stay as they are. */
static void find_faces(const Sediment *sediment, const Level *level, const float *surface,
                       float total, Faces faces) {
    const Lattice *lattice = &level->lattice;
    const CourseLink *links = level->links.items;
    float *loose_m = level->work, *channels = (float *)sediment->loads;
    PARALLEL_CELLS(lattice->size)
    for (int64_t i = 0; i < lattice->size; i++) {
        const float laid_m = level->height[i] - sediment->top[i];
        loose_m[i] = lattice->kind[i] & CELL_FREE ? max_f(sediment->alluvium[i] + laid_m, 0) : -1;
        channels[i] = shoal_share(surface[i], sediment->bed[i]) *
                      flow_cells(level->network.flow[i]) / CHANNEL_CELLS;
        faces.east[i] = faces.south[i] = 0;
    }
    for (int64_t i = 0; i < level->links.count; i++)
        for (int k = 0; k < NEIGHBOURS; k++)
            loose_m[links[i].cell] = loose_m[lattice_beside(lattice, links[i].cell, k)] = -1;
    lattice_mirror(lattice, loose_m, sizeof(float));
    lattice_mirror(lattice, channels, sizeof(float));
    lattice_mirror(lattice, level->height, sizeof(float));
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        faces_row(level, channels, faces, total, lattice_row(lattice, y));
    lattice_mirror(lattice, faces.east, sizeof(float));
}

/* What a face takes from one cell it gives to the other. */
SIMD_KERNEL(spread_row,
            (Faces faces, int64_t stride, float number, Span cells, const float *z, float *next),
            (faces, stride, number, cells, z, next)) {
    SIMD_LOOP
    for (int64_t i = cells.first; i < cells.end; i++)
        next[i] = z[i] + number * (faces.east[i] * (z[i + 1] - z[i]) +
                                   faces.east[i - 1] * (z[i - 1] - z[i]) +
                                   faces.south[i] * (z[i + stride] - z[i]) +
                                   faces.south[i - stride] * (z[i - stride] - z[i]));
}

static void spread_over_areas(const Level *level, Span cells, const float *z, float *next) {
    for (int64_t i = cells.first; i < cells.end; i++)
        next[i] = z[i] + (next[i] - z[i]) / level_area(level, i);
}

/* Explicit steps of unequal length, which are stable together: so many go as far as a third of
 * their square of the longest stable ones (Grewenig, Weickert and Bruhn 2010). */
void sediment_spread(const Sediment *sediment, const Level *level, const float *surface,
                     float years) {
    const Lattice *lattice = &level->lattice;
    const double total = fmin(SPREADING_PER_YR * years, MOST_SPREADING);
    const int sweeps = 2 * (int)ceil(sqrt(4 * total));
    float *const z[2] = {level->height, level->work};
    const Faces faces = {sediment->lift, sediment->least_slope};
    find_faces(sediment, level, surface, (float)total, faces);
    memory_copy(z[1], z[0], lattice->size * (int64_t)sizeof(float));
    for (int i = 0; i < sweeps; i++) {
        const int turn = i % 2 ? i / 2 : sweeps - 1 - i / 2; /* so that rounding does not grow */
        const double cosine = portable_cos(PI * (2 * turn + 1) / (4 * sweeps + 2));
        const double number = 1.5 * total / (sweeps * (sweeps + 1) * cosine * cosine);
        lattice_mirror(lattice, z[i % 2], sizeof(float));
        PARALLEL_FOR(y, 0, lattice->height, lattice->size / 8) {
            const Span row = lattice_row(lattice, y);
            spread_row(faces, lattice->stride, (float)number, row, z[i % 2], z[1 - i % 2]);
            if (level->scale)
                spread_over_areas(level, row, z[i % 2], z[1 - i % 2]);
        }
    }
}
