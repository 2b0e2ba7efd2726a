#include "tile/volume/build.h"
#include "tile/volume/surface_nets.h"

enum { RIM = INT32_MAX /* the layer of a knot that is a post of the heightfield */ };

/* A vertex, in a chain of those at one corner. */
typedef struct {
    MeshVertex vertex;
    int32_t layer, next;
    uint32_t number; /* one more than its index in the mesh; 0 until it is used */
} Knot;

typedef struct {
    int32_t knots[4];
    bool is_built;
} Face;

typedef struct {
    Net net;
    int32_t *chains; /* for each corner: one more than the index of its first knot */
    List knots, faces;
} Hull;

static int32_t knot_of(Hull *hull, NetVertex cube) {
    const int32_t layer = net_is_on_rim(&hull->net, cube) ? RIM : cube.at[1];
    int32_t *chain = &hull->chains[net_quad(&hull->net, cube)];
    for (int32_t i = *chain; i; i = ((const Knot *)hull->knots.items)[i - 1].next)
        if (((const Knot *)hull->knots.items)[i - 1].layer == layer)
            return i - 1;
    LIST_PUSH(&hull->knots, Knot, (Knot){net_vertex(&hull->net, cube), layer, *chain, 0});
    *chain = (int32_t)hull->knots.count;
    return *chain - 1;
}

/* Twice a quad's area, along its normal. */
static void find_area(const Hull *hull, const Face *face, float area[3]) {
    const Knot *knots = hull->knots.items;
    float diagonals[2][3];
    for (int i = 0; i < 6; i++)
        diagonals[i / 3][i % 3] = knots[face->knots[i / 3 + 2]].vertex.position[i % 3] -
                                  knots[face->knots[i / 3]].vertex.position[i % 3];
    for (int k = 0; k < 3; k++)
        area[k] = diagonals[0][(k + 1) % 3] * diagonals[1][(k + 2) % 3] -
                  diagonals[0][(k + 2) % 3] * diagonals[1][(k + 1) % 3];
}

/* The face between a sample in the air and the rock that lies `toward` along an axis. */
static Status add_face(Hull *hull, NetVertex air, int axis, int toward, bool is_built,
                       bool is_own) {
    Face face = {.is_built = is_built};
    for (int i = 0; i < 4; i++) {
        NetVertex cube = air;
        cube.at[axis] -= toward < 0;
        cube.at[(axis + 1) % 3] -= i == 0 || i == 3;
        cube.at[(axis + 2) % 3] -= i < 2;
        TRY(list_status(&hull->knots));
        face.knots[toward < 0 ? i : 3 - i] = knot_of(hull, cube);
    }
    TRY(list_status(&hull->knots));
    float area[3];
    find_area(hull, &face, area);
    for (int i = 0; i < 12; i++)
        ((Knot *)hull->knots.items)[face.knots[i / 3]].vertex.normal[i % 3] += area[i % 3];
    if (is_own)
        LIST_PUSH(&hull->faces, Face, face);
    return OK;
}

static int32_t first_layer_from(const Net *net, int32_t height) {
    return (int32_t)ceil((double)height / net->layer);
}

/* Under the sky, walls end at the highest floor of the holes beside. Those toward the heightfield
 * have no height, since all their vertices are on the rim. */
static int32_t roof_of(const Net *net, NetVertex node, const Gap *gap) {
    int64_t roof = gap->roof == SKY ? gap->floor : gap->roof;
    for (int side = 0; side < 4 && gap->roof == SKY; side++) {
        NetVertex beside = node;
        beside.at[side & 2] += side & 1 ? 1 : -1;
        const Shaft shaft = net->shafts[net_quad(net, beside)];
        if (shaft.count)
            roof =
                max_i64(roof, ((const Gap *)net->gaps.items)[shaft.first + shaft.count - 1].floor);
    }
    return (int32_t)roof + (gap->roof == SKY ? net->layer : 0);
}

static Status add_gap(Hull *hull, NetVertex node, const Gap *gap, bool is_own) {
    const Net *net = &hull->net;
    const int32_t end = first_layer_from(net, roof_of(net, node, gap));
    for (node.at[1] = first_layer_from(net, gap->floor); node.at[1] < end; node.at[1]++)
        for (int side = 0; side < 6; side++) {
            NetVertex beside = node;
            beside.at[side / 2] += side % 2 ? 1 : -1;
            if (!net_air(net, beside))
                TRY(add_face(hull, node, side / 2, side % 2 ? 1 : -1, gap->material == net->masonry,
                             is_own));
        }
    return OK;
}

static bool is_at(const MeshVertex *a, const MeshVertex *b) {
    return a->position[0] == b->position[0] && a->position[1] == b->position[1] &&
           a->position[2] == b->position[2];
}

