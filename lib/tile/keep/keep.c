#include "tile/keep/keep.h"

#include "base/records.h"
#include "base/vector.h"
#include "formats/packed_grid.h"
#include "grid/extent.h"
#include "mosaic/mix.h"

enum { BAND_SAMPLES = 33, MOST_BLOCK_SIDE = 1 << 14 };
#define MOST_BAND 0.7 /* of the rim */

#define WANDER 0.4          /* of the room between the band and the end of the rim */
#define COVER_HANDOVER 0.35 /* of the band */

double keep_band_m(const Lock *lock, double cell_m) {
    return fmin(BAND_SAMPLES * cell_m, MOST_BAND * lock_rim_m(lock));
}

static bool read_line(char *line, KeptTiles *kept) {
    const char *key = next_field(&line, ' ');
    double m[4];
    ClassLabel label;
    InstanceKind kind;
    if (strcmp(key, "band_m") == 0)
        return next_real(&line, ' ', 1e-3, 0.99 * lock_rim_m(kept->lock), &kept->band_m);
    if (strcmp(key, "extent_m") == 0 && next_reals(&line, ' ', KEEP_EVERYWHERE.east, 4, m))
        kept->window_m = (Extent){m[0], m[1], m[2], m[3]};
    else if (strcmp(key, "kind") == 0 && instance_kind_parse(line, &kind))
        LIST_PUSH(&kept->kinds, InstanceKind, kind);
    else if (strcmp(key, "material") == 0 && parse_color(next_field(&line, ' '), &label.rgb) &&
             *line && strlen(line) <= INSTANCES_MAX_NAME && is_printable_line(line))
        LIST_PUSH(&kept->materials, ClassLabel, (ClassLabel){line, label.rgb});
    else
        return false;
    return true;
}

static Status read_index(const LockPart *index, KeptTiles *kept) {
    char *rest = pool_text(&kept->pool, (const char *)index->bytes, (size_t)index->count);
    TRY(pool_status(&kept->pool));
    while (*rest)
        if (!read_line(next_line(&rest), kept))
            return FAIL("a line cannot be read");
    if (kept->band_m == 0 || kept->kinds.count > INSTANCES_MAX_KINDS ||
        kept->materials.count > GRID_MAX_LABELS)
        return FAIL("it has no band, or too many names");
    TRY(list_status(&kept->kinds));
    return list_status(&kept->materials);
}

static Status list_block(const KeptTiles *kept, const LockPart *part, Grid *spare, List *blocks) {
    *spare = (Grid){0};
    const Status status = grid_unpack_header(part->bytes, part->count, spare);
    KeepBlock block = {part, NULL, spare->frame};
    block.frame.crs = NULL;
    grid_free(spare);
    TRY(status);
    if (max_i64(block.frame.width, block.frame.height) > MOST_BLOCK_SIDE ||
        block.frame.wrap != kept->lock->frame.wrap ||
        !(fabs(frame_world_width_m(&block.frame) / frame_world_width_m(&kept->lock->frame) - 1) <
          1e-6))
        return FAIL("it is no block of the lock's world");
    if (blocks == &kept->detail) {
        char name[64];
        snprintf(name, sizeof name, KEEP_THINGS "%.40s", part->name + strlen(KEEP_DETAIL));
        block.things = lock_part(kept->lock, name);
    }
    LIST_PUSH(blocks, KeepBlock, block);
    return list_status(blocks);
}

Status keep_open(const Lock *lock, KeptTiles *kept) {
    kept->lock = lock;
    kept->window_m = KEEP_EVERYWHERE;
    const LockPart *index = lock_part(lock, KEEP_INDEX), *parts = lock->parts.items;
    if (!index || lock->is_valleys)
        return OK;
    kept->world = POOL_ARRAY(&kept->pool, Grid, 1);
    Grid *spare = POOL_ARRAY(&kept->pool, Grid, 1);
    TRY(pool_status(&kept->pool));
    for (const LockPart *part = parts; part < parts + lock->parts.count; part++) {
        List *blocks = starts_with(part->name, KEEP_DETAIL)    ? &kept->detail
                       : starts_with(part->name, KEEP_SURFACE) ? &kept->surface
                                                               : NULL;
        const Status status = part == index ? read_index(index, kept)
                              : blocks      ? list_block(kept, part, spare, blocks)
                                            : OK;
        if (status.failed)
            return FAIL("its part \"%.40s\" is damaged: %.400s", part->name, status.cause);
    }
    return OK;
}

void keep_free(KeptTiles *kept) {
    if (kept->world)
        grid_free(kept->world);
    list_free(&kept->detail);
    list_free(&kept->surface);
    list_free(&kept->materials);
    list_free(&kept->kinds);
    pool_free(&kept->pool);
}

void keep_add_index(const KeptTiles *kept, Text *text) {
    const Extent m = kept->window_m;
    const ClassLabel *materials = kept->materials.items;
    text_add(text, "band_m %s\n", digits_of_double(kept->band_m).text);
    if (m.east != KEEP_EVERYWHERE.east)
        text_add(text, "extent_m %s %s %s %s\n", digits_of_double(m.west).text,
                 digits_of_double(m.south).text, digits_of_double(m.east).text,
                 digits_of_double(m.north).text);
    for (int64_t i = 0; i < kept->materials.count; i++)
        text_add(text, "material #%06x %s\n", materials[i].rgb, materials[i].name);
    for (int64_t i = 0; i < kept->kinds.count; i++)
        instance_kind_add_line(text, (const InstanceKind *)kept->kinds.items + i);
}

