/* From the lines of pipelines/region.jq to a verifier. */
#include "cli/export/check.h"

#include <math.h>
#include <string.h>

#include "base/records.h"
#include "cli/export/bundle.h"
#include "cli/jq.h"
#include "cli/json.h"
#include "cli/system.h"
#include "export/engines/layout.h"

enum { MAX_MANIFEST_BYTES = 1 << 28 };

/* A place that is further off than this share of the spacing is wrong, and not merely rounded. */
#define PLACE_SLACK 1e-4

static const char *manifest;

/* False if the tiles cannot be read at this size. */
static bool read_region(Verifier *verifier, char *words) {
    Region *region = &verifier->region;
    region->side = need_integer(&words, 1, INT32_MAX, manifest);
    region->stride = region->side - need_integer(&words, 0, region->engine->shares_edges, manifest);
    region->is_joined = region->engine->shares_edges && region->side == region->stride;
    const bool is_cut = region->is_joined && region->engine->can_join;
    region->side_y = need_integer(&words, is_cut ? 1 : region->side,
                                  is_cut ? region->engine->most_size : region->side, manifest);
    const int64_t nominal = need_integer(&words, 0, is_cut ? INT32_MAX : 0, manifest);
    region->size = nominal ? nominal : region->side + region->is_joined;
    region->columns = need_integer(&words, 1, REGION_MAX_TILES, manifest);
    region->rows = need_integer(&words, 1, REGION_MAX_TILES / region->columns, manifest);
    region->material_count = (int)need_integer(&words, 1, LIMIT_MATERIALS, manifest);
    region->limits.limit =
        (int)need_integer(&words, 0, region->engine->chunk_quads ? LIMIT_MATERIALS : 0, manifest);
    region->spacing_m = need_real(&words, ' ', manifest);
    region->east_m = need_real(&words, ' ', manifest);
    region->north_m = need_real(&words, ' ', manifest);
    for (int end = 0; end < 2; end++)
        region->heights_m[end] = (float)need_real(&words, ' ', manifest);
    const double told_m = need_real(&words, ' ', manifest);
    for (int end = 0; end < 2; end++)
        region->elevation_m[end] = need_real(&words, ' ', manifest);
    if (!(region->spacing_m > 0 && fabs(told_m / region->spacing_m - 1) < 1e-9))
        verify_fault(
            verifier, EXPORT_PLACES, -1, 1,
            FAIL("the scale gives a spacing of %.10g m, not %.10g m", told_m, region->spacing_m));
    const double slack_m = region_step_m(region) / 2;
    if (!(region->heights_m[0] >= region->elevation_m[0] - slack_m &&
          region->heights_m[1] <= region->elevation_m[1] + slack_m))
        verify_fault(verifier, EXPORT_CLIPPING, -1, 1,
                     FAIL("the ground spans %.7g to %.7g m, but the scale only %.7g to %.7g m",
                          region->heights_m[0], region->heights_m[1], region->elevation_m[0],
                          region->elevation_m[1]));
    const Status legal = layout_check_size(region->engine, region->size);
    if (!legal.failed && region->side > region->engine->most_size)
        die("%s: its tiles are wider than any that graben writes; export it again", manifest);
    if (legal.failed)
        verify_fault(verifier, EXPORT_SIZES, -1, 1, legal);
    return !legal.failed;
}

static TileIndex read_place(Verifier *verifier, int64_t index, char *words) {
    const Region *region = &verifier->region;
    const TileIndex tile = region_tile(region, index);
    if (need_real(&words, ' ', manifest) != (double)tile.x ||
        need_real(&words, ' ', manifest) != (double)tile.y || tile.y >= region->rows)
        die("%s: its tiles do not make up %lld x %lld; export it again", manifest,
            (long long)region->columns, (long long)region->rows);
    const Posts posts = region_tile_posts(region, tile, ON_VERTICES);
    const double east_m =
        need_real(&words, ' ', manifest) - region->east_m - (double)posts.column * posts.step_m;
    const double north_m =
        need_real(&words, ' ', manifest) - region->north_m + (double)posts.row * posts.step_m;
    const double up = need_real(&words, ' ', manifest);
    if (fabs(east_m) + fabs(north_m) > PLACE_SLACK * region->spacing_m || up != 0)
        verify_fault(
            verifier, EXPORT_PLACES, index, 1,
            FAIL("tile x %lld y %lld lies %.4g m east, %.4g m north and %.4g m up from its place",
                 (long long)tile.x, (long long)tile.y, east_m, north_m,
                 up / region->engine->units_per_m));
    return tile;
}

