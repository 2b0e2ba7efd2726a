/* A stretch of river is bent to the side by noise, an octave at a time from the longest, and each
 * octave is tied down at the drawn points. A bend that meets anything is narrowed until it clears.
 */
#include "world/courses/winding.h"

#include "base/hash.h"
#include "field/noise.h"
#include "grid/sphere.h"
#include "world/rivers/ground.h"

/* The swing of an octave, as a share of its wavelength, and what the shortest adds to that. They
 * give the sinuosity that the solver's own rivers have at each scale. */
#define SWING 0.05
#define SHORT_SWING 0.05
#define SHORTEST_WAVE_CELLS 7.0
/* A large river has no bend shorter than 14 widths, which by Hack's law is about this share of the
 * length upstream. */
#define SHORTEST_WAVE_PER_LENGTH 0.02
/* An octave is left loose where the leeway holds so many of its swings. */
#define LEEWAY_SWINGS 1.5

#define LEAST_BREADTH 0.1 /* nearer to a pole, a bend would run round it */

#define NARROWING 0.7
#define LEAST_GAIN 0.02
enum { MOST_CLEARANCE_CELLS = 5, OWN_BEND_CELLS = 5, TIE_CELLS = 3, STREAM_WINDING = 0x77696e64 };

/* A cell of the trees as they were drawn. */
typedef struct {
    int64_t cell, down; /* the last is a node, or -1 */
    float to_mouth_m;
    double source_m; /* the distance from the mouth to the furthest head above it */
    double leeway;   /* how far the river may pass from it, in cells; infinite if it is no point */
    int donors;
    bool is_fixed;
} Node;

/* A node of the stretch that is being bent. */
typedef struct {
    const Node *node;
    Vec3 drawn, bent, shift;
    double gain, next_gain; /* of the way from where it was drawn to where it is bent */
} Bead;

typedef struct {
    const Drawing *drawing;
    Skeleton *skeleton;
    float *stamps; /* by cell, one more than the bead of this stretch that passes there */
    Node *nodes;
    Bead *beads;
    int64_t node_count, count;
    double crowding; /* beads to a cell of the stretch's true length: 1, but for a sphere's */
    List cells;      /* of int64_t: the stamped ones */
} Winding;

static bool is_wet(const Drawing *drawing, int64_t cell) {
    return cell < 0 || !drawing->land[cell] ||
           (drawing->lake &&
            (drawing->lake[cell] == LAKE_SPILLS || drawing->lake[cell] == LAKE_CLOSED));
}

static void link_nodes(const Winding *w) {
    const float *course_m = w->stamps;
    for (Node *node = w->nodes; node < w->nodes + w->node_count; node++) {
        node->cell = skeleton_cell(w->skeleton, node - w->nodes);
        node->to_mouth_m = course_m[node->cell];
        node->leeway = INFINITY;
        for (int k = 0; k < NEIGHBOURS; k++)
            node->is_fixed |=
                is_wet(w->drawing, frame_neighbour(&w->skeleton->frame, node->cell, k));
        const int64_t next = skeleton_downstream(w->skeleton, course_m, node->cell);
        node->down = next == node->cell ? -1 : skeleton_index(w->skeleton, next);
        if (node->down >= 0)
            w->nodes[node->down].donors++;
    }
    for (Node *node = w->nodes; node < w->nodes + w->node_count; node++) {
        node->is_fixed |= node->donors != 1 || node->down < 0;
        w->stamps[node->cell] = 0;
        for (int64_t i = node - w->nodes;
             !node->donors && i >= 0 && w->nodes[i].source_m < node->to_mouth_m;
             i = w->nodes[i].down)
            w->nodes[i].source_m = node->to_mouth_m;
    }
}

