#include "tile/walk/tables.h"

static long long rows_below(const Frame *window) {
    return window->world_height - window->row - window->height;
}

WindowName walk_window_name(const Frame *window) {
    WindowName name;
    snprintf(name.text, sizeof name.text, "e%lld_n%lld", (long long)window->column,
             rows_below(window));
    return name;
}

static void add_place(Text *text, const Regions *regions, const Destination *place) {
    static const char *const words[] = {"off_tiles", "shut_in", "apart", "jumps", "walking"};
    text_add(text, "{\"name\": ");
    text_add_json(text, place->name);
    text_add(
        text,
        ", \"position_m\": [%.15g, %.15g], \"landmass\": %lld, \"reach\": \"%s\", \"region\": %d",
        place->east_m, place->north_m, (long long)place->landmass, words[place->reach],
        place->region);
    if (place->region) {
        text_add(text, ", \"stand_m\": [%.15g, %.15g], \"from\": ", place->stand_m[0],
                 place->stand_m[1]);
        text_add_json(text, regions->places[place->start].name);
    }
    text_add(text, "}");
}

void walk_add_json(Text *text, const Regions *regions, const Frame *windows, int64_t count) {
    const Gait *gait = &regions->gait;
    const double cell_m = regions->world.cell_m;
    text_add(text, "{\n  \"cell_m\": %s, \"world_cells\": [%lld, %lld], \"wrap\": %s,\n",
             digits_of_double(cell_m).text, (long long)regions->world.world_width,
             (long long)regions->world.world_height, regions->world.wrap ? "true" : "false");
    text_add(text,
             "  \"slope_deg\": %.15g, \"step_m\": %.15g, \"wade_m\": %.15g, \"jump_m\": %.15g, "
             "\"climb_m\": %.15g, "
             "\"drop_m\": %.15g, \"min_region_m2\": %.15g,\n  \"regions\": %lld, \"jumps\": "
             "%lld,\n  \"tiles\": [",
             gait->slope_deg, gait->step_m, gait->wade_m, gait->jump_m, gait->climb_m, gait->drop_m,
             gait->min_region_m2, (long long)regions->regions.count,
             (long long)regions->jumps.count);
    for (const Frame *at = windows; at < windows + count; at++)
        text_add(text,
                 "%s\n    {\"bits\": \"%s.pbm\", \"runs\": \"%s.runs\", \"west_m\": %.15g, "
                 "\"south_m\": %.15g, \"width\": %lld, \"height\": %lld}",
                 at > windows ? "," : "", walk_window_name(at).text, walk_window_name(at).text,
                 (double)at->column * cell_m, (double)rows_below(at) * cell_m, (long long)at->width,
                 (long long)at->height);
    text_add(text, "\n  ],\n  \"places\": [");
    for (int64_t i = 0; i < regions->place_count; i++) {
        text_add(text, i ? ",\n    " : "\n    ");
        add_place(text, regions, &regions->places[i]);
    }
    text_add(text, "\n  ]\n}\n");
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
