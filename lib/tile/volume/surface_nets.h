/* Inside hull_mesh: a lattice of samples that are air or rock, and a vertex in each cube of eight
 * that has both. The axes are glTF's: a quad east, a layer up, and a quad south. */
#ifndef GRABEN_TILE_VOLUME_SURFACE_NETS_H
#define GRABEN_TILE_VOLUME_SURFACE_NETS_H

#include "base/numeric.h"
#include "tile/volume/hull.h"

/* Faces one quad outside the square lend their normals, and their vertices look one further. */
enum { NET_MARGIN = 2 };

/* The air of one quad. Its sky is left out unless it is a hole. */
typedef struct {
    int64_t first; /* in `gaps` */
    int count;
} Shaft;

typedef struct {
    Probe probe;
    Posts centres, corners; /* with the margin; corner (x, y) is south-east of quad (x, y) */
    double step_m;
    int32_t layer; /* its height in a column's steps */
    int masonry;
    Shaft *shafts;
    List gaps;
    uint8_t *holes, (*colors)[3]; /* for each quad; and for each corner, or NULL */
    float *ground_m, *posts_m;    /* likewise */
} Net;

typedef struct {
    int32_t at[3];
} NetVertex;

static inline int64_t net_quad(const Net *net, NetVertex node) {
    return node.at[2] * net->centres.width + node.at[0];
}

static inline Cell net_cell(const Net *net, NetVertex node) {
    const Posts *at = &net->centres;
    return underground_cell(net->probe.underground,
                            at->east_m + (double)(at->column + node.at[0]) * at->step_m,
                            at->north_m - (double)(at->row + node.at[2]) * at->step_m);
}

/* A sample lies half a step up, so never on a floor or a roof. */
static inline double net_height(const Net *net, NetVertex node) {
    return (double)node.at[1] * net->layer + 0.5;
}

/* The gap that a sample lies in, or NULL for rock. */
static inline const Gap *net_air(const Net *net, NetVertex node) {
    const Shaft shaft = net->shafts[net_quad(net, node)];
    const int32_t height = node.at[1] * net->layer;
    for (int i = 0; i < shaft.count; i++) {
        const Gap *gap = (const Gap *)net->gaps.items + shaft.first + i;
        if (height < gap->roof)
            return height >= gap->floor ? gap : NULL;
    }
    return NULL;
}

/* Whether the vertex of the cube whose least corner is `cube` is a post on the rim of a hole. */
bool net_is_on_rim(const Net *net, NetVertex cube);

/* That vertex, with no normal yet. */
MeshVertex net_vertex(Net *net, NetVertex cube);

#endif
