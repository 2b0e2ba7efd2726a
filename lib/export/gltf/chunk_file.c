#include "export/gltf/chunk_file.h"

#include "draw/map/styles.h"
#include "export/gltf/props.h"
#include "formats/picture.h"

/* So many that 16-bit indices still do, and a picture with this many pixels for each quad. */
enum { OVERVIEW_VERTICES = 60000, OVERVIEW_MOST_QUADS = 512, OVERVIEW_PIXELS = 4 };

static void hold_mesh(const Mesh *mesh, const double origin_m[3], double bounds_m[6]) {
    const MeshVertex *vertices = mesh->vertices.items;
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (int64_t i = 0; i < mesh->vertices.count; i++) {
            low = min_f(low, vertices[i].position[axis]);
            high = max_f(high, vertices[i].position[axis]);
        }
        bounds_m[axis] = fmin(bounds_m[axis], origin_m[axis] + low);
        bounds_m[3 + axis] = fmax(bounds_m[3 + axis], origin_m[axis] + high);
    }
}

/* Water may lie far above a deep sea's floor, so it counts from its own lowest point. */
static double rebase(Mesh *mesh, int axis) {
    MeshVertex *vertices = mesh->vertices.items;
    float low = INFINITY;
    for (int64_t i = 0; i < mesh->vertices.count; i++)
        low = min_f(low, vertices[i].position[axis]);
    for (int64_t i = 0; i < mesh->vertices.count; i++)
        vertices[i].position[axis] -= low;
    return mesh->vertices.count ? low : 0;
}

/* Their walls bulge past the chunk's sides. Cavities too deep for 16 bits keep their floats. */
static Status add_cavities(Glb *glb, Mesh *mesh, const double corner_m[3], double step_m,
                           ChunkFile *file) {
    GlbNode node = {.name = "cavities"};
    double own_m[6] = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (int axis = 0; axis < 3; axis++)
        node.origin_m[axis] = corner_m[axis] + rebase(mesh, axis);
    hold_mesh(mesh, node.origin_m, own_m);
    hold_mesh(mesh, node.origin_m, file->bounds_m);
    node.step_m = own_m[4] - own_m[1] <= UINT16_MAX * step_m ? step_m : 0;
    file->triangles += mesh->indices.count / 3;
    return glb_add_simple(glb, &node, mesh, GLB_MATT);
}

/* Material M has channel M % 4 of set M / 4 in every chunk, so that one shader serves them all. */
static Status weigh(const Mix *mixes, double quad_m, Pool *pool, GlbPart *part) {
    const MeshVertex *vertices = part->mesh->vertices.items;
    const int64_t count = part->mesh->vertices.count;
    for (int64_t i = 0; i < CHUNK_POSTS * MIX_SLOTS; i++)
        part->weight_sets =
            (int)max_i64(part->weight_sets, mixes[i / MIX_SLOTS].material[i % MIX_SLOTS] / 4 + 1);
    uint8_t *weights = pool_take(pool, count * part->weight_sets, 4);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < count; i++) {
        const float *at = vertices[i].position;
        const Mix *mix = &mixes[(int64_t)(at[2] / quad_m) * CHUNK_SIDE + (int64_t)(at[0] / quad_m)];
        for (int slot = 0; slot < MIX_SLOTS; slot++)
            weights[4 * (mix->material[slot] / 4 * count + i) + mix->material[slot] % 4] +=
                mix->weight[slot];
    }
    part->weights = weights;
    return OK;
}

/* A plain file's surfaces have UVs over the chunk, and its ground and skirt have weights. */
static Status add_surface(Glb *glb, const GlbNode *node, const Mesh *mesh, bool is_water,
                          double chunk_m, const Mix *mixes) {
    if (!mesh->indices.count)
        return mesh_status(mesh);
    const float reach_m = glb->packed ? 0 : (float)chunk_m;
    GlbPart part = {mesh, glb_material(glb, is_water ? GLB_WATER : GLB_MATT), !is_water,
                    .picture_m = {0, 0, reach_m, reach_m}};
    Pool pool = {0};
    Status status = mixes && !is_water ? weigh(mixes, chunk_m / CHUNK_QUADS, &pool, &part) : OK;
    status = status.failed ? status : glb_add(glb, node, &part, 1);
    pool_free(&pool);
    return status;
}

