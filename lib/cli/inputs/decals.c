#include "cli/inputs/decals.h"

#include <string.h>
#include <sys/stat.h>

#include "cli/inputs/classes.h"
#include "cli/output.h"
#include "cli/system.h"
#include "formats/picture.h"
#include "tile/chart/decal.h"

#define LARGEST_M 1e7F

/* A world's height is its painting's, rounded to whole cells. So a picture of the painting's shape
 * may reach past the north edge, by this share of the height in a world of ten rows. */
#define ROUNDED_ROWS 0.05

enum { WEST, SOUTH, WIDTH, HEIGHT, LOW, HIGH, ITEM };
static const SpecKey KEYS[] = {
    {"west", -1e12, 1e12}, {"south", -1e12, 1e12}, {"width", 1e-3, 1e12}, {"height", 1e-3, 1e12},
    {"low", -1e6, 1e6},    {"high", -1e6, 1e6},    {"item", 0, 1e6},      {0}};
static const char *const FLAGS[] = {"sculpt", "protect", "edited"};

static bool is_png(const char *path) {
    char start[4] = {0};
    FILE *file = open_input(path);
    const bool png = fread(start, 1, 4, file) == 4 && memcmp(start, "\x89PNG", 4) == 0;
    fclose(file);
    return png;
}

/* An 8-bit picture that was saved at 16 bits has each byte twice, and keeps its coarse greys. */
static int top_code(const Picture *picture) {
    for (int64_t i = 0; i < 4 * picture->width * picture->height; i++)
        if (picture->pixels[2 * i] != picture->pixels[2 * i + 1])
            return 65535;
    return 255;
}

static void read_png(DecalUse use, const Spec *spec, Decal *decal) {
    Pool pool = {0};
    Picture picture;
    check_in(decal->name,
             picture_decode(read_file(spec->name, PICTURE_MAX_FILE_BYTES), 16, &pool, &picture));
    const bool mask = use == DECAL_PROTECT;
    const double low = spec_value_or(spec, LOW,
                                     mask                ? 0
                                     : picture.has_range ? picture.range[0]
                                                         : NAN);
    const double high = spec_value_or(spec, HIGH,
                                      mask                ? 1
                                      : picture.has_range ? picture.range[1]
                                                          : NAN);
    if (!(low < high))
        die("%s: a PNG needs the metres of black and white, rising: range_m in planet.json, or "
            "low=X,high=X before its name",
            decal->name);
    /* No grey is exactly the middle of the range, so the one or two nearest to 0 stand for it. */
    const double nil = use == DECAL_SCULPT ? 0.501 * (high - low) / top_code(&picture) : 0;
    float *values = tool_array(picture.width * picture.height, sizeof *values);
    for (int64_t i = 0; i < picture.width * picture.height; i++) {
        const uint8_t *p = picture.pixels + 8 * i;
        const int sum = (p[0] + p[2] + p[4]) * 256 + p[1] + p[3] + p[5], alpha = p[6] * 256 + p[7];
        const double value = low + (high - low) * sum / (3 * 65535.0);
        if (use == DECAL_EDITED)
            values[i] = alpha ? (float)value : NAN;
        else
            values[i] = fabs(value) <= nil ? 0 : (float)(value * alpha / 65535);
    }
    decal->values = values;
    decal->width = picture.width;
    decal->height = picture.height;
    pool_free(&pool);
}

/* From a chart, or from the globe's map, to the chart or the globe that `world` is of. */
static void move(const Local *from, const Frame *world, Decal *decal) {
    const Local to = local_of(world);
    Pool *pool = tool_array(1, sizeof *pool);
    if (world->sphere && from->is_chart)
        check_in(decal->name, chart_decal_on_globe(from, world, pool, decal));
    else if (!local_is_same(from, &to) || from->middle_m != to.middle_m)
        check_in(decal->name, chart_decal(from, &to, pool, decal));
}

/* Any of the charts of a globe, or of a chart's globe; {0} for a flat world. */
static Local some_chart_of(const Frame *world) {
    LocalCrs crs;
    const Frame frame = world->sphere ? local_frame(world, (Vec2){0, 0}, &crs) : *world;
    return local_of(&frame);
}

static void read_grid(DecalUse use, const Spec *spec, const Frame *world, Decal *decal) {
    static const char *const usual[] = {"delta", "protect", "height"};
    const Grid *grid = load_grid(spec->name);
    const Frame *frame = &grid->frame;
    const Layer *layer =
        grid->layer_count == 1 ? grid->layers : need_layer(grid, decal->name, usual[use]);
    if (layer->type == LAYER_RGB8 || !isnan(spec->values[LOW]) || !isnan(spec->values[HIGH]))
        die("%s: a grid must hold numbers, and takes no range", decal->name);
    float *values = tool_array(frame_cells(frame), sizeof *values);
    layer_read(layer, 0, frame_cells(frame), values);
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        values[i] /= use == DECAL_PROTECT && layer->type == LAYER_U8 ? 255 : 1;
        if (fabsf(values[i]) > LARGEST_M)
            die("%s holds the value %g; mark no data as NaN", decal->name, values[i]);
    }
    const Layer *base = grid_find(grid, "base");
    const double cell_m = frame->cell_m;
    *decal = (Decal){decal->name,
                     values,
                     base && base != layer ? layer_as_f32(frame, base) : NULL,
                     frame->width,
                     frame->height,
                     (double)frame->column * cell_m,
                     (double)(frame->world_height - frame->row - frame->height) * cell_m,
                     (double)frame->width * cell_m,
                     (double)frame->height * cell_m};
    const Local own = local_of(frame), local = some_chart_of(world);
    const double its_m = local.is_chart && own.is_chart ? own.round_m : frame_world_width_m(frame);
    const double ours_m = local.is_chart ? local.round_m : frame_world_width_m(world);
    if (use != DECAL_EDITED && isnan(spec->values[WEST]) && fabs(its_m / ours_m - 1) > 1e-6)
        die("%s does not fit: it was made for a world %g m wide, and this one is %g m; place it "
            "with "
            "window_m, or west=X,south=X,width=X,height=X",
            decal->name, its_m, ours_m);
    if (use != DECAL_EDITED && isnan(spec->values[WEST]) && local.is_chart)
        move(&own, world, decal);
}

