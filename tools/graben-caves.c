/* caves: passages in soluble rock, sea caves, and an author's tunnels. */
#include "cli/inputs/geojson.h"
#include "cli/inputs/volume_pass.h"
#include "cli/output.h"
#include "tile/volume/caves.h"

#define TUNNEL_PIECE_M 16.0 /* a long line is carved in pieces, each with a small box */
#define TUNNEL_MOST_M 1e6
enum { TUNNEL_MOST_STATIONS = 1 << 22 };

static CaveOptions model = {.seed = 1,
                            .levels = 3,
                            .spacing_m = 450,
                            .level_m = 15,
                            .size = 1,
                            .karst = 1,
                            .sea_caves = 0.6};
static List soluble;
static const char *tunnels;

static const Option options[] = {
    {"seed", OPTION_SEED(&model.seed), "seed of the caves"},
    {"soluble", OPTION_TEXTS(&soluble, "ROCK"),
     "a rock that caves form in, or all; may be repeated; by default limestone, dolomite, chalk, "
     "marble and gypsum"},
    {"spacing-m", OPTION_REAL(&model.spacing_m, 200, 1e5),
     "the side of the squares that each start at most one cave"},
    {"karst", OPTION_REAL(&model.karst, 0, 1), "the share of those squares that are tried"},
    {"levels", OPTION_INTEGER(&model.levels, 1, CAVES_MAX_LEVELS), "the most levels in a cave"},
    {"level-m", OPTION_REAL(&model.level_m, 10, 60), "the height from one level to the next"},
    {"size", OPTION_REAL(&model.size, 0.7, 2), "scales passages and chambers"},
    {"sea-caves", OPTION_REAL(&model.sea_caves, 0, 1),
     "the share of exposed cliffs that are tried"},
    {"tunnels", OPTION_PATH(&tunnels, "FILE"),
     "tunnels, as GeoJSON lines with a height at each point"},
    VOLUME_PASS_OPTIONS,
    {0},
};

static const Tool tool = {"caves", "hollow caves and tunnels out of a volume", NULL, TOOL_PASS,
                          options};

static bool dissolve(CoarseGround *coarse, const char *name) {
    bool found = false;
    for (int i = 0; i < coarse->rock->label_count; i++)
        if (strcmp(name, "all") == 0 || strcmp(name, coarse->rock->labels[i].name) == 0)
            found = coarse->soluble[i] = true;
    return found;
}

static void choose_rocks(CoarseGround *coarse) {
    static const char *const USUAL[] = {"limestone", "dolomite", "chalk", "marble", "gypsum"};
    coarse->soluble[0] = !coarse->rock;
    bool any = !coarse->rock || soluble.count;
    for (int i = 0; coarse->rock && !soluble.count && i < COUNT_OF(USUAL); i++)
        any |= dissolve(coarse, USUAL[i]);
    const char *names = "";
    for (int i = 0; coarse->rock && i < coarse->rock->label_count; i++)
        names = tool_format("%s%s%s", names, i ? ", " : "", coarse->rock->labels[i].name);
    for (int64_t i = 0; coarse->rock && i < soluble.count; i++)
        if (!dissolve(coarse, word_at(&soluble, i)))
            die("--soluble: there is no rock \"%s\" (there are: %s)", word_at(&soluble, i), names);
    if (!any && model.karst > 0)
        warn("none of the rocks (%s) is soluble; name one with --soluble", names);
}

static double measure_of(const Feature *feature, int key, int64_t index, double otherwise) {
    double metres = otherwise;
    if (strcmp(feature->values[key], "-") != 0 &&
        !(parse_real(feature->values[key], &metres) && metres >= 1 && metres <= 200))
        die("%s: line %lld: %s must be a number from 1 to 200", tunnels, (long long)index + 1,
            key ? "height_m" : "width_m");
    return metres;
}

static void add_tunnel(const Frame *world, const Vec3 *points, int64_t count, CaveStation station,
                       int64_t index, Caves *caves) {
    const int64_t first = caves->stations.count;
    if (count < 2)
        die("%s: line %lld has only one point", tunnels, (long long)index + 1);
    for (int64_t i = 0; i < count; i++) {
        if (!(fabs(points[i].z) <= TUNNEL_MOST_M))
            die("%s: line %lld, point %lld needs a third number, the height of the floor, within "
                "%g m of the sea",
                tunnels, (long long)index + 1, (long long)i + 1, TUNNEL_MOST_M);
        const Vec3 from = point_to_world(world, points[i ? i - 1 : 0]),
                   to = point_to_world(world, points[i]);
        const double pieces =
            fmax(ceil(point_distance(from, to) / TUNNEL_PIECE_M), !i || from.z != to.z);
        if ((double)caves->stations.count + pieces > TUNNEL_MOST_STATIONS)
            die("%s: the tunnels are too long; the limit is %d pieces of up to %g m", tunnels,
                TUNNEL_MOST_STATIONS, TUNNEL_PIECE_M);
        for (int64_t piece = 1; piece <= (int64_t)pieces; piece++) {
            const Vec3 point = point_between(from, to, (double)piece / pieces);
            station.at = (Vec2){point.x, point.y};
            station.floor_m = point.z;
            caves_add_station(caves, station);
        }
    }
    caves_add_passage(caves, PASSAGE_TUNNEL, -index - 1, 0, first);
}

static void add_tunnels(const VolumePass *carving, Caves *caves) {
    Frame world = carving->coarse.frame;
    world.column = world.row = 0;
    const Features *all = geojson_read(tunnels, "width_m,height_m", &world);
    const double least_m = carving->pass ? PASSAGE_LEAST_CELLS * carving->pass->frame->cell_m : 0;
    for (int64_t i = 0; i < all->features.count; i++) {
        const Feature *feature = (const Feature *)all->features.items + i;
        if (strcmp(feature->type, "linestring") != 0)
            die("%s: feature %lld is a %s, and a tunnel is a LineString", tunnels, (long long)i + 1,
                feature->type);
        const CaveStation size = {.radius_m = measure_of(feature, 0, i, 6) / 2,
                                  .height_m = measure_of(feature, 1, i, 4)};
        if (2 * size.radius_m < least_m)
            warn("%s: line %lld is widened to %g m, the least that these cells keep open; raise "
                 "its width_m, or lower --cell-m",
                 tunnels, (long long)i + 1, least_m);
        for (int64_t k = 0; k < feature->parts.count; k++) {
            const Range part = ((const Range *)all->parts.items)[feature->parts.first + k];
            add_tunnel(&world, (const Vec3 *)all->points.items + part.first, part.count, size, i,
                       caves);
        }
    }
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (tunnels)
        output_refuse_input(command->out, tunnels);
    VolumePass *carving = volume_pass_begin(command, CAVES_REACH_M);
    choose_rocks(&carving->coarse);
    static Caves caves;
    static List cuts;
    static Text text;
    if (tunnels)
        add_tunnels(carving, &caves);
    check(caves_plan(&carving->coarse, &model, carving->window, &caves));
    if (carving->pass) {
        check(caves_list_cuts(&caves, carving->pass->frame, model.seed, &cuts));
        volume_pass_end(carving, &cuts);
    } else {
        caves_add_geojson(&text, &caves, &carving->coarse.frame, carving->window);
        output_text(command->out, &text);
    }
    return 0;
}
