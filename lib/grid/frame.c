#include "grid/frame.h"

#include "base/numeric.h"

Frame frame_of_world(int64_t width, int64_t height, double cell_m, bool wrap) {
    return (Frame){.width = width,
                   .height = height,
                   .cell_m = cell_m,
                   .world_width = width,
                   .world_height = height,
                   .wrap = wrap};
}

Frame frame_as_world(const Frame *window) {
    Frame world =
        frame_of_world(window->width, window->height, window->cell_m, frame_wraps(window));
    world.crs = window->crs;
    world.georeferenced = window->georeferenced;
    world.sphere = window->sphere && !window->column && !window->row &&
                   window->width == window->world_width && window->height == window->world_height;
    if (world.georeferenced)
        frame_geotransform(window, world.geotransform);
    return world;
}

static Status check_size(double width, double height) {
    if (width < 1 || height < 1)
        return FAIL("a size of %.0f x %.0f has no cells", width, height);
    if (fmax(width, height) > (double)FRAME_MAX_SIDE || width * height > (double)FRAME_MAX_CELLS)
        return FAIL("a size of %.0f x %.0f is past the limit of %lld cells a side and %lld in all",
                    width, height, (long long)FRAME_MAX_SIDE, (long long)FRAME_MAX_CELLS);
    return OK;
}

Status frame_fit(int64_t width, int64_t height, double width_m, double cell_m, bool wrap,
                 Frame *frame) {
    const double columns = floor(width_m / cell_m + 0.5);
    if (columns < 1)
        return FAIL("a cell of %g m is wider than the map's %g m", cell_m, width_m);
    const double rows = fmax(1, floor(columns * (double)height / (double)width + 0.5));
    TRY(check_size(columns, rows));
    *frame = frame_of_world((int64_t)columns, (int64_t)rows, width_m / columns, wrap);
    return frame_check(frame);
}

Status frame_check(const Frame *frame) {
    TRY(check_size((double)frame->width, (double)frame->height));
    if (!(frame->cell_m >= FRAME_MIN_CELL_M && frame->cell_m <= FRAME_MAX_CELL_M))
        return FAIL("a cell size of %g m is outside %g to %g", frame->cell_m, FRAME_MIN_CELL_M,
                    FRAME_MAX_CELL_M);
    if (min_i64(frame->world_width, frame->world_height) < 1 ||
        max_i64(frame->world_width, frame->world_height) > INT32_MAX)
        return FAIL("the world's size is not from 1 to %d cells a side", INT32_MAX);
    /* A tile and its margin may overhang the world. */
    if (frame->column < (frame->wrap ? 0 : 1 - frame->width) ||
        frame->column >= frame->world_width || frame->row <= -frame->height ||
        frame->row >= frame->world_height)
        return FAIL("the window lies outside its world");
    return OK;
}

static void world_geotransform(const Frame *frame, double transform[6]) {
    const double cell_m = frame->cell_m, cell_deg = 360 / (double)frame->world_width;
    const double plain[6] = {0, cell_m, 0, (double)frame->world_height * cell_m, 0, -cell_m};
    const double globe[6] = {-180, cell_deg, 0, 90, 0, -180 / (double)frame->world_height};
    const double *stored = frame->georeferenced ? frame->geotransform : plain;
    memcpy(transform, frame->sphere ? globe : stored, sizeof plain);
}

void frame_geotransform(const Frame *frame, double transform[6]) {
    const double column = (double)frame->column, row = (double)frame->row;
    world_geotransform(frame, transform);
    transform[0] += column * transform[1] + row * transform[2];
    transform[3] += column * transform[4] + row * transform[5];
}

const char *frame_key(int key) {
    static const char *const keys[FRAME_KEYS] = {"size", "cell_m", "origin",      "world",
                                                 "wrap", "crs",    "geotransform"};
    return keys[key];
}

void frame_add_value(Text *text, const Frame *frame, int key) {
    double transform[6];
    world_geotransform(frame, transform);
    if (key == 0)
        text_add(text, "%lld %lld", (long long)frame->width, (long long)frame->height);
    else if (key == 1)
        text_add(text, "%s", digits_of_double(frame->cell_m).text);
    else if (key == 2)
        text_add(text, "%lld %lld", (long long)frame->column, (long long)frame->row);
    else if (key == 3)
        text_add(text, "%lld %lld", (long long)frame->world_width, (long long)frame->world_height);
    else if (key == 4)
        text_add(text, "%d", frame->wrap);
    else if (key == 5 && frame->sphere)
        text_add(text, "+proj=longlat +R=%.9g +no_defs", frame_world_width_m(frame) / (2 * PI));
    else if (key == 5 && frame->crs)
        text_add(text, "%s", frame->crs);
    else if (key == 6 && (frame->sphere || frame->georeferenced))
        for (int i = 0; i < 6; i++)
            text_add(text, i ? " %s" : "%s", digits_of_double(transform[i]).text);
}

void frame_recognise_sphere(Frame *frame) {
    Frame globe = *frame;
    globe.sphere = true;
    Text differences = {0};
    frame->sphere = frame->wrap && frame->crs && frame->world_width == 2 * frame->world_height &&
                    !frame_differences(frame, &globe, "", &differences);
    list_free(&differences);
}

int frame_differences(const Frame *a, const Frame *b, const char *separator, Text *text) {
    int count = 0;
    for (int key = 0; key < FRAME_KEYS; key++) {
        Text of_a = {0}, of_b = {0};
        frame_add_value(&of_a, a, key);
        frame_add_value(&of_b, b, key);
        if (strcmp(text_string(&of_a), text_string(&of_b)) != 0)
            text_add(text, "%s%s %s vs %s", count++ ? separator : "", frame_key(key),
                     of_a.count ? text_string(&of_a) : "none",
                     of_b.count ? text_string(&of_b) : "none");
        list_free(&of_a);
        list_free(&of_b);
    }
    return count;
}
