#include "tile/walk/tables.h"

#include "base/json_write.h"

static long long rows_below(const Frame *window) {
    return window->world_height - window->row - window->height;
}

WindowName walk_window_name(const Frame *window) {
    WindowName name;
    snprintf(name.text, sizeof name.text, "e%lld_n%lld", (long long)window->column,
             rows_below(window));
    return name;
}

static void add_place(Json *json, const Regions *regions, const Destination *place) {
    static const char *const words[] = {"off_tiles", "shut_in", "apart", "jumps", "walking"};
    json_object(json_break(json, 4), NULL);
    json_string(json, "name", place->name);
    JSON_REALS(json, "position_m", JSON_PLAIN, place->east_m, place->north_m);
    json_integer(json, "landmass", place->landmass);
    json_string(json, "reach", words[place->reach]);
    json_integer(json, "region", place->region);
    if (place->region) {
        json_reals(json, "stand_m", JSON_PLAIN, place->stand_m, 2);
        json_string(json, "from", regions->places[place->start].name);
    }
    json_end(json);
}

void walk_add_json(Text *text, const Regions *regions, const Frame *windows, int64_t count) {
    const Gait *gait = &regions->gait;
    const Frame *world = &regions->world;
    Json *json = &(Json){.text = text};
    json_object(json, NULL);
    json_real(json_break(json, 2), "cell_m", NULL, world->cell_m);
    JSON_REALS(json, "world_cells", "%.0f", (double)world->width, (double)world->height);
    json_bool(json, "wrap", world->wrap);
    json_real(json_break(json, 2), "slope_deg", JSON_PLAIN, gait->slope_deg);
    json_real(json, "step_m", JSON_PLAIN, gait->step_m);
    json_real(json, "wade_m", JSON_PLAIN, gait->wade_m);
    json_real(json, "jump_m", JSON_PLAIN, gait->jump_m);
    json_real(json, "climb_m", JSON_PLAIN, gait->climb_m);
    json_real(json, "drop_m", JSON_PLAIN, gait->drop_m);
    json_real(json, "min_region_m2", JSON_PLAIN, gait->min_region_m2);
    json_integer(json_break(json, 2), "regions", regions->regions.count);
    json_integer(json, "jumps", regions->jumps.count);
    json_array(json_break(json, 2), "tiles");
    for (const Frame *at = windows; at < windows + count; at++) {
        json_object(json_break(json, 4), NULL);
        json_raw(json, "bits", "\"%s.pbm\"", walk_window_name(at).text);
        json_raw(json, "runs", "\"%s.runs\"", walk_window_name(at).text);
        json_real(json, "west_m", JSON_PLAIN, (double)at->column * world->cell_m);
        json_real(json, "south_m", JSON_PLAIN, (double)rows_below(at) * world->cell_m);
        json_integer(json, "width", at->width);
        json_integer(json, "height", at->height);
        json_end(json);
    }
    json_end(json_break(json, 2));
    json_array(json_break(json, 2), "places");
    for (int64_t i = 0; i < regions->place_count; i++)
        add_place(json, regions, &regions->places[i]);
    json_end(json_break(json, 2));
    json_finish(json);
}

void walk_add_regions(Text *text, const Regions *regions) {
    const OpenPatch *all = regions->regions.items;
    const int64_t width = regions->world.world_width;
    text_add(text, "region,area_m2,east_m,north_m\n");
    for (int64_t i = 0; i < regions->regions.count; i++)
        text_add(text, "%lld,%.15g,%.3f,%.3f\n", (long long)i + 1,
                 (double)all[i].cells * regions->world.cell_m * regions->world.cell_m,
                 frame_east_m(&regions->world, all[i].first % width),
                 frame_north_m(&regions->world, all[i].first / width));
}

void walk_add_jumps(Text *text, const Regions *regions) {
    const Jump *all = regions->jumps.items;
    text_add(text,
             "from,to,from_east_m,from_north_m,from_height_m,to_east_m,to_north_m,to_height_m\n");
    for (int64_t i = 0; i < regions->jumps.count; i++) {
        text_add(text, "%d,%d", all[i].from, all[i].to);
        for (int end = 0; end < 2; end++)
            text_add(text, ",%.3f,%.3f,%.3f", frame_east_m(&regions->world, all[i].column[end]),
                     frame_north_m(&regions->world, all[i].row[end]), all[i].height_m[end]);
        text_add(text, "\n");
    }
}
