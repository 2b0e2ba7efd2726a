#include "init/raster.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "cli/argfile.h"
#include "cli/delegate.h"
#include "cli/folder.h"
#include "cli/inputs/projection.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "field/histogram.h"
#include "field/regrid.h"
#include "formats/picture.h"
#include "grid/read.h"
#include "world/paint/draft.h"

#define USUAL_WIDTH_KM 10.0
#define NO_WIDTH_KM 999.983 /* stands for a file that gives no scale */
#define HIGHEST_PEAK_M 9000 /* whole numbers above this are codes, and not metres */
#define SEAM_ROUGHNESS 3

typedef struct {
    const RasterRequest *request;
    const Text *bytes; /* or NULL: all of an input that cannot be read twice */
    const char *scale; /* a flag */
    int projection;
    double range[2];
    FILE *out;
    Grid *grid;
    Text said;
} Import;

/* Runs a tool, with its output in a new temporary file. */
static bool run_tool(const char *const *argv, FILE *in, FILE **out, Text *said) {
    FILE *messages = tmpfile();
    if (!(*out = tmpfile()) || !messages)
        die("cannot make a temporary file: %s", strerror(errno));
    pid_t child = 0;
    check(process_start(argv, (int[]){in ? fileno(in) : -1, fileno(*out), fileno(messages)},
                        PROCESS_TIED, &child));
    const bool worked = process_status(child, true) == 0;
    list_free(said);
    rewind(messages);
    check(text_read(said, messages, PICTURE_MAX_FILE_BYTES));
    fclose(messages);
    rewind(*out);
    return worked;
}

static bool try_import(Import *import) {
    const RasterRequest *request = import->request;
    List words = {0};
    Text flags = {0};
    LIST_PUSH(&words, const char *, delegate_path("import"));
    options_add_provenance(&flags, request->import_options);
    text_add(&flags, " %s%s", import->scale, request->wrap ? " --wrap" : "");
    if (import->projection == PROJECTION_SPHERE)
        text_add(&flags, " --projection=sphere");
    if (!isnan(import->range[0]))
        text_add(&flags, " --range=%.17g,%.17g", import->range[0], import->range[1]);
    check(argfile_split(tool_format("%s", text_string(&flags)), &words));
    LIST_PUSH(&words, const char *, tool_format("--in=%s", import->bytes ? "-" : request->path));
    LIST_PUSH(&words, const char *, NULL);
    check(list_status(&words));
    FILE *in = import->bytes ? file_spool(import->bytes) : NULL;
    if (import->bytes && !in)
        die("cannot make a temporary file: %s", strerror(errno));
    if (import->out)
        fclose(import->out);
    const bool worked = run_tool(words.items, in, &import->out, &import->said);
    list_free(&words);
    list_free(&flags);
    if (import->grid)
        grid_free(import->grid);
    import->grid = tool_array(1, sizeof *import->grid);
    if (worked)
        check(grid_read(fileno(import->out), import->grid));
    return worked;
}

/* Says what import did as this tool's own words, less its advice on what init sees to. */
static void pass_on(const Text *said, bool worked) {
    for (char *rest = tool_format("%s", text_string(said)); *rest;) {
        char *line = next_field(&rest, '\n'), *cause = strstr(line, ": ");
        line = cause ? cause + 2 : line;
        char *advice = strstr(line, "; --cell-m keeps");
        *(advice ? advice : line + strlen(line)) = 0;
        if (!worked && !*rest)
            die("%s", line);
        if (strstr(line, "graben sea") || strstr(line, "--projection overrules") ||
            strstr(line, "no --range"))
            continue;
        if (starts_with(line, "warning: "))
            warn("%s", line + strlen("warning: "));
        else
            note("%s", line);
    }
    if (!worked)
        die("graben import failed on the heightmap");
}

static void need_import(Import *import) {
    if (!try_import(import))
        pass_on(&import->said, false);
}

static void scale_by(Import *import, const char *flag, double value) {
    import->scale = tool_format("--%s=%s", flag, digits_of_double(value).text);
}

/* --cell-m is the world's. It is the samples' too, if nothing else gives their size. Returns
 * whether the file gives it. */
