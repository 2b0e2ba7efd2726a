/* From the lines of pipelines/region.jq to a verifier. */
#include "cli/export/check.h"

#include "base/numeric.h"
#include "cli/export/bundle.h"
#include "cli/system.h"
#include "export/engines/layout.h"

enum { MAX_MANIFEST_BYTES = 1 << 28 };

/* A place that is further off than this share of the spacing is wrong, and not merely rounded. */
#define PLACE_SLACK 1e-4

static const char *manifest;

static double next_real(char **words) {
    double number;
    if (!parse_real(next_field(words, ' '), &number))
        die("%s: a number is missing; export it again", manifest);
    return number;
}

static int64_t next_whole(char **words, int64_t low, int64_t high) {
    const double number = next_real(words);
    if (number < (double)low || number > (double)high || number != floor(number))
        die("%s: it has %g where %lld to %lld should be; export it again", manifest, number,
            (long long)low, (long long)high);
    return (int64_t)number;
}

static char *flatten(void) {
    const char *const argv[] = {"jq", "-nr", "-f", shared_file("region.jq"), NULL};
    Text *output = tool_array(1, sizeof *output);
    const int status = run_filter(argv, read_text_file(manifest, MAX_MANIFEST_BYTES), output);
    const char *lines = text_string(output);
    if (status != 0 || strncmp(lines, "engine ", 7) != 0)
        die("%s: not an export's manifest: %.*s", manifest,
            (int)min_i64((int64_t)strcspn(lines, "\n"), 200), lines);
    return output->items;
}

/* False if the tiles cannot be read at this size. */
static bool read_region(Verifier *verifier, char *words) {
    Region *region = &verifier->region;
    region->side = next_whole(&words, 1, INT32_MAX);
    region->stride = region->side - next_whole(&words, 0, region->engine->shares_edges);
    region->is_joined = region->engine->shares_edges && region->side == region->stride;
    region->size = region->side + region->is_joined;
    region->columns = next_whole(&words, 1, REGION_MAX_TILES);
    region->rows = next_whole(&words, 1, REGION_MAX_TILES / region->columns);
    region->material_count = (int)next_whole(&words, 1, LIMIT_MATERIALS);
    region->limits.limit =
        (int)next_whole(&words, 0, region->engine->chunk_quads ? LIMIT_MATERIALS : 0);
    region->spacing_m = next_real(&words);
    region->east_m = next_real(&words);
    region->north_m = next_real(&words);
    for (int end = 0; end < 2; end++)
        region->heights_m[end] = (float)next_real(&words);
    const double told_m = next_real(&words);
    for (int end = 0; end < 2; end++)
        region->elevation_m[end] = next_real(&words);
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
    if (legal.failed)
        verify_fault(verifier, EXPORT_SIZES, -1, 1, legal);
    return !legal.failed;
}

static TileIndex read_place(Verifier *verifier, int64_t index, char *words) {
    const Region *region = &verifier->region;
    const TileIndex tile = region_tile(region, index);
    if (next_real(&words) != (double)tile.x || next_real(&words) != (double)tile.y ||
        tile.y >= region->rows)
        die("%s: its tiles do not make up %lld x %lld; export it again", manifest,
            (long long)region->columns, (long long)region->rows);
    const double tile_m = (double)region->stride * region->spacing_m;
    const double east_m = next_real(&words) - region->east_m - (double)tile.x * tile_m;
    const double north_m = next_real(&words) - region->north_m + (double)tile.y * tile_m;
    const double up = next_real(&words);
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
        raster.which[c] = (int)next_whole(&words, -1, region->material_count - 1);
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
    char *rest = flatten();
    Region *region = &verifier->region;
    region->engine = engine_named(next_field(&rest, '\n') + strlen("engine "));
    if (!region->engine)
        die("%s: it names no engine that graben knows", manifest);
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
