#include "world/coast/waterline.h"

#include "base/parallel.h"

/* A loop is smoothed over no more than this share of its length, or it would shrink to a point. */
#define WIDEST_SHARE_OF_LOOP 0.06

#define LEAST_THINNED_SLOTS 6 /* round an islet */

enum { FORWARD = 2, BACKWARD = 6 }; /* quarter turns from a slot's side */

static Slot slot_of(const Frame *frame, int64_t x, int64_t y, int side) {
    return (Slot){(int32_t)wrap_i64(x, frame->width), (int32_t)y, side & 7};
}

/* False where the waterline leaves the map. */
static bool advance(const Frame *frame, const uint8_t *land, int turn, Slot *slot) {
    const int side = slot->side, ahead = (side + turn) & 7;
    const int64_t x = slot->x + neighbour_east(ahead), y = slot->y + neighbour_south(ahead);
    const int64_t out_x = x + neighbour_east(side), out_y = y + neighbour_south(side);
    if (frame_cell(frame, x, y) < 0)
        return false;
    if (land[frame_cell(frame, out_x, out_y)])
        *slot = slot_of(frame, out_x, out_y, side + 8 - turn);
    else if (land[frame_cell(frame, x, y)])
        *slot = slot_of(frame, x, y, side);
    else
        slot->side = ahead;
    return true;
}

static bool same_slot(Slot a, Slot b) {
    return a.x == b.x && a.y == b.y && a.side == b.side;
}

bool waterline_ties_islet(const Frame *frame, const uint8_t *land, int64_t cell,
                          int64_t most_slots) {
    for (int side = 0; side < 8; side += 2) {
        const Slot start = slot_of(frame, cell % frame->width, cell / frame->width, side);
        const int64_t sea =
            frame_cell(frame, start.x + neighbour_east(side), start.y + neighbour_south(side));
        if (sea < 0 || land[sea])
            continue;
        /* Round an islet, the waterline passes this cell and leaves again before it is back. */
        Slot slot = start;
        bool here = true;
        int departures = 0;
        for (int64_t step = 0;
             step < most_slots && advance(frame, land, FORWARD, &slot) && !same_slot(slot, start);
             step++) {
            const bool was_here = here;
            here = slot.x == start.x && slot.y == start.y;
            departures += was_here && !here;
            if (departures == 2)
                return true;
        }
    }
    return false;
}

static Chain trace_chain(const Frame *frame, const uint8_t *land, Slot found, uint8_t *seen,
                         List *slots) {
    Chain chain = {.first = slots->count};
    Slot start = found;
    while (!chain.closed && advance(frame, land, BACKWARD, &start))
        chain.closed = same_slot(start, found);
    Slot slot = start;
    do {
        seen[slot.y * frame->width + slot.x] |= (uint8_t)(1 << slot.side);
        LIST_PUSH(slots, Slot, slot);
    } while (advance(frame, land, FORWARD, &slot) && !same_slot(slot, start));
    chain.count = slots->count - chain.first;
    return chain;
}

static void find_edges(const Frame *frame, const uint8_t *land, int64_t y, uint8_t *seen,
                       List *edges) {
    const int64_t width = frame->width;
    const uint8_t *row = land + y * width, *north = y ? row - width : row,
                  *south = y + 1 < frame->height ? row + width : row;
    for (int64_t x = 0; x < width; x++) {
        if (!row[x] || (x && x + 1 < width && (row[x - 1] & row[x + 1] & north[x] & south[x])))
            continue;
        seen[y * width + x] = 0; /* so that threads share the cost of its page */
        for (int side = 0; side < 8; side += 2) {
            const int64_t sea =
                frame_cell(frame, x + neighbour_east(side), y + neighbour_south(side));
            if (sea >= 0 && !land[sea])
                LIST_PUSH(edges, Slot, slot_of(frame, x, y, side));
        }
    }
}

static void trace_all(const Frame *frame, const uint8_t *land, uint8_t *seen, List *rows,
                      List *slots, List *chains) {
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        find_edges(frame, land, y, seen, &rows[y]);
    for (List *row = rows; row < rows + frame->height; row++) {
        for (int64_t i = 0; i < row->count; i++) {
            const Slot edge = ((const Slot *)row->items)[i];
            if (!(seen[edge.y * frame->width + edge.x] >> edge.side & 1))
                LIST_PUSH(chains, Chain, trace_chain(frame, land, edge, seen, slots));
        }
        slots->refused_bytes += row->refused_bytes;
        list_free(row);
    }
}

Status waterline_trace(const Frame *frame, const uint8_t *land, Pool *pool, Waterline *line) {
    List slots = {0}, chains = {0};
    uint8_t *seen = POOL_ARRAY(pool, uint8_t, frame_cells(frame));
    List *rows = POOL_ARRAY(pool, List, frame->height);
    TRY(pool_status(pool));
    trace_all(frame, land, seen, rows, &slots, &chains);
    pool_drop(pool, rows);
    pool_drop(pool, seen);
    *line = (Waterline){frame,
                        POOL_ARRAY(pool, Slot, slots.count),
                        POOL_ARRAY(pool, Chain, chains.count),
                        slots.count,
                        chains.count,
                        .spare = POOL_ARRAY(pool, Vec2f, slots.count)};
    pool->refused_bytes += slots.refused_bytes + chains.refused_bytes;
    const Status status = tangents_make(frame, pool, &line->tangents);
    if (!status.failed && slots.count) {
        memcpy(line->slots, slots.items, (size_t)slots.count * sizeof(Slot));
        memcpy(line->chains, chains.items, (size_t)chains.count * sizeof(Chain));
    }
    list_free(&slots);
    list_free(&chains);
    return status;
}

