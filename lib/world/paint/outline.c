/* Maps on which lines, not colours, part land from sea; and the margin round a framed map. */
#include "field/distance.h"
#include "grid/cells.h"
#include "world/paint/reading.h"
#include "world/paint/tone.h"

enum { LAND_COLOR = 0x8fb573, WALL = 1 };

#define WIDEST_MARGIN 0.15   /* of the width or the height */
#define MOST_OTHER_PAINT 0.1 /* on a map in outline, for woods or peaks */
#define LEAST_ENCLOSED 0.002 /* of the map */
#define LEAST_SHORE 0.04     /* of the edge of the smaller of two regions */

/* Half the gaps in an outline that are bridged, as shares of the map's longer side. */
static const double GAP_RADII[] = {0, 0.003, 0.006, 0.012};

static bool is_stroke(const Reading *reading, int64_t pixel) {
    return reading->survey.classes[reading->map.classes[pixel]].kind == GUESS_STROKE;
}

/* Pixel `n` along a row, or along a column if `axis` is 1. */
static int64_t pixel_along(const ClassMap *map, int axis, int64_t line, int64_t n) {
    return axis ? n * map->width + line : line * map->width + n;
}

/* Whether ink runs along nearly all of a row or a column. */
static bool is_ruled(const Reading *reading, int axis, int64_t line) {
    const int64_t length = axis ? reading->map.height : reading->map.width;
    int64_t bare = 0;
    for (int64_t n = 0; n < length && 10 * bare <= 3 * length; n++)
        bare += !is_stroke(reading, pixel_along(&reading->map, axis, line, n));
    return 10 * bare <= 3 * length;
}

static bool has_graticule(const Reading *reading) {
    for (int64_t y = reading->map.height / 4; y < reading->map.height * 3 / 4; y++)
        if (is_ruled(reading, 0, y))
            return true;
    return false;
}

/* How many rows or columns in from a side (north, south, west, east) the map itself starts: at a
 * line of ink or of water that runs most of the way. 0 if there is none. */
static int64_t margin_at(const Reading *reading, uint8_t paper, int side) {
    const ClassMap *map = &reading->map;
    const int64_t lines = side < 2 ? map->height : map->width,
                  length = side < 2 ? map->width : map->height;
    const int64_t furthest_frame = has_graticule(reading) ? lines / 40 : lines;
    int64_t margin = 0;
    for (int64_t line = 0; (double)line < WIDEST_MARGIN * (double)lines; line++) {
        const int64_t at = side % 2 ? lines - 1 - line : line;
        int64_t covered = 0, blue = 0;
        for (int64_t n = 0; n < length; n++) {
            const int64_t i = pixel_along(map, side / 2, at, n);
            covered += map->classes[i] != paper;
            blue += color_is_bluish(reading->survey.classes[map->classes[i]].rgb);
        }
        if (is_ruled(reading, side / 2, at))
            margin =
                line <= furthest_frame ? line + 1 : margin; /* a frame may have several lines */
        else if (10 * covered >= 7 * length)
            return margin ? margin : 5 * blue >= length ? line : 0;
        else if (margin && line > margin + lines / 30)
            break;
    }
    return margin;
}

Status reading_trim_margin(Reading *reading, Pool *pool) {
    (void)pool;
    const ClassMap *map = &reading->map;
    const uint8_t paper = map->classes[0];
    const Guess *guess = &reading->survey.classes[paper];
    int64_t margins[4];
    for (int side = 0; side < 4; side++)
        if (color_is_bluish(guess->rgb) || !(margins[side] = margin_at(reading, paper, side)))
            return OK;
    const uint8_t ink = reading_ink(reading);
    for (int64_t y = 0, i = 0; y < map->height; y++)
        for (int64_t x = 0; x < map->width; x++, i++)
            if (y < margins[0] || y >= map->height - margins[1] || x < margins[2] ||
                x >= map->width - margins[3])
                map->classes[i] = ink;
    reading->redraw |= REDRAW_MARGIN;
    return OK;
}

/* A part of the paper that lines enclose. */
typedef struct {
    int64_t border;   /* the pixels that it has, or is nearest to, at the map's edge */
    int64_t lines;    /* crossed to reach it from the sea; -1 while that is unknown */
    uint32_t around;  /* a region one line further out */
    bool is_province; /* it has several neighbours that are no further in */
    bool is_land;
    int64_t edge; /* its length, against all others */
} Region;

typedef struct {
    const ClassMap *map;
    Patches patches;
    uint32_t *owners; /* of each pixel: its region, or for a wall the nearest; or UINT32_MAX */
    Region *regions;
} Regions;

