#include "fluvial/course.h"

#define WEAKENING 2.5F    /* of K */
#define BANK_SLOPE 0.002F /* at least, so that smoothing leaves the banks above the river */

typedef struct {
    int64_t cell, next;
    float to_mouth_m, length; /* the last is to the next cell, in cells */
} Link;

static bool is_drawn(const Level *level, int64_t cell) {
    return level->lattice.kind[cell] & CELL_FREE && level->course[cell] > 0;
}

static bool is_water(const Level *level, int64_t cell) {
    return !(level->lattice.kind[cell] & CELL_FREE) || (level->lake && level->lake[cell] > 0.5F);
}

/* A drawn cell drains to the neighbour nearest its mouth, and a mouth to any water beside it. */
static Link link_of(const Level *level, int64_t cell) {
    Link link = {cell, -1, level->course[cell], 1};
    const int64_t *step = level->lattice.step[level->lattice.kind[cell]];
    float nearest = level->course[cell];
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t next = cell + step[k];
        const bool is_nearer = is_drawn(level, next) && level->course[next] < nearest;
        if (is_nearer ||
            (link.next < 0 && is_water(level, next) && level->height[next] < WALL_HEIGHT)) {
            nearest = is_nearer ? level->course[next] : nearest;
            link.next = next;
            link.length = k & 1 ? SQRT2_F : 1;
        }
    }
    return link;
}

static int from_the_mouth(const void *one, const void *other) {
    const Link *a = one, *b = other;
    if (a->to_mouth_m != b->to_mouth_m)
        return a->to_mouth_m < b->to_mouth_m ? -1 : 1;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

Status course_begin(Level *level) {
    for (int64_t cell = 0; level->course && cell < level->lattice.size; cell++) {
        const Link link = is_drawn(level, cell) ? link_of(level, cell) : (Link){.next = -1};
        if (link.next >= 0) {
            level->k[cell] *= WEAKENING;
            LIST_PUSH(&level->links, Link, link);
        }
    }
    list_sort(&level->links, sizeof(Link), from_the_mouth);
    return list_status(&level->links);
}

void course_grade(const Level *level) {
    const Link *links = level->links.items;
    for (int64_t i = 0; i < level->links.count; i++) {
        const float foot_m = level->height[links[i].next];
        level->height[links[i].cell] =
            foot_m + level_rise(level, links[i].cell, foot_m, links[i].length);
    }
}

void course_confine(const Level *level) {
    const Link *links = level->links.items;
    float *height = level->height;
    for (int64_t i = 0; i < level->links.count; i++) {
        const int64_t cell = links[i].cell, *step = level->lattice.step[level->lattice.kind[cell]];
        height[cell] = max_f(height[cell], just_above(height[links[i].next]));
        const float bank = just_above(height[cell] + BANK_SLOPE * level->law.cell_m);
        for (int k = 0; k < NEIGHBOURS; k++)
            if (!is_drawn(level, cell + step[k]) && !is_water(level, cell + step[k]))
                height[cell + step[k]] = max_f(height[cell + step[k]], bank);
    }
}
