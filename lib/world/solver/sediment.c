/* Erosion with deposition (Yuan and others 2019): dz/dt = U - E + G Qs / Q.
 *
 * The load Qs ties each cell to all above it, and E to the one below. Rather than iterate between
 * the two, a descent finds each cell's load as a straight line in its own rise, and a climb then
 * solves for the heights (Hergarten 2020). That is exact on single receivers with n = 1. Elsewhere
 * it is only near, so a second descent carries the true loads, and what they cannot pay for is
 * taken back. */
#include "world/solver/sediment.h"

#include "base/parallel.h"
#include "world/solver/course.h"

#define THIN_ALLUVIUM_M 1.0F

typedef struct {
    Sediment *sediment;
    Cutter cutter;
    const float *surface;
} Stepping;

static int64_t load_of(float depth_m) {
    return (int64_t)clamp_f(depth_m * LOAD_UNITS_PER_M, -0x1p59F, 0x1p59F);
}

static float depth_of(int64_t load) {
    return (float)load * (1 / LOAD_UNITS_PER_M);
}

Status sediment_begin(Level *level, Sediment *sediment) {
    *sediment =
        (Sediment){level_field(level), level_field(level), level_field(level), level_field(level),
                   .loads = POOL_ARRAY(&level->pool, Cargo, level->lattice.size)};
    sediment->least_slope = level->problem->options->plain ? NULL : level_field(level);
    TRY(pool_status(&level->pool));
    const float *given = level->problem->data->start_alluvium_m;
    const Landmass *mass = level->mass;
    for (const Run *run = mass->runs; given && run < mass->runs + mass->run_count; run++) {
        const RunStart at = level_place(level, run);
        memcpy(sediment->alluvium + at.cell, given + at.map, (size_t)run->length * sizeof *given);
    }
    return OK;
}

/* A painted lake has to stay level, and a drawn river at the bottom of its valley. */
static bool keeps_clear(const Level *level, int64_t cell) {
    return (level->lake && level->lake[cell] > 0) || (level->course && level_is_drawn(level, cell));
}

/* A cell's cargo is the load that reaches it if it stays as it is, and what that loses for each
 * metre that it rises. Both go into its lift and its efficiency, and then the law needs no more.
 * A load below 0 is a debt, which only ground that is being built up passes on. */
static void foresee_loads(void *context, const int64_t *cells, int count) {
    const Stepping *s = context;
    const Level *level = s->cutter.level;
    Cargo *loads = s->sediment->loads, passed[BATCH];
    const float g = (float)level->problem->options->deposition, per_year = 1 / s->cutter.years;
    float load[BATCH], loss[BATCH], height[BATCH], following[BATCH];
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(s->cutter.lift + cells[i], 1);
        __builtin_prefetch(level->work + cells[i], 1);
        __builtin_prefetch(level->network.flow + cells[i]);
        __builtin_prefetch(level->height + cells[i]);
    }
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i];
        load[i] = depth_of(loads[cell].amount);
        loss[i] = depth_of(loads[cell].other);
        const bool drops = load[i] > 0 && !keeps_clear(level, cell);
        const float share = drops ? g / flow_cells(level->network.flow[cell]) : 0;
        const float kept = 1 / (1 + share * loss[i]);
        s->cutter.lift[cell] = kept * (s->cutter.lift[cell] + share * load[i] * per_year);
        level->work[cell] *= kept;
    }
    cutter_foresee(&s->cutter, cells, count, height, following);
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i];
        const float area = level_area(level, cell),
                    cut = area * (s->sediment->top[cell] - height[i]);
        const float out = load[i] - loss[i] * (height[i] - level->height[cell]) + cut;
        passed[i] = out < 0 && cut > 0
                        ? (Cargo){load_of(cut), load_of(area * following[i])}
                        : (Cargo){load_of(out), load_of((area + loss[i]) * following[i])};
    }
    split_cargo(&level->network, s->surface, level->split, cells, count, passed, loads);
}

static bool drains_to_outlet(const Level *level, int64_t cell) {
    for (unsigned ways = level->network.receivers[cell]; ways; ways &= ways - 1)
        if (!(level->lattice.kind[lattice_beside(&level->lattice, cell, __builtin_ctz(ways))] &
              CELL_FREE))
            return true;
    return false;
}

/* A flood plain draws on the river that it drains to, so a debt goes on until it is paid or comes
 * to ground that is wearing. Each cell is left with what it passed on, and what went unpaid. */
static void carry_loads(void *context, const int64_t *cells, int count) {
    const Stepping *s = context;
    const Level *level = s->cutter.level;
    Cargo *loads = s->sediment->loads, passed[BATCH];
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i],
                      cut = load_of(level_area(level, cell) *
                                    (s->sediment->top[cell] - level->height[cell]));
        const int64_t out = clamp_i64(loads[cell].amount, -(1LL << 60), 1LL << 60) + cut;
        const bool is_unpaid = out < 0 && (cut > 0 || drains_to_outlet(level, cell));
        passed[i] = (Cargo){is_unpaid ? 0 : out, 0};
        loads[cell] = (Cargo){passed[i].amount, is_unpaid ? -out : 0};
    }
    split_cargo(&level->network, s->surface, level->split, cells, count, passed, loads);
}

