#include "tile/volume/build.h"

#include "formats/color.h"
#include "tile/refine/strata.h"

#define HIGHEST_CONTACT_M 10240.0 /* no mountain is higher, and the last bed has no top */
#define LEAST_DEPTH_M 256.0       /* of rock under ground that is near the base or below it */
#define HIGHEST_M 4e6F
#define THINNEST_COVER_M 0.125F /* a mere dusting would double a column's bytes */
#define DEEPEST_SAND_M 2.0F

enum {
    SEDIMENT,
    SAND,
    BUILT,
    LOOSE_MATERIALS,
    MOST_ROCKS = (GRID_MAX_LABELS - LOOSE_MATERIALS) / 2
};

static const ClassLabel LOOSE[LOOSE_MATERIALS] = {
    {"sediment", 0x8c6d46}, {"sand", 0xe3d29b}, {MASONRY, 0x9a948a}};
static const ClassLabel PLAIN_ROCK = {"rock", 0xb3a899};

typedef struct {
    const Frame *frame;
    const Layer *height, *rock, *deposit, *sediment, *sand;
    Strata strata;
    int32_t base;
    int rocks;
    int64_t bad_cell;
} Quarry;

int pile_material(const Pile *pile, const char *name) {
    for (int i = pile->materials - 1; i >= 0; i--)
        if (strcmp(pile->labels[i].name, name) == 0)
            return i;
    return -1;
}

static Status name_materials(const Layer *rock, int rocks, Pool *pool, Pile *pile) {
    ClassLabel *labels = POOL_ARRAY(pool, ClassLabel, GRID_MAX_LABELS), *label = labels;
    TRY(pool_status(pool));
    for (int i = 0; i < rocks; i++) {
        const ClassLabel *soft = rock ? &rock->labels[i] : &PLAIN_ROCK;
        const size_t size = strlen(soft->name) + sizeof "hard ";
        char *name = pool_take(pool, (int64_t)size, 1);
        TRY(pool_status(pool));
        snprintf(name, size, "hard %s", soft->name);
        uint8_t rgb[3];
        color_write(color_mix(color_hex(soft->rgb), color_hex(0x30302c), 0.28F), rgb);
        *label++ = *soft;
        *label++ = (ClassLabel){name, (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2])};
    }
    memcpy(label, LOOSE, sizeof LOOSE);
    *pile = (Pile){.labels = labels, .materials = 2 * rocks + LOOSE_MATERIALS, .bedded = 2 * rocks};
    return OK;
}

/* Each cycle gives two contacts: the foot of its cap, and its top. */
static Status lay_beds(const Strata *strata, double base_m, Pool *pool, Pile *pile) {
    const double cycle_m = strata->cycle_m;
    const int32_t first = (int32_t)floor((base_m - LEAST_DEPTH_M) / cycle_m);
    const int32_t end = (int32_t)ceil(HIGHEST_CONTACT_M / cycle_m);
    int32_t *contacts = POOL_ARRAY(pool, int32_t, 2 * (int64_t)(end - first));
    TRY(pool_status(pool));
    int64_t count = 0;
    for (int32_t cycle = first; cycle < end; cycle++) {
        const double foot = cycle + (double)strata_offset(strata, cycle);
        const double top = cycle + 1 + (double)strata_offset(strata, cycle + 1);
        for (int k = 0; k < 2; k++, count++) {
            const int32_t at =
                steps_of_m((k ? top : top - STRATA_CAP_SHARE * (top - foot)) * cycle_m);
            contacts[count] = count && at <= contacts[count - 1] ? contacts[count - 1] + 1 : at;
        }
    }
    pile->contacts = contacts;
    pile->contact_count = count;
    return OK;
}

static void read_or_zero(const Layer *layer, int64_t first, int64_t count, float *values) {
    if (layer)
        layer_read(layer, first, count, values);
    else
        memset(values, 0, (size_t)count * sizeof *values);
}

