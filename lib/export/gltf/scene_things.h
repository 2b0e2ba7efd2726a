/* The scattered things of a whole window, within a budget of nodes and triangles. */
#ifndef GRABEN_EXPORT_GLTF_SCENE_THINGS_H
#define GRABEN_EXPORT_GLTF_SCENE_THINGS_H

#include "export/gltf/scene_ground.h"
#include "export/gltf/shapes.h"

/* Importers slow down with the square of the nodes, so only the rarer kinds get one for each thing.
 * The others are merged, in the best shapes that keep to the triangles. */
enum {
    SCENE_MOST_NODES = 4000,
    SCENE_MOST_THINGS = 600000,
    SCENE_THING_TRIANGLES = SCENE_MOST_THINGS * SHAPE_MOST_CRUDE_TRIANGLES,
};

typedef struct {
    int64_t found, kept; /* they differ only past SCENE_MOST_THINGS */
    bool is_merged;
} KindTally;

/* Starts as {0}. */
typedef struct {
    Instances instances; /* by kind, and then by the piece of ground that they stand on */
    int64_t *starts;     /* the first of each kind in each piece, and then their number */
    Pool pool;
    KindTally tallies[INSTANCES_MAX_KINDS];
    int64_t found;
    ShapeGrade grade; /* of the merged kinds */
} SceneThings;

/* Reads those that stand in the window. If they are too many, the commonest kinds are thinned
 * evenly. */
Status scene_things_read(Mosaic *mosaic, const double window_m[4], Posts posts,
                         SceneThings *things);
void scene_things_free(SceneThings *things);

/* Moves each up or down by as much as the scene's triangles differ from the ground under it, and
 * gives the longest move. */
Status scene_things_seat(Mosaic *mosaic, const SceneGround *scene, SceneThings *things,
                         double *moved_m);

/* Appends a copy of a shape in a thing's place, tinted by that place. */
void scene_thing_add(const Instance *item, const Shape *shape, const double origin_m[3],
                     Shape *merged);

#endif
