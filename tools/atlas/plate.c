/* A plate is a sheet to print: a heading, panels in a projection, a key and a scale. */
#include "atlas/atlas.h"

#include "draw/map/graticule.h"
#include "draw/map/paper.h"
#include "draw/map/scale_bar.h"
#include "draw/map/space.h"

/* In pens. */
#define MARGIN 76
#define HEADING 118
#define TITLE_SIZE 38
#define CAPTION_SIZE 19
#define CAPTION_ROOM 36
#define LABEL_ROOM 44
#define PANEL_KEY_ROOM 58
#define GLOBE_GAP 44
#define NARROWEST 900

enum {
    LEAST_PANEL_PX = 8,
    LARGEST_SOURCE_PX = 8192,
    SHEET_RGB = 0xfdfcf8,
    UNMAPPED_RGB = 0xdfe3e6,
    ARROW_M_S = 10
};

static const Vec2 VIEWS_DEG[MOST_PANELS] = {{-90, 20}, {0, 20},    {0, 90},
                                            {90, 20},  {180, -20}, {0, -90}};

/* The panels of the climate. A world without seasons has only the last two. */
typedef struct {
    const char *layer, *caption;
    const Bands *bands;
} Quantity;

enum { SEASONAL_PANELS = 4 };
static const Quantity QUANTITIES[] = {
    {"temperature_summer", "The warmest month", &TEMPERATURE_BANDS},
    {"temperature_winter", "The coldest month", &TEMPERATURE_BANDS},
    {"rain_summer", "Rain in the warm half of the year", &RAIN_BANDS},
    {"rain_winter", "Rain in the cold half of the year", &RAIN_BANDS},
    {"temperature", "The year's mean temperature", &TEMPERATURE_BANDS},
    {"rain", "The year's rain", &RAIN_BANDS}};

typedef struct {
    const Atlas *atlas;
    const AtlasLayer *layer;
    MapRaster source;
    const Quantity *quantities; /* or NULL */
    Panel panels[MOST_PANELS];
    int count, columns;
    double pen, footer_top;
    bool is_in_space;
    uint32_t ink;
    Canvas canvas;
    Pool pool;
} Plate;

static bool is_of_globes(const Plate *plate) {
    return plate->layer->projection == PROJECTION_ORTHOGRAPHIC;
}

static void choose_panels(Plate *plate) {
    plate->count = plate->columns = 1;
    if (plate->layer->look.style == STYLE_CLIMATE) {
        bool has_seasons = true;
        for (int i = 0; i < SEASONAL_PANELS; i++)
            has_seasons &= mosaic_layer(plate->atlas->scene->ground, QUANTITIES[i].layer) != NULL;
        plate->quantities = QUANTITIES + (has_seasons ? 0 : SEASONAL_PANELS);
        plate->count = has_seasons ? SEASONAL_PANELS : COUNT_OF(QUANTITIES) - SEASONAL_PANELS;
        plate->columns = 2;
    } else if (is_of_globes(plate) && !plate->layer->has_centre) {
        plate->count = COUNT_OF(VIEWS_DEG);
        plate->columns = 3;
    }
}

/* One large globe shows less of the world than the window does, so it needs a finer patch. */
static void read_source(Plate *plate) {
    const Atlas *atlas = plate->atlas;
    const Frame *world = mosaic_frame(atlas->scene->ground);
    const int64_t side = atlas->patch.frame.width;
    const int64_t finer = min_i64(min_i64(3 * side, 2 * world->world_width), LARGEST_SOURCE_PX);
    MapRaster patch = atlas->patch;
    if (is_of_globes(plate) && plate->count == 1 && finer > side) {
        patch = patch_over(world, atlas->scene->window_m, finer);
        patch.globe = atlas->patch.globe;
        atlas_read(atlas, &plate->pool, &patch);
    }
    plate->source = atlas_view(atlas, plate->layer, patch, &plate->pool);
    if (plate->layer->projection != PROJECTION_PLAIN)
        plate->source.globe = atlas->globe;
}

static KeyRoom key_room(const Plate *plate, double sheet_width) {
    const double pen = plate->pen;
    return (KeyRoom){plate->atlas->lettering,
                     {MARGIN * pen, plate->footer_top},
                     sheet_width - (2 * MARGIN + SCALE_BAR_PENS + 30) * pen,
                     pen,
                     plate->ink};
}

