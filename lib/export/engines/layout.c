#include "export/engines/layout.h"

#include "base/numeric.h"
#include "grid/seam.h"

/* Fewer and larger tiles are worth this much more ground than the tightest fit. */
#define SPARE_GROUND 1.3
#define ROUNDING 1e-6
#define MOST_VERTICES 0x1p36

/* A joined landscape's files may be this many times narrower than asked, or as wide as this. */
enum { JOINED_SHRINKING = 4, JOINED_SIDE = 4096 };

static int64_t nearest_size(const Engine *engine, bool (*passes)(int64_t), int64_t size, int step) {
    size = step > 0 ? max_i64(size, engine->least_size) : min_i64(size, engine->most_size);
    for (; size >= engine->least_size && size <= engine->most_size; size += step)
        if (passes(size))
            return size;
    return 0;
}

static void add_nearest(Text *text, const Engine *engine, bool (*passes)(int64_t), int64_t size) {
    const long long below = nearest_size(engine, passes, size, -1);
    const long long above = nearest_size(engine, passes, size, 1);
    if (below && above)
        text_add(text, "are %lld and %lld", below, above);
    else
        text_add(text, "is %lld", below + above);
}

Status layout_check_size(const Engine *engine, int64_t size) {
    if (size >= engine->least_size && size <= engine->most_size && engine->is_legal(size))
        return OK;
    Text text = {0};
    add_nearest(&text, engine, engine->is_legal, size);
    if (engine->is_usual != engine->is_legal) {
        text_add(&text, ", and of the usual kind ");
        add_nearest(&text, engine, engine->is_usual, size);
    }
    const Status status = FAIL("%s takes no size of %lld (%s); the nearest legal %s", engine->title,
                               (long long)size, engine->size_rule, text_string(&text));
    list_free(&text);
    return status;
}

void layout_window_of(const Frame *frame, double window_m[4]) {
    window_m[0] = (double)frame->column * frame->cell_m;
    window_m[1] = (double)(frame->world_height - frame->row - frame->height) * frame->cell_m;
    window_m[2] = (double)frame->width * frame->cell_m;
    window_m[3] = (double)frame->height * frame->cell_m;
}

/* The columns from `start` that hold every tile, going round the seam if there is one. */
static int64_t columns_from(const Mosaic *ground, int64_t start) {
    const Frame *whole = mosaic_frame(ground);
    int64_t width = 0;
    for (int64_t i = 0; i < mosaic_tile_count(ground); i++) {
        const Frame tile = mosaic_tile_frame(ground, i);
        const int64_t ahead = tile.column - start;
        width = max_i64(width, (frame_wrap_column(whole, ahead)) + tile.width);
    }
    return min_i64(width, whole->wrap ? whole->width : whole->column + whole->width - start);
}

static Frame tiles_bounds(const Mosaic *ground) {
    const Frame *whole = mosaic_frame(ground);
    Frame box = mosaic_tile_frame(ground, 0);
    int64_t bottom = box.row;
    for (int64_t i = 0; i < mosaic_tile_count(ground); i++) {
        const Frame tile = mosaic_tile_frame(ground, i);
        box.column = max_i64(min_i64(box.column, tile.column), whole->column);
        box.row = max_i64(min_i64(box.row, tile.row), whole->row);
        bottom = min_i64(max_i64(bottom, tile.row + tile.height), whole->row + whole->height);
    }
    box.height = bottom - box.row;
    box.width = columns_from(ground, box.column);
    for (int64_t i = 0; i < mosaic_tile_count(ground) && frame_wraps(whole); i++) {
        const int64_t start = mosaic_tile_frame(ground, i).column;
        const int64_t width = columns_from(ground, start);
        if (width < box.width) {
            box.column = start;
            box.width = width;
        }
    }
    return box;
}

static bool is_on_samples(const Region *region) {
    const double cells = region->spacing_m / mosaic_frame(region->ground)->cell_m;
    return cells > 0.5 && fabs(cells / floor(cells + 0.5) - 1) < 1e-12;
}

