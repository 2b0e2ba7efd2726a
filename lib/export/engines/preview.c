#include "export/engines/preview.h"

#include "export/engines/layout.h"
#include "grid/bilinear.h"
#include "grid/local.h"

/* Samples along the longer side: a share is then good to about 1 %, in a few milliseconds. */
enum { NET = 256, SEARCH_NET = 1024, ROWS_HELD = 8 };

Status preview_land(Mosaic *ground, Posts posts, float *land) {
    TRY(mosaic_values(ground, mosaic_layer(ground, "land") ? "land" : "height", posts, land));
    for (int64_t i = 0; i < posts.width * posts.height; i++)
        land[i] = isnan(land[i]) ? NAN : (float)(land[i] > 0);
    return OK;
}

static Posts net_over(const double window_m[4], double step_m) {
    const double width = fmax(1, floor(window_m[2] / step_m + 0.5));
    const double height = fmax(1, floor(window_m[3] / step_m + 0.5));
    return (Posts){window_m[0] + (window_m[2] - (width - 1) * step_m) / 2,
                   window_m[1] + (window_m[3] + (height - 1) * step_m) / 2, step_m,
                   .width = (int64_t)width, .height = (int64_t)height};
}

/* A few rows at a time, since reading one brings in the whole of its checksum's block. */
static Status read_net(Mosaic *coarse, Posts net, float *land, float *heights) {
    for (int64_t top = 0; top < net.height; top += ROWS_HELD) {
        Posts rows = net;
        rows.row = top;
        rows.height = min_i64(ROWS_HELD, net.height - top);
        TRY(preview_land(coarse, rows, land + top * net.width));
        if (heights)
            TRY(mosaic_values(coarse, "height", rows, heights + top * net.width));
        mosaic_release(coarse);
    }
    return OK;
}

static void mark_covered(const Frame *frame, Posts net, uint8_t flag, uint8_t *flags) {
    double window_m[4];
    layout_window_of(frame, window_m);
    const double middle_m[2] = {window_m[0] + window_m[2] / 2, window_m[1] + window_m[3] / 2};
    bool in_column[NET] = {0};
    for (int64_t x = 0; x < net.width; x++)
        in_column[x] = bilinear_covers(frame, net.east_m + (double)x * net.step_m, middle_m[1]);
    for (int64_t y = 0; y < net.height; y++)
        if (bilinear_covers(frame, middle_m[0], net.north_m - (double)y * net.step_m))
            for (int64_t x = 0; x < net.width; x++)
                flags[y * net.width + x] |= in_column[x] ? flag : 0;
}

static void place_on_globe(const Frame *frame, const double window_m[4], const double given_deg[2],
                           Preview *preview) {
    const Local local = local_of(frame);
    preview->is_on_globe = local.is_chart || frame->wrap || !isnan(given_deg[0]);
    const double half = fmin(180 * (double)frame->world_height / (double)frame->world_width, 90);
    const double south = isnan(given_deg[0]) ? -half : given_deg[0];
    const double north = isnan(given_deg[0]) ? half : given_deg[1];
    /* A map that wraps is true along the equator, and any other along its middle. */
    const double true_at = portable_cos(frame->wrap ? 0 : (south + north) / 2 * PI / 180);
    for (int edge = 0; local.is_chart && edge < 2; edge++) {
        const Vec3 at = {window_m[0] + window_m[2] / 2, window_m[1] + edge * window_m[3], 0};
        preview->latitude_deg[edge] = map_to_degrees(local.round_m, local_to_map(&local, at)).y;
        preview->stretch[edge] = 1 / local_scale(&local, at);
    }
    for (int edge = 0; !local.is_chart && edge < 2; edge++) {
        const double up =
            (window_m[1] + edge * window_m[3]) / frame->cell_m / (double)frame->world_height;
        const double latitude = south + (north - south) * fmin(fmax(up, 0), 1);
        preview->latitude_deg[edge] = latitude;
        preview->stretch[edge] =
            fabs(latitude) < 90 ? true_at / portable_cos(latitude * PI / 180) : INFINITY;
    }
}