static void lay_out(Plate *plate) {
    const AtlasLayer *layer = plate->layer;
    const double pen = plate->pen, gap = floor((is_of_globes(plate) ? GLOBE_GAP : MARGIN) * pen);
    const int64_t width = max_i64(plate->atlas->patch.frame.width / plate->columns, LEAST_PANEL_PX);
    const double span = plate->columns * ((double)width + gap) - gap;
    const double sheet_width =
        floor(fmax(span + 2 * MARGIN * pen, layer->ornaments ? NARROWEST * pen : 0));
    const double above = plate->count > 1 ? CAPTION_ROOM * pen : 0;
    const double below = ((is_of_globes(plate) ? GLOBE_GAP / 2 : LABEL_ROOM) +
                          (plate->quantities ? PANEL_KEY_ROOM : 0)) *
                         pen;
    const double top = (layer->ornaments ? HEADING : MARGIN) * pen;
    for (int i = 0; i < plate->count; i++) {
        Panel *panel = &plate->panels[i];
        const int row = i / plate->columns, column = i % plate->columns;
        const Vec2 centre_deg =
            plate->count == COUNT_OF(VIEWS_DEG) ? VIEWS_DEG[i] : layer->centre_deg;
        check(projection_open(layer->projection, centre_deg, plate->source.globe,
                              plate->atlas->scene->window_m, width, &panel->projection));
        const double height = (double)panel->projection.height;
        panel->left = (int64_t)((sheet_width - span) / 2 + column * ((double)width + gap));
        panel->top = (int64_t)(top + above + row * (above + height + below));
        plate->footer_top = (double)panel->top + height + below + 10 * pen;
    }
    const KeyRoom room = key_room(plate, sheet_width);
    const double footer =
        !layer->ornaments
            ? 0
            : fmax(atlas_draw_key(plate->atlas, layer, &plate->source, &room, NULL), 60 * pen);
    check(canvas_make((int64_t)sheet_width, (int64_t)(plate->footer_top + footer + 36 * pen), false,
                      &plate->pool, &plate->canvas));
}

static void lay_sheet(Plate *plate) {
    Canvas *canvas = &plate->canvas;
    if (plate->layer->look.style == STYLE_PARCHMENT) {
        check(paper_lay(canvas, plate->pen, plate->atlas->seed));
        paper_border(canvas, plate->pen, 40 * plate->pen);
        return;
    }
    for (int64_t i = 0; i < canvas->width * canvas->height; i++)
        color_write(color_hex(plate->is_in_space ? SPACE_RGB : SHEET_RGB), canvas->rgb + 3 * i);
}

static uint8_t *row_on_sheet(const Plate *plate, const Panel *panel, int64_t y) {
    return plate->canvas.rgb + 3 * ((panel->top + y) * plate->canvas.width + panel->left);
}

static void paste(const Plate *plate, const Panel *panel, const MapRaster *patch,
                  const uint8_t *inside, const Canvas *map) {
    const bool has_paper = plate->layer->look.style == STYLE_PARCHMENT;
    for (int64_t y = 0, pixel = 0; y < map->height; y++)
        for (int64_t x = 0; x < map->width; x++, pixel++) {
            uint8_t *to = row_on_sheet(plate, panel, y) + 3 * x;
            if (inside[pixel] && isnan(patch->height[pixel]) && !has_paper)
                color_write(color_hex(UNMAPPED_RGB), to);
            else if (inside[pixel])
                memcpy(to, map->rgb + 3 * pixel, 3);
        }
}

static const char *view_caption(Vec2 centre_deg) {
    if (fabs(centre_deg.y) == 90)
        return centre_deg.y > 0 ? "The north pole" : "The south pole";
    return tool_format("%g\u00b0%s  %g\u00b0%s", fabs(centre_deg.y), centre_deg.y < 0 ? "S" : "N",
                       fabs(centre_deg.x),
                       fmod(centre_deg.x, 180) == 0 ? ""
                       : centre_deg.x < 0           ? "W"
                                                    : "E");
}