/* Thinning may have cut the corner at a drawn point, so it ties the nearest cell that is left. */
static void tie(const Winding *w, Vec3 point, double leeway) {
    enum { SIDE = 2 * TIE_CELLS + 1 };
    int64_t nearest = -1;
    double least = INFINITY;
    for (int64_t i = 0; i < SIDE * SIDE; i++) {
        const int64_t x = nearest_i64(point.x) + i % SIDE - TIE_CELLS,
                      y = nearest_i64(point.y) + i / SIDE - TIE_CELLS;
        const int64_t cell = frame_cell(&w->skeleton->frame, x, y);
        const double distance = point_distance(point, (Vec3){(double)x, (double)y, 0});
        if (cell >= 0 && w->skeleton->marks[cell] && distance < least) {
            nearest = cell;
            least = distance;
        }
    }
    Node *node = nearest < 0 ? NULL : &w->nodes[skeleton_index(w->skeleton, nearest)];
    if (node) {
        node->leeway = fmin(node->leeway, leeway);
        node->is_fixed |= leeway == 0;
    }
}

/* The stretch from a fixed node down to the next, with the grid's stairs smoothed out of it. */
static void string_beads(Winding *w, const Node *node) {
    Bead *beads = w->beads;
    for (w->count = 0; w->count < 2 || !beads[w->count - 1].node->is_fixed; w->count++) {
        Vec3 at = frame_centre(&w->skeleton->frame, node->cell);
        at = w->count ? point_near(&w->skeleton->frame, at, beads[w->count - 1].drawn) : at;
        beads[w->count] = (Bead){node, at, at, .gain = 1, .next_gain = 1};
        node = &w->nodes[max_i64(node->down, 0)];
    }
    double length = 0;
    for (int64_t i = 1; i < w->count; i++)
        length += beads[i].drawn.y != beads[i - 1].drawn.y
                      ? 1
                      : frame_row_breadth(&w->skeleton->frame, beads[i].drawn.y);
    w->crowding = (double)(w->count - 1) / length;
    for (int64_t i = 1; i < w->count - 1; i++)
        beads[i].bent = point_between(
            beads[i].drawn, point_between(beads[i - 1].drawn, beads[i + 1].drawn, 0.5), 2.0 / 3);
}

static double noise_at(const Frame *frame, const Noise *noise, Vec3 at) {
    const double width = (double)frame->world_width, x = (double)frame->column + at.x + 0.5;
    float value = 0;
    noise_add_row(noise, seam_wrap(x, width), (double)frame->row + at.y + 0.5, 1, 1, 1, &value);
    return value;
}

static double swing_of(const Winding *w, double wave) {
    return w->drawing->meander * (SWING * wave + SHORT_SWING * sqrt(wave * SHORTEST_WAVE_CELLS));
}

/* The noise is a vector, of which the part across the river is taken. So lines that lie side by
 * side bend together, whichever way they flow. */
static void find_shifts(const Winding *w, int octave, double wave) {
    const Frame *frame = &w->skeleton->frame;
    const uint64_t seed = (uint64_t)w->drawing->seed;
    const uint32_t use = STREAM_WINDING + 2 * (uint32_t)octave;
    const Noise east = noise_make(frame, wave, hash_stream(seed, use)),
                south = noise_make(frame, wave, hash_stream(seed, use + 1));
    const int64_t half = (int64_t)(w->crowding * wave / 2);
    for (int64_t i = 0; i < w->count; i++) {
        Bead *bead = &w->beads[i];
        const Vec3 a = w->beads[max_i64(i - half, 0)].bent,
                   b = w->beads[min_i64(i + half, w->count - 1)].bent;
        const double breadth = frame_row_breadth(frame, bead->drawn.y);
        const double chord = fmax(length_of(breadth * (b.x - a.x), b.y - a.y), 1e-6);
        const Vec3 left = {(b.y - a.y) / chord, breadth * (a.x - b.x) / chord, 0};
        const double shortest = SHORTEST_WAVE_PER_LENGTH *
                                (bead->node->source_m - bead->node->to_mouth_m) / frame->cell_m;
        const double swing = swing_of(w, wave) * fmin(fmax(2 - shortest / wave, 0), 1) *
                             (left.x * noise_at(frame, &east, bead->bent) +
                              left.y * noise_at(frame, &south, bead->bent));
        bead->shift = (Vec3){swing * left.x / fmax(breadth, LEAST_BREADTH), swing * left.y, 0};
    }
}

