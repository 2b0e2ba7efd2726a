#include "atlas/atlas.h"

#include "cli/export/bundle.h"
#include "draw/map/regions.h"

void atlas_put_regions(Atlas *atlas, Json *manifest) {
    MapRaster patch =
        patch_over(mosaic_frame(atlas->scene->ground), atlas->scene->window_m, atlas->region_px);
    const Frame *frame = &patch.frame;
    uint8_t *ids = tool_array(frame_cells(frame), 1);
    int count;
    check(patch_read(atlas->scene->ground, 0, &atlas->pool, &patch));
    check(regions_make(&patch, atlas->regions, atlas->seed, ids, &count));
    bundle_put_picture("regions.png", &(Picture){.width = frame->width,
                                                 .height = frame->height,
                                                 .channels = 1,
                                                 .bits = 8,
                                                 .pixels = ids});
    double pixels[REGIONS_MAX + 1] = {0}, sea[REGIONS_MAX + 1] = {0}; /* by their true areas */
    bool(*meets)[REGIONS_MAX + 1] = tool_array(REGIONS_MAX + 1, sizeof *meets);
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const int64_t x = i % frame->width,
                      east = i - x + extend_i64(x + 1, frame->width, frame->wrap);
        const int64_t south = i + frame->width < frame_cells(frame) ? i + frame->width : i;
        meets[ids[i]][ids[east]] = meets[ids[east]][ids[i]] = true;
        meets[ids[i]][ids[south]] = meets[ids[south]][ids[i]] = true;
        const int64_t y = i / frame->width;
        const double breadth =
            globe_breadth(&atlas->globe, patch.north_m - ((double)y + 0.5) * patch.row_m);
        pixels[ids[i]] += breadth;
        sea[ids[i]] += breadth * patch.sea[i];
    }
    json_object(json_break(manifest, 2), "regions");
    json_string(manifest, "file", "regions.png");
    json_integer(manifest, "width_px", frame->width);
    json_integer(manifest, "height_px", frame->height);
    json_array(manifest, "list");
    for (int id = 1; id <= count; id++) {
        json_object(json_break(manifest, 4), NULL);
        json_integer(manifest, "id", id);
        json_real(manifest, "area_m2", "%.0f", pixels[id] * frame->cell_m * patch.row_m);
        json_real(manifest, "land_share", "%.3f", 1 - sea[id] / (255 * pixels[id]));
        json_array(manifest, "neighbours");
        for (int other = 1; other <= count; other++)
            if (other != id && meets[id][other])
                json_integer(manifest, NULL, other);
        json_end(manifest);
        json_end(manifest);
    }
    json_end(json_break(manifest, 2));
    json_end(manifest);
}
