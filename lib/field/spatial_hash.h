/* Numbered things on the map, found again by place: a hash table of square buckets. */
#ifndef GRABEN_FIELD_SPATIAL_HASH_H
#define GRABEN_FIELD_SPATIAL_HASH_H

#include "field/polyline.h"

typedef struct {
    MapSize map;
    double bucket_m;
    int64_t round; /* buckets round a map that wraps, or else 0 */
    int64_t *heads;
    uint32_t head_mask;
    List entries;
    Pool pool;
} SpatialHash;

/* Free it even if this fails. */
Status spatial_hash_start(SpatialHash *nearby, const MapSize *map, double bucket_m,
                          int64_t expected);

/* Adds a thing that lies within `radius_m` of a point. */
void spatial_hash_add(SpatialHash *nearby, int64_t id, Vec3 at, double radius_m);

/* Refills a List of int64_t with every thing that may lie within `radius_m`. Some lie further off,
 * and some come twice. Threads may search at the same time. */
void spatial_hash_find(const SpatialHash *nearby, Vec3 at, double radius_m, List *ids);

static inline int64_t spatial_hash_id(const List *ids, int64_t index) {
    return ((const int64_t *)ids->items)[index];
}

/* Fails if an addition found no memory. */
Status spatial_hash_free(SpatialHash *nearby);

#endif