static double leeway_of(const Bead *bead) {
    return bead->node->is_fixed ? 0 : bead->node->leeway;
}

/* The share of an octave's shift that a tied bead may have. */
static double looseness(const Bead *bead, double swing) {
    return fmin(fmax(2 * leeway_of(bead) / (LEEWAY_SWINGS * swing) - 1, 0), 1);
}

/* Between two ties the shift is what is left of it beside their chord. A wave that is longer than
 * that would only bow the whole of it, and fades. */
static void add_octave(const Winding *w, int octave, double wave) {
    Bead *beads = w->beads;
    find_shifts(w, octave, wave);
    for (int64_t from = 0, to = 1; to < w->count; to++) {
        if (isinf(leeway_of(&beads[to])))
            continue;
        const Vec3 none = {0}, first = beads[from].shift, last = beads[to].shift;
        const Vec3 first_kept =
                       point_between(none, first, looseness(&beads[from], swing_of(w, wave))),
                   last_kept = point_between(none, last, looseness(&beads[to], swing_of(w, wave)));
        const double span = (double)(to - from), fit = fmin(span / (w->crowding * wave), 1);
        for (int64_t i = from + 1; i <= to; i++) {
            const Vec3 chord = point_between(first, last, (double)(i - from) / span),
                       kept = point_between(first_kept, last_kept, (double)(i - from) / span);
            beads[i].bent.x += kept.x + fit * (beads[i].shift.x - chord.x);
            beads[i].bent.y += kept.y + fit * (beads[i].shift.y - chord.y);
        }
        from = to;
    }
}

static Vec3 place_bead(const Bead *bead) {
    return point_between(bead->drawn, bead->bent, bead->gain);
}

/* The further a bead has gone, the more room it must leave round it. */
static bool is_clear(const Winding *w, int64_t index, Vec3 at) {
    const double moved = point_distance(place_bead(&w->beads[index]), w->beads[index].drawn);
    const int64_t room = (int64_t)fmin(1 + moved / 2, MOST_CLEARANCE_CELLS);
    for (int64_t y = -room; y <= room; y++)
        for (int64_t x = -room; x <= room; x++) {
            const int64_t cell =
                frame_cell(&w->skeleton->frame, nearest_i64(at.x) + x, nearest_i64(at.y) + y);
            const bool is_end =
                cell == w->beads->node->cell || cell == w->beads[w->count - 1].node->cell;
            if (is_wet(w->drawing, cell) || (w->skeleton->marks[cell] && !is_end) ||
                (x * x + y * y <= 2 && w->stamps[cell] > 0 &&
                 (int64_t)w->stamps[cell] <= index - OWN_BEND_CELLS))
                return false;
        }
    return true;
}

/* The narrowing tapers off over a length that suits the bend's size. Returns whether any was left.
 */
static bool narrow(const Winding *w, int64_t index) {
    const Bead *bead = &w->beads[index];
    const int64_t reach = 3 + (int64_t)(3 * point_distance(place_bead(bead), bead->drawn));
    bool was_left = false;
    for (int64_t i = max_i64(index - reach + 1, 0); i < min_i64(index + reach, w->count); i++) {
        const double out = (double)(i - index) / (double)reach, near = 1 - out * out;
        const double gain = w->beads[i].gain * (1 - (1 - NARROWING) * near * near);
        was_left |= w->beads[i].gain > 0;
        w->beads[i].next_gain = fmin(w->beads[i].next_gain, gain < LEAST_GAIN ? 0 : gain);
    }
    return was_left;
}

static int64_t stamped(const Winding *w, int64_t back) {
    return ((const int64_t *)w->cells.items)[w->cells.count - back];
}

static void keep_stamps(Winding *w, int64_t count) {
    for (; w->cells.count > count; w->cells.count--)
        w->stamps[stamped(w, 1)] = 0;
}