SIMD_INLINE int32_t cover_steps(float metres) {
    return metres >= THINNEST_COVER_M ? steps_of_m(min_f(metres, LEAST_DEPTH_M / 2)) : 0;
}

static void build_strip(void *context, int64_t x, int64_t y, int64_t count, ColumnWriter *writer) {
    Quarry *quarry = context;
    const int64_t first = y * quarry->frame->width + x;
    float height_m[COLUMN_STRIP], rock[COLUMN_STRIP], deposit_m[COLUMN_STRIP];
    float sediment_cm[COLUMN_STRIP], sand[COLUMN_STRIP], fold_m[COLUMN_STRIP];
    layer_read(quarry->height, first, count, height_m);
    read_or_zero(quarry->rock, first, count, rock);
    read_or_zero(quarry->deposit, first, count, deposit_m);
    read_or_zero(quarry->sediment, first, count, sediment_cm);
    read_or_zero(quarry->sand, first, count, sand);
    strata_fold_row(&quarry->strata, quarry->frame, x, y, count, fold_m);
    const int loose = 2 * quarry->rocks;
    Column column;
    for (int64_t i = 0; i < count; i++) {
        column.fold = steps_of_m(fold_m[i]);
        column.count = 0;
        if (fabsf(height_m[i]) > HIGHEST_M || rock[i] >= (float)quarry->rocks) {
#pragma omp critical
            quarry->bad_cell = min_i64(quarry->bad_cell, first + i);
        } else if (!isnan(height_m[i])) {
            const int32_t top = steps_of_m(height_m[i]);
            const int32_t under_sand =
                top - cover_steps(sand[i] * (DEEPEST_SAND_M / 255) + sediment_cm[i] / 100);
            const int32_t under_cover = under_sand - cover_steps(deposit_m[i]);
            const int64_t foot = min_i64(quarry->base, under_cover - steps_of_m(LEAST_DEPTH_M));
            Slab *slabs = column.slabs;
            slabs[column.count++] = (Slab){(int32_t)foot, under_cover, (uint8_t)(2 * rock[i])};
            if (under_cover < under_sand)
                slabs[column.count++] =
                    (Slab){under_cover, under_sand, (uint8_t)(loose + SEDIMENT)};
            if (under_sand < top)
                slabs[column.count++] = (Slab){under_sand, top, (uint8_t)(loose + SAND)};
        }
        columns_put(writer, &column);
    }
}

Status volume_build(const Grid *ground, const VolumeOptions *options, Pool *pool, Layer *volume) {
    const Frame *frame = &ground->frame;
    Quarry quarry = {frame,
                     grid_find(ground, "height"),
                     grid_find(ground, "rock"),
                     grid_find(ground, "deposit"),
                     grid_find(ground, "sediment"),
                     grid_find(ground, "sand"),
                     strata_make(frame, options->seed, options->strata_m),
                     steps_of_m(options->base_m),
                     .bad_cell = INT64_MAX};
    if (quarry.rock && (quarry.rock->type != LAYER_U8 || !quarry.rock->label_count))
        return FAIL("layer \"rock\" must be u8 and name its rocks, as graben uplift writes it");
    quarry.rocks = quarry.rock ? quarry.rock->label_count : 1;
    if (quarry.rocks > MOST_ROCKS)
        return FAIL("a volume holds at most %d types of rock, not %d", MOST_ROCKS, quarry.rocks);
    Pile pile;
    TRY(name_materials(quarry.rock, quarry.rocks, pool, &pile));
    TRY(lay_beds(&quarry.strata, options->base_m, pool, &pile));
    TRY(columns_make(frame, &pile, build_strip, &quarry, pool, volume));
    if (quarry.bad_cell == INT64_MAX)
        return OK;
    return FAIL(
        "the cell at column %lld, row %lld has a height past %.0f m, or a rock with no name",
        (long long)(quarry.bad_cell % frame->width), (long long)(quarry.bad_cell / frame->width),
        HIGHEST_M);
}