static Raster read_raster(const Region *region, char *words) {
    const char *key = next_field(&words, ' '), *name = next_field(&words, ' ');
    check_in(manifest, portable_path_check(name));
    int content = 0;
    while (content < RASTER_MAP && strcmp(key, RASTER_KEYS[content]) != 0)
        content++;
    Raster raster = raster_named(region->engine, (RasterContent)content, "%s", name);
    for (int i = 0; i < REGION_MAPS; i++)
        if (strcmp(key, REGION_MAP[i].name) == 0)
            raster.which[0] = i;
    for (int c = 0; raster.content == RASTER_WEIGHTS && *words && c < COUNT_OF(raster.which); c++) {
        raster.which[c] = (int)need_integer(&words, -1, region->material_count - 1, manifest);
        raster.channels = c + 1;
    }
    if (raster.content == RASTER_CONTROL && region->engine->paint != ON_VERTICES)
        die("%s: %s has no control maps", manifest, region->engine->title);
    return raster;
}

/* Names and colours are the manifest's, so the ground must have as many materials. */
static void match_materials(Verifier *verifier) {
    Region named = verifier->region;
    if (!named.ground || (!layout_name_layers(&named).failed &&
                          named.material_count == verifier->region.material_count))
        return;
    verify_fault(verifier, EXPORT_PAINT, -1, 1,
                 FAIL("the ground has %d materials, and the export %d", named.material_count,
                      verifier->region.material_count));
    verifier->skips_paint = true;
}

void export_verify_region(Verifier *verifier, const char *folder, const List *entries) {
    manifest = tool_format("%s/" REGION_MANIFEST, folder);
    const char *text = read_text_file(manifest, MAX_MANIFEST_BYTES),
               *source = tool_format("%s: not an export's manifest", manifest);
    Region *region = &verifier->region;
    char *name = jq_lines((Jq){.program = ".engine"}, text, source);
    const Engine *engine = region->engine = engine_named(next_line(&name));
    if (!engine)
        die("%s: it names no engine that graben knows", source);
    const Jq reading = {
        .program = tool_format("include \"region\"; region(%s; .[0] as $all | .[1] | %s; %s; %d)",
                               engine->scales, engine->corner, engine->faults,
                               engine->weight_channels ? engine->weight_channels : 1)};
    char *rest = jq_lines(reading, text, source);
    if (!read_region(verifier, next_field(&rest, '\n') + strlen("region ")))
        return;
    while (strncmp(rest, "fault ", 6) == 0)
        verify_fault(verifier, EXPORT_PLACES, -1, 1, FAIL("%s", next_field(&rest, '\n') + 6));
    match_materials(verifier);
    for (int64_t index = 0; *rest || index < region_tiles(region); index++) {
        char *words = next_field(&rest, '\n');
        if (strcmp(next_field(&words, ' '), "tile") != 0)
            die("%s: some of its tiles are missing; export it again", manifest);
        const TileIndex tile = read_place(verifier, index, words);
        Raster rasters[REGION_MAX_RASTERS];
        int count = 0;
        for (; strncmp(rest, "file ", 5) == 0 && count < REGION_MAX_RASTERS; count++) {
            rasters[count] = read_raster(region, next_field(&rest, '\n') + 5);
            if (!bundle_find(entries, rasters[count].name))
                verify_fault(verifier, EXPORT_FILES, INT64_MAX, 1,
                             FAIL("%s is not in " BUNDLE_LEDGER, rasters[count].name));
        }
        check(verify_tile(verifier, tile, rasters, count));
        show_progress((double)(index + 1) / (double)region_tiles(region));
    }
}