static bool touches_earlier(const Winding *w, int64_t cell) {
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t other = frame_neighbour(&w->skeleton->frame, cell, k);
        if (other >= 0 && w->stamps[other] > 0 && other != stamped(w, 1))
            return true;
    }
    return false;
}

/* A corner or a curl that the line can do without is dropped, which keeps it one cell wide. */
static void stamp(Winding *w, int64_t cell, int64_t index) {
    if (w->cells.count && cell == stamped(w, 1))
        return;
    while (w->cells.count > 1 && (w->stamps[cell] > 0 || touches_earlier(w, cell)))
        keep_stamps(w, w->cells.count - 1);
    if (w->stamps[cell] > 0)
        return;
    w->stamps[cell] = (float)(index + 1);
    LIST_PUSH(&w->cells, int64_t, cell);
}

/* Stamps the stretch's cells, and returns whether it had to be narrowed. */
static bool try_line(Winding *w) {
    const Frame *frame = &w->skeleton->frame;
    bool is_narrowed = false;
    keep_stamps(w, 0);
    stamp(w, w->beads->node->cell, 0);
    for (int64_t i = 1; i < w->count; i++) {
        const Bead *bead = &w->beads[i];
        const Vec3 from = place_bead(bead - 1), to = place_bead(bead);
        const int64_t steps = skeleton_steps(from, to);
        bool fits = point_distance(to, bead->drawn) <= leeway_of(bead) + 0.5;
        for (int64_t step = 1; step <= steps; step++) {
            const Vec3 at = point_between(from, to, (double)step / (double)steps);
            const int64_t cell = frame_cell_at(frame, at);
            if (cell != bead->node->cell && cell != bead[-1].node->cell)
                fits = fits && is_clear(w, i, at);
            if (cell >= 0)
                stamp(w, cell, i);
        }
        is_narrowed |= !fits && narrow(w, i);
    }
    for (Bead *bead = w->beads; bead < w->beads + w->count; bead++)
        bead->gain = bead->next_gain;
    return is_narrowed;
}

static void wind_stretch(Winding *w, const Node *head) {
    string_beads(w, head);
    int octave = 0;
    while (w->crowding * ldexp(SHORTEST_WAVE_CELLS, octave + 1) < (double)w->count)
        octave++;
    for (; octave >= 0; octave--)
        add_octave(w, octave, ldexp(SHORTEST_WAVE_CELLS, octave));
    for (int64_t i = 1; i < w->count - 1; i++)
        w->skeleton->marks[w->beads[i].node->cell] = 0;
    while (try_line(w))
        continue;
    for (int64_t i = 0; i < w->cells.count; i++)
        skeleton_add(w->skeleton, ((const int64_t *)w->cells.items)[i]);
    keep_stamps(w, 0);
}

static void wind(Winding *w) {
    const Stroke *strokes = w->drawing->strokes->items;
    link_nodes(w);
    for (const Stroke *stroke = strokes; stroke < strokes + w->drawing->strokes->count; stroke++) {
        tie(w, stroke->from, stroke->leeway);
        tie(w, stroke->to, stroke->leeway);
    }
    w->skeleton->cells.count = 0;
    for (const Node *node = w->nodes; node < w->nodes + w->node_count; node++)
        if (node->is_fixed)
            LIST_PUSH(&w->skeleton->cells, int64_t, node->cell);
    for (const Node *node = w->nodes; node < w->nodes + w->node_count; node++)
        if (node->is_fixed && node->down >= 0 && !w->nodes[node->down].is_fixed)
            wind_stretch(w, node);
}

Status winding_redraw(const Drawing *drawing, Skeleton *skeleton, float *course_m) {
    Pool pool = {0};
    Winding w = {drawing,
                 skeleton,
                 course_m,
                 POOL_ARRAY(&pool, Node, skeleton->cells.count),
                 POOL_ARRAY(&pool, Bead, skeleton->cells.count),
                 .node_count = skeleton->cells.count};
    Status status = pool_status(&pool);
    if (!status.failed) {
        wind(&w);
        status = list_status(&w.cells);
    }
    list_free(&w.cells);
    pool_free(&pool);
    return status;
}
