/* The surface that water runs over, its outlets, and each cell's receiver. The outlets are those
 * of flow/outlets.h, and closed lakes. */
#include "world/rivers/drainage.h"

#include "base/parallel.h"
#include "flow/network.h"
#include "flow/outlets.h"
#include "world/ice/ice.h"

enum { MOST_UNITS = 1024 }; /* of area, in a cell on the equator of a sphere */

/* Returns the marks of all its cells together. The sea's surface is at 0 m. */
static unsigned load_row(Drainage *d, int64_t y) {
    const WaterGround *g = &d->ground;
    const int64_t width = g->frame->width, at = y * width, row = lattice_at(&d->lattice, 0, y);
    uint8_t *restrict kind = d->lattice.kind + row, *restrict marks = d->marks + row;
    float *restrict bed = d->bed + row;
    const float *height = g->height + at;
    memset(kind, CELL_FREE, (size_t)width);
    if (g->land)
        memcpy(kind, g->land + at, (size_t)width);
    uint8_t all = 0;
    for (int64_t x = 0; x < width; x++) {
        bed[x] = kind[x] ? height[x] : 0;
        marks[x] = fabsf(height[x]) <= MAX_HEIGHT ? (kind[x] ? 0 : MARK_SEA) : MARK_VOID;
        all |= marks[x];
    }
    for (int64_t x = 0; g->dune_m && x < width; x++)
        bed[x] -= !marks[x] && g->dune_m[at + x] > 0 ? g->dune_m[at + x] : 0;
    for (int64_t x = 0; g->lake && g->lake_level && x < width; x++) {
        if (!g->lake[at + x] || marks[x] ||
            !(ground_has_lake(g, at + x) || ground_has_floor(g, at + x)))
            continue;
        bed[x] = ground_has_floor(g, at + x) ? height[x] : g->lake_level[at + x];
        marks[x] = MARK_GIVEN;
        kind[x] = g->lake[at + x] == LAKE_CLOSED ? 0 : CELL_FREE;
    }
    for (int64_t x = 0; g->course_m && x < width; x++)
        marks[x] |= g->course_m[at + x] > 0 ? MARK_DRAWN : 0;
    return all;
}

static Status open_voids(Drainage *d) {
    for (int64_t y = 0; y < d->lattice.height; y++)
        for (int64_t x = 0; x < d->lattice.width; x++) {
            const int64_t cell = lattice_at(&d->lattice, x, y);
            if (!(d->marks[cell] & MARK_VOID))
                continue;
            const float z = d->ground.height[y * d->lattice.width + x];
            if (!isnan(z))
                return FAIL("%s m at %s is not ground; if it marks no data, give it to graben "
                            "import as --nodata",
                            digits_of_float(z).text,
                            place_of(d->ground.frame, drainage_centre(d, cell)).text);
            outlets_open_void(&d->lattice, d->bed, x, y);
        }
    return OK;
}

/* A globe with no sea and no closed lake drains to its lowest cell, which is a basin's floor. */
static void mark_floor(Drainage *d) {
    for (int64_t y = 0; y < d->lattice.height; y++)
        for (int64_t x = 0, cell = lattice_at(&d->lattice, 0, y); x < d->lattice.width; x++, cell++)
            if (!drainage_is_free(d, cell))
                d->marks[cell] |= MARK_GIVEN;
}

Status drainage_load(Drainage *d, const WaterGround *ground, const WaterOptions *options) {
    const Frame *frame = ground->frame;
    d->ground = *ground;
    d->options = *options;
    if (frame_cells(frame) > UINT32_MAX)
        return FAIL("rivers are found on fewer than 2^32 cells; crop or resample the grid");
    TRY(lattice_of_frame(&d->lattice, frame, &d->pool));
    const int64_t units = frame->sphere ? min_i64(UINT32_MAX / frame_cells(frame), MOST_UNITS) : 1;
    d->unit_m2 = frame->cell_m * frame->cell_m / (double)units;
    d->bed = POOL_ARRAY(&d->pool, float, d->lattice.size);
    d->marks = POOL_ARRAY(&d->pool, uint8_t, d->lattice.size);
    TRY(pool_status(&d->pool));
    unsigned found = 0;
    PARALLEL_FOR_WITH(y, 0, frame->height, d->lattice.size, reduction(| : found))
        found |= load_row(d, y);
    if (found & MARK_VOID)
        TRY(open_voids(d));
    outlets_open_edges(&d->lattice, d->bed,
                       (Edges){.always = options->open_edges || !(found & MARK_SEA),
                               .held = d->marks,
                               .held_bits = MARK_GIVEN});
    if (frame_wraps(frame) && d->lattice.is_pole[0] && d->lattice.is_pole[1] &&
        !(found & (MARK_SEA | MARK_VOID)))
        mark_floor(d);
    lattice_finish(&d->lattice);
    return OK;
}

bool drainage_touches_ice(const Drainage *d, int64_t cell) {
    if (!d->ground.ice_m)
        return false;
    int64_t around[NEIGHBOURS];
    cells_around(d->ground.frame, drainage_on_map(d, cell), around);
    bool touches = false;
    for (int k = 0; k < NEIGHBOURS; k++)
        touches |= around[k] >= 0 && d->ground.ice_m[around[k]] > ICE_DEAD_M;
    return touches;
}

unsigned drainage_arms(const Drainage *d, int64_t cell) {
    return d->arms && !(d->marks[cell] & MARK_LAKE) ? d->arms[cell] : 0;
}

