#include "tile/detail/character.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "tile/refine/strip.h"

#define BLEND_M 70.0      /* the deviation of the blur over classes and climates */
#define PATCH_M 330.0     /* the wavelength by which slopes that are alike differ */
#define BARE_FROM 0.7F    /* the slope at which usual rock starts to show: the angle of repose */
#define BARE_WITHIN 0.55F /* and how much steeper it is wholly bare */
#define CELL_MEAN 0.2F    /* three taps that give the spline's mean over a cell */
#define ALONG 0.18F
#define CREASE_MEAN 0.45F /* a crease's mean over its cell, as a share of its depth */

enum { STREAM_PATCHES = 0xc4a0, SHARPENINGS = 5, MOST_BLEND_STEP = 16 };

/* Frost and drought keep rock bare, and storms gully ground that few plants hold. */
static const struct {
    const char *name;
    float bare, gullied;
} CLIMATES[] = {
    {"ice", 0.2F, 0.8F},          {"tundra", 0.16F, 1},      {"taiga", 0.04F, 1},
    {"cold_desert", 0.16F, 1.5F}, {"desert", 0.2F, 1.6F},    {"steppe", 0.06F, 1.25F},
    {"shrubland", 0.1F, 1.4F},    {"savanna", 0.04F, 1.15F}, {"rainforest", -0.12F, 1.1F}};

typedef struct {
    Patch *patch;
    const DetailOptions *options;
    Plane plane;
    int64_t cells;
    float *a, *b; /* scratch */
} Survey;

/* The cells that have all their neighbours, and a few beside the edges, which are of no use. */
#define EACH_INNER_CELL(i, survey)                                                                 \
    PARALLEL_CELLS((survey)->cells)                                                                \
    for (int64_t i = (survey)->plane.width + 1; i < (survey)->cells - (survey)->plane.width - 1;   \
         i++)

static int64_t blend_step(const Frame *source) {
    return min_i64(plane_blur_step(BLEND_M / source->cell_m), MOST_BLEND_STEP);
}

int64_t character_reach(const Frame *source) {
    return max_i64(patch_reach(source), plane_blur_reach(blend_step(source))) + 3 + SHARPENINGS;
}

static void blurred_copy(const Survey *survey, const float *from, float *to) {
    memory_copy(to, from, survey->cells * (int64_t)sizeof *to);
    plane_blur(&survey->plane, to, 1);
}

/* Leaves what the class and the climate ask for in FIELD_BARE, as a slope, and in FIELD_GULLIED. */
static void read_wishes(const Survey *survey) {
    const Patch *patch = survey->patch;
    float *bare = patch->fields[FIELD_BARE], *gullied = patch->fields[FIELD_GULLIED];
    float climate_bare[256] = {0}, climate_gullied[256];
    const Layer *biome = grid_find(patch->source, patch_source_name(FROM_BIOME));
    for (int label = 0; label < 256; label++) {
        climate_gullied[label] = 1;
        for (int k = 0; biome && label < biome->label_count && k < COUNT_OF(CLIMATES); k++)
            if (strcmp(biome->labels[label].name, CLIMATES[k].name) == 0) {
                climate_bare[label] = CLIMATES[k].bare;
                climate_gullied[label] = CLIMATES[k].gullied;
            }
    }
    const ClassSurface *classes = survey->options->classes;
    PARALLEL_CELLS(survey->cells)
    for (int64_t i = 0; i < survey->cells; i++) {
        const ClassSurface own = classes ? classes[patch->kinds[i] & 255] : CLASS_SURFACE_USUAL;
        const uint32_t label = patch->kinds[i] >> 16 & 255;
        const float rocky = 2 * own.rocky - 1;
        bare[i] = climate_bare[label] + rocky * (rocky < 0 ? 0.6F - rocky : 0.5F + 0.4F * rocky);
        gullied[i] = climate_gullied[label] * own.gullied * (1 + 2 * own.gullied);
    }
    plane_blur(&survey->plane, bare, blend_step(&patch->source->frame));
    plane_blur(&survey->plane, gullied, blend_step(&patch->source->frame));
}

