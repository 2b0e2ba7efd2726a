#include "field/regrid.h"

#include "base/parallel.h"
#include "field/outline.h"
#include "grid/sphere.h"

enum {
    CLASSES = 256,
    SIDE = OUTLINE_SIDE,
    MARGIN = OUTLINE_MARGIN + 2, /* a cubic reaches two cells */
    TILE = SIDE - 2 * MARGIN,
    RUN = 256,
    MARKED = CLASSES, /* stands for all the classes of the marked side */
    LINE_FLOATS = 16, /* in a cache line, where fields start so that no store straddles two */
};

#define BRIDGE_CELLS 0.5F
#define SLIVER_BREADTH 0.1 /* beyond 84 degrees, and so beyond the Earth's last coast */

typedef struct {
    const Frame *from, *to;
    const uint8_t *classes;
    const bool *side;
    uint8_t *result;
} Regrid;

static uint8_t commonest_under(const Regrid *r, Footprint box) {
    int64_t counts[CLASSES], lead = 0;
    const uint8_t first = r->classes[box.top * r->from->width + box.left];
    uint8_t differences = 0;
    for (int64_t y = box.top; y < box.bottom; y++)
        for (int64_t x = box.left; x < box.right; x++)
            differences |= r->classes[y * r->from->width + x] ^ first;
    if (!differences)
        return first;
    memset(counts, 0, sizeof counts);
    for (int64_t y = box.top; y < box.bottom; y++)
        for (int64_t x = box.left; x < box.right; x++) {
            counts[r->classes[y * r->from->width + x]]++;
            lead += r->side[r->classes[y * r->from->width + x]] ? 1 : -1;
        }
    /* A tie goes to the middle cell, which favours neither side over the map. */
    const uint8_t middle =
        r->classes[(box.top + box.bottom) / 2 * r->from->width + (box.left + box.right) / 2];
    const bool side = lead ? lead > 0 : r->side[middle];
    int best = r->side[middle] == side ? middle : -1;
    for (int c = 0; c < CLASSES; c++)
        if (r->side[c] == side && (best < 0 || counts[c] > counts[best]))
            best = c;
    return (uint8_t)best;
}

double regrid_even_poles(const Frame *globe, const bool side[256], const uint8_t *may_change,
                         uint8_t *classes) {
    const Regrid r = {globe, globe, classes, side, classes};
    const int64_t width = globe->width;
    double changed = 0;
    for (int64_t y = 0; y < globe->height; y++) {
        const double breadth = frame_row_breadth(globe, (double)y);
        const int64_t parts = y == 0 || y == globe->height - 1 ? 1
                              : breadth < SLIVER_BREADTH       ? (int64_t)(breadth * (double)width)
                                                               : 0;
        for (int64_t part = 0; part < parts; part++) {
            const Footprint box = {part * width / parts, (part + 1) * width / parts, y, y + 1};
            const uint8_t class = commonest_under(&r, box);
            for (int64_t i = y * width + box.left; i < y * width + box.right; i++)
                if (classes[i] != class && (!may_change || may_change[i])) {
                    classes[i] = class;
                    changed += breadth;
                }
        }
    }
    return changed;
}

/* One square of old cells, and the signed distances that settle the new cells in it. There is a
 * field for each class that meets another of its side, and one for the marked side. */
typedef struct {
    int64_t left, top; /* of the square, margin included */
    uint8_t classes[OUTLINE_CELLS];
    uint8_t is_mixed[OUTLINE_CELLS]; /* a cell and those east, south and south-east of it differ */
    OutlinePart wanted[CLASSES + 1];
    int16_t owners[CLASSES + 1]; /* of each field: a class, or MARKED */
    int16_t fields[CLASSES + 1]; /* of each owner, plus one; or 0 */
    int count;
    float *distances;
} Tile;

static void load_tile(const Regrid *r, Tile *tile) {
    const int64_t width = r->from->width;
    for (int64_t y = 0; y < SIDE; y++) {
        const uint8_t *row = r->classes + clamp_i64(tile->top + y, 0, r->from->height - 1) * width;
        if (tile->left >= 0 && tile->left + SIDE <= width)
            memcpy(tile->classes + y * SIDE, row + tile->left, SIDE);
        else
            for (int64_t x = 0; x < SIDE; x++)
                tile->classes[y * SIDE + x] =
                    row[extend_i64(tile->left + x, width, frame_wraps(r->from))];
    }
    const uint8_t *c = tile->classes;
    for (int i = (MARGIN - 1) * SIDE; i < (MARGIN + TILE) * SIDE; i++)
        tile->is_mixed[i] = (c[i] != c[i + 1]) | (c[i] != c[i + SIDE]) | (c[i] != c[i + SIDE + 1]);
}