/* Masonry has vertices of its own on each face, so that its edges are sharp. */
static void put_face(Hull *hull, const Face *face, Mesh *mesh) {
    Knot flat[4], *knots[4];
    for (int i = 0; i < 4; i++) {
        knots[i] = (Knot *)hull->knots.items + face->knots[i];
        if (!face->is_built)
            continue;
        flat[i] = (Knot){.vertex = knots[i]->vertex};
        find_area(hull, face, flat[i].vertex.normal);
        knots[i] = &flat[i];
    }
    for (int half = 0; half < 2; half++) {
        Knot *own[] = {knots[0], knots[1 + half], knots[2 + half]};
        if (is_at(&own[0]->vertex, &own[1]->vertex) || is_at(&own[1]->vertex, &own[2]->vertex) ||
            is_at(&own[2]->vertex, &own[0]->vertex))
            continue;
        for (int i = 0; i < 3; i++)
            if (!own[i]->number) {
                mesh_normalise(own[i]->vertex.normal);
                own[i]->number = 1 + mesh_vertex(mesh, own[i]->vertex);
            }
        mesh_triangle(mesh, own[0]->number - 1, own[1]->number - 1, own[2]->number - 1);
    }
}

static Status read_air(Net *net, Pool *pool) {
    Mosaic *ground = underground_mosaic(net->probe.underground);
    const int64_t count = net->centres.width * net->centres.height;
    net->shafts = POOL_ARRAY(pool, Shaft, count);
    net->holes = POOL_ARRAY(pool, uint8_t, count);
    TRY(pool_status(pool));
    if (mosaic_layer(ground, "hole"))
        TRY(mosaic_labels(ground, "hole", net->centres, net->holes));
    NetVertex node = {{0}};
    for (node.at[2] = 0; node.at[2] < net->centres.height; node.at[2]++)
        for (node.at[0] = 0; node.at[0] < net->centres.width; node.at[0]++) {
            Gap gaps[COLUMN_MAX_SLABS];
            const int64_t quad = net_quad(net, node);
            const int found = probe_gaps(&net->probe, net_cell(net, node), gaps);
            net->holes[quad] = net->holes[quad] && found;
            net->shafts[quad] = (Shaft){net->gaps.count, found - (found && !net->holes[quad])};
            for (int i = 0; i < net->shafts[quad].count; i++)
                LIST_PUSH(&net->gaps, Gap, gaps[i]);
        }
    TRY(list_status(&net->gaps));
    return underground_status(net->probe.underground);
}

static Status read_ground(Net *net, Pool *pool) {
    Mosaic *ground = underground_mosaic(net->probe.underground);
    const int64_t count = net->centres.width * net->centres.height;
    net->ground_m = POOL_ARRAY(pool, float, count);
    net->posts_m = POOL_ARRAY(pool, float, count);
    net->colors = mosaic_layer(ground, "color") ? pool_take(pool, count, 3) : NULL;
    TRY(pool_status(pool));
    TRY(mosaic_values(ground, "height", net->centres, net->ground_m));
    TRY(mosaic_values(ground, "height", net->corners, net->posts_m));
    return net->colors ? mosaic_colors(ground, "color", net->corners, net->colors[0]) : OK;
}

static Status weave(Hull *hull, Pool *pool, Mesh *mesh) {
    Net *net = &hull->net;
    TRY(read_air(net, pool));
    if (!net->gaps.count)
        return OK;
    hull->chains = POOL_ARRAY(pool, int32_t, net->centres.width * net->centres.height);
    TRY(read_ground(net, pool));
    const int64_t right = net->centres.width - NET_MARGIN,
                  bottom = net->centres.height - NET_MARGIN;
    for (int32_t y = 1; y <= bottom; y++)
        for (int32_t x = 1; x <= right; x++) {
            const NetVertex node = {{x, 0, y}};
            const Shaft shaft = net->shafts[net_quad(net, node)];
            for (int i = 0; i < shaft.count; i++)
                TRY(add_gap(hull, node, (const Gap *)net->gaps.items + shaft.first + i,
                            x >= NET_MARGIN && x < right && y >= NET_MARGIN && y < bottom));
        }
    TRY(list_status(&hull->faces));
    for (int64_t i = 0; i < hull->faces.count; i++)
        put_face(hull, (const Face *)hull->faces.items + i, mesh);
    return mesh_status(mesh);
}

Status hull_mesh(Underground *underground, Posts posts, double step_m, Mesh *mesh) {
    Hull hull = {.net = {.probe = {.underground = underground},
                         .step_m = step_m,
                         .layer = steps_of_m(fmax(posts.step_m / 4, 0.5)),
                         .masonry = pile_material(underground_pile(underground), MASONRY)}};
    Net *net = &hull.net;
    net->corners = (Posts){posts.east_m,
                           posts.north_m,
                           posts.step_m,
                           posts.column + 1 - NET_MARGIN,
                           posts.row + 1 - NET_MARGIN,
                           posts.width - 1 + 2 * (int64_t)NET_MARGIN,
                           posts.height - 1 + 2 * (int64_t)NET_MARGIN};
    net->centres = net->corners;
    net->centres.east_m += posts.step_m / 2;
    net->centres.north_m -= posts.step_m / 2;
    net->centres.column--;
    net->centres.row--;
    Pool pool = {0};
    const Status status = weave(&hull, &pool, mesh);
    list_free(&net->gaps);
    list_free(&hull.knots);
    list_free(&hull.faces);
    pool_free(&pool);
    return status;
}
