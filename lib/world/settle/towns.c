/* Towns go to the best sites first: level, by a river that drains much land, near the sea but
 * above its floods. */
#include "field/blur.h"
#include "field/distance.h"
#include "field/fractal.h"
#include "grid/sphere.h"
#include "world/settle/settle.h"

/* The weights of a site's score. Chance is what lets another seed choose other good sites. */
#define LEVEL_WEIGHT 1.0F
#define RIVER_WEIGHT 0.9F
#define SEA_WEIGHT 0.22F
#define FLOOD_WEIGHT 0.7F
#define CHANCE_WEIGHT 0.16F

/* A site is half as good at this slope, and this many blocks from a river or the sea. */
#define HALF_SLOPE 0.08F
#define RIVER_BLOCKS 3.0
#define SEA_BLOCKS 10.0F

/* The sea floods a delta or a beach, less so as it nears this height. */
#define FLOOD_M 4.0F

#define USUAL_RADIUS_M 50.0

/* By default, towns are this share of the distance apart that an even spread would give. */
#define SPACING_SHARE 0.65

enum { RIM_SAMPLES = 16 };

typedef struct {
    float score;
    int32_t block;
} Site;

typedef struct {
    Overlay *overlay;
    const Blocks *blocks;
    int mark;
    double spacing_m;
    uint8_t *taken; /* by block: too near a town */
    float *river, *sea_blocks;
} Siting;

static int best_first(const void *a, const void *b) {
    const Site *p = a, *q = b;
    return p->score != q->score ? COMPARE(q->score, p->score) : COMPARE(p->block, q->block);
}

/* From 0 to 1: the fourth root of the drainage that passes nearby, over the world's greatest. */
static Status measure_rivers(const Blocks *blocks, float *river) {
    const Frame *frame = &blocks->frame;
    for (int64_t i = 0; i < frame_cells(frame); i++)
        river[i] = blocks->ground->area ? blocks->area_m2[i] : blocks->river_share[i];
    TRY(blur_frame(frame, river, RIVER_BLOCKS / 2));
    float most = 1e-9F;
    for (int64_t i = 0; i < frame_cells(frame); i++)
        most = max_f(most, river[i]);
    for (int64_t i = 0; i < frame_cells(frame); i++)
        river[i] = sqrtf(sqrtf(max_f(river[i], 0) / most));
    return OK;
}

/* Only the largest piece of each landmass is settled, so that a road can reach every town. */
static void find_homelands(const Blocks *blocks, int64_t *piece_of_mass) {
    for (int64_t p = 1; p <= blocks->pieces.count; p++) {
        int64_t *best = &piece_of_mass[blocks->mass_of_piece[p]];
        if (!*best || blocks->pieces.items[p - 1].cells > blocks->pieces.items[*best - 1].cells)
            *best = p;
    }
}

static void list_sites(const Siting *siting, const int64_t *piece_of_mass, uint32_t seed,
                       List *sites) {
    const Blocks *blocks = siting->blocks;
    const Frame *frame = &blocks->frame;
    const Recipe *recipe = &siting->overlay->marks->items[siting->mark].generate;
    const Fractal chance = fractal_make(frame, siting->spacing_m / frame->cell_m, 2, 0.7, seed);
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const int64_t piece = blocks->piece[i], row = i / frame->width;
        if (!piece || piece_of_mass[blocks->mass_of_piece[piece]] != piece ||
            blocks->open_share[i] < 1 || blocks->slope[i] > recipe->max_slope)
            continue;
        const float slope = blocks->slope[i] / HALF_SLOPE, sea = siting->sea_blocks[i] / SEA_BLOCKS;
        const float score =
            LEVEL_WEIGHT / (1 + slope * slope) + RIVER_WEIGHT * siting->river[i] +
            SEA_WEIGHT / (1 + sea) -
            FLOOD_WEIGHT * max_f(0, 1 - fabsf(blocks->height_m[i]) / FLOOD_M) +
            CHANCE_WEIGHT * fractal_at(&chance, (double)(i % frame->width), (double)row);
        LIST_PUSH(sites, Site, (Site){score, (int32_t)i});
    }
    list_sort(sites, sizeof(Site), best_first);
}

/* Visits the pixels of a town at `centre`, and drafts the blank ones if `mark` is not 0. Otherwise
 * it returns whether all are blank. */