static bool same_bedding(ClassSurface a, ClassSurface b) {
    return a.strata_m == b.strata_m && a.dip_east == b.dip_east && a.dip_north == b.dip_north;
}

/* Beds that dip east or west cannot meet themselves round a world, so the seam is a contact too. */
static void find_contacts(const Survey *survey) {
    const Patch *patch = survey->patch;
    const Frame *source = &patch->source->frame;
    const ClassSurface *classes = survey->options->classes;
    const int64_t width = survey->plane.width;
    float *contact = patch->fields[FIELD_CONTACT];
    EACH_INNER_CELL(i, survey) {
        const ClassSurface own = classes[patch->kinds[i] & 255];
        const int64_t column = source->column + patch->box.left + i % width;
        bool meets =
            source->wrap && own.dip_east != 0 && wrap_i64(column + 1, source->world_width) < 2;
        for (int k = 0; k < 9; k++)
            meets |= !same_bedding(
                own, classes[patch->kinds[i + (k / 3 - 1) * width + k % 3 - 1] & 255]);
        contact[i] = meets;
    }
}

/* The direction is that of the square of the Hessian, which is the same for a ridge and a valley.
 */
static void find_bends(const Survey *survey) {
    const Patch *patch = survey->patch;
    const int64_t w = survey->plane.width;
    const float *z = patch->height_m;
    float *bend_m = patch->fields[FIELD_BEND_M], *whole = survey->a;
    float *cosine = patch->fields[FIELD_ACROSS_COS], *sine = patch->fields[FIELD_ACROSS_SIN];
    blurred_copy(survey, z, bend_m);
    EACH_INNER_CELL(i, survey) {
        const float xx = (z[i - 1] - z[i]) + (z[i + 1] - z[i]);
        const float yy = (z[i - w] - z[i]) + (z[i + w] - z[i]);
        const float xy = 0.325F * ((z[i + w + 1] - z[i + w - 1]) - (z[i - w + 1] - z[i - w - 1]));
        bend_m[i] = z[i] - bend_m[i];
        cosine[i] = xx * xx - yy * yy;
        sine[i] = 2 * xy * (xx + yy);
        whole[i] = xx * xx + yy * yy + 2 * xy * xy;
    }
    memset(bend_m, 0, (size_t)(w + 1) * sizeof *bend_m);
    memset(bend_m + survey->cells - w - 1, 0, (size_t)(w + 1) * sizeof *bend_m);
    plane_blur(&survey->plane, cosine, 1);
    plane_blur(&survey->plane, sine, 1);
    plane_blur(&survey->plane, whole, 1);
    EACH_INNER_CELL(i, survey) {
        const float c = cosine[i] / (whole[i] + 1e-9F), s = sine[i] / (whole[i] + 1e-9F);
        const float scale = 1 / max_f(sqrtf(c * c + s * s), 0.5F);
        cosine[i] = c * scale;
        sine[i] = s * scale;
    }
}

/* A valley that crosses the cells aslant is sampled as a string of beads. Smoothing along it, and
 * not across, takes them out. */
static void smooth_along(const Survey *survey, float *values) {
    const float *cosine = survey->patch->fields[FIELD_ACROSS_COS],
                *sine = survey->patch->fields[FIELD_ACROSS_SIN];
    const float *free = survey->patch->fields[FIELD_FREE], *v = survey->a;
    const int64_t w = survey->plane.width;
    memory_copy(survey->a, values, survey->cells * (int64_t)sizeof *values);
    EACH_INNER_CELL(i, survey) {
        const float xx = (v[i - 1] - v[i]) + (v[i + 1] - v[i]),
                    yy = (v[i - w] - v[i]) + (v[i + w] - v[i]);
        const float xy = 0.325F * ((v[i + w + 1] - v[i + w - 1]) - (v[i - w + 1] - v[i - w - 1]));
        const float linear = sqrtf(cosine[i] * cosine[i] + sine[i] * sine[i]);
        values[i] +=
            ALONG * free[i] *
            (0.5F * ((linear - cosine[i]) * xx + (linear + cosine[i]) * yy) - sine[i] * xy);
    }
}

/* Leaves in `a` the roughness: the part of the height that changes from each cell to the next, as a
 * slope. In lidar, what the cells miss is in step with it. Leaves the slope in `b`, taken to each
 * side so that a sharp crest is steep; and in FIELD_CRESTED, the slope of the flanks round about.
 */