/* A cubic will read the owner's field between (x, y) and the next cells. */
static void want(Tile *tile, int owner, int x, int y) {
    if (!tile->fields[owner]) {
        tile->owners[tile->count] = (int16_t)owner;
        tile->wanted[tile->count] = (OutlinePart){0};
        tile->fields[owner] = (int16_t)++tile->count;
    }
    outline_part_add(&tile->wanted[tile->fields[owner] - 1], x - 1, y - 1, 4);
}

static void want_rivals(const Regrid *r, Tile *tile, int x, int y) {
    const uint8_t *c = tile->classes + y * SIDE + x, around[4] = {c[0], c[1], c[SIDE], c[SIDE + 1]};
    bool is_shore = false;
    for (int i = 0; i < 4; i++) {
        bool has_rival = false;
        for (int j = 0; j < 4; j++)
            has_rival |= around[j] != around[i] && r->side[around[j]] == r->side[around[i]];
        if (has_rival)
            want(tile, around[i], x, y);
        is_shore |= r->side[around[i]] != r->side[c[0]];
    }
    if (is_shore)
        want(tile, MARKED, x, y);
}

static void list_fields(const Regrid *r, Tile *tile) {
    tile->count = 0;
    memset(tile->fields, 0, sizeof tile->fields);
    for (int y = MARGIN - 1; y < MARGIN + TILE; y++) {
        const uint8_t *row = tile->is_mixed + y * SIDE, *end = row + MARGIN + TILE;
        for (const uint8_t *at = row + MARGIN - 1; (at = memchr(at, 1, (size_t)(end - at))); at++)
            want_rivals(r, tile, (int)(at - row), y);
    }
}

static void measure_tile(const Regrid *r, Tile *tile) {
    float *scratch = tile->distances + (int64_t)tile->count * OUTLINE_CELLS;
    for (int64_t field = 0; field < tile->count; field++) {
        const uint8_t class = (uint8_t)tile->owners[field];
        uint8_t mask[OUTLINE_CELLS];
        if (tile->owners[field] == MARKED)
            for (int i = 0; i < OUTLINE_CELLS; i++)
                mask[i] = r->side[tile->classes[i]];
        else
            for (int i = 0; i < OUTLINE_CELLS; i++)
                mask[i] = tile->classes[i] == class;
        outline_distance(mask, &tile->wanted[field], tile->distances + field * OUTLINE_CELLS,
                         scratch);
    }
}

static float distance_at(const Tile *tile, int owner, int64_t corner, float east, float south) {
    const int64_t field = tile->fields[owner] - 1;
    const float *v = tile->distances + field * OUTLINE_CELLS + corner - SIDE - 1;
    float rows[4];
    for (int j = 0; j < 4; j++, v += SIDE)
        rows[j] = cubic(v[0], v[1], v[2], v[3], east);
    return cubic(rows[0], rows[1], rows[2], rows[3], south);
}

/* Where the two sides cross in a square of four cells, the thinner is a line drawn corner to
 * corner. This adds to its distance there, so that an isthmus or a strait does not break into
 * beads. */
static float bridge(const Regrid *r, const uint8_t *c, float east, float south) {
    const bool *side = r->side;
    if (side[c[0]] != side[c[SIDE + 1]] || side[c[1]] != side[c[SIDE]])
        return 0;
    int marked = 0;
    for (int y = -1; y <= 2; y++)
        for (int x = -1; x <= 2; x++)
            marked += side[c[y * SIDE + x]];
    return (marked <= 8 ? BRIDGE_CELLS : -BRIDGE_CELLS) * 16 * east * (1 - east) * south *
           (1 - south);
}