Status keep_reaches(const KeptTiles *kept, const Frame *tile, bool *reaches) {
    const KeepBlock *blocks = kept->detail.items;
    *reaches = false;
    for (const KeepBlock *block = blocks; block < blocks + kept->detail.count; block++)
        if (keep_fits(block, tile))
            *reaches |= core_overlaps(&block->frame, tile);
        else if (extents_touch(tile, extent_of_frame(&block->frame), extent_of_frame(tile)))
            return FAIL("it keeps tiles with samples %.6g m apart, and these are %.6g m apart; put "
                        "tiles.cell_m back, or take the lock again with graben lock --replace, "
                        "which keeps its coarse ground and gives it new detail",
                        block->frame.cell_m, tile->cell_m);
    return OK;
}

/* Tiles and their aprons run on past the map's edges, where no cell is locked. */
double keep_away_m(const KeptTiles *kept, bool in_window, double east_m, double north_m) {
    const Frame *map = &kept->lock->frame;
    const double on_east_m = map->wrap ? east_m : clamp_d(east_m, 0, frame_world_width_m(map)),
                 on_north_m = clamp_d(north_m, 0, frame_world_height_m(map));
    const double away_m = lock_distance_m(kept->lock, on_east_m, on_north_m);
    if (isinf(away_m))
        return away_m;
    const Extent m = in_window ? kept->window_m : KEEP_EVERYWHERE;
    const double across_m =
        fabs(frame_offset_m(map, east_m - (m.west + m.east) / 2)) - (m.east - m.west) / 2;
    return fmax(length_of(away_m, length_of(east_m - on_east_m, north_m - on_north_m)),
                length_of(fmax(across_m, 0), fmax(fmax(m.south - north_m, north_m - m.north), 0)));
}

static double wander_m(const KeptTiles *kept) {
    return WANDER * (lock_rim_m(kept->lock) - kept->band_m);
}

double keep_cover_m(const KeptTiles *kept) {
    return wander_m(kept) + COVER_HANDOVER * kept->band_m;
}

/* No seed moves the line, so every lock and every build has the same one. */
Handover keep_handover(const KeptTiles *kept, bool in_window, const Frame *frame) {
    Handover handover = {kept, frame, in_window, {{0}}};
    double wavelength_m = 3 * wander_m(kept);
    for (uint32_t i = 0; i < KEEP_OCTAVES; i++, wavelength_m /= 2.7)
        handover.octaves[i] = noise_make(frame, fmax(wavelength_m / frame->cell_m, 2), i + 1);
    return handover;
}

/* From 0 to 1. */
static double wandering(const Handover *handover, int64_t x, int64_t y) {
    const Frame *frame = handover->frame;
    const int64_t column = extend_i64(frame->column + x, frame->world_width, frame->wrap);
    float sum = 0, amplitude = 0.5F;
    for (int i = 0; i < KEEP_OCTAVES; i++, amplitude /= 2)
        noise_add_row(&handover->octaves[i], (double)column + 0.5, (double)(frame->row + y) + 0.5,
                      1, 1, amplitude, &sum);
    return 0.5 + 0.7 * sum / sqrt(1 + 2.0 * sum * sum);
}

/* The rest is handed over a band's width before the shape, where it still lies on its own ground.
 */
KeepPlace keep_place(const Handover *handover, int64_t x, int64_t y) {
    const KeptTiles *kept = handover->kept;
    const double away_m =
        keep_away_m(kept, handover->in_window, frame_wrapped_east_m(handover->frame, x),
                    frame_north_m(handover->frame, y));
    const double rim_m = lock_rim_m(kept->lock);
    if (away_m == 0 || !(away_m < rim_m))
        return away_m == 0 ? (KeepPlace){0, 0} : (KeepPlace){1, 1};
    const double out_m = wander_m(kept) * wandering(handover, x, y), start_m = kept->band_m + out_m;
    return (KeepPlace){(float)((away_m - start_m) / (rim_m - start_m)),
                       (float)((away_m - out_m) / (COVER_HANDOVER * kept->band_m))};
}

KeepRole keep_role(const char *layer) {
    static const char *const SHAPE[] = {"height", "water", "land", KEEP_SCULPT};
    static const char *const COVER[] = {
        "color", "temperature",       "rain", "snow", "ice", "snowpack", "till", "lava", "ash",
        "salt",  "temperature_summer"};
    for (int i = 0; i < COUNT_OF(MIX_LAYERS); i++)
        if (strcmp(layer, MIX_LAYERS[i]) == 0)
            return KEEP_COVER;
    for (int i = 0; i < COUNT_OF(COVER); i++)
        if (strcmp(layer, COVER[i]) == 0)
            return KEEP_COVER;
    for (int i = 0; i < COUNT_OF(SHAPE); i++)
        if (strcmp(layer, SHAPE[i]) == 0)
            return KEEP_SHAPE;
    return KEEP_GROUND;
}

Status keep_kind(List *kinds, const InstanceKind *kind, int32_t *index) {
    const InstanceKind *all = kinds->items;
    for (*index = 0; *index < kinds->count; ++*index)
        if (strcmp(all[*index].name, kind->name) == 0)
            return OK;
    if (kinds->count == INSTANCES_MAX_KINDS)
        return FAIL("there is no room for the kind \"%s\" among %d others", kind->name,
                    INSTANCES_MAX_KINDS);
    LIST_PUSH(kinds, InstanceKind, *kind);
    return list_status(kinds);
}