static Status look(const Region *region, Mosaic *coarse, Posts net, Pool *pool, Preview *preview) {
    enum { ON_GROUND = 1, IN_TILE = 2 };
    const int64_t count = net.width * net.height;
    float *land = POOL_ARRAY(pool, float, count), *heights = POOL_ARRAY(pool, float, count);
    uint8_t *flags = POOL_ARRAY(pool, uint8_t, count);
    TRY(pool_status(pool));
    TRY(read_net(coarse, net, land, heights));
    mark_covered(mosaic_frame(region->ground), net, ON_GROUND, flags);
    for (int64_t i = 0; i < mosaic_tile_count(region->ground); i++) {
        const Frame tile = mosaic_tile_frame(region->ground, i);
        mark_covered(&tile, net, IN_TILE, flags);
    }
    for (int64_t i = 0; i < count; i++) {
        preview->beyond += !(flags[i] & ON_GROUND);
        preview->land += flags[i] & ON_GROUND && land[i] > 0;
        preview->coarse_land += flags[i] == ON_GROUND && land[i] > 0;
        preview->heights_m[0] = fminf(preview->heights_m[0], heights[i]);
        preview->heights_m[1] = fmaxf(preview->heights_m[1], heights[i]);
    }
    preview->coarse_land /= fmax(preview->land, 1);
    preview->land /= (double)count;
    preview->beyond /= (double)count;
    return OK;
}

Status preview_at(const Region *region, Mosaic *coarse, const double latitude_deg[2],
                  Preview *preview) {
    *preview = (Preview){.heights_m = {NAN, NAN}};
    double window_m[4];
    region_window(region, window_m);
    place_on_globe(mosaic_frame(region->ground), window_m, latitude_deg, preview);
    Pool pool = {0};
    const Posts net = net_over(window_m, fmax(window_m[2], window_m[3]) / NET);
    const Status status = look(region, coarse, net, &pool, preview);
    pool_free(&pool);
    return status;
}

/* Sums over every rectangle from the north-west corner. A net that wraps is laid out twice. */
typedef struct {
    int64_t columns, rows;
    int32_t *sums;
} Table;

static int64_t land_in(const Table *table, int64_t left, int64_t top, int64_t width,
                       int64_t height) {
    const int32_t *above = table->sums + top * (table->columns + 1) + left;
    const int32_t *below = above + height * (table->columns + 1);
    return below[width] - below[0] - above[width] + above[0];
}

static Status search(Region *region, Mosaic *coarse, Pool *pool) {
    enum { RINGS = 4 };
    const Frame *frame = mosaic_frame(coarse);
    double all_m[4], ours_m[4];
    layout_window_of(frame, all_m);
    region_window(region, ours_m);
    const double wanted_m = fmax(frame->cell_m, fmax(all_m[2], all_m[3]) / SEARCH_NET);
    const Posts net = net_over(all_m, all_m[2] / fmax(1, floor(all_m[2] / wanted_m + 0.5)));
    const Table table = {net.width * (1 + frame_wraps(frame)), net.height,
                         POOL_ARRAY(pool, int32_t, (2 * net.width + 1) * (net.height + 1))};
    float *land = POOL_ARRAY(pool, float, net.width *net.height);
    TRY(pool_status(pool));
    TRY(read_net(coarse, net, land, NULL));
    for (int64_t y = 0; y < table.rows; y++) {
        int32_t *row = table.sums + (y + 1) * (table.columns + 1) + 1, run = 0;
        for (int64_t x = 0; x < table.columns; x++) {
            run += land[y * net.width + wrap_i64(x, net.width)] > 0;
            row[x] = row[x - table.columns - 1] + run;
        }
    }
    const int64_t width = (int64_t)fmin(fmax(ours_m[2] / net.step_m + 0.5, 1), (double)net.width);
    const int64_t height = (int64_t)fmin(fmax(ours_m[3] / net.step_m + 0.5, 1), (double)net.height);
    int64_t most = 0, most_inside = 0, left = 0, top = 0;
    for (int64_t y = 0; y + height <= table.rows; y++)
        for (int64_t x = 0; x < net.width && x + width <= table.columns; x++) {
            const int64_t held = land_in(&table, x, y, width, height);
            int64_t inside = 0; /* a tie goes to the window whose land is farthest from its edges */
            for (int ring = 1; ring < 2 * RINGS && held >= most; ring++) {
                const int64_t dx = width * ring / (4 * RINGS), dy = height * ring / (4 * RINGS);
                inside += land_in(&table, x + dx, y + dy, width - 2 * dx, height - 2 * dy);
            }
            if (held > most || (held == most && inside > most_inside))
                most = held, most_inside = inside, left = x, top = y;
        }
    if (!most)
        return FAIL("there is no land to find");
    layout_move(
        region, net.east_m + ((double)left + (double)(width - 1) / 2) * net.step_m - ours_m[2] / 2,
        net.north_m - ((double)top + (double)(height - 1) / 2) * net.step_m + ours_m[3] / 2);
    return OK;
}

Status preview_find_land(Region *region, Mosaic *coarse) {
    Pool pool = {0};
    const Status status = search(region, coarse, &pool);
    pool_free(&pool);
    return status;
}
