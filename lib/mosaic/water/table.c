#include "mosaic/water/table.h"

#include <string.h>

#include "base/checksum.h"
#include "base/text.h"

#define MAGIC "graben water 1\n"
#define DAMAGED "the table is cut short or damaged; run graben rivers again"

/* A box that goes round the world more often than this is taken to mean all of it, once. */
#define MAX_TURNS 16
#define FURTHEST_M 1e10

enum { REACHES, LAKES, RINGS, VERTICES, PARTS };

typedef struct {
    char magic[16];
    int64_t counts[PARTS];
    double wrap_m;
    uint32_t checksums[PARTS]; /* of the first three parts, and then of the header before it */
} Header;

static const int64_t ITEM_BYTES[PARTS] = {sizeof(Reach), sizeof(Lake), sizeof(WaterRing),
                                          sizeof(WaterVertex)};
_Static_assert(sizeof(Header) == 72 && sizeof(Reach) == 104 && sizeof(Lake) == 104 &&
                   sizeof(WaterVertex) == 32,
               "the records have no padding");

static uint32_t checksum_of_vertices(const Waters *waters, int64_t first, int64_t count) {
    return checksum_of(waters_vertex(waters, first), count * ITEM_BYTES[VERTICES]);
}

static uint32_t checksum_of_header(const Header *header) {
    return checksum_of(header, sizeof *header - sizeof *header->checksums);
}

Status water_table_encode(Waters *waters, List *bytes) {
    for (int64_t i = 0; i < waters->reaches.count; i++) {
        Reach *reach = waters_reach(waters, i);
        reach->checksum = checksum_of_vertices(waters, reach->first, reach->count);
    }
    for (int64_t i = 0; i < waters->lakes.count; i++) {
        Lake *lake = waters_lake(waters, i);
        lake->checksum = checksum_of_vertices(waters, lake->first, lake->count);
    }
    const List *parts[PARTS] = {&waters->reaches, &waters->lakes, &waters->rings,
                                &waters->vertices};
    Header header = {.magic = MAGIC, .wrap_m = waters->wrap_m};
    for (int p = 0; p < PARTS; p++) {
        header.counts[p] = parts[p]->count;
        if (p < VERTICES && parts[p]->count)
            header.checksums[p] = checksum_of(parts[p]->items, parts[p]->count * ITEM_BYTES[p]);
    }
    header.checksums[VERTICES] = checksum_of_header(&header);
    text_add_bytes(bytes, &header, sizeof header);
    for (int p = 0; p < PARTS; p++)
        if (parts[p]->count)
            text_add_bytes(bytes, parts[p]->items, (size_t)(parts[p]->count * ITEM_BYTES[p]));
    return list_status(bytes);
}

/* Makes `all` a view of the bytes. */
static Status open_table(const char *bytes, int64_t size, Waters *all) {
    const Header *header = (const Header *)bytes;
    if (size < (int64_t)sizeof *header || memcmp(header->magic, MAGIC, sizeof MAGIC) != 0)
        return FAIL("not a table of rivers; graben rivers --table writes one");
    if (header->checksums[VERTICES] != checksum_of_header(header))
        return FAIL(DAMAGED);
    List *parts[PARTS] = {&all->reaches, &all->lakes, &all->rings, &all->vertices};
    int64_t at = sizeof *header;
    for (int p = 0; p < PARTS; p++) {
        const int64_t count = header->counts[p];
        if (count < 0 || count > (size - at) / ITEM_BYTES[p] ||
            (p < VERTICES && count &&
             header->checksums[p] != checksum_of(bytes + at, count * ITEM_BYTES[p])))
            return FAIL(DAMAGED);
        *parts[p] = (List){.items = (char *)bytes + at, .count = count};
        at += count * ITEM_BYTES[p];
    }
    all->wrap_m = header->wrap_m;
    return at == size ? OK : FAIL(DAMAGED);
}

static bool lies_within(int64_t first, int64_t count, int64_t low, int64_t end) {
    return first >= low && first <= end && count > 0 && count <= end - first;
}

