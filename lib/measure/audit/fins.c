/* A fin is ground that falls away on both sides by two flanks, back to back. The limits lie above
 * the most that solved worlds and surveyed crags show. */
#include "base/parallel.h"
#include "measure/audit/walls.h"
#include "world/strata/beds.h"

enum { AXES = NEIGHBOURS / 2, APRON_CELLS = 3 };

#define MOST_UNLIKE 3.0F /* the ratio of the two flanks; a crag's ledge is no fin */

/* A flank is steeper than the apron below it by `steep`, or than the cells just above and below it
 * by `sheer`. The second finds a low wall on any slope. The steeper a fin, the shorter it may be;
 * but it is well longer than wide, or the corner of a mesa would count. */
static const struct {
    float steep, sheer;
    int64_t widest_cells, least_cells;
} GRADES[] = {{1.5F, 0.4F, 12, 24}, {4.5F, 1.5F, 5, 8}};

typedef struct {
    int grades; /* how many of them it meets */
    float drop_m, relief_m;
} Flank;

/* A narrow mesa has two cliffs back to back, and is no fault so long as its beds account for them.
 */
static bool is_of_hard_beds(const Beds *beds, int64_t cell, float brow_m, float below_m) {
    if (!beds || cell < 0 || !(beds->contrast[cell] > 0))
        return false;
    const PileAt pile = pile_at(beds->top_m[cell], beds->thickness_m[cell], below_m);
    const float rim_m = min_f(brow_m, beds->top_m[cell]);
    return below_m < rim_m && (pile_bed(pile, rim_m).slope == CLIFF_SLOPE ||
                               pile_bed(pile, (rim_m + below_m) / 2).slope == CLIFF_SLOPE ||
                               pile_bed(pile, below_m).slope == CLIFF_SLOPE);
}

/* The step down from a cell to its neighbour k. */
static Flank flank_of(const Walls *walls, int64_t x, int64_t y, int k) {
    const int64_t east = neighbour_east(k), south = neighbour_south(k);
    const Frame *frame = walls->frame;
    const float run_m = (float)frame->cell_m / neighbour_nearness(k);
    const float brow_m = walls_surface_m(walls, frame_cell(frame, x, y));
    const float below_m = walls_surface_m(walls, frame_cell(frame, x + east, y + south));
    const float step_m = brow_m - below_m;
    if (!(2 * step_m >= max_f((float)walls->audit->tolerance_m,
                              min_f(GRADES[0].sheer * run_m, WALL_ANY_HEIGHT_M))))
        return (Flank){0};
    if (is_of_hard_beds(walls->audit->beds, frame_cell(frame, x, y), brow_m, below_m))
        return (Flank){0};
    const int64_t foot = frame_cell(frame, x + 2 * east, y + 2 * south);
    const int64_t toe =
        frame_cell(frame, x + (2 + APRON_CELLS) * east, y + (2 + APRON_CELLS) * south);
    const float foot_m = walls_surface_m(walls, foot);
    const float apron_m = (foot_m - walls_surface_m(walls, toe)) / APRON_CELLS;
    const float above_m = walls_surface_m(walls, frame_cell(frame, x - east, y - south));
    const float steep_m = step_m - max_f(0, apron_m);
    const float sheer_m = step_m - max_f(above_m - brow_m, below_m - foot_m);
    const uint8_t *land = walls->audit->ground->land;
    Flank flank = {0, brow_m - min_f(foot_m, below_m), step_m - apron_m};
    for (int i = 0; i < COUNT_OF(GRADES); i++) {
        /* Waves leave thin headlands between their cliffs, so only the steepest counts there. */
        const bool is_inland = !land || foot < 0 || land[foot], is_last = i == COUNT_OF(GRADES) - 1;
        if (((is_inland || is_last) && steep_m >= GRADES[i].steep * run_m) ||
            (is_inland &&
             sheer_m >= GRADES[i].sheer * min_f(run_m, WALL_ANY_HEIGHT_M / GRADES[0].sheer)))
            flank.grades = i + 1;
    }
    return flank;
}

static bool spans(int grade, int steps, int k) {
    return (float)steps < (float)GRADES[grade].widest_cells * neighbour_nearness(k);
}

/* Each axis is a test of its own, so that a string keeps to one bearing. */
static void mark_brow(const Walls *walls, int64_t x, int64_t y, int k) {
    const int64_t east = neighbour_east(k), south = neighbour_south(k);
    const Flank near = flank_of(walls, x, y, k);
    for (int i = 0; near.grades && spans(0, i, k); i++) {
        const Flank far = flank_of(walls, x - i * east, y - i * south, k ^ 4);
        if (near.relief_m < MOST_UNLIKE * far.relief_m &&
            far.relief_m < MOST_UNLIKE * near.relief_m)
            for (int grade = 0; grade < min_i64(near.grades, far.grades) && spans(grade, i, k);
                 grade++)
                walls_mark(walls, y * walls->frame->width + x, grade * AXES + k,
                           min_f(near.drop_m, far.drop_m));
    }
}

/* The axes along which a cell may be a brow, a bit each: it has a step that is steep, or sheerer
 * than those on both sides of it. Most cells have none, and this is much quicker to find than a
 * flank. */
static int likely_axes(const Walls *walls, int64_t x, int64_t y) {
    const Frame *frame = walls->frame;
    if (x < 2 || x + 2 >= frame->width || y < 1 || y + 2 >= frame->height)
        return (1 << AXES) - 1;
    const int64_t cell = y * frame->width + x;
    const float brow_m = walls->audit->ground->height[cell];
    int axes = 0;
    UNROLLED
    for (int k = 0; k < AXES; k++) {
        const int64_t next = neighbour_south(k) * frame->width + neighbour_east(k);
        const float run_m = (float)frame->cell_m / neighbour_nearness(k);
        const float sheer_m = GRADES[0].sheer * min_f(run_m, WALL_ANY_HEIGHT_M / GRADES[0].sheer);
        const float below_m = walls_surface_m(walls, cell + next), step_m = brow_m - below_m;
        const float before_m = walls_surface_m(walls, cell - next) - brow_m;
        const float after_m = below_m - walls_surface_m(walls, cell + 2 * next);
        const bool is_even = (step_m - before_m < sheer_m) | (step_m - after_m < sheer_m);
        axes |= (!is_even | (step_m >= GRADES[0].steep * run_m)) << k;
    }
    return axes;
}

void walls_mark_fins(Walls *walls) {
    const Frame *frame = walls->frame;
    for (int test = 0; test < COUNT_OF(GRADES) * AXES; test++)
        walls->least_cells[test] = GRADES[test / AXES].least_cells;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x++) {
            const int axes =
                walls_is_water(walls, y * frame->width + x) ? 0 : likely_axes(walls, x, y);
            for (int k = 0; axes >> k; k++)
                if (axes >> k & 1)
                    mark_brow(walls, x, y, k);
        }
}