/* Regions grow through the walls, and through the counters of letters, until they meet. */
static Status grow_regions(Regions *regions, Pool *pool) {
    const ClassMap *map = regions->map;
    const int64_t area = map->width * map->height, side = class_map_side(map);
    const Frame frame = frame_of_world(map->width, map->height, 1, false);
    uint32_t *queue = POOL_ARRAY(pool, uint32_t, area), *owners = regions->owners;
    TRY(pool_status(pool));
    int64_t count = 0;
    for (int64_t i = 0; i < area; i++) {
        const MapPatch *patch = &regions->patches.items[owners[i]];
        if (patch->class_index == WALL || patch->depth <= max_i64(2, side / 300))
            owners[i] = UINT32_MAX;
        else
            queue[count++] = (uint32_t)i;
    }
    for (int64_t next = 0; next < count; next++)
        for (int k = 0; k < NEIGHBOURS; k += 2) {
            const int64_t other = frame_neighbour(&frame, queue[next], k);
            if (other >= 0 && owners[other] == UINT32_MAX) {
                owners[other] = owners[queue[next]];
                queue[count++] = (uint32_t)other;
            }
        }
    return count ? OK : FAIL("it is all lines");
}

/* Each pair of regions that meet, both ways round, as one number. */
static Status list_meetings(const Regions *regions, List *meetings) {
    const int64_t width = regions->map->width, height = regions->map->height;
    const uint32_t *owners = regions->owners;
    for (int64_t y = 0, i = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++, i++) {
            regions->regions[owners[i]].border += !x || !y || x + 1 == width || y + 1 == height;
            const int64_t own = owners[i],
                          before[2] = {x ? owners[i - 1] : own, y ? owners[i - width] : own};
            for (int n = 0; n < 2; n++)
                if (before[n] != own) {
                    LIST_PUSH(meetings, int64_t, own << 32 | before[n]);
                    LIST_PUSH(meetings, int64_t, before[n] << 32 | own);
                }
        }
    return list_status(meetings);
}

/* Leaves each pair once. Regions that only touch, as two seas do past a cape, share no shore. */
static void keep_shores(const Regions *all, List *meetings) {
    int64_t *pairs = meetings->items, kept = 0;
    list_sort(meetings, sizeof *pairs, compare_i64);
    for (int64_t i = 0; i < meetings->count; i++)
        all->regions[pairs[i] >> 32].edge++;
    for (int64_t first = 0, end = 0; first < meetings->count; first = end) {
        while (end < meetings->count && pairs[end] == pairs[first])
            end++;
        const int64_t edge = min_i64(all->regions[pairs[first] >> 32].edge,
                                     all->regions[(uint32_t)pairs[first]].edge);
        if ((double)(end - first) >= LEAST_SHORE * (double)edge)
            pairs[kept++] = pairs[first];
    }
    meetings->count = kept;
}

/* The sea holds most of the border. A line crossed from water leads to land. One crossed from land
 * leads to a lake, or to more land if what it closes in has other neighbours too. */
static void find_land(const Regions *all, const List *meetings) {
    Region *regions = all->regions, *sea = &regions[all->owners[0]];
    const int64_t *pairs = meetings->items;
    for (int64_t i = 0; i < all->patches.count; i++) {
        regions[i].lines = -1;
        sea = regions[i].border > sea->border ? &regions[i] : sea;
    }
    sea->lines = 0;
    for (int64_t lines = 1, found = 1; found; lines++) {
        found = 0;
        for (int64_t i = 0; i < meetings->count; i++) {
            Region *region = &regions[pairs[i] >> 32];
            if (region->lines < 0 && regions[(uint32_t)pairs[i]].lines == lines - 1) {
                *region = (Region){region->border, lines, .around = (uint32_t)pairs[i]};
                found++;
            }
        }
        for (int64_t i = 0; i < meetings->count; i++) {
            Region *region = &regions[pairs[i] >> 32];
            const uint32_t other = (uint32_t)pairs[i];
            if (region->lines != lines)
                continue;
            region->is_province |= regions[other].lines >= 0 && other != region->around;
            region->is_land = region->is_province || !regions[region->around].is_land;
        }
    }
}

/* Sets `is_land` by pixel. `clearance` is the distance to a line. */
static Status enclose(const ClassMap *map, const float *clearance, float gap_radius, Pool *pool,
                      uint8_t *is_land) {
    const int64_t area = map->width * map->height;
    const ClassMap walls = {map->width, map->height, is_land};
    for (int64_t i = 0; i < area; i++)
        walls.classes[i] = clearance[i] <= gap_radius ? WALL : 0;
    Regions regions = {.map = map};
    TRY(patches_find(&walls, false, pool, &regions.patches));
    regions.owners = regions.patches.of_pixel;
    regions.regions = POOL_ARRAY(pool, Region, regions.patches.count);
    memset(is_land, 0, (size_t)area);
    if (grow_regions(&regions, pool).failed)
        return pool_status(pool);
    List meetings = {0};
    if (!list_meetings(&regions, &meetings).failed) {
        keep_shores(&regions, &meetings);
        find_land(&regions, &meetings);
    }
    for (int64_t i = 0; i < area; i++)
        is_land[i] = regions.regions[regions.owners[i]].is_land;
    return list_end(&meetings);
}

