/* From a solved level back to the map. */
#include "world/solver/level.h"

#include "base/parallel.h"
#include "field/regrid.h"

/* Each finer level adds the hillslopes that it can resolve, and so this much mean height. */
#define GAIN_PER_LEVEL 1.065
#define LEAST_DRAFT_HEIGHT_M 0.01F /* for shores, which a coarse level takes for sea */

enum { TAPS = 4 };

Status level_store(const Level *level) {
    const SolveData *data = level->problem->data;
    const Landmass *mass = level->mass;
    const float cell_m2 = (float)(data->frame->cell_m * data->frame->cell_m);
    int unbounded = 0;
    PARALLEL_FOR_WITH(run, 0, mass->run_count, mass->cells, reduction(| : unbounded)) {
        const RunStart at = level_place(level, &mass->runs[run]);
        for (int64_t i = 0; i < mass->runs[run].length; i++) {
            data->height_m[at.map + i] = level->height[at.cell + i];
            data->discharge_m3_yr[at.map + i] =
                cell_m2 * flow_cells(level->network.flow[at.cell + i]);
            unbounded |= !(level->height[at.cell + i] <= MAX_HEIGHT);
        }
    }
    return unbounded ? FAIL("the land rises past %g m, since next to nothing erodes it; raise --k "
                            "or the erodibility, or drop --plain",
                            MAX_HEIGHT)
                     : OK;
}

/* Up to PIECE cells of one row, and the coarse columns that their cubics read, at that row. */
typedef struct {
    int32_t west[PIECE]; /* the first of a cell's four columns */
    float east[PIECE];   /* and its place between the middle two */
    float heights_m[PIECE + TAPS];
    float nearest_m[PIECE + TAPS], discharge_m3_yr[PIECE + TAPS];
} Piece;

static void load_columns(const Level *coarse, Position y, int64_t first, int64_t count,
                         Piece *piece) {
    const Lattice *from = &coarse->lattice;
    const float cell_m2 = coarse->law.cell_m * coarse->law.cell_m, *z = coarse->height;
    int64_t rows[TAPS];
    for (int j = 0; j < TAPS; j++)
        rows[j] = lattice_at(from, 0, clamp_i64(y.index + j - 1, 0, from->height - 1));
    const int64_t nearest = rows[y.fraction < 0.5F ? 1 : 2];
    for (int64_t i = 0; i < count; i++) {
        const int64_t x = extend_i64(first + i, from->width, from->wrap);
        piece->heights_m[i] =
            cubic(z[rows[0] + x], z[rows[1] + x], z[rows[2] + x], z[rows[3] + x], y.fraction);
        piece->nearest_m[i] = z[nearest + x];
        piece->discharge_m3_yr[i] =
            cell_m2 * max_f(flow_cells(coarse->network.flow[nearest + x]), 1);
    }
}

SIMD_KERNEL(enlarge_piece,
            (const Piece *piece, float gain, int32_t count, float *height_m,
             float *discharge_m3_yr),
            (piece, gain, count, height_m, discharge_m3_yr)) {
    const float *z = piece->heights_m;
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const int32_t west = piece->west[i], nearest = west + 1 + (piece->east[i] >= 0.5F);
        const float height = cubic(z[west], z[west + 1], z[west + 2], z[west + 3], piece->east[i]);
        height_m[i] =
            piece->nearest_m[nearest] < 0 ? height : max_f(gain * height, LEAST_DRAFT_HEIGHT_M);
        discharge_m3_yr[i] = piece->discharge_m3_yr[nearest];
    }
}

/* `columns` are those of the landmass's box, among the coarse ones. */
static void enlarge_run(const Level *level, const Level *coarse, float gain,
                        const Position *columns, const Run *run) {
    const SolveData *data = level->problem->data;
    const Position y =
        regrid_position(run->row - level->mass->row, coarse->lattice.height, level->lattice.height);
    const int64_t left = run_box_column(data->frame, level->mass, run),
                  map = level_place(level, run).map;
    Piece piece;
    for (int64_t done = 0; done < run->length; done += PIECE) {
        const int32_t count = (int32_t)min_i64(PIECE, run->length - done);
        const Position *x = columns + left + done;
        for (int32_t i = 0; i < count; i++) {
            piece.west[i] = (int32_t)(x[i].index - x->index);
            piece.east[i] = x[i].fraction;
        }
        load_columns(coarse, y, x->index - 1, x[count - 1].index - x->index + TAPS, &piece);
        enlarge_piece(&piece, gain, count, data->height_m + map + done,
                      data->discharge_m3_yr + map + done);
    }
}

Status level_store_draft(Level *level, const Level *coarse) {
    const float gain = (float)portable_pow(GAIN_PER_LEVEL, coarse->depth);
    Position *columns = POOL_ARRAY(&level->pool, Position, level->lattice.width);
    TRY(pool_status(&level->pool));
    for (int64_t x = 0; x < level->lattice.width; x++)
        columns[x] = regrid_position(x, coarse->lattice.width, level->lattice.width);
    PARALLEL_FOR(run, 0, level->mass->run_count, level->mass->cells)
        enlarge_run(level, coarse, gain, columns, &level->mass->runs[run]);
    return OK;
}
