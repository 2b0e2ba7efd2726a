/* Fitting the rates to a guide. Each iteration compares the heights with the guide's where that is
 * the aim, spreads the ratio smoothly, and multiplies the rates by some of it. */
#include "world/solver/guide.h"

#include "base/parallel.h"
#include "field/blur.h"
#include "grid/bilinear.h"

#define GAIN 0.6F           /* of the ratio, in each iteration */
#define MOST_STEP 1.0F      /* doublings in one iteration */
#define MOST_FACTOR 12.0F   /* and in all */
#define LEAST_HEIGHT_M 1.0F /* so that the shore does not count as a ratio of two zeros */
#define SIGMA_NODES 1.5     /* of the narrowest blur; each of the others is three times as wide */
#define WIDER_SHARE 0.1F /* each counts for this much less, and so only beyond the last's reach */
enum { NODE_CELLS = 16, BLURS = 4 };

static float node_of(int64_t cell, int64_t cells, int64_t nodes) {
    return ((float)cell + 0.5F) * (float)nodes / (float)cells - 0.5F;
}

static void scale_row(Level *level, const Refit *refit, const float *doublings, int64_t y) {
    const Lattice *lattice = &level->lattice;
    const Frame *frame = &refit->frame;
    const float south = node_of(y, lattice->height, frame->height);
    const int64_t top = floor_i32(south);
    for (int64_t x = lattice->spans[y].first; x < lattice->spans[y].end; x++) {
        const int64_t cell = lattice_at(lattice, x, y);
        if (!level->guide[cell].yield)
            continue;
        const float east = node_of(x, lattice->width, frame->width);
        const int64_t left = floor_i32(east);
        float corners[4];
        for (int c = 0; c < 4; c++)
            corners[c] = doublings[frame_nearest_cell(frame, left + c % 2, top + c / 2)];
        const float factor = fast_exp2((float)level->guide[cell].yield / GUIDE_FULL *
                                       bilerp_f(corners[0], corners[1], corners[2], corners[3],
                                                east - (float)left, south - (float)top));
        level->uplift[cell] *= factor;
        if (level->plateau)
            level->plateau[cell] *= factor;
    }
}

static void scale_rates(Level *level, const Refit *refit, const float *doublings) {
    PARALLEL_FOR(y, 0, level->lattice.height, level->lattice.size)
        scale_row(level, refit, doublings, y);
}

Status refit_begin(Level *level, Refit *refit) {
    if (refit->factor) {
        scale_rates(level, refit, refit->factor);
        return OK;
    }
    const Landmass *box = level->mass;
    refit->frame = frame_of_world(ceil_div(box->width, NODE_CELLS),
                                  ceil_div(box->height, NODE_CELLS), 1, box->rings);
    float **const arrays[] = {&refit->factor, &refit->step, &refit->weight, &refit->sum,
                              &refit->total};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = POOL_ARRAY(&refit->pool, float, frame_cells(&refit->frame));
    return pool_status(&refit->pool);
}

/* One thread has all the rows of a node, so its sums have one order. */
static void measure_row(const Level *level, const Refit *refit, int64_t row) {
    const Lattice *lattice = &level->lattice;
    const Frame *frame = &refit->frame;
    float *sum = refit->sum + row * frame->width, *weight = refit->weight + row * frame->width;
    memset(sum, 0, (size_t)frame->width * sizeof *sum);
    memset(weight, 0, (size_t)frame->width * sizeof *weight);
    for (int64_t y = ceil_div(row * lattice->height, frame->height);
         y < ceil_div((row + 1) * lattice->height, frame->height); y++)
        for (int64_t x = lattice->spans[y].first; x < lattice->spans[y].end; x++) {
            const int64_t cell = lattice_at(lattice, x, y),
                          node = x * frame->width / lattice->width;
            if (level->guide[cell].role != GUIDE_AIMS || level_is_held(level, cell) ||
                !(lattice->kind[cell] & CELL_FREE))
                continue;
            /* This is the ratio of the mean heights, where they are near each other. */
            const float wanted_m = fabsf(level->guide_m[cell]) + LEAST_HEIGHT_M,
                        found_m = fabsf(level->height[cell]) + LEAST_HEIGHT_M;
            sum[node] += (wanted_m + found_m) * fast_log2(wanted_m / found_m);
            weight[node] += wanted_m + found_m;
        }
}

Status refit_step(Level *level, Refit *refit) {
    const Frame *frame = &refit->frame;
    const int64_t nodes = frame_cells(frame);
    PARALLEL_FOR(row, 0, frame->height, level->lattice.size)
        measure_row(level, refit, row);
    memset(refit->step, 0, (size_t)nodes * sizeof(float));
    memset(refit->total, 0, (size_t)nodes * sizeof(float));
    double sigma = fmax(SIGMA_NODES, 2 * level->scale_x / NODE_CELLS);
    float share = 1;
    for (int i = 0; i < BLURS; i++, sigma *= 3, share *= WIDER_SHARE) {
        TRY(blur(refit->sum, frame->width, frame->height, frame->wrap, sigma));
        TRY(blur(refit->weight, frame->width, frame->height, frame->wrap, sigma));
        for (int64_t node = 0; node < nodes; node++) {
            refit->step[node] += share * refit->sum[node];
            refit->total[node] += share * refit->weight[node];
        }
    }
    for (int64_t node = 0; node < nodes; node++) {
        const float wanted = GAIN * refit->step[node] / max_f(refit->total[node], 1e-6F);
        const float factor = clamp_f(refit->factor[node] + clamp_f(wanted, -MOST_STEP, MOST_STEP),
                                     -MOST_FACTOR, MOST_FACTOR);
        refit->step[node] = factor - refit->factor[node];
        refit->factor[node] = factor;
    }
    scale_rates(level, refit, refit->step);
    return OK;
}
