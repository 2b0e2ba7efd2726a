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

/* One square of old cells, and the signed distance of each class that meets it. */
typedef struct {
    int64_t left, top; /* of the square, margin included */
    uint8_t classes[OUTLINE_CELLS];
    uint8_t present[CLASSES];
    int count;
    float *distances; /* one field for each class present, then one for the marked side */
} Tile;

static void load_tile(const Regrid *r, Tile *tile) {
    bool seen[CLASSES] = {0};
    for (int64_t y = 0; y < SIDE; y++) {
        const uint8_t *row =
            r->classes + clamp_i64(tile->top + y, 0, r->from->height - 1) * r->from->width;
        const bool is_near = y >= OUTLINE_MARGIN && y < SIDE - OUTLINE_MARGIN;
        for (int64_t x = 0; x < SIDE; x++)
            tile->classes[y * SIDE + x] =
                row[extend_i64(tile->left + x, r->from->width, frame_wraps(r->from))];
        for (int64_t x = OUTLINE_MARGIN; is_near && x < SIDE - OUTLINE_MARGIN; x++)
            seen[tile->classes[y * SIDE + x]] = true;
    }
    for (int c = 0; c < CLASSES; c++)
        if (seen[c])
            tile->present[tile->count++] = (uint8_t)c;
}

static void measure_tile(const Regrid *r, Tile *tile) {
    float *scratch = tile->distances + (int64_t)(tile->count + 1) * OUTLINE_CELLS;
    for (int64_t field = 0; field <= tile->count; field++) {
        uint8_t mask[OUTLINE_CELLS];
        for (int i = 0; i < OUTLINE_CELLS; i++)
            mask[i] = field < tile->count ? tile->classes[i] == tile->present[field]
                                          : r->side[tile->classes[i]];
        outline_distance(mask, tile->distances + field * OUTLINE_CELLS, scratch);
    }
}

static float distance_at(const Tile *tile, int64_t field, int64_t corner, float east, float south) {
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
static uint8_t class_at(const Regrid *r, const Tile *tile, Position x, Position y) {
    const int64_t corner = (y.index - tile->top) * SIDE + x.index - tile->left;
    const uint8_t *c = tile->classes + corner, around[4] = {c[0], c[1], c[SIDE], c[SIDE + 1]};
    if (c[0] == c[1] && c[0] == c[SIDE] && c[0] == c[SIDE + 1])
        return c[0];
    bool side = r->side[c[0]];
    if (r->side[c[1]] != side || r->side[c[SIDE]] != side || r->side[c[SIDE + 1]] != side)
        side = distance_at(tile, tile->count, corner, x.fraction, y.fraction) +
                   bridge(r, c, x.fraction, y.fraction) >
               0;
    uint8_t best = c[0];
    float deepest = -INFINITY;
    for (int field = 0; field < tile->count; field++) {
        if (r->side[tile->present[field]] != side || !memchr(around, tile->present[field], 4))
            continue;
        const float depth = distance_at(tile, field, corner, x.fraction, y.fraction);
        best = depth > deepest ? tile->present[field] : best;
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
            memset(out, tile->present[0], (size_t)count);
            for (int64_t i = 0; tile->count > 1 && i < count; i++)
                out[i] = class_at(r, tile, columns[i], row);
        }
    }
}

/* Returns the bytes of memory that were refused. */
static double refine_row_of_tiles(const Regrid *r, int64_t top) {
    List fields = {0};
    for (int64_t left = 0; left < r->from->width; left += TILE) {
        Tile tile = {.left = left - MARGIN, .top = top - MARGIN};
        load_tile(r, &tile);
        if (!list_reserve(&fields, (int64_t)(tile.count + 4) * OUTLINE_CELLS, sizeof(float)))
            break;
        tile.distances = fields.items;
        if (tile.count > 1)
            measure_tile(r, &tile);
        paint_tile(r, &tile);
    }
    const double refused = fields.refused_bytes;
    list_free(&fields);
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