/* The class that a point lies deepest in, of those at the four old centres around it. */
static uint8_t class_at(const Regrid *r, const Tile *tile, int64_t corner, float east,
                        float south) {
    const uint8_t *c = tile->classes + corner, around[4] = {c[0], c[1], c[SIDE], c[SIDE + 1]};
    bool side = r->side[c[0]];
    if (r->side[c[1]] != side || r->side[c[SIDE]] != side || r->side[c[SIDE + 1]] != side)
        side = distance_at(tile, MARKED, corner, east, south) + bridge(r, c, east, south) > 0;
    uint8_t rivals[4] = {0};
    int count = 0;
    for (int i = 0; i < 4; i++) {
        bool is_new = r->side[around[i]] == side;
        for (int j = 0; j < i; j++)
            is_new &= around[j] != around[i];
        if (is_new)
            rivals[count++] = around[i];
    }
    uint8_t best = rivals[0];
    float deepest = -INFINITY;
    for (int i = 0; count > 1 && i < count; i++) {
        const float depth = distance_at(tile, rivals[i], corner, east, south);
        best = depth > deepest || (depth == deepest && rivals[i] < best) ? rivals[i] : best;
        deepest = max_f(deepest, depth);
    }
    return best;
}

static void paint_tile(const Regrid *r, const Tile *tile) {
    const Frame *from = r->from, *to = r->to;
    const int64_t left = regrid_first(tile->left + MARGIN, from->width, to->width);
    const int64_t right =
        min_i64(regrid_first(tile->left + MARGIN + TILE, from->width, to->width), to->width);
    const int64_t top = regrid_first(tile->top + MARGIN, from->height, to->height);
    const int64_t bottom =
        min_i64(regrid_first(tile->top + MARGIN + TILE, from->height, to->height), to->height);
    for (int64_t first = left; first < right; first += RUN) {
        const int64_t count = min_i64(RUN, right - first);
        Position columns[RUN];
        for (int64_t i = 0; i < count; i++)
            columns[i] = regrid_position(first + i, from->width, to->width);
        for (int64_t y = top; y < bottom; y++) {
            uint8_t *out = r->result + y * to->width + first;
            const Position row = regrid_position(y, from->height, to->height);
            const int64_t start = (row.index - tile->top) * SIDE;
            if (!memchr(tile->is_mixed + start + MARGIN - 1, 1, TILE + 1)) {
                memset(out, tile->classes[start + MARGIN], (size_t)count);
                continue;
            }
            for (int64_t i = 0, shift = start - tile->left; i < count; i++) {
                const int64_t corner = shift + columns[i].index;
                out[i] = tile->is_mixed[corner]
                             ? class_at(r, tile, corner, columns[i].fraction, row.fraction)
                             : tile->classes[corner];
            }
        }
    }
}

/* Returns the bytes of memory that were refused. */
static double refine_row_of_tiles(const Regrid *r, int64_t top) {
    Pool pool = {0};
    Tile *tile = POOL_ARRAY(&pool, Tile, 1);
    float *fields = NULL;
    for (int64_t left = 0, room = 0; tile && left < r->from->width; left += TILE) {
        tile->left = left - MARGIN;
        tile->top = top - MARGIN;
        load_tile(r, tile);
        list_fields(r, tile);
        if (tile->count > room) {
            room = 2 * tile->count;
            pool_drop(&pool, fields);
            if (!(fields = POOL_ARRAY(&pool, float, (room + 3) * OUTLINE_CELLS + LINE_FLOATS)))
                break;
            tile->distances =
                fields + LINE_FLOATS - (uintptr_t)fields / sizeof *fields % LINE_FLOATS;
        }
        if (tile->count)
            measure_tile(r, tile);
        paint_tile(r, tile);
    }
    const double refused = pool.refused_bytes;
    pool_free(&pool);
    return refused;
}

Status regrid_classes(const Frame *from, const uint8_t *classes, const bool *side, const Frame *to,
                      uint8_t *result) {
    static const bool no_sides[CLASSES];
    const Regrid r = {from, to, classes, side ? side : no_sides, result};
    double refused = 0;
    if (from->width == to->width && from->height == to->height) {
        memory_copy(result, classes, frame_cells(to));
    } else if ((double)from->width >= REGRID_COARSER * (double)to->width) {
        PARALLEL_FOR(y, 0, to->height, frame_cells(from))
            for (int64_t x = 0; x < to->width; x++)
                result[y * to->width + x] = commonest_under(&r, regrid_footprint(from, to, x, y));
    } else {
        PARALLEL_JOBS_WITH(frame_cells(to), reduction(max : refused))
        for (int64_t top = 0; top < from->height; top += TILE)
            refused = fmax(refused, refine_row_of_tiles(&r, top));
    }
    return refused > 0 ? memory_exhausted(refused) : OK;
}
