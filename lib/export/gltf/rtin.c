#include "export/gltf/rtin.h"

#include "base/numeric.h"
#include "base/parallel.h"

/* Beside another surface, the error allowed shrinks to this share. */
#define STRICTEST 0.125F

typedef struct {
    int64_t x, y;
} Post;

/* Anticlockwise from above. The long side joins the first two. */
typedef struct {
    Post a, b, c;
} Triangle;

static int64_t last_column(const Rtin *rtin) {
    return rtin->columns * RTIN_PIECE;
}

static int64_t last_row(const Rtin *rtin) {
    return rtin->rows * RTIN_PIECE;
}

static bool is_inside(const Rtin *rtin, int64_t x, int64_t y) {
    return x >= 0 && y >= 0 && x <= last_column(rtin) && y <= last_row(rtin);
}

static float height_at(const Rtin *rtin, int64_t x, int64_t y) {
    return is_inside(rtin, x, y) ? rtin->height[y * rtin->stride + x] : NAN;
}

Status rtin_make(int64_t width, int64_t height, Pool *pool, Rtin *rtin) {
    *rtin = (Rtin){.columns = ceil_div(width, RTIN_PIECE), .rows = ceil_div(height, RTIN_PIECE)};
    rtin->stride = last_column(rtin) + 1;
    const int64_t posts = rtin->stride * (last_row(rtin) + 1);
    rtin->height = POOL_ARRAY(pool, float, posts);
    rtin->has_quad = POOL_ARRAY(pool, uint8_t, posts);
    rtin->is_vertex = POOL_ARRAY(pool, uint8_t, posts);
    TRY(pool_status(pool));
    memory_set(rtin->height, 0xff, posts * (int64_t)sizeof(float)); /* a NaN */
    return OK;
}

static bool is_on_rim(const Rtin *rtin, int64_t x, int64_t y) {
    const uint8_t *quad = rtin->has_quad + y * rtin->stride + x;
    const int count = quad[0] + (x && quad[-1]) + (y && quad[-rtin->stride]) +
                      (x && y && quad[-rtin->stride - 1]);
    return count % 4;
}

int64_t rtin_rim(const Rtin *rtin) {
    int64_t count = 0;
    PARALLEL_FOR_WITH(y, 0, last_row(rtin) + 1, rtin->stride * last_row(rtin), reduction(+ : count))
        for (int64_t x = 0; x < rtin->stride; x++)
            count += is_on_rim(rtin, x, y);
    return count;
}

/* Whether the square of that side is cut from north-west to south-east. */
static bool is_falling(int64_t x, int64_t y, int64_t side) {
    return (x / side + y / side) % 2 == 0;
}

/* Whether any post strays from the two triangles whose long side runs `along` each way from `at`.
 */
static bool strays(const Rtin *rtin, Post at, Post along, float error_m) {
    const float first = height_at(rtin, at.x - along.x, at.y - along.y);
    const float last = height_at(rtin, at.x + along.x, at.y + along.y);
    if (isnan(first + last))
        return false;
    const int64_t reach = max_i64(along.x, along.y);
    const float middle = (first + last) / 2, rise = (last - first) / 2;
    const float left = height_at(rtin, at.x - along.y, at.y + along.x) - middle;
    const float right = middle - height_at(rtin, at.x + along.y, at.y - along.x);
    const float length = (float)(along.x * along.x + along.y * along.y);
    const float east = (float)along.x / length, south = (float)along.y / length;
    const int64_t bottom = min_i64(reach, last_row(rtin) - at.y);
    for (int64_t dy = -min_i64(reach, at.y); dy <= bottom; dy++) {
        const int64_t half = along.x && along.y ? reach : reach - max_i64(dy, -dy);
        const int64_t row = (at.y + dy) * rtin->stride + at.x;
        const int end = (int)min_i64(half, last_column(rtin) - at.x);
        int found = 0;
        for (int dx = (int)-min_i64(half, at.x); dx <= end; dx++) {
            const float u = (float)dx * east + (float)dy * south;
            const float v = (float)dy * east - (float)dx * south;
            const float here = rtin->height[row + dx];
            const float side = v > 0 ? v * left : v < 0 ? v * right : 0;
            const float off = fabsf(middle + u * rise + side - here);
            const float gap = fabsf(rtin->across[row + dx] - here);
            found |= (off > error_m) | ((off > gap / 2) & (off > STRICTEST * error_m));
        }
        if (found)
            return true;
    }
    return false;
}