static void frame_panel(Plate *plate, int index, const MapRaster *patch) {
    const Panel *panel = &plate->panels[index];
    const Lettering *lettering = plate->atlas->lettering;
    const double pen = plate->pen, half = (double)patch->frame.width / 2;
    const Vec2 corner = {(double)panel->left, (double)panel->top};
    Canvas *canvas = &plate->canvas;
    if (plate->is_in_space)
        space_light_globe(canvas, (Vec2){corner.x + half, corner.y + half}, half);
    else
        check(stencil_outline(patch, corner, 1.8 * pen, canvas));
    canvas_paint(canvas, plate->ink, 1);
    for (int coat = !is_of_globes(plate); plate->layer->graticule && coat < 2; coat++) {
        stencil_graticule_labels(patch, lettering,
                                 (Labelling){corner, true, 0, (coat ? 0.1 : 1.8) * pen}, canvas);
        canvas_paint(canvas,
                     coat                 ? plate->ink
                     : plate->is_in_space ? SPACE_RGB
                                          : SHEET_RGB,
                     coat ? 1 : 0.6F);
    }
    if (plate->count > 1)
        stencil_aligned(canvas, lettering,
                        plate->quantities ? plate->quantities[index].caption
                                          : view_caption(patch->lens->centre_deg),
                        (Type){CAPTION_SIZE * pen, 0.04, 0.1 * pen},
                        (Vec2){corner.x + half, corner.y - 17 * pen}, 0.5);
    canvas_paint(canvas, plate->ink, 1);
    if (plate->quantities)
        draw_band_key(
            &(KeyRoom){lettering,
                       {corner.x, corner.y + (double)patch->frame.height + LABEL_ROOM * pen},
                       2 * half,
                       pen,
                       plate->ink},
            plate->quantities[index].bands, canvas);
}

static bool has_winds(const Plate *plate) {
    const Mosaic *ground = plate->atlas->scene->ground;
    return plate->quantities && mosaic_layer(ground, "wind_east") &&
           mosaic_layer(ground, "wind_north");
}

static void draw_scale(Plate *plate, const MapRaster *patch) {
    const double east = (double)plate->canvas.width - (MARGIN + SCALE_BAR_PENS / 2.0) * plate->pen;
    stencil_scale_bar(patch, plate->atlas->lettering, plate->layer->contour_m,
                      (Vec2){east, plate->footer_top}, &plate->canvas);
    canvas_paint(&plate->canvas, plate->ink, 1);
}

static void draw_panel(Plate *plate, int index) {
    const Atlas *atlas = plate->atlas;
    const Panel *panel = &plate->panels[index];
    const Bands *bands = plate->quantities ? plate->quantities[index].bands : NULL;
    Pool pool = {0};
    MapRaster source = plate->source, patch;
    uint8_t *inside;
    Canvas map;
    if (bands)
        check(patch_read_values(atlas->scene->ground, plate->quantities[index].layer, &pool,
                                &source));
    check(patch_reproject(&source, &panel->projection, &pool, &patch, &inside));
    patch.pen = plate->pen;
    check(canvas_make(patch.frame.width, patch.frame.height, patch.frame.wrap, &pool, &map));
    for (int64_t y = 0; y < map.height; y++)
        memcpy(map.rgb + 3 * y * map.width, row_on_sheet(plate, panel, y), 3 * (size_t)map.width);
    atlas_draw_map(atlas, plate->layer, &patch, bands, &map);
    if (bands == &RAIN_BANDS && has_winds(plate))
        check(stencil_winds(&patch, atlas->scene->ground, atlas->scene->window_m, &map));
    canvas_paint(&map, plate->ink, 0.75F);
    atlas_draw_markers(atlas, plate->layer, &patch, &map);
    paste(plate, panel, &patch, inside, &map);
    frame_panel(plate, index, &patch);
    if (index == 0 && plate->layer->ornaments)
        draw_scale(plate, &patch);
    pool_free(&pool);
}

static void draw_wind_key(Plate *plate) {
    const double pen = plate->pen, length = ARROW_M_S * WIND_PENS_PER_M_S * pen;
    const Vec2 from = {MARGIN * pen, plate->footer_top + 20 * pen};
    stencil_arrow(&plate->canvas, from, (Vec2){from.x + length, from.y}, pen);
    stencil_text(&plate->canvas, plate->atlas->lettering,
                 tool_format("the year's mean wind, at %d m/s", ARROW_M_S),
                 (Type){16 * pen, 0.02, 0.1 * pen},
                 (Vec2){from.x + length + 10 * pen, from.y + 5 * pen});
}

