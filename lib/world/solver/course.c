/* A level's drawn rivers as trees of links, and the corridors of ground beside them. */
#include "world/solver/course.h"

#include <stdlib.h>

#include "world/solver/lakes.h"

/* A corridor's half width goes with its river's length, and narrows to the mouth. On coarse levels
 * its least width is a large part of the land, which is what wins the river its basin. */
#define REACH_PER_LENGTH 0.025F
#define REACH_PER_DISTANCE 0.5F
#define LEAST_REACH_MAP_CELLS 10.0F
#define LEAST_REACH_CELLS 4.0F /* of the level */
#define MOST_REACH_CELLS 1000.0F

#define BANK_CELLS 1.5F /* the cells that touch a river are never its corridor's edge */
#define LOOP_RATIO 3.0F /* of the way round a loop to that across its neck */

/* A drawn cell drains to the neighbour nearest its mouth, and a mouth to the lowest outlet beside
 * it. */
static CourseLink link_of(const Level *level, int64_t cell) {
    CourseLink link = {cell, cell, .to_mouth_m = level->course[cell]};
    const int64_t *step = level->lattice.step[level->lattice.kind[cell]];
    float nearest = level->course[cell], lowest_m = WALL_HEIGHT;
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t next = cell + step[k];
        const bool is_nearer = level_is_drawn(level, next) && level->course[next] < nearest;
        const bool is_lower =
            !(level->lattice.kind[next] & CELL_FREE) && level->height[next] < lowest_m;
        if (is_nearer || is_lower) {
            nearest = is_nearer ? level->course[next] : nearest;
            lowest_m = is_nearer ? -INFINITY : level->height[next];
            link.next = next;
            link.length = k & 1 ? SQRT2_F : 1;
        }
    }
    return link;
}

static int from_the_mouth(const void *one, const void *other) {
    const CourseLink *a = one, *b = other;
    return a->to_mouth_m != b->to_mouth_m ? COMPARE(a->to_mouth_m, b->to_mouth_m)
                                          : COMPARE(a->cell, b->cell);
}

static Status list_links(Level *level) {
    for (int64_t cell = 0; cell < level->lattice.size; cell++)
        if (level_is_drawn(level, cell))
            LIST_PUSH(&level->links, CourseLink, link_of(level, cell));
    list_sort(&level->links, sizeof(CourseLink), from_the_mouth);
    CourseLink *links = level->links.items;
    for (int64_t i = 0; i < level->links.count; i++) {
        const CourseLink next = {links[i].next, .to_mouth_m = level->course[links[i].next]};
        const CourseLink *found = bsearch(&next, links, (size_t)i, sizeof next, from_the_mouth);
        links[i].down = found ? found - links : -1;
    }
    return list_status(&level->links);
}

/* Each link takes the source of its longest branch. */
static void find_reaches(const Level *level) {
    CourseLink *links = level->links.items;
    const float least_m = LEAST_REACH_MAP_CELLS * (float)level->problem->data->frame->cell_m;
    for (int64_t i = level->links.count - 1; i >= 0; i--) {
        links[i].source = max_i64(links[i].source, i);
        if (links[i].down >= 0)
            links[links[i].down].source = max_i64(links[links[i].down].source, links[i].source);
        const float reach_m =
            min_f(max_f(REACH_PER_LENGTH * links[links[i].source].to_mouth_m, least_m),
                  REACH_PER_DISTANCE * links[i].to_mouth_m);
        links[i].reach = clamp_f(reach_m / level->law.cell_m, LEAST_REACH_CELLS, MOST_REACH_CELLS);
    }
}

static float square_of(CourseSide side) {
    return (float)(side.east * side.east + side.south * side.south);
}

/* Each cell hands its nearest link on to its neighbours (Danielsson 1980). `claims` holds one more
 * than the index of each cell's best side so far. */
static void spread_sides(Level *level, List *found, uint32_t *claims) {
    const CourseLink *links = level->links.items;
    for (int32_t i = 0; i < level->links.count; i++) {
        LIST_PUSH(found, CourseSide, (CourseSide){links[i].cell, .link = i});
        claims[links[i].cell] = (uint32_t)found->count;
    }
    for (int64_t i = 0; i < found->count; i++) {
        const CourseSide from = ((const CourseSide *)found->items)[i];
        const CourseLink *link = &links[from.link];
        /* A lake that a river crosses is all a part of that river. */
        const bool is_afloat = square_of(from) == 0 && level_is_lake(level, from.cell);
        for (int k = 0; k < NEIGHBOURS && claims[from.cell] == i + 1; k++) {
            const int64_t east = neighbour_east(k), south = neighbour_south(k);
            CourseSide to = {lattice_beside(&level->lattice, from.cell, k), from.link,
                             (int16_t)(from.east + east), (int16_t)(from.south + south), false};
            if (is_afloat && level_is_lake(level, to.cell))
                to.east = to.south = 0;
            if (!(level->lattice.kind[to.cell] & CELL_FREE) ||
                square_of(to) > link->reach * link->reach ||
                (claims[to.cell] &&
                 square_of(to) >=
                     square_of(((const CourseSide *)found->items)[claims[to.cell] - 1])))
                continue;
            LIST_PUSH(found, CourseSide, to);
            claims[to.cell] = (uint32_t)found->count;
        }
    }
}

/* Whether two cells that touch lie by different rivers, or by two ends of a loop in one. */
static bool are_divided(const Level *level, CourseSide side, CourseSide other) {
    const CourseLink *links = level->links.items, *a = &links[side.link], *b = &links[other.link];
    const float apart_m = fabsf(a->to_mouth_m - b->to_mouth_m);
    return square_of(side) > BANK_CELLS * BANK_CELLS &&
           (a->source != b->source ||
            apart_m > LOOP_RATIO * 2 * sqrtf(square_of(side)) * level->law.cell_m);
}

/* Keeps each cell's best side, and marks the edges. */
static void list_sides(Level *level, const List *found, const uint32_t *claims) {
    const CourseSide *sides = found->items;
    for (int64_t i = 0; i < found->count; i++) {
        CourseSide side = sides[i];
        if (claims[side.cell] != i + 1 || level_is_drawn(level, side.cell))
            continue;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t other = lattice_beside(&level->lattice, side.cell, k);
            side.is_edge |= claims[other] ? are_divided(level, side, sides[claims[other] - 1])
                                          : level->lattice.kind[other] & CELL_FREE;
        }
        LIST_PUSH(&level->sides, CourseSide, side);
    }
}

Status course_begin(Level *level) {
    if (!level->course)
        return OK;
    level->links.count = level->sides.count = 0;
    TRY(list_links(level));
    find_reaches(level);
    uint32_t *claims = POOL_ARRAY(&level->pool, uint32_t, level->lattice.size);
    TRY(pool_status(&level->pool));
    memory_expect_sparse(claims, level->lattice.size * (int64_t)sizeof *claims);
    List found = {0};
    spread_sides(level, &found, claims);
    list_sides(level, &found, claims);
    const Status status = list_status(&found);
    list_free(&found);
    pool_drop(&level->pool, claims);
    return status.failed ? status : list_status(&level->sides);
}