static bool settle_scale(Import *import) {
    const RasterRequest *request = import->request;
    scale_by(import, "else-width-km", NO_WIDTH_KM);
    const bool is_read = try_import(import);
    if (is_read && import->grid->frame.sphere && request->projection != PROJECTION_FLAT)
        import->projection = PROJECTION_SPHERE; /* at any width that is given */
    const bool has_scale =
        is_read && fabs(frame_world_width_m(&import->grid->frame) / 1000 - NO_WIDTH_KM) > 1e-9;
    if (!isnan(request->width_km))
        scale_by(import, "width-km", request->width_km);
    else if (has_scale)
        return true;
    else if (!isnan(request->cell_m))
        scale_by(import, "cell-m", request->cell_m);
    else if (is_read)
        scale_by(import, "width-km", USUAL_WIDTH_KM);
    need_import(import);
    if (isnan(request->width_km) && isnan(request->cell_m))
        warn("%s does not give its size, so it is taken to be %g km wide; --width-km overrules "
             "that, and so does width_km in planet.json",
             input_name(request->path), USUAL_WIDTH_KM);
    return has_scale;
}

/* The value of white, if the samples are codes or shares; or 0 if they are metres. */
static double white_of(const Grid *grid, const Picture *png, bool has_scale) {
    const Layer *layer = grid_find(grid, "height");
    const Summary all = summarise(layer, frame_cells(&grid->frame));
    bool are_whole = true;
    for (int64_t i = 0; i < frame_cells(&grid->frame); i++)
        are_whole &=
            !(fabsf(((const float *)layer->data)[i] - floorf(((const float *)layer->data)[i])) > 0);
    if (png->has_range || tool_given("unit") || grid->frame.crs || !(all.low >= 0))
        return 0;
    if (png->file_bits && png->file_bits < 16)
        return are_whole && !tool_given("format") ? (1 << png->file_bits) - 1 : 0;
    if (!are_whole || has_scale)
        return all.high <= 1 && !are_whole;
    return all.high > HIGHEST_PEAK_M && all.high <= UINT16_MAX ? UINT16_MAX : 0;
}

static void settle_range(Import *import, const Picture *png, bool has_scale) {
    const RasterRequest *request = import->request;
    const char *name = input_name(request->path);
    const Frame *frame = &import->grid->frame;
    double white = white_of(import->grid, png, has_scale);
    if (request->sea_level >= 0 && png->file_bits && !png->has_range)
        white = (1 << png->file_bits) - 1;
    if (request->sea_level >= 0 && (white <= 1 || (double)request->sea_level >= white))
        die("--sea-level must be a code below white, in a file of codes; %s",
            white > 1 ? tool_format("white is %g in %s", white, name)
                      : "give a --range that starts below 0 instead");
    if (white == 0) {
        if (!has_scale && !frame->crs && !png->has_range && !tool_given("unit") &&
            !tool_given("format"))
            warn("%s names no unit, so its values are taken as metres; --range or --unit "
                 "overrules that",
                 name);
        return;
    }
    Draft draft = {.width_km = frame_world_width_m(frame) / 1000, .cell_m = frame->cell_m};
    draft_scale(&draft, frame->width, frame->height);
    /* Half a code up, so that no rounding moves a sample across the shore. */
    const double shore = request->sea_level > 0 ? (double)request->sea_level + 0.5 : 0;
    import->range[1] = draft_round(1.5 * draft.summit_m, 1);
    import->range[0] = 0 - draft_round(import->range[1] * shore / (white - shore), 8);
    need_import(import);
    warn("%s does not give its heights, so they are taken to run from %g m at black to %g m at "
         "white; --range overrules that",
         name, import->range[0], import->range[1]);
}

static void find_latitudes(FILE *grid, GivenRaster *raster) {
    const char *const argv[] = {tool_format("%s/graben-locate", program_folder()), NULL};
    FILE *out;
    Text said = {0}, text = {0};
    if (lseek(fileno(grid), 0, SEEK_SET) == 0 && access(argv[0], X_OK) == 0 &&
        run_tool(argv, grid, &out, &said) && !text_read(&text, out, 1 << 10).failed) {
        char *rest = tool_format("%s", text_string(&text));
        if (parse_real(next_field(&rest, ','), &raster->latitude_deg[0]) &&
            parse_real(next_field(&rest, '\n'), &raster->latitude_deg[1]))
            return;
    }
    raster->latitude_deg[0] = NAN;
    warn("graben locate finds no latitudes for the heightmap; give latitude_deg in planet.json");
}