static void measure_cells(const Survey *survey) {
    const Patch *patch = survey->patch;
    const int64_t w = survey->plane.width;
    const float *z = patch->height_m, *bend_m = patch->fields[FIELD_BEND_M];
    blurred_copy(survey, bend_m, survey->a);
    EACH_INNER_CELL(i, survey) {
        const float west = z[i - 1] - z[i], east = z[i + 1] - z[i];
        const float north = z[i - w] - z[i], south = z[i + w] - z[i];
        survey->a[i] = (bend_m[i] - survey->a[i]) * (bend_m[i] - survey->a[i]);
        survey->b[i] = sqrtf(0.5F * (west * west + east * east + north * north + south * south));
    }
    plane_blur(&survey->plane, survey->a, 1);
    EACH_INNER_CELL(i, survey) {
        survey->a[i] = min_f(sqrtf(max_f(survey->a[i], 0)) / patch->cell_m, 0.3F);
        survey->b[i] = min_f(survey->b[i] / patch->cell_m, 2);
    }
    float *flanks = patch->fields[FIELD_CRESTED];
    blurred_copy(survey, survey->b, flanks);
    plane_blur(&survey->plane, flanks, 2);
}

static void judge_strip(const Survey *survey, int64_t first, int32_t count,
                        float (*noise)[STRIP_WIDTH]) {
    const Patch *patch = survey->patch;
    float *const *fields = patch->fields;
    const ClassSurface *classes = survey->options->classes;
    /* Large cells make slopes seem gentler than they are. */
    const float steeper = fast_pow(max_f(patch->cell_m / 30, 1), 0.15F);
    /* And small ones make crests seem blunter. */
    const float per_m = sqrtf(max_f(25 / patch->cell_m, 1)) / patch->cell_m;
    /* A survey that is smooth shows smooth ground, such as scree. A solve is smooth everywhere. */
    const bool is_solved = patch_is_solved(patch);
    const float least = is_solved ? 0.5F : 0.25F, by_roughness = is_solved ? 3.2F : 4.5F;
    const float usual_roughness = is_solved ? 0.045F : 0.06F;
    for (int64_t i = first; i < first + count; i++) {
        const float rough = survey->a[i], bend = fields[FIELD_BEND_M][i] * per_m;
        const float crest = ease_between(0.01F, 0.07F, bend);
        const float slope = steeper * max_f(survey->b[i], crest * fields[FIELD_CRESTED][i]);
        const float hard = fields[FIELD_HARDNESS][i] - 0.5F;
        const float convex = clamp_f(bend, -0.15F, 0.1F);
        const float free = (1 - fields[FIELD_PROTECT][i]) *
                           (1 - ease_between(0.1F, 0.5F, fields[FIELD_SAND][i])) *
                           ease_between(0, 3, fields[FIELD_SHORE_M][i] / patch->cell_m);
        const float dry = patch->wet[i] ? 0 : 1 - fields[FIELD_STREAM][i];
        const float stress = slope + by_roughness * (rough - usual_roughness) + 0.6F * hard +
                             1.6F * convex * min_f(1.6F * slope, 1) + 0.07F * noise[0][i - first] +
                             fields[FIELD_BARE][i];
        const float bare = clamp_f((stress - BARE_FROM) / BARE_WITHIN, 0, 1) *
                           ease_between(0.05F, 0.3F, slope) * dry;
        const float young = ease_between(0.11F, 0.22F, rough / (slope + 0.05F));
        const float region = clamp_f(1 + 0.35F * noise[1][i - first], 0.15F, 1.7F);
        fields[FIELD_FREE][i] = free;
        /* Rock with a bedding of its own makes bands, and fewer crags. */
        const bool bedded = classes && classes[patch->kinds[i] & 255].strata_m > 0;
        fields[FIELD_BARE][i] = bedded ? 0.45F * bare : bare;
        /* Creep rounds a crest, unless it is rock, or the rim of a cut that is still young. */
        fields[FIELD_CRESTED][i] =
            max_f(ease_between(-0.3F, 0.15F, (stress - BARE_FROM) / BARE_WITHIN), 0.8F * young);
        fields[FIELD_GULLIED][i] *=
            region * (1 - 0.5F * hard) * dry * (min_f(least + 7 * rough + 0.5F * bare, 1) + young);
        fields[FIELD_UNEVEN][i] =
            (0.4F + 0.6F * region) *
            min_f(0.012F + 0.15F * slope * slope * min_f(slope, 0.7F) +
                      (0.4F + (2 + 5 * bare) * min_f(rough, 0.1F)) * rough + 0.03F * sqrtf(bare),
                  0.3F * slope + min_f(0.5F * slope, 0.003F));
    }
}

