#include "field/spatial_hash.h"

#include "base/hash.h"

typedef struct {
    int64_t id, next; /* next counts from 1 */
    int32_t column, row;
} Entry;

typedef struct {
    int64_t west, east, south, north;
} Buckets;

Status spatial_hash_start(SpatialHash *nearby, const MapSize *map, double bucket_m,
                          int64_t expected) {
    const double across = fmin(fmax(1, floor(map->width_m / bucket_m)), 0x1p24);
    int64_t heads = 1024;
    while (heads < expected && heads < 1 << 24)
        heads *= 2;
    *nearby = (SpatialHash){.map = *map,
                            .bucket_m = map->wrap ? map->width_m / across : bucket_m,
                            .round = map->wrap ? (int64_t)across : 0,
                            .head_mask = (uint32_t)heads - 1};
    nearby->heads = POOL_ARRAY(&nearby->pool, int64_t, heads);
    return pool_status(&nearby->pool);
}

static Buckets buckets_under(const SpatialHash *nearby, Vec3 at, double radius_m) {
    const double across_m = radius_m / fmin(map_breadth(&nearby->map, at.y - radius_m),
                                            map_breadth(&nearby->map, at.y + radius_m));
    Buckets box = {(int64_t)floor((at.x - across_m) / nearby->bucket_m),
                   (int64_t)floor((at.x + across_m) / nearby->bucket_m),
                   (int64_t)floor((at.y - radius_m) / nearby->bucket_m),
                   (int64_t)floor((at.y + radius_m) / nearby->bucket_m)};
    if (nearby->round)
        box.east = min_i64(box.east, box.west + nearby->round - 1);
    return box;
}

static int64_t *head_of(const SpatialHash *nearby, int64_t column, int64_t row, Entry *key) {
    key->column = (int32_t)(nearby->round ? wrap_i64(column, nearby->round) : column);
    key->row = (int32_t)row;
    return &nearby->heads[hash_at(0, key->column, key->row) & nearby->head_mask];
}

void spatial_hash_add(SpatialHash *nearby, int64_t id, Vec3 at, double radius_m) {
    const Buckets box = buckets_under(nearby, at, radius_m);
    for (int64_t row = box.south; row <= box.north; row++)
        for (int64_t column = box.west; column <= box.east; column++) {
            Entry entry = {.id = id};
            int64_t *head = head_of(nearby, column, row, &entry);
            entry.next = *head;
            LIST_PUSH(&nearby->entries, Entry, entry);
            *head = nearby->entries.count;
        }
}

void spatial_hash_find(const SpatialHash *nearby, Vec3 at, double radius_m, List *ids) {
    const Buckets box = buckets_under(nearby, at, radius_m);
    const Entry *entries = nearby->entries.items;
    ids->count = 0;
    for (int64_t row = box.south; row <= box.north; row++)
        for (int64_t column = box.west; column <= box.east; column++) {
            Entry key;
            for (int64_t e = *head_of(nearby, column, row, &key); e; e = entries[e - 1].next)
                if (entries[e - 1].column == key.column && entries[e - 1].row == key.row)
                    LIST_PUSH(ids, int64_t, entries[e - 1].id);
        }
}

Status spatial_hash_free(SpatialHash *nearby) {
    const Status status = list_status(&nearby->entries);
    list_free(&nearby->entries);
    pool_free(&nearby->pool);
    return status;
}