/* A post is needed if one is that splits any of the four triangles that it would make. */
static bool has_children(const Rtin *rtin, Post at, Post along) {
    Post step = {(along.x - along.y) / 2, (along.x + along.y) / 2};
    for (int turn = 0; turn < 4 && (step.x || step.y); turn++, step = (Post){-step.y, step.x})
        if (is_inside(rtin, at.x + step.x, at.y + step.y) &&
            rtin->is_vertex[(at.y + step.y) * rtin->stride + at.x + step.x])
            return true;
    return false;
}

/* The posts at the centres of the squares of side 2 * half, or else at the middles of their sides.
 */
static int64_t fit_level(Rtin *rtin, int64_t half, bool centres, float error_m) {
    int64_t count = 0;
    PARALLEL_FOR_WITH(line, 0, last_row(rtin) / half + 1, rtin->stride * last_row(rtin),
                      reduction(+ : count)) {
        const int64_t y = line * half;
        const bool is_between = line % 2;
        if (centres && !is_between)
            continue;
        for (int64_t x = centres || !is_between ? half : 0; x < rtin->stride; x += 2 * half) {
            const Post at = {x, y};
            const Post along = centres ? (Post){is_falling(x, y, 2 * half) ? half : -half, half}
                               : is_between ? (Post){0, half}
                                            : (Post){half, 0};
            count += rtin->is_vertex[y * rtin->stride + x] = is_on_rim(rtin, x, y) ||
                                                             has_children(rtin, at, along) ||
                                                             strays(rtin, at, along, error_m);
        }
    }
    return count;
}

bool rtin_fit(Rtin *rtin, float error_m, int64_t most_vertices) {
    int64_t count = 0;
    for (int64_t half = 1; half < RTIN_PIECE && count <= most_vertices; half *= 2)
        for (int centres = 0; centres < 2 && count <= most_vertices; centres++)
            count += fit_level(rtin, half, centres, error_m);
    return count <= most_vertices;
}

static Triangle root_of(const Rtin *rtin, int64_t piece, int which) {
    const int64_t x = piece % rtin->columns * RTIN_PIECE, y = piece / rtin->columns * RTIN_PIECE;
    const Post corners[] = {
        {x, y}, {x, y + RTIN_PIECE}, {x + RTIN_PIECE, y + RTIN_PIECE}, {x + RTIN_PIECE, y}};
    const int first = 2 * which + !is_falling(x, y, RTIN_PIECE);
    return (Triangle){corners[first], corners[(first + 2) % 4], corners[(first + 3) % 4]};
}

static bool halve(const Rtin *rtin, Triangle whole, Triangle halves[2]) {
    const Post twice = {whole.a.x + whole.b.x, whole.a.y + whole.b.y};
    const Post middle = {twice.x / 2, twice.y / 2};
    halves[0] = (Triangle){whole.c, whole.a, middle};
    halves[1] = (Triangle){whole.b, whole.c, middle};
    return twice.x % 2 == 0 && rtin->is_vertex[middle.y * rtin->stride + middle.x];
}

static bool is_there(const Rtin *rtin, Triangle leaf) {
    return rtin->has_quad[(leaf.a.y + leaf.b.y + leaf.c.y) / 3 * rtin->stride +
                          (leaf.a.x + leaf.b.x + leaf.c.x) / 3];
}

/* A quad that has all four corners for vertices may be cut either way. The better cut joins corners
 * that are wet, as along a brook, and failing that is the more level. */