static bool visit_pixels(Overlay *overlay, Vec3 centre, double radius_m, int mark) {
    const int64_t middle = raster_under(&overlay->pixels, &overlay->map, centre);
    const double radius_px = radius_m / overlay_pixel_m(overlay);
    const int64_t reach = (int64_t)(radius_px + 0.5), width = overlay->pixels.width;
    const double breadth = map_breadth(&overlay->map, centre.y);
    const int64_t across =
        (int64_t)fmin(radius_px / breadth + 0.5, fmax((double)reach, (double)(width - 1) / 2));
    for (int64_t south = -reach; south <= reach; south++)
        for (int64_t east = -across; east <= across; east++) {
            const int64_t pixel =
                frame_cell(&overlay->pixels, middle % width + east, middle / width + south);
            if (pixel < 0 || length_of((double)east * breadth, (double)south) > radius_px + 0.5)
                continue;
            if (!overlay->painted[pixel] && !overlay->drafted[pixel])
                overlay->drafted[pixel] = (uint8_t)mark;
            else if (!mark)
                return false;
        }
    return true;
}

static double radius_of(const Mark *town) {
    return town->pad_radius_m > 0 ? town->pad_radius_m : USUAL_RADIUS_M;
}

bool settle_ground_suits(const Terrain *ground, const bool *not_class, Vec3 centre, double radius_m,
                         double most_slope) {
    if (!terrain_is_open(ground, terrain_cell(ground, centre), not_class))
        return false;
    const double centre_m = terrain_height(ground, centre);
    const int rings = (int)fmin(ceil(radius_m / ground->frame->cell_m), RIM_SAMPLES);
    for (int ring = rings; ring > 0; ring--)
        for (int i = 0; i < RIM_SAMPLES; i++) {
            const double angle = 2 * PI * i / RIM_SAMPLES, out_m = radius_m * ring / rings;
            const Vec3 at = map_step(&ground->map, centre, out_m * portable_cos(angle),
                                     out_m * portable_sin(angle));
            const int64_t cell = terrain_cell(ground, at);
            if (!terrain_is_open(ground, cell, not_class) ||
                (ground->wet[cell] && ground->frame->cell_m < radius_m) ||
                fabs(terrain_height(ground, at) - centre_m) > most_slope * radius_m)
                return false;
        }
    return true;
}

bool settle_has_room(Overlay *overlay, const Terrain *ground, int mark, Vec3 centre,
                     double leniency) {
    const Recipe *recipe = &overlay->marks->items[mark].generate;
    const double radius_m = radius_of(&overlay->marks->items[mark]);
    return settle_ground_suits(ground, recipe->not_class, centre, isfinite(leniency) ? radius_m : 0,
                               leniency * recipe->max_slope) &&
           visit_pixels(overlay, centre, radius_m, 0);
}

Blob settle_place_at(const Overlay *overlay, int mark, Vec3 centre) {
    const Mark *own = &overlay->marks->items[mark];
    const double radius_m = radius_of(own);
    const double across_m = radius_m / map_breadth(&overlay->map, centre.y);
    const bool has_pad =
        isnan(own->pad_radius_m) ? mark_is_level(own->kind) : own->pad_radius_m > 0;
    return (Blob){.mark = mark,
                  .centre = centre,
                  .area_m2 = PI * radius_m * radius_m,
                  .west = centre.x - across_m,
                  .south = centre.y - radius_m,
                  .east = centre.x + across_m,
                  .north = centre.y + radius_m,
                  .pad_radius_m = has_pad ? radius_m : 0};
}

void settle_draft_town(Overlay *overlay, const Blob *town) {
    visit_pixels(overlay, town->centre,
                 town->pad_radius_m > 0 ? town->pad_radius_m : USUAL_RADIUS_M, town->mark);
}

void settle_add_town(Overlay *overlay, Blob town) {
    LIST_PUSH(&overlay->blobs, Blob, town);
    settle_draft_town(overlay, &town);
}