static void take_grid(Import *import, const Text *file) {
    const RasterRequest *request = import->request;
    const char *name = input_name(request->path);
    for (const Option *option = request->import_options; option->name; option++)
        if (tool_given(option->name))
            die("%s is a grid, and is not imported, so it takes no --%s", name, option->name);
    if (!isnan(request->range[0]) || request->sea_level >= 0)
        die("%s is a grid, whose heights are in metres; graben calc changes them", name);
    import->grid = tool_array(1, sizeof *import->grid);
    if (!(import->out = file_spool(file)))
        die("cannot make a temporary file: %s", strerror(errno));
    check_in(name, grid_read(fileno(import->out), import->grid));
    check_in(name, grid_verify_rows(import->grid, 0, import->grid->frame.height));
}

/* Whether the seam is no rougher than the ground beside it. */
static bool edges_meet(const Frame *frame, const float *height_m) {
    double seam = 0, beside = 0;
    for (const float *row = height_m; frame->width > 2 && row < height_m + frame_cells(frame);
         row += frame->width) {
        const float *last = row + frame->width - 1;
        seam += fmax(fabsf(*last - *row), 0);
        beside += fmax(fabsf(row[1] - *row), 0) + fmax(fabsf(last[-1] - *last), 0);
    }
    return seam <= SEAM_ROUGHNESS * beside / 2;
}

static void settle_projection(const RasterRequest *request, GivenRaster *raster) {
    Frame *frame = &raster->frame;
    const double width_m = frame_world_width_m(frame);
    const bool is_guessed = request->projection < 0 && !frame->crs &&
                            draft_is_planet(width_m / 1000, frame->width, frame->height) &&
                            (frame->wrap || edges_meet(frame, raster->height_m));
    if (request->projection == PROJECTION_FLAT)
        projection_flatten(frame);
    if (request->projection == PROJECTION_SPHERE && frame->crs && !frame->sphere)
        die("%s has a place on a globe, and is not the whole of it in longitude and latitude, so "
            "it is no sphere",
            input_name(request->path));
    if (frame->sphere || !(is_guessed || request->projection == PROJECTION_SPHERE))
        return;
    Frame globe;
    check_in(input_name(request->path),
             sphere_fit(frame->width, frame->height, width_m, frame->cell_m, &globe));
    if (globe.width != frame->width || globe.height != frame->height) {
        float *height_m = tool_array(frame_cells(&globe), sizeof *height_m);
        regrid_values(frame, raster->height_m, &globe, height_m);
        raster->height_m = height_m;
        raster->land = NULL;
    }
    *frame = globe;
}

void raster_load(const RasterRequest *request, GivenRaster *raster) {
    const char *name = input_name(request->path);
    Import import = {request, .projection = -1, .range = {request->range[0], request->range[1]}};
    struct stat info;
    const bool is_stream = strcmp(request->path, "-") == 0 || starts_with(request->path, "/dev/") ||
                           stat(request->path, &info) != 0 ||
                           !(S_ISREG(info.st_mode) || S_ISDIR(info.st_mode));
    const Text *file = is_stream || S_ISREG(info.st_mode)
                           ? read_file(request->path, PICTURE_MAX_FILE_BYTES)
                           : &(Text){0};
    import.bytes = is_stream ? file : NULL;
    Picture png = {0};
    if (starts_with(text_string(file), "graben grid")) {
        take_grid(&import, file);
    } else {
        const bool has_scale = settle_scale(&import);
        Pool pool = {0};
        if (!picture_check_signature(file).failed)
            check_in(name, picture_decode(file, 8, &pool, &png));
        pool_free(&pool);
        if (isnan(import.range[0]))
            settle_range(&import, &png, has_scale);
        pass_on(&import.said, true);
        list_free(&import.said);
    }
    const Grid *grid = import.grid;
    const Layer *land = import.scale ? NULL : grid_find(grid, "land");
    *raster = (GivenRaster){
        frame_as_world(&grid->frame), tool_array(frame_cells(&grid->frame), sizeof(float)),
        land && land->type == LAYER_U8 ? land->data : NULL,
        .range = {import.range[0], import.range[1]}, .latitude_deg = {NAN, NAN}};
    layer_read(need_layer(grid, name, "height"), 0, frame_cells(&grid->frame), raster->height_m);
    raster->frame.wrap |= request->wrap;
    if (!import.scale && !isnan(request->width_km))
        raster->frame.cell_m = 1000 * request->width_km / (double)raster->frame.width;
    if (png.file_bits && !grid->frame.georeferenced && !grid->frame.crs && !tool_given("unit") &&
        !tool_given("fill-voids"))
        raster->png = file;
    raster->is_placed = grid->frame.crs;
    settle_projection(request, raster);
    if (raster->frame.georeferenced && raster->frame.crs && !raster->frame.sphere)
        find_latitudes(import.out, raster);
}
