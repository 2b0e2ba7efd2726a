/* Scattered things, as copies of simple shapes that a game replaces with its own models. */
#ifndef GRABEN_EXPORT_GLTF_PROPS_H
#define GRABEN_EXPORT_GLTF_PROPS_H

#include "formats/gltf/glb.h"
#include "mosaic/scatter/instances.h"

GlbCopy prop_copy(const Instance *item, const double origin_m[3]);

/* Adds a node for each kind that is there, named as the kind is. `origin_m` is theirs, and
 * `bounds_m`, the three least coordinates and the three greatest, grows to hold them. */
Status props_add(Glb *glb, const List *kinds, const Instance *items, int64_t count,
                 const double origin_m[3], double bounds_m[6]);

#endif
