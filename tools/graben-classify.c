/* classify: a painting's colours to classes and land. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "cli/inputs/projection.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "field/regrid.h"
#include "field/stretch.h"
#include "world/paint/classify.h"
#include "world/paint/shore.h"

/* Longer bays than this would read as a shifted shore, and shorter ones as fur. */
#define WAVELENGTH_PER_JITTER 14

static const char *legend, *transparent, *mask_path;
static List specs;
static double width_km = NAN, cell_m = NAN, jitter_px, wavelength_px = NAN;
static int64_t seed = 1;
static bool wrap;
static int projection;
static Palette palette = {.far = 40, .transparent = -1};

static const Option options[] = {
    {"legend", OPTION_PATH(&legend, "FILE"), "the legend, in JSON"},
    {"width-km", OPTION_REAL(&width_km, 1e-6, 1e6), "the map's width, or a planet's circumference"},
    {"cell-m", OPTION_REAL(&cell_m, FRAME_MIN_CELL_M, FRAME_MAX_CELL_M),
     "the size of a cell; by default that of a pixel"},
    {"wrap", OPTION_FLAG(&wrap), "the east edge meets the west edge"},
    PROJECTION_OPTION(&projection),
    {"coast-jitter-px", OPTION_REAL(&jitter_px, 0, 1000),
     "the furthest that noise moves the shore, in the painting's pixels"},
    {"coast-jitter-wavelength-px", OPTION_REAL(&wavelength_px, 0.01, 1e6),
     "the longest bay that it makes; by default 14 times the jitter"},
    {"coast-jitter-mask", OPTION_PATH(&mask_path, "PNG"),
     "a grey picture that scales the jitter: black pins the shore"},
    {"seed", OPTION_SEED(&seed), "seed of the jitter"},
    {"far", OPTION_REAL(&palette.far, 0, 442), "report colours this far, in RGB, from every class"},
    {"class", OPTION_TEXTS(&specs, "SPEC"),
     "in place of --legend, once for each class: land, sea or stroke, then colours with commas "
     "between, then the name"},
    {"transparent", OPTION_TEXT(&transparent, "NAME"),
     "the class of transparent pixels; by default the first sea"},
    {0},
};

static const Tool tool = {"classify", "a painting to classes and land", NULL,
                          TOOL_READS | TOOL_WRITES, options};

static ClassLabel labels[GRID_MAX_CLASSES];
static bool is_land[256];

static void read_class(uint8_t index) {
    char *name = tool_format("%s", word_at(&specs, index));
    const char *kind = next_field(&name, ' ');
    char *colors = next_field(&name, ' ');
    const bool is_sea = strcmp(kind, "sea") == 0;
    is_land[index] = strcmp(kind, "land") == 0;
    palette.is_stroke[index] = strcmp(kind, "stroke") == 0;
    if (!*name || !is_printable_line(name) ||
        !(is_sea || is_land[index] || palette.is_stroke[index]))
        die("--class takes a form such as \"land #7fb069 lowland\", not \"%s\"",
            word_at(&specs, index));
    labels[index].name = name;
    if (transparent ? strcmp(name, transparent) == 0 : is_sea && palette.transparent < 0)
        palette.transparent = index;
    for (int first = palette.swatch_count; *colors && strcmp(colors, "none") != 0;) {
        if (palette.swatch_count == PALETTE_MAX_COLORS)
            die("a legend holds at most %d colours", PALETTE_MAX_COLORS);
        Swatch *swatch = &palette.swatches[palette.swatch_count++];
        swatch->class_index = index;
        if (!parse_color(next_field(&colors, ','), &swatch->rgb))
            die("--class \"%s\" has a colour that is not hex", word_at(&specs, index));
        labels[index].rgb = palette.swatches[first].rgb;
    }
}

static void read_classes(void) {
    if (legend)
        json_apply_legend(legend, tool.name, 0);
    if (!specs.count)
        tool_require("legend");
    if (specs.count > GRID_MAX_CLASSES)
        die("a legend holds at most %d classes", GRID_MAX_CLASSES);
    for (int64_t i = 0; i < specs.count; i++)
        read_class((uint8_t)i);
    if (transparent && palette.transparent < 0)
        die("--transparent names \"%s\", which is not a class", transparent);
}

