#include "world/solver/creep.h"

#include "base/parallel.h"
#include "world/solver/poisson.h"

/* Of Roering's flux over the linear one; the slope limit takes over there. */
#define MOST_GAIN 16.0F

/* What is left of the error. Each potential starts from the last, but the first from nothing. */
#define FIRST_POTENTIAL_SHRINK 0.02
#define POTENTIAL_SHRINK 0.2
#define STEP_SHRINK 0.01

static Status allocate(Level *level, Creep *creep, float **own) {
    const Lattice *lattice = &level->lattice;
    if (creep->conductance)
        return OK;
    float **const arrays[] = {&creep->conductance, &creep->solution, &creep->spare, &creep->source,
                              own};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = POOL_ARRAY(&level->pool, float, lattice->size);
    TRY(pool_status(&level->pool));
    for (int64_t i = 0; i < lattice->size; i++)
        creep->conductance[i] = lattice->kind[i] & CELL_FREE     ? 1.0F
                                : level->height[i] < WALL_HEIGHT ? 0.0F
                                                                 : -1.0F;
    lattice_mirror(lattice, creep->conductance, sizeof(float));
    return OK;
}

/* The mean of a positive field over the free cells, as one of float bits. That is close to the
 * geometric mean, and a sum of integers is exact. */
static float typical(const Lattice *lattice, const float *values) {
    uint64_t sum = 0, count = 0;
    PARALLEL_FOR_WITH(y, 0, lattice->height, lattice->size, reduction(+ : sum, count))
        for (Span row = lattice_row(lattice, y); row.first < row.end; row.first++) {
            const uint64_t is_free = lattice->kind[row.first] & CELL_FREE;
            sum += is_free * float_bits(fabsf(values[row.first]));
            count += is_free;
        }
    return bits_float((uint32_t)(count ? sum / count : 0));
}

double creep_hillslope_cells(const Level *level) {
    const Law law = level->law;
    if (law.creep == 0)
        return 0;
    float k = typical(&level->lattice, level->k);
    if (law.n != 1)
        k = law_linear_water(law, k, typical(&level->lattice, level->uplift));
    return portable_pow(law.creep / ((double)law.area_term * k), 1 / (1.0 + law.m));
}

/* Water absorbs creep over a length of D / (K A^m). */
static void set_sinks(const Level *level, const WearPiece *piece, void *context) {
    const Creep *creep = context;
    for (int64_t i = 0; i < piece->count; i++) {
        const float area = level_area(level, piece->cell + i);
        const float per_cell = min_f(area * piece->water[i] / level->law.creep, 100);
        creep->sink[piece->cell + i] = per_cell * per_cell;
        creep->source[piece->cell + i] = area * 1e3F * level->uplift[piece->cell + i];
    }
}

SIMD_KERNEL(flow_of_potential, (const Level *level, const Creep *creep, Span cells),
            (level, creep, cells)) {
    const int64_t stride = level->lattice.stride;
    const float *potential = creep->solution, *conductance = creep->conductance,
                *source = creep->source;
    float *flow = level->creep_flow;
    SIMD_LOOP
    for (int64_t i = cells.first; i < cells.end; i++) {
        float z[NEIGHBOURS];
        load_neighbours(potential + i, stride, z);
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            z[k] = conductance[i + neighbour_offset(k, stride)] < 0 ? WALL_HEIGHT : z[k];
        flow[i] = max_f(facet_descent(z, potential[i]).fall / max_f(source[i], 1e-12F), 0.25F);
    }
}

Status creep_find_flow(Level *level, Creep *creep, double hillslope_cells) {
    const Lattice *lattice = &level->lattice;
    const double shrink = creep->conductance ? POTENTIAL_SHRINK : FIRST_POTENTIAL_SHRINK;
    TRY(allocate(level, creep, &creep->sink));
    level->creep_flow = NULL;
    level_each_wear(level, 0, set_sinks, creep);
    poisson_solve(&(Poisson){lattice, creep->conductance, creep->source, creep->sink,
                             creep->solution, creep->spare},
                  hillslope_cells, shrink);
    level->creep_flow = creep->spare;
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        flow_of_potential(level, creep, lattice_row(lattice, y));
    return OK;
}