void layout_move(Region *region, double west_m, double north_m) {
    const double cell_m = mosaic_frame(region->ground)->cell_m;
    const bool snaps = is_on_samples(region);
    region->east_m = snaps ? (ceil(west_m / cell_m - 0.5 - ROUNDING) + 0.5) * cell_m : west_m;
    region->north_m = snaps ? (floor(north_m / cell_m - 0.5 + ROUNDING) + 0.5) * cell_m : north_m;
}

/* Takes a size, and as many tiles as reach over so many steps each way. Gives their area. */
static double cover(Region *region, int64_t size, const double steps[2]) {
    region->size = size;
    region->side = region->side_y = size;
    region->stride = size - region->engine->shares_edges;
    const double unshared = region->side == region->stride;
    const double columns = fmax(1, ceil((steps[0] + unshared) / (double)region->stride));
    const double rows = fmax(1, ceil((steps[1] + unshared) / (double)region->stride));
    region->columns = (int64_t)fmin(columns, INT32_MAX);
    region->rows = (int64_t)fmin(rows, INT32_MAX);
    return columns * rows * (double)(region->stride * region->stride);
}

static int64_t fitting_size(Region *region, const double steps[2]) {
    const Engine *engine = region->engine;
    for (int64_t size = engine->least_size; size < engine->usual_sizes[0]; size++)
        if (engine->is_usual(size) && cover(region, size, steps) > 0 && region_tiles(region) == 1)
            return size;
    const double tightest = cover(region, engine->usual_sizes[0], steps);
    int64_t best = 0, fewest = INT64_MAX;
    for (int64_t size = engine->usual_sizes[0]; size <= engine->usual_sizes[1]; size++)
        if (engine->is_usual(size) && cover(region, size, steps) <= SPARE_GROUND * tightest &&
            region_tiles(region) < fewest) {
            best = size;
            fewest = region_tiles(region);
        }
    return best;
}

/* Cuts one axis of a joined landscape into equal files, and gives their side. They must make up its
 * vertices exactly: an importer fills what is missing with a wall, and shifts what is too much. The
 * side is the one nearest to `size` in ratio. If none will do, the landscape grows by a chunk. */
static int64_t cut_joined(const Region *region, int64_t *tiles) {
    const int64_t size = region->size, quads = region->engine->chunk_quads(region);
    for (int64_t vertices = *tiles * (size - 1) + 1;; vertices += quads) {
        int64_t best = 0;
        for (int64_t side = size / JOINED_SHRINKING + 1; side <= max_i64(size, JOINED_SIDE); side++)
            if (vertices % side == 0 && best * side < size * size)
                best = side;
        if (best) {
            *tiles = vertices / best;
            return best;
        }
    }
}

static Status choose_spacing(Region *region, double wished_m) {
    const Engine *engine = region->engine;
    const double *range_m = engine->spacings_m;
    region->spacing_m = isnan(wished_m) ? mosaic_frame(region->ground)->cell_m : wished_m;
    if (range_m[1] > 0)
        region->spacing_m = clamp_d(region->spacing_m, range_m[0], range_m[1]);
    if (!isnan(wished_m) && region->spacing_m != wished_m)
        return FAIL("%s takes a spacing from %g to %g m, not %.10g; give --spacing-m %g",
                    engine->title, range_m[0], range_m[1], wished_m, region->spacing_m);
    return OK;
}

