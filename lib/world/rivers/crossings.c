/* Each piece of line is listed under the squares that its box meets, and tried against the pieces
 * that are there already. */
#include "world/rivers/crossings.h"

#include "base/hash.h"
#include "base/parallel.h"

/* No line that graben draws has a piece this many squares long. A longer one is tried in part. */
enum { SQUARE_CELLS = 4, MOST_SQUARES = 16 };

/* Bands of squares are dealt out in turn to searches that run side by side. */
enum { SEARCHES = 4, BAND_SQUARES = 16 };

typedef struct {
    int64_t vertex;      /* the piece's first */
    int32_t reach, next; /* the next entry of its bucket, counted from 1 */
} Entry;

typedef struct {
    const Waters *waters;
    double square_m, join_m;
    int64_t squares_round; /* or 0 */
    int32_t *buckets;
    uint32_t mask;
    int part;
    List entries, *crossings;
} Search;

static double east_of(const Search *s, double x, double from) {
    return seam_offset(from, x, s->waters->wrap_m);
}

static int64_t square_of(const Search *s, double metres) {
    return (int64_t)floor(fmax(-1e9, fmin(metres / s->square_m, 1e9)));
}

static bool is_at_end(const Search *s, const Reach *reach, WaterVertex at) {
    for (int end = 0; end < 2; end++) {
        const WaterVertex *v = waters_vertex(s->waters, reach->first + end * (reach->count - 1));
        if (fabs(east_of(s, v->x, at.x)) <= s->join_m && fabs(v->y - at.y) <= s->join_m)
            return true;
    }
    return false;
}

/* A crossing counts in the one square that holds it. */
static void try_pair(Search *s, Entry one, Entry other, int64_t column, int64_t row) {
    const WaterVertex *a = waters_vertex(s->waters, one.vertex),
                      *b = waters_vertex(s->waters, other.vertex);
    const double ax = a[1].x - a->x, ay = a[1].y - a->y, bx = b[1].x - b->x, by = b[1].y - b->y;
    const double dx = east_of(s, b->x, a->x), dy = b->y - a->y, turn = ax * by - ay * bx;
    const double along_a = (dx * by - dy * bx) / turn, along_b = (dx * ay - dy * ax) / turn;
    if (!(along_a >= 0 && along_a < 1 && along_b >= 0 && along_b < 1))
        return;
    const WaterVertex at = {.x = a->x + along_a * ax, .y = a->y + along_a * ay};
    const Reach *first = waters_reach(s->waters, other.reach),
                *second = waters_reach(s->waters, one.reach);
    if (square_of(s, at.x) == column && square_of(s, at.y) == row &&
        !(is_at_end(s, first, at) && is_at_end(s, second, at)))
        LIST_PUSH(s->crossings, Crossing, (Crossing){at, {first->id, second->id}});
}

static void visit(Search *s, Entry entry, int64_t column, int64_t row) {
    const int64_t own = s->squares_round ? wrap_i64(column, s->squares_round) : column;
    int32_t *bucket = &s->buckets[hash_at(0, (int32_t)own, (int32_t)row) & s->mask];
    for (int32_t i = *bucket; i > 0 && i <= s->entries.count;) {
        const Entry other = ((const Entry *)s->entries.items)[i - 1];
        if (entry.vertex - other.vertex > 1)
            try_pair(s, entry, other, column, row);
        i = other.next;
    }
    entry.next = *bucket;
    LIST_PUSH(&s->entries, Entry, entry);
    *bucket = (int32_t)s->entries.count;
}

static void add_piece(Search *s, Entry entry) {
    const WaterVertex *v = waters_vertex(s->waters, entry.vertex);
    const int64_t west = square_of(s, fmin(v->x, v[1].x)), south = square_of(s, fmin(v->y, v[1].y));
    const int64_t east = min_i64(square_of(s, fmax(v->x, v[1].x)), west + MOST_SQUARES);
    const int64_t north = min_i64(square_of(s, fmax(v->y, v[1].y)), south + MOST_SQUARES);
    for (int64_t row = south; row <= north; row++)
        if (wrap_i64(row, SEARCHES * BAND_SQUARES) / BAND_SQUARES == s->part)
            for (int64_t column = west; column <= east && s->entries.refused_bytes == 0; column++)
                visit(s, entry, column, row);
}

static void search(Search s) {
    for (int32_t i = 0; i < s.waters->reaches.count; i++) {
        const Reach *reach = waters_reach(s.waters, i);
        for (int64_t vertex = reach->first; vertex + 1 < reach->first + reach->count; vertex++)
            add_piece(&s, (Entry){vertex, i, 0});
    }
    s.crossings->refused_bytes += s.entries.refused_bytes;
    list_free(&s.entries);
}

Status crossings_find(const Frame *frame, const Waters *waters, double join_cells,
                      List *crossings) {
    Search s = {waters, SQUARE_CELLS * frame->cell_m, join_cells * frame->cell_m, .part = 0};
    if (waters->wrap_m > 0) {
        s.squares_round = ceil_div(frame->world_width, SQUARE_CELLS);
        s.square_m = waters->wrap_m / (double)s.squares_round;
    }
    while (s.mask < waters->vertices.count / SEARCHES && s.mask < INT32_MAX)
        s.mask = 2 * s.mask + 1;
    Pool pool = {0};
    int32_t *buckets = POOL_ARRAY(&pool, int32_t, SEARCHES * ((int64_t)s.mask + 1));
    TRY(pool_status(&pool));
    List found[SEARCHES] = {{0}};
    PARALLEL_JOBS_WITH(waters->vertices.count, firstprivate(s))
    for (int part = 0; part < SEARCHES; part++) {
        s.part = part;
        s.buckets = buckets + part * ((int64_t)s.mask + 1);
        s.crossings = &found[part];
        search(s);
    }
    pool_free(&pool);
    return list_gather(crossings, found, SEARCHES, sizeof(Crossing));
}