static Status add_nodes(Glb *glb, const Chunk *chunk, int level, const ChunkContents *contents,
                        Mesh meshes[3], ChunkFile *file) {
    static const char *const NAMES[] = {"ground", "skirt", "water"};
    const double chunk_m = chunk->plan.chunk_m, step_m = chunk_step_m(&chunk->plan);
    const double corner_m[] = {(double)chunk->x * chunk_m, 0, (double)(-chunk->y - 1) * chunk_m};
    if (glb->packed && chunk->high_m - chunk->base_m > UINT16_MAX * step_m)
        return FAIL("the ground rises %.0f m in the chunk at east %g, north %g, and with its skirt "
                    "a packed chunk holds %.0f m; give a larger --chunk-m, or --plain",
                    chunk->high_m - chunk->low_m, corner_m[0], (double)chunk->y * chunk_m,
                    UINT16_MAX * step_m);
    TRY(chunk_ground(chunk, level, &meshes[0], &meshes[1]));
    TRY(chunk_water(chunk, &meshes[2]));
    for (int i = 0; i < COUNT_OF(NAMES); i++) {
        const bool is_water = i == 2;
        const double base_m = chunk->base_m + (is_water ? rebase(&meshes[i], 1) : 0);
        const GlbNode node = {
            .name = NAMES[i], .origin_m = {corner_m[0], base_m, corner_m[2]}, .step_m = step_m};
        TRY(add_surface(glb, &node, &meshes[i], is_water, chunk_m, contents->mixes));
        hold_mesh(&meshes[i], node.origin_m, file->bounds_m);
        file->triangles += meshes[i].indices.count / 3;
    }
    if (contents->cavities && level == 0)
        TRY(add_cavities(glb, contents->cavities, corner_m, step_m, file));
    TRY(props_add(glb, contents->kinds, contents->items, contents->item_count, corner_m,
                  file->bounds_m));
    return glb->nodes.count ? glb_finish(glb, &file->bytes) : OK;
}