#define REPAINT "paint over them, or add a class of their colour"

static void warn_at_pixel(const char *source, const Census *census, int64_t pixel, const char *text,
                          const char *remedy) {
    const int64_t column = pixel % census->width, row = pixel / census->width;
    const double pixel_m = 1000 * width_km / (double)census->width;
    warn_at(((double)column + 0.5) * pixel_m, ((double)(census->height - row) - 0.5) * pixel_m,
            "%s: %s, as at %lld,%lld; %s", source, text, (long long)column, (long long)row, remedy);
}

static void report_pixels(const char *source, const Census *census, const ClassifyReport *report) {
    const double percent = 100 / (double)(census->width * census->height);
    if (report->transparent)
        note("%lld transparent pixels (%.2f %%) became %s", (long long)report->transparent,
             (double)report->transparent * percent, labels[palette.transparent].name);
    if (report->inexact)
        note("%lld pixels match no class exactly; their neighbours outvoted the nearest colour for "
             "%lld",
             (long long)report->inexact, (long long)report->outvoted);
    if (report->strokes)
        note("%lld pixels of strokes dissolved", (long long)report->strokes);
    int64_t unlisted = report->strays;
    for (const Paint *p = report->commonest_strays;
         p < report->commonest_strays + STRAY_COLORS && p->pixels; unlisted -= p++->pixels)
        warn_at_pixel(source, census, p->first,
                      tool_format("no class of the legend is near #%06x, %lld pixels", p->rgb,
                                  (long long)p->pixels),
                      REPAINT);
    if (unlisted)
        warn("%s: %lld more pixels (%.2f %%) are far from every class; " REPAINT, source,
             (long long)unlisted, (double)unlisted * percent);
    for (int i = 0; i < STRAY_COLORS && report->orphans[i].pixels; i++)
        warn_at_pixel(
            source, census, report->orphans[i].first,
            tool_format(
                "\"%s\" stands in for a colour that no class of the legend has: #%06x, %lld pixels",
                labels[report->borrowed[i]].name, report->orphans[i].rgb,
                (long long)report->orphans[i].pixels),
            REPAINT);
}

static void report_lost_classes(const char *source, const Census *census, const uint8_t *painted,
                                const double areas[256]) {
    for (int i = 0; i < specs.count; i++) {
        const uint8_t *first =
            areas[i] > 0 ? NULL : memchr(painted, i, (size_t)(census->width * census->height));
        if (first)
            warn_at_pixel(
                source, census, first - painted,
                tool_format("\"%s\" gets no cell, since it is painted too small for --cell-m",
                            labels[i].name),
                "paint it larger, or lower --cell-m");
    }
}

static void report_cells(const Frame *frame, const Census *census, const double areas[256]) {
    double land = 0, all = 0;
    for (int i = 0; i < specs.count; i++) {
        land += is_land[i] ? areas[i] : 0;
        all += areas[i];
    }
    const double percent = 100 / all, pixels = (double)census->width / (double)frame->width;
    note("%lld x %lld cells of %.6g m%s, %.2f %% land", (long long)frame->width,
         (long long)frame->height, frame->cell_m,
         !isnan(cell_m) && frame->cell_m != cell_m ? " (adjusted to keep the width exact)" : "",
         land * percent);
    if (pixels > 1)
        note("a cell is %.2g pixels wide, so marks narrower than that may be lost", pixels);
    for (int i = 0; i < specs.count; i++)
        if (!palette.is_stroke[i])
            note("  %6.2f %%  %s", areas[i] * percent, labels[i].name);
}

static const uint8_t *read_mask(Pass *pass) {
    output_refuse_input(pass->command->out, mask_path);
    Pool *pool = tool_array(1, sizeof *pool);
    Picture mask;
    check_in(mask_path,
             picture_decode(read_file(mask_path, PICTURE_MAX_FILE_BYTES), 8, pool, &mask));
    uint8_t *jitter = pass_make(pass, "jitter", LAYER_U8, "1");
    shore_read_mask(&mask, pass->frame, jitter);
    if (fabs((double)(mask.height * pass->frame->width) / (double)mask.width -
             (double)pass->frame->height) > 1 + 0.02 * (double)pass->frame->height)
        warn("%s has another shape than the painting, and was stretched to fit; give it the "
             "painting's shape",
             mask_path);
    pool_free(pool);
    return jitter;
}