/* The gaps that this leaves in a coast are bridged like any other. A margin stays. */
static void rub_out_graticule(const Reading *reading, int axis, uint8_t *is_line) {
    const ClassMap *map = &reading->map;
    int64_t first = 0, last = (axis ? map->width : map->height) - 1;
    while (first < last && is_ruled(reading, axis, first))
        first++;
    while (first < last && is_ruled(reading, axis, last))
        last--;
    for (int64_t line = first; line < last; line++)
        if (is_ruled(reading, axis, line))
            for (int64_t n = 0; n < (axis ? map->height : map->width); n++)
                is_line[pixel_along(map, axis, line, n)] = 0;
}

/* Lines are the strokes that are neither letters nor a graticule. */
static Status measure_clearance(const Reading *reading, float reach, Pool *pool, float *clearance) {
    const ClassMap *map = &reading->map;
    const ClassMap lines = {map->width, map->height,
                            POOL_ARRAY(pool, uint8_t, map->width * map->height)};
    TRY(pool_status(pool));
    for (int64_t i = 0; i < map->width * map->height; i++)
        lines.classes[i] = is_stroke(reading, i);

    Patches patches;
    TRY(patches_find(&lines, true, pool, &patches));
    TRY(patches_find_words(&lines, &patches));
    for (int64_t i = 0; i < map->width * map->height; i++)
        lines.classes[i] = lines.classes[i] && !patches.items[patches.of_pixel[i]].is_in_word;
    for (int axis = 0; axis < 2 && has_graticule(reading); axis++)
        rub_out_graticule(reading, axis, lines.classes);
    const Frame frame = frame_of_world(map->width, map->height, 1, false);
    return distance_to_mask(&frame, lines.classes, reach, clearance);
}

/* The class that is the paper of a map in outline, or -1. */
static int paper_of(const Reading *reading) {
    const Guess *classes = reading->survey.classes;
    int paper = -1;
    for (int i = 0; i < reading->survey.count; i++)
        if (classes[i].kind != GUESS_STROKE &&
            (paper < 0 || classes[i].share > classes[paper].share))
            paper = i;
    if (paper < 0 || reading_share(reading, GUESS_STROKE) == 0)
        return -1;
    const double others = reading_share(reading, GUESS_LAND) - classes[paper].share;
    const bool is_plain =
        !color_is_bluish(classes[paper].rgb) && !color_is_green(classes[paper].rgb);
    return others <= (is_plain ? MOST_OTHER_PAINT : LEAST_ENCLOSED) ? paper : -1;
}

Status reading_fill_outlines(Reading *reading, Pool *pool) {
    const int paper = paper_of(reading);
    if (paper < 0)
        return OK;
    const ClassMap *map = &reading->map;
    const int64_t area = map->width * map->height;
    const double side = (double)class_map_side(map);
    float *clearance = POOL_ARRAY(pool, float, area);
    uint8_t *is_land = POOL_ARRAY(pool, uint8_t, area), *best = POOL_ARRAY(pool, uint8_t, area);
    TRY(measure_clearance(reading, (float)(2 + GAP_RADII[COUNT_OF(GAP_RADII) - 1] * side), pool,
                          clearance));
    int64_t most = 0;
    for (int n = 0; n < COUNT_OF(GAP_RADII); n++) {
        Pool scratch = {0};
        const Status status =
            enclose(map, clearance, (float)(GAP_RADII[n] * side), &scratch, is_land);
        pool_free(&scratch);
        TRY(status);
        int64_t land = 0;
        for (int64_t i = 0; i < area; i++)
            land += is_land[i] && map->classes[i] == paper;
        if (5 * land > 6 * most) { /* a wider bridge must gain more than a bay */
            most = land;
            memory_copy(best, is_land, area);
        }
    }
    if ((double)most < LEAST_ENCLOSED * (double)area)
        return OK;
    const uint8_t land = reading_add_class(reading, LAND_COLOR, GUESS_LAND);
    for (int64_t i = 0; i < area; i++)
        map->classes[i] = best[i] && map->classes[i] == paper ? land : map->classes[i];
    reading->redraw |= REDRAW_OUTLINE;
    return OK;
}
