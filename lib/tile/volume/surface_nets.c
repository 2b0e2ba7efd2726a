#include "tile/volume/surface_nets.h"

#include "base/hash.h"
#include "formats/color.h"

#define STONE 0x857b6e /* a rock's own colour is a map's, and too gay for a wall */
#define STONE_SHARE 0.68F
#define SILT 0x6f5f49
#define BURIED_M 0.125 /* the least that a roof keeps under the heightfield */
#define UNCUT_M 0.3    /* air this near the heightfield was not dug, so the ground's colour holds */

static NetVertex corner_of(NetVertex cube, int corner) {
    return (NetVertex){
        {cube.at[0] + (corner & 1), cube.at[1] + (corner >> 1 & 1), cube.at[2] + (corner >> 2)}};
}

static int count_holes(const Net *net, NetVertex cube) {
    const uint8_t *hole = net->holes + net_quad(net, cube), *below = hole + net->centres.width;
    return !!hole[0] + !!hole[1] + !!below[0] + !!below[1];
}

bool net_is_on_rim(const Net *net, NetVertex cube) {
    if (count_holes(net, cube) % 4 == 0 || isnan(net->posts_m[net_quad(net, cube)]))
        return false;
    for (int corner = 0; corner < 8; corner++) {
        const Gap *gap = net_air(net, corner_of(cube, corner));
        if (gap && gap->roof == SKY)
            return true;
    }
    return false;
}

/* How far from a sample in the air toward one beside it in the rock the surface lies. A floor or a
 * roof that runs on into the next column is a slope. Else it is a wall: upright if it was built,
 * and if not, bellied by the height of the air, which tapers toward the true wall. */
static double reach_sideways(const Net *net, NetVertex air, NetVertex rock, bool *is_upright) {
    const Gap *own = net_air(net, air);
    const Shaft shaft = net->shafts[net_quad(net, rock)];
    const double height = net_height(net, air), quad = net->centres.step_m * COLUMN_STEPS_PER_M;
    const bool is_built = own->material == net->masonry;
    const Gap *above = NULL, *below = NULL;
    for (int i = shaft.count - 1; i >= 0; i--) {
        const Gap *gap = (const Gap *)net->gaps.items + shaft.first + i;
        above = gap->floor > height && gap->floor < own->roof ? gap : above;
        below = !below && gap->roof < height && gap->roof > own->floor ? gap : below;
    }
    const double rise = above ? (double)above->floor - own->floor : INFINITY;
    const double fall = below && own->roof != SKY ? (double)own->roof - below->roof : INFINITY;
    *is_upright = is_built && fmin(rise, fall) > 0.55 * quad;
    if (*is_upright || (own->roof == SKY && !above))
        return 0.5;
    if (isfinite(fmin(rise, fall)))
        return rise <= fall ? (height - own->floor) / rise : (own->roof - height) / fall;
    const double half = (own->roof - own->floor) / 2.0, out = (height - own->floor) / half - 1;
    return 0.1 + 0.75 * sqrt(1 - out * out) * fmin(half / quad, 1);
}

typedef struct {
    double sum[3], count;
} Mean;

typedef struct {
    Mean slopes, walls;
    bool is_pinned[3];
    int floors, uncut;
    NetVertex rock, air;
} Crossings;

static void cross_edge(const Net *net, NetVertex cube, int corner, int axis, Crossings *all) {
    const NetVertex ends[] = {corner_of(cube, corner), corner_of(cube, corner | 1 << axis)};
    const Gap *gaps[] = {net_air(net, ends[0]), net_air(net, ends[1])};
    if (!gaps[0] == !gaps[1])
        return;
    const int air = !gaps[0];
    const Gap *gap = gaps[air];
    bool is_upright = false;
    double reach =
        axis == 1 ? fabs((air ? gap->floor : gap->roof) - net_height(net, ends[air])) / net->layer
                  : reach_sideways(net, ends[air], ends[!air], &is_upright);
    Mean *mean = is_upright ? &all->walls : &all->slopes;
    for (int k = 0; k < 3; k++)
        mean->sum[k] += k == axis ? (air ? 1 - reach : reach) : corner >> k & 1;
    mean->count++;
    all->is_pinned[axis] |= is_upright;
    all->floors += axis == 1 && air && gap->material != net->masonry;
    all->uncut += gap->roof == SKY && net_height(net, ends[air]) / COLUMN_STEPS_PER_M >
                                          net->ground_m[net_quad(net, ends[air])] - UNCUT_M;
    all->rock = ends[!air];
    all->air = ends[air];
}

static Color color_of_rock(Net *net, const Crossings *all) {
    const int32_t height = all->rock.at[1] * net->layer;
    const Cell cell = net_cell(net, all->rock);
    int material = net_air(net, all->air)->material;
    const Column *column = material == net->masonry ? NULL : probe_column(&net->probe, cell);
    for (int i = 0; column && i < column->count && column->slabs[i].foot <= height; i++)
        material = slab_material_at(net->probe.pile, column, &column->slabs[i], height);
    const Pile *pile = underground_pile(net->probe.underground);
    Color color = color_mix(color_hex(pile->labels[material].rgb), color_hex(STONE),
                            material < pile->bedded ? STONE_SHARE : 0);
    color = color_mix(color, color_hex(SILT), 0.2F * (float)all->floors);
    const Frame *frame = mosaic_frame(underground_mosaic(net->probe.underground));
    const float stain =
        hash_unit(hash_at((uint32_t)all->rock.at[1],
                          (int32_t)wrap_i64(cell.east, frame->world_width), (int32_t)cell.north));
    return color_mix(color, color_hex(0), 0.1F * stain);
}

MeshVertex net_vertex(Net *net, NetVertex cube) {
    const int64_t post = net_quad(net, cube);
    const bool is_on_rim = net_is_on_rim(net, cube);
    Crossings all = {0};
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++)
            if (!(corner >> axis & 1))
                cross_edge(net, cube, corner, axis, &all);
    const Mean *mean = all.slopes.count > 0 ? &all.slopes : &all.walls;
    double at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = all.is_pinned[axis] || is_on_rim ? 0.5 : mean->sum[axis] / mean->count;
    double up_m = (net_height(net, cube) + at[1] * net->layer) / COLUMN_STEPS_PER_M;
    if (count_holes(net, cube) < 4)
        up_m = is_on_rim ? net->posts_m[post] : fmin(up_m, net->posts_m[post] - BURIED_M);
    MeshVertex vertex = {0};
    vertex.position[1] = (float)(floor(up_m / net->step_m + 0.5) * net->step_m);
    for (int axis = 0; axis < 3; axis += 2)
        vertex.position[axis] =
            (float)((cube.at[axis] + 1 - NET_MARGIN) * net->centres.step_m +
                    floor((at[axis] - 0.5) * net->centres.step_m / net->step_m + 0.5) *
                        net->step_m);
    if (net->colors && (is_on_rim || 2 * all.uncut > all.slopes.count + all.walls.count))
        memcpy(vertex.rgb, net->colors[post], sizeof vertex.rgb);
    else
        color_write(color_of_rock(net, &all), vertex.rgb);
    return vertex;
}