static void start_row(const Stepping *s, const Cutter *dry, const float *crept, Span cells) {
    const Level *level = dry->level;
    const Sediment *sediment = s->sediment;
    const float years = dry->years;
    for (int64_t i = cells.first; i < cells.end; i++) {
        sediment->top[i] = sediment->bed[i] + years * (level->uplift[i] + (crept ? crept[i] : 0));
        sediment->lift[i] = dry->lift[i] + (sediment->bed[i] - level->height[i]) / years;
    }
}

/* What reached the outlets; and in `debtors`, the cells with a debt that went unpaid. */
static Status count_exports(Sediment *sediment, const Lattice *lattice) {
    List parts[PARALLEL_PARTS] = {{0}};
    double exported[PARALLEL_PARTS];
    PARALLEL_JOBS(lattice->size)
    for (int64_t part = 0; part < PARALLEL_PARTS; part++) {
        double sum = 0;
        for (int64_t cell = lattice->size * part / PARALLEL_PARTS,
                     end = lattice->size * (part + 1) / PARALLEL_PARTS;
             cell < end; cell++)
            if (!(lattice->kind[cell] & CELL_FREE))
                sum += (double)sediment->loads[cell].amount;
            else if (sediment->loads[cell].other)
                LIST_PUSH(&parts[part], int64_t, cell);
        exported[part] = sum / LOAD_UNITS_PER_M;
    }
    for (int part = 0; part < PARALLEL_PARTS; part++)
        sediment->budget.exported += exported[part];
    list_free(&sediment->debtors);
    return list_gather(&sediment->debtors, parts, PARALLEL_PARTS, sizeof(int64_t));
}

static void count_row(const Stepping *s, float *removed, Span cells, SedimentBudget *budget) {
    const Level *level = s->cutter.level;
    const Sediment *sediment = s->sediment;
    const float years = s->cutter.years;
    double eroded = 0, deposited = 0;
    for (int64_t i = cells.first; i < cells.end; i++) {
        const float gain = level->lattice.kind[i] & CELL_FREE
                               ? level->height[i] - (sediment->bed[i] + years * level->uplift[i])
                               : 0;
        eroded += level_area(level, i) * max_f(-gain, 0);
        deposited += level_area(level, i) * max_f(gain, 0);
        sediment->alluvium[i] = max_f(sediment->alluvium[i] + gain, 0);
    }
    /* Creep counts on water doing the same again, but on alluvium the rivers will have moved. */
    for (int64_t i = cells.first; removed && i < cells.end; i++)
        removed[i] = sediment->alluvium[i] > THIN_ALLUVIUM_M
                         ? 0
                         : (sediment->top[i] - level->height[i]) / years;
    budget->eroded += eroded;
    budget->deposited += deposited;
}

static void count_changes(const Stepping *s, float *removed) {
    const Lattice *lattice = &s->cutter.level->lattice;
    SedimentBudget parts[PARALLEL_PARTS] = {{0}};
    PARALLEL_JOBS(lattice->size)
    for (int64_t part = 0; part < PARALLEL_PARTS; part++)
        for (int64_t y = lattice->height * part / PARALLEL_PARTS;
             y < lattice->height * (part + 1) / PARALLEL_PARTS; y++)
            count_row(s, removed, lattice_row(lattice, y), &parts[part]);
    for (int part = 0; part < PARALLEL_PARTS; part++) {
        s->sediment->budget.eroded += parts[part].eroded;
        s->sediment->budget.deposited += parts[part].deposited;
    }
}

static void descend(Stepping *s, Climber *visit) {
    const Level *level = s->cutter.level;
    Cargo *loads = s->sediment->loads;
    memory_set(loads, 0, level->lattice.size * (int64_t)sizeof *loads);
    network_descend(&level->network, (Reads){loads, sizeof *loads, s->sediment->top}, visit, s);
}

Status sediment_step(Sediment *sediment, Cutter cutter, const float *surface, const float *crept) {
    const Level *level = cutter.level;
    Stepping s = {sediment, cutter, surface};
    s.cutter.lift = sediment->lift;
    s.cutter.removed = NULL;
    s.cutter.least_slope = sediment->least_slope;
    PARALLEL_FOR(y, 0, level->lattice.height, level->lattice.size)
        start_row(&s, &cutter, crept, lattice_row(&level->lattice, y));
    if (level->problem->options->deposition > 0)
        descend(&s, foresee_loads);
    cutter_climb(&s.cutter);
    course_carve(level);
    descend(&s, carry_loads);
    TRY(count_exports(sediment, &level->lattice));
    TRY(sediment_build_deltas(sediment, level));
    if (sediment->least_slope)
        sediment_spread(sediment, level, surface, cutter.years);
    count_changes(&s, cutter.removed);
    return OK;
}