/* Returns how many cells changed side. */
static int64_t roughen(const Frame *pixels, const uint8_t *painted, const Frame *frame,
                       const uint8_t *jitter, uint8_t *classes) {
    if (jitter_px > 0 && isnan(wavelength_px))
        wavelength_px = WAVELENGTH_PER_JITTER * jitter_px;
    const double scale = (double)frame->width / (double)pixels->width;
    const PaintedShore shore = {
        frame,
        is_land,
        jitter,
        fmin(jitter_px * scale, (double)max_i64(frame->width, frame->height)),
        wavelength_px * scale,
        seed};
    int64_t moved;
    check(shore_roughen(&shore, pixels, painted, classes, &moved));
    return moved;
}

/* Also sums each class's area, in shares of a cell that are whole so that their order is no matter.
 */
static void mark_land(const Frame *frame, const uint8_t *classes, uint8_t *land,
                      double areas[256]) {
    enum { SHARES = 1 << 28 };
    int64_t shares[256] = {0};
    PARALLEL_FOR_WITH(y, 0, frame->height, frame_cells(frame), reduction(+ : shares)) {
        const int64_t each = (int64_t)(SHARES * frame_row_breadth(frame, (double)y));
        for (int64_t i = y * frame->width, end, last = i + frame->width; i < last; i = end) {
            end = i + stretch_of(classes + i, last - i);
            memset(land + i, is_land[classes[i]], (size_t)(end - i));
            shares[classes[i]] += (end - i) * each;
        }
    }
    for (int i = 0; i < 256; i++)
        areas[i] = (double)shares[i] / SHARES;
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("width-km");
    output_refuse_terminal(command->out);
    const char *path = only_input(command), *source = input_name(path);
    read_classes();
    wrap |= projection == PROJECTION_SPHERE;
    if (legend)
        output_refuse_input(command->out, legend);

    Pool *pool = tool_array(1, sizeof *pool);
    Picture picture;
    Frame frame;
    Census census;
    ClassifyReport report;
    check_in(source, picture_decode(read_file(path, PICTURE_MAX_FILE_BYTES), 8, pool, &picture));
    const Frame pixels = frame_of_world(picture.width, picture.height,
                                        1000 * width_km / (double)picture.width, wrap);
    check(projection_fit(projection, pixels.width, pixels.height, 1000 * width_km,
                         isnan(cell_m) ? pixels.cell_m : cell_m, wrap, &frame));
    check(census_take(&picture, pool, &census));
    uint8_t *painted = tool_array(frame_cells(&pixels), 1);
    check_in(source, classify(&census, &palette, wrap, painted, &report));
    pool_free(pool);

    Pass *pass = pass_create(command, &frame, NULL);
    const uint8_t *jitter = mask_path ? read_mask(pass) : NULL;
    uint8_t *land = pass_make(pass, "land", LAYER_U8, "1");
    uint8_t *classes = pass_make_like(
        pass, &(Layer){"class", "1", LAYER_U8, .labels = labels, .label_count = (int)specs.count});
    check(regrid_classes(&pixels, painted, is_land, &frame, classes));
    const int64_t moved = roughen(&pixels, painted, &frame, jitter, classes);
    const double evened = frame.sphere ? regrid_even_poles(&frame, is_land, jitter, classes) : 0;
    double areas[256] = {0};
    mark_land(&frame, classes, land, areas);
    pass_end(pass);
    report_cells(&frame, &census, areas);
    report_pixels(source, &census, &report);
    report_lost_classes(source, &census, painted, areas);
    if (jitter_px > 0)
        note("the jitter moved the shore over %lld cells", (long long)moved);
    if (evened > 0)
        note("slivers by the poles took the classes beside them, over %.3g km2",
             evened * frame.cell_m * frame.cell_m / 1e6);
    return 0;
}