/* Finds the turns round the world, from `*turn` to the result, that bring `own` to `box`. */
static int last_turn(const Waters *all, Extent own, Extent box, int *turn) {
    *turn = 0;
    if (!(own.south <= box.north && own.north >= box.south))
        return -1;
    const double from = ceil((box.west - own.east) / all->wrap_m);
    const double to = floor((box.east - own.west) / all->wrap_m);
    if (!(fabs(from) <= MAX_TURNS && fabs(to) <= MAX_TURNS))
        return own.west <= box.east && own.east >= box.west ? 0 : -1;
    *turn = (int)from;
    return (int)to;
}

/* Readers turn these into indices. The test fails for NaN too. */
static bool is_plausible(const WaterVertex *v) {
    return fabs(v->x) + fabs(v->y) + fabsf(v->z) + fabsf(v->width_m) + fabsf(v->depth_m) <=
           FURTHEST_M;
}

static Status copy_vertices(const Waters *all, WaterRing span, uint32_t checksum, double east_m,
                            Waters *waters) {
    if (!lies_within(span.first, span.count, 0, all->vertices.count) ||
        checksum != checksum_of_vertices(all, span.first, span.count))
        return FAIL(DAMAGED);
    for (int64_t i = 0; i < span.count; i++) {
        WaterVertex vertex = *waters_vertex(all, span.first + i);
        vertex.x += east_m;
        if (!is_plausible(&vertex))
            return FAIL(DAMAGED);
        LIST_PUSH(&waters->vertices, WaterVertex, vertex);
    }
    return OK;
}

static Extent moved(Extent box, double east_m) {
    return (Extent){box.west + east_m, box.south, box.east + east_m, box.north};
}

static Status copy_reach(const Waters *all, Reach reach, double east_m, Waters *waters) {
    const WaterRing span = {reach.first, reach.count};
    if (reach.into < 0 || reach.into >= INTO_KINDS)
        return FAIL(DAMAGED);
    reach.first = waters->vertices.count;
    reach.box = moved(reach.box, east_m);
    LIST_PUSH(&waters->reaches, Reach, reach);
    return copy_vertices(all, span, reach.checksum, east_m, waters);
}

static Status copy_lake(const Waters *all, const Lake *lake, double east_m, Waters *waters) {
    Lake copy = *lake;
    copy.first = waters->vertices.count;
    copy.first_ring = waters->rings.count;
    copy.box = moved(lake->box, east_m);
    LIST_PUSH(&waters->lakes, Lake, copy);
    TRY(copy_vertices(all, (WaterRing){lake->first, lake->count}, lake->checksum, east_m, waters));
    if (lake->into < 0 || lake->into >= INTO_KINDS || lake->kind < 0 || lake->kind >= LAKE_KINDS ||
        !lies_within(lake->first_ring, lake->rings, 0, all->rings.count))
        return FAIL(DAMAGED);
    for (int64_t r = 0; r < lake->rings; r++) {
        const WaterRing ring = *waters_ring(all, lake->first_ring + r);
        if (!lies_within(ring.first, ring.count, lake->first, lake->first + lake->count))
            return FAIL(DAMAGED);
        LIST_PUSH(&waters->rings, WaterRing,
                  (WaterRing){ring.first - lake->first + copy.first, ring.count});
    }
    return OK;
}

Status water_table_decode(const void *bytes, int64_t size, Extent box, Waters *waters) {
    Waters all = {0};
    TRY(open_table(bytes, size, &all));
    waters->wrap_m = all.wrap_m;
    int turn;
    for (int64_t i = 0; i < all.reaches.count; i++) {
        const Reach *reach = waters_reach(&all, i);
        for (const int last = last_turn(&all, reach->box, box, &turn); turn <= last; turn++)
            TRY(copy_reach(&all, *reach, turn * all.wrap_m, waters));
    }
    for (int64_t i = 0; i < all.lakes.count; i++) {
        const Lake *lake = waters_lake(&all, i);
        for (const int last = last_turn(&all, lake->box, box, &turn); turn <= last; turn++)
            TRY(copy_lake(&all, lake, turn * all.wrap_m, waters));
    }
    return waters_status(waters);
}