static float slot_length(const Waterline *line, Slot slot) {
    return neighbour_south(slot.side) ? line->tangents.breadths[slot.y] : 1;
}

/* Appends what is kept of a chain to the first `line->count` slots. */
static void thin_chain(Waterline *line, Chain *chain, float *loads) {
    const int64_t first = chain->first, end = first + chain->count;
    double length = 0, run = 0;
    for (int64_t i = first; i < end; i++)
        length += slot_length(line, line->slots[i]);
    const double spacing = fmin(1, length / LEAST_THINNED_SLOTS);
    chain->first = line->count;
    int64_t stretch = -1;
    float greatest = 0;
    for (int64_t i = first; i < end; i++) {
        const Slot slot = line->slots[i];
        const float load = loads[i], own = slot_length(line, slot);
        const int64_t place = (int64_t)((run + own / 2) / spacing);
        const bool is_new = place > stretch;
        line->count += is_new;
        loads[line->count - 1] = is_new ? load : loads[line->count - 1] + load;
        if (is_new || load > greatest) {
            line->slots[line->count - 1] = slot;
            greatest = load;
        }
        stretch = place;
        run += own;
    }
    chain->count = line->count - chain->first;
}

void waterline_thin(Waterline *line, float *loads) {
    line->count = 0;
    for (int64_t c = 0; c < line->chain_count; c++)
        thin_chain(line, &line->chains[c], loads);
}

/* Rounds of a three-point filter whose stride doubles every second round. They add up to a bell
 * curve, and unlike a running sum they round alike wherever a chain starts. */
typedef struct {
    double variance_left;
    int count;
    int64_t stride;
    float weight;
} Rounds;

static bool next_round(Rounds *rounds) {
    rounds->stride = (int64_t)1 << rounds->count++ / 2;
    const double square = (double)rounds->stride * (double)rounds->stride;
    const double weight = fmin(0.25, rounds->variance_left / (2 * square));
    rounds->variance_left -= 2 * square * weight;
    rounds->weight = (float)weight;
    return weight > 1e-6;
}

void waterline_blur(const Waterline *line, double sigma_slots, float *values) {
    PARALLEL_JOBS(line->count)
    for (int64_t c = 0; c < line->chain_count; c++) {
        const Chain *chain = &line->chains[c];
        const int64_t end = chain->first + chain->count;
        const double sigma = fmin(sigma_slots, (double)chain->count);
        for (Rounds rounds = {.variance_left = sigma * sigma}; next_round(&rounds);) {
            for (int64_t i = chain->first; i < end; i++)
                line->spare[i].x = values[chain_along(chain, i, -rounds.stride)] +
                                   values[chain_along(chain, i, rounds.stride)];
            for (int64_t i = chain->first; i < end; i++)
                values[i] = (1 - 2 * rounds.weight) * values[i] + rounds.weight * line->spare[i].x;
        }
    }
}

/* Where slot `to`'s point is, seen from the centre of slot `from`'s cell. */
static Vec2f seen_from(const Waterline *line, const Vec2f *curve, int64_t from, int64_t to) {
    const int64_t width = line->frame->width;
    int64_t east = line->slots[to].x - line->slots[from].x;
    if (line->frame->wrap)
        east += 2 * east > width ? -width : 2 * east <= -width ? width : 0;
    return tangent_carry(&line->tangents, line->slots[from].y, line->slots[to].y, east, curve[to]);
}

static void smooth_chain(const Waterline *line, const Chain *chain, Rounds rounds, Vec2f *curve) {
    const int64_t end = chain->first + chain->count;
    for (int64_t i = chain->first; i < end; i++) {
        const int64_t room = chain->closed ? chain->count : min_i64(i - chain->first, end - 1 - i);
        const int64_t stride = min_i64(rounds.stride, room);
        line->spare[i] = vec2f_step(seen_from(line, curve, i, chain_along(chain, i, -stride)),
                                    seen_from(line, curve, i, chain_along(chain, i, stride)), 1);
    }
    for (int64_t i = chain->first; i < end; i++)
        curve[i] = vec2f_step(curve[i], vec2f_step(line->spare[i], curve[i], -2), rounds.weight);
}

void waterline_smooth_curve(const Waterline *line, double sigma_slots, Vec2f *curve) {
    PARALLEL_JOBS(line->count)
    for (int64_t c = 0; c < line->chain_count; c++) {
        const Chain *chain = &line->chains[c];
        const double sigma = fmin(sigma_slots, WIDEST_SHARE_OF_LOOP * (double)chain->count);
        for (Rounds rounds = {.variance_left = sigma * sigma}; next_round(&rounds);)
            smooth_chain(line, chain, rounds, curve);
    }
}

void waterline_normals(const Waterline *line, const Vec2f *curve, Vec2f *normals, float *lengths) {
    PARALLEL_JOBS(line->count)
    for (int64_t c = 0; c < line->chain_count; c++) {
        const Chain *chain = &line->chains[c];
        for (int64_t i = chain->first; i < chain->first + chain->count; i++) {
            const Vec2f along =
                vec2f_step(seen_from(line, curve, i, chain_along(chain, i, 1)),
                           seen_from(line, curve, i, chain_along(chain, i, -1)), -1);
            const float length = sqrtf(vec2f_dot(along, along));
            const int side = line->slots[i].side;
            normals[i] = length > 1e-3F
                             ? (Vec2f){along.y / length, -along.x / length}
                             : (Vec2f){(float)neighbour_east(side), (float)neighbour_south(side)};
            if (lengths)
                lengths[i] = max_f(length / 2, 0.25F);
        }
    }
}