/* It lies square on the chart that its own window would get, wherever the tiles' window is. One
 * that covers the whole map lies on the map. */
static void place_on_chart(const Local *local, const Frame *world, Decal *decal) {
    double m[4] = {decal->west_m, decal->south_m, decal->width_m, decal->height_m};
    const Vec2 place_deg =
        map_to_degrees(local->round_m, (Vec3){m[0] + m[2] / 2, m[1] + m[3] / 2, 0});
    const Local own =
        m[2] >= local->round_m * (1 - 1e-6)
            ? (Local){0}
            : local_about(local->round_m, local_centre_for(place_deg), 2 * local->middle_m);
    local_window_from_map(&own, m);
    decal->west_m = m[0];
    decal->south_m = m[1];
    move(&own, world, decal);
}

static void place(const Spec *spec, const Frame *world, Decal *decal) {
    const double *v = spec->values;
    if (isnan(v[WEST] + v[SOUTH] + v[WIDTH] + v[HEIGHT]))
        die("%s needs a place: window_m in planet.json, or west=X,south=X,width=X,height=X before "
            "its name",
            decal->name);
    const double width_m = frame_world_width_m(world), slack_m = world->cell_m;
    const double height_m = frame_world_height_m(world);
    const double overhang_m =
        world->wrap ? v[WIDTH] - width_m : fmax(-v[WEST], v[WEST] + v[WIDTH] - width_m);
    const double top_m = v[WIDTH] > width_m - slack_m ? (1 + ROUNDED_ROWS) * height_m : height_m;
    const Local local = some_chart_of(world);
    if (!local.is_chart &&
        (overhang_m > slack_m || v[SOUTH] < -slack_m || v[SOUTH] + v[HEIGHT] > top_m + slack_m))
        die("%s does not fit: its window %.10g,%.10g,%.10g,%.10g is not inside the world's %.10g x "
            "%.10g m",
            decal->name, v[WEST], v[SOUTH], v[WIDTH], v[HEIGHT], width_m, height_m);
    if (fabs(v[HEIGHT] / v[WIDTH] * (double)decal->width - (double)decal->height) > 1)
        die("%s does not fit: %lld x %lld pixels are not the shape of its window of %g x %g m",
            decal->name, (long long)decal->width, (long long)decal->height, v[WIDTH], v[HEIGHT]);
    decal->west_m = v[WEST];
    decal->south_m = v[SOUTH];
    decal->width_m = v[WIDTH];
    decal->height_m = v[HEIGHT];
    if (local.is_chart)
        place_on_chart(&local, world, decal);
}

static Spec parse(DecalUse use, const char *text) {
    for (const SpecKey *key = KEYS; key->name; key++)
        if (strncmp(text, tool_format("%s=", key->name), strlen(key->name) + 1) == 0)
            return spec_parse(FLAGS[use], text, KEYS);
    return spec_parse(FLAGS[use], tool_format(" %s", text), KEYS);
}

Decal decal_load(const Command *command, DecalUse use, const char *text, const Frame *frame) {
    const Spec spec = parse(use, text);
    const double *v = spec.values;
    Decal decal = {.name = isnan(v[ITEM])
                               ? spec.name
                               : tool_format("planet.json's %s[%.0f]", FLAGS[use], v[ITEM])};
    output_refuse_input(command->out, spec.name);
    struct stat file; /* a pipe can be read only once, so it is taken for a grid */
    const bool png = stat(spec.name, &file) == 0 && S_ISREG(file.st_mode) && is_png(spec.name);
    if (png)
        read_png(use, &spec, &decal);
    else
        read_grid(use, &spec, frame, &decal);
    if (use != DECAL_EDITED &&
        (png || !(isnan(v[WEST]) && isnan(v[SOUTH]) && isnan(v[WIDTH]) && isnan(v[HEIGHT]))))
        place(&spec, frame, &decal);
    return decal;
}

const Decal *decals_load(const Command *command, DecalUse use, const List *texts,
                         const Frame *frame) {
    Decal *decals = tool_array(texts->count, sizeof *decals);
    for (int64_t i = 0; i < texts->count; i++)
        decals[i] = decal_load(command, use, word_at(texts, i), frame);
    return decals;
}