static void draw_heading_and_key(Plate *plate) {
    static const char *const SUBJECTS[] = {
        "Relief", "Biomes", "From orbit", "Chart", "K\u00f6ppen climates", "Temperature and rain"};
    static const char *const MANNERS[] = {"", "Equal Earth projection", "Orthographic projection"};
    const Atlas *atlas = plate->atlas;
    const double pen = plate->pen, width = (double)plate->canvas.width;
    const char *subject = SUBJECTS[plate->layer->look.style],
               *manner = MANNERS[plate->layer->projection];
    const char *title = *atlas->title ? atlas->title : subject;
    const char *subtitle = !*atlas->title ? manner
                           : *manner      ? tool_format("%s  \u00b7  %s", subject, manner)
                                          : subject;
    Type type = {TITLE_SIZE * pen, 0.08, 0.15 * pen};
    type.size *= fmin(0.85 * width / lettering_width(atlas->lettering, title, type), 1);
    stencil_aligned(&plate->canvas, atlas->lettering, title, type, (Vec2){width / 2, 66 * pen},
                    0.5);
    stencil_aligned(&plate->canvas, atlas->lettering, subtitle, (Type){17 * pen, 0.05, 0.1 * pen},
                    (Vec2){width / 2, 96 * pen}, 0.5);
    if (has_winds(plate))
        draw_wind_key(plate);
    canvas_paint(&plate->canvas, plate->ink, 1);
    const KeyRoom room = key_room(plate, width);
    atlas_draw_key(atlas, plate->layer, &plate->source, &room, &plate->canvas);
}

static void add_panel(const Plate *plate, int index, Json *manifest) {
    const Panel *panel = &plate->panels[index];
    const Projection *projection = &panel->projection;
    json_object(json_break(manifest, 6), NULL);
    JSON_REALS(manifest, "box_px", NULL, (double)panel->left, (double)panel->top,
               (double)projection->width, (double)projection->height);
    json_real(manifest, "pixel_m", "%.10g", projection->pixel_m);
    if (projection->kind != PROJECTION_PLAIN) {
        JSON_REALS(manifest, "centre_deg", NULL, projection->lens.centre_deg.x,
                   projection->lens.centre_deg.y);
        json_string(manifest, "proj", projection->definition);
    }
    if (plate->quantities)
        json_string(manifest, "layer", plate->quantities[index].layer);
    json_end(manifest);
}

static void put(const Plate *plate, Json *manifest) {
    const Globe *globe = &plate->source.globe;
    const Picture picture = atlas_put_canvas(plate->layer, &plate->canvas, manifest);
    json_string(manifest, "projection", PROJECTION_NAMES[plate->layer->projection]);
    if (plate->layer->projection != PROJECTION_PLAIN)
        JSON_REALS(manifest, "latitude_deg", NULL, globe->south_deg, globe->north_deg);
    json_integer(manifest, "width_px", picture.width);
    json_integer(manifest, "height_px", picture.height);
    json_real(
        manifest, "agreement", "%.4f",
        atlas_match_plate(&picture, plate->panels, plate->count, plate->atlas->scene->ground));
    json_array(manifest, "panels");
    for (int i = 0; i < plate->count; i++)
        add_panel(plate, i, manifest);
    json_end(manifest);
    json_end(manifest);
}

void atlas_put_plate(const Atlas *atlas, const AtlasLayer *layer, Json *manifest) {
    Plate plate = {.atlas = atlas, .layer = layer, .pen = patch_pen(&atlas->patch)};
    plate.is_in_space = is_of_globes(&plate) && layer->look.style == STYLE_SATELLITE;
    plate.ink = plate.is_in_space                      ? 0xd5dde8
                : layer->look.style == STYLE_PARCHMENT ? INK_BLACK
                                                       : 0x20262c;
    choose_panels(&plate);
    read_source(&plate);
    lay_out(&plate);
    lay_sheet(&plate);
    for (int i = 0; i < plate.count; i++)
        draw_panel(&plate, i);
    if (layer->ornaments)
        draw_heading_and_key(&plate);
    put(&plate, manifest);
    for (int i = 0; i < plate.count; i++)
        projection_close(&plate.panels[i].projection);
    pool_free(&plate.pool);
}