/* The gain 1 / (1 - (S / Sc)^2) goes in `spare`. The conductance is the flux's derivative, which
 * makes the step Newton's: the gain alone would swing from step to step near Sc. */
SIMD_KERNEL(find_gains, (const Level *level, const Creep *creep, float reach, Span cells),
            (level, creep, reach, cells)) {
    const int64_t stride = level->lattice.stride;
    const float *height = level->height, per_fall = level->law.inverse_critical / level->law.cell_m;
    const uint8_t *kind = level->lattice.kind;
    float *gains = creep->spare, *conductance = creep->conductance;
    SIMD_LOOP
    for (int64_t i = cells.first; i < cells.end; i++) {
        float z[NEIGHBOURS];
        load_neighbours(height + i, stride, z);
        gains[i] = facet_descent(z, height[i]).fall * per_fall;
    }
    for (int64_t i = cells.first; level->scale && i < cells.end; i++)
        gains[i] /= level->scale[i];
    SIMD_LOOP
    for (int64_t i = cells.first; i < cells.end; i++) {
        const float ratio = gains[i];
        const float gain = 1 / max_f(1 - ratio * ratio, 1 / MOST_GAIN);
        gains[i] = gain;
        conductance[i] = kind[i] & CELL_FREE       ? max_f(reach * gain * (2 * gain - 1), 1e-20F)
                         : height[i] < WALL_HEIGHT ? 0
                                                   : -1;
    }
}

/* How far each cell would move in a step at today's rates. A face has its higher cell's gain. */
SIMD_KERNEL(find_sources,
            (const Level *level, const Creep *creep, float reach, float years, Span cells),
            (level, creep, reach, years, cells)) {
    const int64_t stride = level->lattice.stride;
    const float *z = level->height, *uplift = level->uplift, *gains = creep->spare,
                *removed = creep->removed;
    float *source = creep->source;
    SIMD_LOOP
    for (int64_t i = cells.first; i < cells.end; i++) {
        float inflow = 0;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k += 2) {
            const int64_t other = i + neighbour_offset(k, stride);
            const float above = z[other] < WALL_HEIGHT ? z[other] - z[i] : 0;
            const float theirs = max_f(gains[other], 1), ours = gains[i];
            inflow += above * (above > 0 ? theirs : ours);
        }
        source[i] = years * (uplift[i] - removed[i]) + reach * inflow;
    }
    for (int64_t i = cells.first; level->scale && i < cells.end; i++)
        source[i] += (creep->sink[i] - 1) * years * (uplift[i] - removed[i]);
}

/* In a chart the flux between cells is as on a plane, and it is spread over each cell's area. */
static Status weigh_cells(Level *level, Creep *creep) {
    if (!level->scale || creep->sink)
        return OK;
    creep->sink = level_field(level);
    TRY(pool_status(&level->pool));
    for (int64_t i = 0; i < level->lattice.size; i++)
        creep->sink[i] = level->lattice.kind[i] & CELL_FREE ? level_area(level, i) : 1;
    return OK;
}

/* Allowing for the last step's water is Douglas and Rachford's splitting. Unlike taking the two
 * processes in turn, it comes to rest at the true steady state whatever the step's length. */
Status creep_find_rates(Level *level, Creep *creep, float years) {
    const Lattice *lattice = &level->lattice;
    TRY(allocate(level, creep, &creep->removed));
    TRY(weigh_cells(level, creep));
    const float reach = level->law.creep * years / level->law.cell_m;
    lattice_mirror(lattice, level->height, sizeof(float));
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        find_gains(level, creep, reach, lattice_row(lattice, y));
    lattice_mirror(lattice, creep->spare, sizeof(float));
    lattice_mirror(lattice, creep->conductance, sizeof(float));
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        find_sources(level, creep, reach, years, lattice_row(lattice, y));
    memory_set(creep->solution, 0, lattice->size * (int64_t)sizeof(float));
    poisson_solve(&(Poisson){lattice, creep->conductance, creep->source, creep->sink,
                             creep->solution, creep->spare},
                  sqrt(2.0 * typical(lattice, creep->conductance)), STEP_SHRINK);
    for (int64_t i = 0; i < lattice->size; i++)
        creep->solution[i] = creep->solution[i] / years - level->uplift[i] + creep->removed[i];
    return OK;
}