static bool recut(const Rtin *rtin, Triangle *half) {
    const Post a = half->a, b = half->b, c = half->c, far = {a.x + b.x - c.x, a.y + b.y - c.y};
    if ((a.x + b.x) % 2 == 0 || !rtin->is_vertex[far.y * rtin->stride + far.x])
        return false;
    const Post corners[] = {a, b, c, far};
    float z[4];
    int gain = 0;
    for (int i = 0; i < 4; i++) {
        z[i] = height_at(rtin, corners[i].x, corners[i].y);
        const float other = rtin->across[corners[i].y * rtin->stride + corners[i].x];
        gain += (i < 2 ? -1 : 1) * (rtin->is_water ? z[i] > other : z[i] < other);
    }
    const bool is_better = gain * gain == 4 ? gain > 0 : fabsf(z[2] - z[3]) < fabsf(z[0] - z[1]);
    if (is_better)
        *half = (Triangle){far, c, a};
    return is_better;
}

/* `numbers` are one more than the index of each of the piece's posts; 0 until it is used. */
static void add_leaf(const Rtin *rtin, Triangle leaf, Post first, uint32_t *numbers, Mesh *mesh) {
    recut(rtin, &leaf);
    const Post corners[] = {leaf.a, leaf.b, leaf.c};
    for (int i = 0; i < 3; i++) {
        const Post at = corners[i];
        uint32_t *number = &numbers[(at.y - first.y) * (RTIN_PIECE + 1) + at.x - first.x];
        if (!*number)
            *number = 1 + mesh_vertex(mesh, (MeshVertex){.position = {(float)at.x,
                                                                      height_at(rtin, at.x, at.y),
                                                                      (float)at.y}});
        LIST_PUSH(&mesh->indices, uint32_t, *number - 1);
    }
}

Status rtin_mesh(const Rtin *rtin, int64_t piece, Mesh *mesh) {
    Pool pool = {0};
    uint32_t *numbers = POOL_ARRAY(&pool, uint32_t, (int64_t)(RTIN_PIECE + 1) * (RTIN_PIECE + 1));
    TRY(pool_status(&pool));
    const Post first = {piece % rtin->columns * RTIN_PIECE, piece / rtin->columns * RTIN_PIECE};
    Triangle stack[32] = {root_of(rtin, piece, 0), root_of(rtin, piece, 1)};
    for (int depth = 2; depth;) {
        const Triangle top = stack[--depth];
        if (halve(rtin, top, stack + depth))
            depth += 2;
        else if (is_there(rtin, top))
            add_leaf(rtin, top, first, numbers, mesh);
    }
    pool_free(&pool);
    return mesh_status(mesh);
}

/* Twice the area of a triangle that has a place for its third corner. */
static double area_to(Post a, Post b, double x, double y) {
    return (double)(b.y - a.y) * (x - (double)a.x) - (double)(b.x - a.x) * (y - (double)a.y);
}

float rtin_height(const Rtin *rtin, double x, double y) {
    const int64_t piece = clamp_i64((int64_t)y / RTIN_PIECE, 0, rtin->rows - 1) * rtin->columns +
                          clamp_i64((int64_t)x / RTIN_PIECE, 0, rtin->columns - 1);
    Triangle in = root_of(rtin, piece, 0), halves[2];
    if (area_to(in.a, in.b, x, y) < 0)
        in = root_of(rtin, piece, 1);
    while (halve(rtin, in, halves))
        in = halves[area_to(halves[0].c, in.c, x, y) < 0];
    const Post was_last = in.b;
    if (recut(rtin, &in) && area_to(in.a, in.b, x, y) < 0)
        in = (Triangle){in.b, in.a, was_last};
    const double a = area_to(in.b, in.c, x, y), b = area_to(in.c, in.a, x, y),
                 c = area_to(in.a, in.b, x, y);
    const double sum = a * height_at(rtin, in.a.x, in.a.y) + b * height_at(rtin, in.b.x, in.b.y) +
                       c * height_at(rtin, in.c.x, in.c.y);
    return is_there(rtin, in) ? (float)(sum / (a + b + c)) : NAN;
}