/* Water that would cross a diagonal step of an arm is turned into it, if it can fall there and is
 * no arm itself. Returns whether the way is clear. */
static bool clear_way(Drainage *d, int64_t cell, int k) {
    for (int side = -1; k % 2 && side <= 1; side += 2) {
        const int64_t other = drainage_step(d, cell, (k + side) & 7);
        if (!((d->receivers[other] | d->arms[other]) & 1U << ((k - 2 * side) & 7)))
            continue;
        if (d->arms[other] || !(d->surface[drainage_step(d, cell, k)] < d->surface[other]))
            return false;
        d->receivers[other] = (uint8_t)(1U << ((k - side) & 7));
    }
    return true;
}

static void find_arm_cells(const Drainage *d, int64_t y, List *cells) {
    const uint8_t *given = d->ground.distributary + y * d->lattice.width;
    for (int64_t x = d->lattice.spans[y].first; x < d->lattice.spans[y].end; x++)
        if (given[x] && drainage_is_free(d, lattice_at(&d->lattice, x, y)))
            LIST_PUSH(cells, int64_t, lattice_at(&d->lattice, x, y));
}

/* Only steps that fall are taken, so no arm can close a loop. */
static Status follow_arms(Drainage *d) {
    List *rows = POOL_ARRAY(&d->pool, List, d->lattice.height);
    d->arms = POOL_ARRAY(&d->pool, uint8_t, d->lattice.size);
    TRY(pool_status(&d->pool));
    memory_expect_sparse(d->arms, d->lattice.size);
    PARALLEL_FOR(y, 0, d->lattice.height, d->lattice.size)
        find_arm_cells(d, y, &rows[y]);
    TRY(list_gather(&d->arm_cells, rows, d->lattice.height, sizeof(int64_t)));
    for (int64_t i = 0; i < d->arm_cells.count; i++) {
        const int64_t cell = ((const int64_t *)d->arm_cells.items)[i];
        const unsigned given = d->ground.distributary[drainage_on_map(d, cell)];
        unsigned arms = 0;
        for (int k = 0; k < NEIGHBOURS; k++)
            if (given >> k & 1 && d->surface[drainage_step(d, cell, k)] < d->surface[cell] &&
                clear_way(d, cell, k))
                arms |= 1U << k;
        d->level_arms += arms != given && !drainage_touches_ice(d, cell); /* which buries deltas */
        d->arms[cell] = (uint8_t)arms;
        if (arms)
            d->receivers[cell] = (uint8_t)(arms & -arms);
    }
    return OK;
}

/* A drawn river that runs along a lake, or starts on its shore, is no higher than the water by more
 * than rounding. It keeps to its line wherever that falls. */
static void follow_shore_courses(const Drainage *d, int64_t y) {
    const Span row = lattice_row(&d->lattice, y);
    for (int64_t cell = row.first; cell < row.end; cell++) {
        if ((d->marks[cell] & (MARK_DRAWN | MARK_GIVEN)) != MARK_DRAWN || !d->receivers[cell] ||
            !(d->marks[drainage_step(d, cell, __builtin_ctz(d->receivers[cell]))] & MARK_GIVEN))
            continue;
        float nearest_m = d->ground.course_m[drainage_on_map(d, cell)];
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t next = drainage_step(d, cell, k);
            if (d->marks[next] & MARK_DRAWN && d->surface[next] < d->surface[cell] &&
                d->ground.course_m[drainage_on_map(d, next)] < nearest_m) {
                nearest_m = d->ground.course_m[drainage_on_map(d, next)];
                d->receivers[cell] = (uint8_t)(1U << k);
            }
        }
    }
}

Status drainage_link(Drainage *d) {
    const Frame *frame = d->ground.frame;
    d->surface = POOL_ARRAY(&d->pool, float, d->lattice.size);
    d->receivers = POOL_ARRAY(&d->pool, uint8_t, d->lattice.size);
    d->label = POOL_ARRAY(&d->pool, uint32_t, d->lattice.size);
    TRY(pool_status(&d->pool));
    Network network = {.lattice = &d->lattice,
                       .receivers = d->receivers,
                       .order = d->label,
                       .column = frame->column,
                       .row = frame->row};
    TRY(network_fill_and_link(&network, d->bed, d->surface, true));
    for (int64_t y = 0; d->ground.course_m && y < d->lattice.height; y++)
        follow_shore_courses(d, y);
    return d->ground.distributary ? follow_arms(d) : OK;
}

void drainage_finish(Drainage *d, float *basin) {
    pool_drop(&d->pool, d->surface);
    pool_drop(&d->pool, d->area);
    pool_drop(&d->pool, d->flow);
    pool_drop(&d->pool, d->receivers);
    pool_drop(&d->pool, d->scratch);
    PARALLEL_FOR(y, 0, d->lattice.height, d->lattice.size) {
        const int64_t row = lattice_at(&d->lattice, 0, y);
        for (int64_t x = 0; x < d->lattice.width; x++) {
            const uint8_t marks = d->marks[row + x];
            if (!(marks & MARK_SEA))
                basin[y * d->lattice.width + x] =
                    marks & MARK_VOID ? NAN : (float)drainage_basin(d, row + x);
        }
    }
    pool_drop(&d->pool, d->label);
    pool_drop(&d->pool, d->pan);
}

void drainage_free(Drainage *d) {
    list_free(&d->ponds);
    list_free(&d->pans);
    list_free(&d->pond_cells);
    list_free(&d->arm_cells);
    pool_free(&d->pool);
    *d = (Drainage){0};
}