static void keep_away_from(Siting *siting, Vec3 town) {
    const Blocks *blocks = siting->blocks;
    const int64_t middle = block_under(blocks, town), width = blocks->frame.width;
    const double reach = 1.1 * siting->spacing_m / blocks->frame.cell_m + 2;
    const MapSize *map = &siting->overlay->map;
    const double breadth = fmin(map_breadth(map, town.y - siting->spacing_m),
                                map_breadth(map, town.y + siting->spacing_m));
    const int64_t across = (int64_t)fmin(reach / breadth, (double)width);
    const int64_t down = (int64_t)fmin(reach, (double)blocks->frame.height);
    for (int64_t row = middle / width - down; row <= middle / width + down; row++)
        for (int64_t column = middle % width - across; column <= middle % width + across;
             column++) {
            const int64_t block = frame_cell(&blocks->frame, column, row);
            if (block >= 0 &&
                map_distance(map, town, block_place(blocks, block)) < siting->spacing_m)
                siting->taken[block] = 1;
        }
}

static void found_town(Siting *siting, Vec3 centre) {
    Blob blob = settle_place_at(siting->overlay, siting->mark, centre);
    blob.is_generated = true;
    settle_level(siting->blocks->ground, &blob);
    settle_add_town(siting->overlay, blob);
    keep_away_from(siting, centre);
}

static Status site_towns(Siting *siting, uint32_t seed, Pool *pool, List *sites, int64_t *placed) {
    const Blocks *blocks = siting->blocks;
    const Overlay *overlay = siting->overlay;
    const int64_t count = frame_cells(&blocks->frame);
    uint8_t *sea = POOL_ARRAY(pool, uint8_t, count);
    siting->taken = POOL_ARRAY(pool, uint8_t, count);
    siting->river = POOL_ARRAY(pool, float, count);
    siting->sea_blocks = POOL_ARRAY(pool, float, count);
    int64_t *piece_of_mass = POOL_ARRAY(pool, int64_t, blocks->masses.count + 1);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < count; i++)
        sea[i] = !blocks->ground->land[terrain_cell(blocks->ground, block_place(blocks, i))];
    TRY(distance_to_mask(&blocks->frame, sea, 10 * SEA_BLOCKS, siting->sea_blocks));
    TRY(measure_rivers(blocks, siting->river));
    find_homelands(blocks, piece_of_mass);
    list_sites(siting, piece_of_mass, seed, sites);

    for (int64_t i = 0; i < overlay->blobs.count; i++)
        if (overlay_kind(overlay, overlay_blob(overlay, i)->mark) == MARK_SETTLEMENT)
            keep_away_from(siting, overlay_blob(overlay, i)->centre);
    const double wanted = overlay->marks->items[siting->mark].generate.count;
    for (int64_t i = 0; i < sites->count && (double)*placed < wanted; i++) {
        const int64_t block = ((const Site *)sites->items)[i].block;
        const Vec3 at = block_place(blocks, block);
        if (!siting->taken[block] &&
            !terrain_is_barren(blocks->ground, terrain_cell(blocks->ground, at)) &&
            settle_has_room(siting->overlay, blocks->ground, siting->mark, at, 1)) {
            found_town(siting, at);
            ++*placed;
        }
    }
    TRY(list_status(sites));
    return list_status(&overlay->blobs);
}

/* In cells of the equator. */
static double open_cells(const Blocks *blocks) {
    double cells = 0;
    for (const Landmass *piece = blocks->pieces.items;
         piece < blocks->pieces.items + blocks->pieces.count; piece++)
        for (const Run *run = piece->runs; run < piece->runs + piece->run_count; run++)
            cells +=
                (double)run->length * frame_row_breadth(blocks->ground->frame, (double)run->row);
    return cells;
}

Status settle_towns(Overlay *overlay, const Blocks *blocks, int mark, uint32_t seed,
                    int64_t *placed) {
    const Mark *town = &overlay->marks->items[mark];
    const double cell_m = blocks->ground->frame->cell_m;
    double towns = 0;
    for (int other = 1; other <= mark; other++)
        if (overlay_kind(overlay, other) == MARK_SETTLEMENT &&
            overlay->marks->items[other].generate.is_on)
            towns += overlay->marks->items[other].generate.count;
    Siting siting = {
        .overlay = overlay, .blocks = blocks, .mark = mark, .spacing_m = town->generate.spacing_m};
    if (isnan(siting.spacing_m))
        siting.spacing_m =
            fmax(SPACING_SHARE * cell_m * sqrt(open_cells(blocks) / towns), 4 * radius_of(town));
    Pool pool = {0};
    List sites = {0};
    const Status status = site_towns(&siting, seed, &pool, &sites, placed);
    list_free(&sites);
    pool_free(&pool);
    return status;
}