static void judge_cells(const Survey *survey) {
    const Patch *patch = survey->patch;
    const Frame frame = core_frame(&patch->source->frame, patch->box);
    Noise noises[2];
    for (uint32_t k = 0; k < 2; k++)
        noises[k] = noise_make(&frame, fmax(PATCH_M / frame.cell_m, 5),
                               hash_stream((uint64_t)survey->options->seed, STREAM_PATCHES + k));
    PARALLEL_FOR(y, 0, frame.height, survey->cells)
        for (int64_t x = 0; x < frame.width;) {
            const Strip strip = strip_until(&frame, x, frame.width);
            float noise[2][STRIP_WIDTH] = {{0}};
            for (int k = 0; k < 2; k++)
                strip_add_noise(&noises[k], strip, frame.row + y, 1, noise[k]);
            judge_strip(survey, y * frame.width + x, strip.count, noise);
            x += strip.count;
        }
    /* The spline of a single cell that is not free would leave it nearly half free. */
    float *free = patch->fields[FIELD_FREE];
    blurred_copy(survey, free, survey->a);
    EACH_INNER_CELL(i, survey)
    free[i] *= ease_between(0.5F, 1, survey->a[i]);
}

/* A B-spline blunts its control points. They are moved until each cell's mean, with its crease, is
 * the source's height; but not by a shore, where the spline would ring beside a cliff. */
static void sharpen(const Survey *survey) {
    const Patch *patch = survey->patch;
    float *const *fields = patch->fields, *points = fields[FIELD_HEIGHT_M], *wanted = survey->b;
    const float gullies = (float)survey->options->gullies;
    const float roughness = (float)survey->options->roughness;
    blurred_copy(survey, fields[FIELD_BEND_M], wanted);
    PARALLEL_CELLS(survey->cells)
    for (int64_t i = 0; i < survey->cells; i++) {
        const float gain = crease_gain(wanted[i], fields[FIELD_CRESTED][i], gullies, roughness);
        wanted[i] = patch->height_m[i] - CREASE_MEAN * gain * fields[FIELD_FREE][i] * wanted[i];
        points[i] = patch->height_m[i];
    }
    for (int round = 0; round < SHARPENINGS; round++) {
        memory_copy(survey->a, points, survey->cells * (int64_t)sizeof *points);
        plane_filter(&survey->plane, survey->a, CELL_MEAN, 1);
        PARALLEL_CELLS(survey->cells)
        for (int64_t i = 0; i < survey->cells; i++) {
            const float inland = ease_between(1, 3, fields[FIELD_SHORE_M][i] / patch->cell_m);
            points[i] += (wanted[i] - survey->a[i]) * (round ? fields[FIELD_FREE][i] : inland);
        }
    }
}

Status character_find(Patch *patch, const DetailOptions *options) {
    const int64_t cells = patch_cells(patch);
    Pool pool = {0};
    const Survey survey = {patch,
                           options,
                           {patch->box.width, patch->box.height, POOL_ARRAY(&pool, float, cells)},
                           cells,
                           POOL_ARRAY(&pool, float, cells),
                           POOL_ARRAY(&pool, float, cells)};
    const Status status = pool_status(&pool);
    if (!status.failed) {
        read_wishes(&survey);
        if (options->classes)
            find_contacts(&survey);
        find_bends(&survey);
        measure_cells(&survey);
        judge_cells(&survey);
        smooth_along(&survey, patch->fields[FIELD_BEND_M]);
        sharpen(&survey);
    }
    pool_free(&pool);
    return status;
}