Status creep_shut_outlets(Level *level, Creep *creep) {
    const Lattice *lattice = &level->lattice;
    TRY(allocate(level, creep, &creep->removed));
    PARALLEL_FOR(y, -1, lattice->height + 1, lattice->size)
        for (int64_t cell = lattice_at(lattice, -1, y);
             cell <= lattice_at(lattice, lattice->width, y); cell++) {
            if (lattice->kind[cell] & CELL_FREE)
                continue;
            for (int k = 0; k < NEIGHBOURS; k += 2) {
                const int64_t other = lattice_beside(lattice, cell, k);
                if (lattice->kind[other] & CELL_FREE && level->height[other] < level->height[cell])
                    level->height[cell] = WALL_HEIGHT;
            }
            creep->conductance[cell] = level->height[cell] < WALL_HEIGHT ? 0 : -1;
        }
    return OK;
}

typedef struct {
    double gained, moved, exported; /* in metres a year, over one cell */
} CreepSums;

/* The flux over a cell's faces to outlets, at the end of the step. */
static float outflow_of(const Level *level, const Creep *creep, int64_t cell, float years) {
    const float reach = level->law.creep * years / level->law.cell_m,
                conductance = creep->conductance[cell];
    float fall = 0, faces = 0;
    for (int k = 0; k < NEIGHBOURS; k += 2) {
        const int64_t other = cell + neighbour_offset(k, level->lattice.stride);
        const bool is_outlet = creep->conductance[other] <= 0 && level->height[other] < WALL_HEIGHT;
        fall += is_outlet ? level->height[cell] - level->height[other] : 0;
        faces += (float)is_outlet;
    }
    if (faces == 0)
        return 0;
    const float gain = (1 + sqrtf(1 + 8 * conductance / reach)) / 4;
    const float rise = creep->solution[cell] + level->uplift[cell] - creep->removed[cell];
    return reach * gain * fall / years + faces * conductance * rise;
}

static void sum_row(const Level *level, const Creep *creep, float years, Span cells,
                    CreepSums *sums) {
    for (int64_t i = cells.first; i < cells.end; i++)
        if (level->lattice.kind[i] & CELL_FREE) {
            sums->gained += level_area(level, i) * creep->solution[i];
            sums->moved += level_area(level, i) * fabsf(creep->solution[i]);
            sums->exported += outflow_of(level, creep, i, years);
        }
}

double creep_balance(const Level *level, const Creep *creep, float years) {
    const Lattice *lattice = &level->lattice;
    CreepSums parts[PARALLEL_PARTS], all = {0};
    PARALLEL_JOBS(lattice->size)
    for (int64_t part = 0; part < PARALLEL_PARTS; part++) {
        CreepSums sums = {0};
        for (int64_t y = lattice->height * part / PARALLEL_PARTS;
             y < lattice->height * (part + 1) / PARALLEL_PARTS; y++)
            sum_row(level, creep, years, lattice_row(lattice, y), &sums);
        parts[part] = sums;
    }
    for (const CreepSums *part = parts; part < parts + PARALLEL_PARTS; part++)
        all = (CreepSums){all.gained + part->gained, all.moved + part->moved,
                          all.exported + part->exported};
    const float excess = all.moved > 0 ? (float)((all.gained + all.exported) / all.moved) : 0;
    PARALLEL_CELLS(lattice->size)
    for (int64_t i = 0; i < lattice->size; i++)
        creep->solution[i] -= excess * fabsf(creep->solution[i]);
    return all.exported * years;
}
