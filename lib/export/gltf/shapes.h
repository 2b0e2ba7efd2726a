/* Stand-ins for scattered things, of their kind's size, with the foot at the origin. */
#ifndef GRABEN_EXPORT_GLTF_SHAPES_H
#define GRABEN_EXPORT_GLTF_SHAPES_H

#include "formats/mesh.h"
#include "mosaic/scatter/instances.h"

/* A shape starts under the ground, by at most this share of its height, so that no foot shows on a
 * slope. */
#define SHAPE_DEEPEST_FOOT 0.4

/* A vertex's shade darkens a colour that is this many times as bright as the kind's own. */
#define SHAPE_GAIN 1.7

enum { SHAPE_BARK = 0x5a4430, SHAPE_MOST_CRUDE_TRIANGLES = 6 };

/* Only the fine shapes are closed underneath; the others need both sides drawn. */
typedef enum { SHAPES_FINE, SHAPES_SIMPLE, SHAPES_CRUDE, SHAPE_GRADES } ShapeGrade;

/* The vertices' colours are shades of grey. The body's last vertex is its top, right over the foot.
 * The trunk may be empty. */
typedef struct {
    Mesh body, trunk;
} Shape;

Shape shape_make(const InstanceKind *kind, ShapeGrade grade);
void shape_free(Shape *shape);

/* The fine shape as one mesh, with the kind's colour and the bark's in its vertices. */
void shape_colored(const InstanceKind *kind, Mesh *mesh);

#endif