static Status check_place(const Region *region) {
    const Frame *frame = mosaic_frame(region->ground);
    const double tiles = (double)region->columns * (double)region->rows;
    if (tiles > REGION_MAX_TILES || tiles * (double)(region->side * region->side_y) > MOST_VERTICES)
        return FAIL("%lld x %lld tiles of %lld are past the limit of %d tiles and 2^36 vertices; "
                    "take a smaller window%s",
                    (long long)region->columns, (long long)region->rows, (long long)region->size,
                    REGION_MAX_TILES,
                    region->spacing_m == region->engine->spacings_m[1] ? ""
                                                                       : " or a wider spacing");
    double ours[4], all[4];
    region_window(region, ours);
    layout_window_of(frame, all);

    const double apart_m = ours[0] + ours[2] / 2 - all[0] - all[2] / 2;
    if (fabs(seam_offset(0, apart_m, frame_turn_m(frame))) >= (ours[2] + all[2]) / 2 ||
        ours[1] >= all[1] + all[3] || ours[1] + ours[3] <= all[1])
        return FAIL("the window lies outside the ground, which covers %.10g,%.10g,%.10g,%.10g "
                    "(west, south, width, height in metres)",
                    all[0], all[1], all[2], all[3]);
    return region->engine->admit ? region->engine->admit(region) : OK;
}

Status layout_choose(Region *region, const LayoutWish *wish) {
    const double cell_m = mosaic_frame(region->ground)->cell_m;
    TRY(choose_spacing(region, wish->spacing_m));
    region->is_joined = wish->is_joined;
    double window_m[4], steps[2], covered_m[4];
    const Frame bounds = tiles_bounds(region->ground);
    layout_window_of(&bounds, window_m);
    if (!isnan(wish->window_m[0]))
        memcpy(window_m, wish->window_m, sizeof window_m);
    if (!(window_m[2] > 0 && window_m[3] > 0))
        return FAIL("the window needs a width and a height above 0");
    for (int axis = 0; axis < 2; axis++)
        steps[axis] =
            ceil((window_m[2 + axis] - (is_on_samples(region) ? cell_m : 0)) / region->spacing_m -
                 ROUNDING);
    if (wish->size)
        TRY(layout_check_size(region->engine, wish->size));
    const bool is_centred = !isnan(wish->centre_m[0]), is_counted = wish->columns || is_centred;
    cover(region,
          wish->size   ? wish->size
          : is_counted ? region->engine->usual_sizes[1]
                       : fitting_size(region, steps),
          steps);
    region->columns = is_counted ? max_i64(wish->columns, 1) : region->columns;
    region->rows = is_counted ? max_i64(wish->rows, 1) : region->rows;
    if (region->is_joined) {
        region->side = region->stride = cut_joined(region, &region->columns);
        region->side_y = cut_joined(region, &region->rows);
    }
    layout_move(region, window_m[0], window_m[1] + window_m[3]);
    region_window(region, covered_m);
    if (is_centred || (is_counted && isnan(wish->window_m[0])))
        layout_move(
            region,
            (is_centred ? wish->centre_m[0] : window_m[0] + window_m[2] / 2) - covered_m[2] / 2,
            (is_centred ? wish->centre_m[1] : window_m[1] + window_m[3] / 2) + covered_m[3] / 2);
    return check_place(region);
}

Status layout_name_layers(Region *region) {
    static const ClassLabel plain = {"ground", 0x808080};
    static const char *const taken[] = {"height", "visibility", "flow", "wear", "deposit", NULL};
    const Layer *painted = mosaic_layer(region->ground, MIX_LAYERS[0]);
    region->materials = painted ? painted->labels : &plain;
    region->material_count = painted ? painted->label_count : 1;
    if (region->material_count < 1 || region->material_count > region->engine->most_materials)
        return FAIL("the ground names %d materials, and the %s export takes 1 to %d; change the "
                    "rules of graben splat",
                    region->material_count, region->engine->title, region->engine->most_materials);
    const char *names[LIMIT_MATERIALS];
    for (int i = 0; i < region->material_count; i++)
        names[i] = region->materials[i].name;
    portable_words(names, region->material_count, taken, region->words);
    for (int i = 0; i < REGION_MAPS; i++) {
        const char *own = REGION_MAP[i].name, *other = REGION_MAP[i].other_layer;
        region->map_layers[i] = mosaic_layer(region->ground, own)              ? own
                                : other && mosaic_layer(region->ground, other) ? other
                                                                               : NULL;
    }
    region->has_holes = mosaic_layer(region->ground, "hole");
    return OK;
}
