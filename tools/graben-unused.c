/* unused: warns of authored work that only tiles show, and that lies outside them. */
#include "cli/inputs/decals.h"
#include "cli/inputs/geojson.h"
#include "cli/inputs/rulebook.h"
#include "cli/json.h"
#include "cli/places.h"

#define OUTSIDE                                                                                    \
    "outside --window-m, so no tile shows it; widen the window, or move the work into it"

static double window_m[4] = {NAN};
static List sculpts, masks, entrances;
static const char *rules, *tunnels;

static const Option options[] = {
    {"window-m", OPTION_REALS(window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e12, 1e12),
     "the ground that has tiles"},
    {"sculpt", OPTION_PATHS(&sculpts, DECAL_SHAPE), "as sculpt will be given"},
    {"protect", OPTION_PATHS(&masks, DECAL_SHAPE), "as erode will be given"},
    {"rules", OPTION_PATH(&rules, "FILE"), "as scatter will be given, for its landmarks"},
    {"tunnels", OPTION_PATH(&tunnels, "FILE"), "as caves will be given"},
    {"entrance", OPTION_TEXTS(&entrances, "EAST,NORTH"), "of a dungeon; may be repeated"},
    {0},
};

static const Tool tool = {"unused", "warn of authored work that lies outside the tiles", NULL,
                          TOOL_READS, options};

static const Frame *world;

static bool is_tiled(double east_m, double north_m) {

    const double along_m = seam_wrap(east_m - window_m[0], frame_turn_m(world));
    return along_m >= 0 && along_m <= window_m[2] && north_m >= window_m[1] &&
           north_m <= window_m[1] + window_m[3];
}

/* A mask has nothing to do where there are no tiles, so only one that is wholly outside is idle. */
static void check_decal(const Decal *decal, bool in_part) {
    int64_t painted = 0, outside = 0;
    Vec3 strongest = {0};
    for (int64_t y = 0; y < decal->height; y++)
        for (int64_t x = 0; x < decal->width; x++) {
            const Vec3 at = {
                decal->west_m + ((double)x + 0.5) / (double)decal->width * decal->width_m,
                decal->south_m + (1 - ((double)y + 0.5) / (double)decal->height) * decal->height_m,
                fabsf(decal->values[y * decal->width + x])};
            painted += at.z > 0;
            if (at.z > 0 && !is_tiled(at.x, at.y)) {
                outside++;
                strongest = at.z > strongest.z ? at : strongest;
            }
        }
    if (outside && outside == painted)
        warn_at(strongest.x, strongest.y, "%s lies " OUTSIDE, decal->name);
    else if (outside && in_part)
        warn_at(strongest.x, strongest.y, "%.3g %% of %s lies " OUTSIDE,
                100 * (double)outside / (double)painted, decal->name);
}

/* The world's own cells hold a sculpt that is about as coarse as they are, or that spans the map.
 */
static bool world_shows(const Decal *sculpt) {
    return 2 * sculpt->width_m >= (double)sculpt->width * world->cell_m ||
           sculpt->width_m >= frame_world_width_m(world) - world->cell_m;
}

static void check_landmarks(void) {
    char *lines = tool_format("%s", json_lines(json_flatten("scatter.jq", rules), "landmark"));
    for (int i = 0; *lines; i++) {
        char *fields = next_field(&lines, '\n');
        need_real(&fields, '\t', RULES);
        double east_m = need_real(&fields, '\t', RULES), north_m = need_real(&fields, '\t', RULES);
        place_on(world, &east_m, &north_m);
        if (!is_tiled(east_m, north_m))
            warn_at(east_m, north_m, "%s: .landmarks[%d] lies " OUTSIDE, rules, i);
    }
}

static bool meets_tiles(Vec3 from, Vec3 to) {
    const double step_m = fmax(fmin(window_m[2], window_m[3]) / 16, world->cell_m / 4);
    const int64_t steps = 1 + (int64_t)(fmax(fabs(to.x - from.x), fabs(to.y - from.y)) / step_m);
    for (int64_t i = 0; i <= steps; i++) {
        const Vec3 at = point_between(from, to, (double)i / (double)steps);
        if (is_tiled(at.x, at.y))
            return true;
    }
    return false;
}

static void check_tunnels(void) {
    const Features *all = geojson_read(tunnels, "width_m", world);
    for (int64_t i = 0; i < all->features.count; i++) {
        const Range parts = ((const Feature *)all->features.items)[i].parts;
        Vec3 at = {NAN, NAN, NAN};
        bool is_shown = false;
        for (int64_t p = parts.first; p < parts.first + parts.count; p++) {
            const Range part = ((const Range *)all->parts.items)[p];
            for (int64_t k = 0; k < part.count; k++) {
                const Vec3 next =
                    point_to_world(world, ((const Vec3 *)all->points.items)[part.first + k]);
                is_shown = is_shown || meets_tiles(k ? at : next, next);
                at = next;
            }
        }
        if (!is_shown)
            warn_at(at.x, at.y, "%s: line %lld lies " OUTSIDE, tunnels, (long long)i + 1);
    }
}

static void check_entrance(const char *text) {
    double place_m[2];
    check(option_set(&(Option){"entrance", OPTION_REALS(place_m, "EAST,NORTH", -1e12, 1e12), ""},
                     text));
    place_on(world, &place_m[0], &place_m[1]);
    if (!is_tiled(place_m[0], place_m[1]))
        warn_at(place_m[0], place_m[1], "the --entrance at %s lies " OUTSIDE, text);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("window-m");
    world = pass_read(command)->frame;
    need_flat(world, "the input");
    window_on(world, window_m);
    for (int64_t i = 0; i < entrances.count; i++)
        check_entrance(word_at(&entrances, i));
    for (int64_t i = 0; i < sculpts.count + masks.count; i++) {
        const bool is_sculpt = i < sculpts.count;
        const Decal decal =
            is_sculpt
                ? decal_load(command, DECAL_SCULPT, word_at(&sculpts, i), world)
                : decal_load(command, DECAL_PROTECT, word_at(&masks, i - sculpts.count), world);
        if (!is_sculpt || !world_shows(&decal))
            check_decal(&decal, is_sculpt);
    }
    if (rules)
        check_landmarks();
    if (tunnels)
        check_tunnels();
    return 0;
}