Status chunk_encode(const Chunk *chunk, int level, const ChunkContents *contents, ChunkFile *file) {
    *file =
        (ChunkFile){.error_m = chunk_error_m(chunk->height, level),
                    .bounds_m = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    Glb glb = {.packed = contents->packed};
    Mesh meshes[3] = {0};
    const Status status = add_nodes(&glb, chunk, level, contents, meshes, file);
    for (int i = 0; i < COUNT_OF(meshes); i++)
        mesh_free(&meshes[i]);
    glb_free(&glb);
    return status;
}

static Status paint_overview(Mosaic *ground, MapRaster *patch, double land_top_m, Pool *pool,
                             Text *png) {
    Picture picture = {
        .width = patch->frame.width, .height = patch->frame.height, .channels = 3, .bits = 8};
    picture.pixels = POOL_ARRAY(pool, uint8_t, 3 * frame_cells(&patch->frame));
    TRY(patch_read(ground, PATCH_GROUND, pool, patch));
    /* A little light is painted in, for the valleys that are too small for the mesh. */
    paint_style(patch, (Look){STYLE_SATELLITE, land_top_m, 0.5}, picture.pixels);
    return picture_encode(&picture, png);
}

/* The sea is a level part of the mesh, since not every viewer sorts clear surfaces well. */
static Status add_overview_row(Mosaic *ground, const MapRaster *patch, int64_t across,
                               double south_m, Mesh *mesh) {
    const double quad_m = patch->frame.cell_m * (double)patch->frame.width / (double)across;
    const Posts posts = {patch->west_m, patch->north_m - south_m, quad_m, 0, 0, across + 1, 1};
    float heights[OVERVIEW_MOST_QUADS + 1], normals[OVERVIEW_MOST_QUADS + 1][3];
    TRY(mosaic_values(ground, "height", posts, heights));
    TRY(mosaic_normals(ground, posts, quad_m, normals[0]));
    for (int64_t x = 0; x <= across; x++) {
        const double east_m = (double)x * quad_m;
        const Vec2 spot = {fmin(east_m / patch->frame.cell_m, (double)patch->frame.width - 1),
                           fmin(south_m / patch->row_m, (double)patch->frame.height - 1)};
        MeshVertex vertex = {.position = {(float)east_m, heights[x], (float)south_m},
                             .normal = {0, 1, 0}};
        if (heights[x] <= 0 && patch->sea[patch_pixel(patch, spot)])
            vertex.position[1] = 0;
        else if (!isnan(heights[x]))
            memcpy(vertex.normal, (float[]){normals[x][0], normals[x][2], 0 - normals[x][1]},
                   sizeof vertex.normal);
        mesh_vertex(mesh, vertex);
    }
    return OK;
}

static Status shape_overview(Mosaic *ground, const MapRaster *patch, const double window_m[4],
                             Mesh *mesh) {
    const int64_t across = ceil_div(patch->frame.width, OVERVIEW_PIXELS);
    const int64_t down = ceil_div(patch->frame.height, OVERVIEW_PIXELS);
    for (int64_t y = 0; y <= down; y++)
        TRY(add_overview_row(ground, patch, across, (double)y * window_m[3] / (double)down, mesh));
    TRY(mesh_status(mesh));
    MeshVertex *vertices = mesh->vertices.items;
    for (int64_t i = 0; vertices && i < across * down; i++) {
        const uint32_t above = (uint32_t)(i + i / across), below = above + (uint32_t)across + 1;
        const float falls = vertices[above].position[1] - vertices[below + 1].position[1];
        const float rises = vertices[above + 1].position[1] - vertices[below].position[1];
        if (!isnan(falls + rises))
            mesh_quad(mesh, (uint32_t[]){above, above + 1, below, below + 1},
                      fabsf(falls) <= fabsf(rises));
    }
    for (int64_t i = 0; vertices && i < mesh->vertices.count; i++)
        if (isnan(vertices[i].position[1]))
            vertices[i].position[1] = 0;
    return mesh->indices.count ? mesh_status(mesh) : FAIL("too little of the ground has heights");
}

Status overview_encode(Mosaic *ground, const double window_m[4], double land_top_m, Text *file) {
    const Frame *frame = mosaic_frame(ground);
    const double long_m = fmax(window_m[2], window_m[3]), short_m = fmin(window_m[2], window_m[3]);
    const double quads = fmin(fmin(sqrt(OVERVIEW_VERTICES * long_m / short_m), OVERVIEW_MOST_QUADS),
                              ceil(long_m / frame->cell_m));
    MapRaster patch = patch_over(frame, window_m, OVERVIEW_PIXELS * (int64_t)quads);
    Pool pool = {0};
    Text png = {0};
    Mesh mesh = {0};
    Glb glb = {.png = &png};
    const GlbNode node = {"world", .origin_m = {patch.west_m, 0, -patch.north_m}};
    const GlbPart part = {&mesh, glb_material(&glb, GLB_PICTURED),
                          .picture_m = {0, 0, (float)window_m[2], (float)window_m[3]}};
    Status status = paint_overview(ground, &patch, land_top_m, &pool, &png);
    status = status.failed ? status : shape_overview(ground, &patch, window_m, &mesh);
    status = status.failed ? status : glb_add(&glb, &node, &part, 1);
    status = status.failed ? status : glb_finish(&glb, file);
    glb_free(&glb);
    mesh_free(&mesh);
    list_free(&png);
    pool_free(&pool);
    return status;
}
