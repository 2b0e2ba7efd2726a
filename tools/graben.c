/* graben: runs graben-TOOL from the folder that this program is in, or else from the PATH. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"

static const struct {
    const char *heading, *name, *summary;
} tools[] = {
    {"Worlds", "init", "draft a world folder from a painting, or from nothing"},
    {NULL, "make", "build whatever is stale in a world"},
    {NULL, "studio", "paint in the browser, and watch the terrain follow"},
    {NULL, "layout", "draw a map that is described as zones"},
    {"Geology", "classify", "a painting to classes and land"},
    {NULL, "uplift", "classes to rates of uplift and erosion"},
    {NULL, "plates", "belts, arcs and rifts"},
    {NULL, "faults", "range fronts and grabens"},
    {NULL, "course", "drawn rivers as a layer"},
    {NULL, "fit", "uplift that meets given summits and peaks"},
    {NULL, "solve", "rates to eroded terrain"},
    {NULL, "smooth", "edge-preserving smoothing"},
    {NULL, "craters", "impact craters, fresh or worn"},
    {NULL, "coast", "sea floor, cliffs, beaches and deltas"},
    {NULL, "climate", "temperature, rain and biomes"},
    {NULL, "mfd", "drainage area"},
    {NULL, "rivers", "rivers and lakes as data"},
    {"Detail", "tile", "a window at a finer spacing"},
    {NULL, "erode", "weathering, running water and talus"},
    {NULL, "channel", "cut river channels"},
    {NULL, "carve", "grade roads and flatten pads"},
    {NULL, "sculpt", "apply or extract an author's changes"},
    {NULL, "splat", "material weights and colour"},
    {NULL, "mark", "towns, roads, woods and zones"},
    {NULL, "scatter", "trees, rocks and landmarks"},
    {NULL, "walk", "walkable ground, its regions and its jumps"},
    {"Underground", "volume", "the ground as columns of rock"},
    {NULL, "caves", "hollow out caves and tunnels"},
    {NULL, "dungeon", "build rooms and corridors"},
    {NULL, "section", "a cross-section, or a plan of each level"},
    {"Looking and measuring", "hillshade", "shaded and tinted relief"},
    {NULL, "view", "a perspective picture"},
    {NULL, "atlas", "relief, biome, satellite and parchment maps"},
    {NULL, "contact", "pictures side by side on one sheet"},
    {NULL, "sample", "height, normal and material at points"},
    {NULL, "plan", "what a bake will cost and give"},
    {NULL, "stats", "statistics of any terrain"},
    {NULL, "report", "those and the maps, as one web page"},
    {NULL, "check", "verify an export, a picture or a world's water"},
    {"Exports", "unreal", "Unreal Engine landscapes"},
    {NULL, "unity", "Unity terrains"},
    {NULL, "godot", "Terrain3D regions"},
    {NULL, "jolt", "Jolt Physics height fields"},
    {NULL, "gltf", "glTF chunks, and the world as one file"},
    {NULL, "web", "XYZ tiles, with a MapLibre page"},
    {NULL, "gis", "GeoTIFFs"},
    {"Grids", "import", "a raw, PNG, GeoTIFF or ESRI ASCII raster to a grid"},
    {NULL, "export", "a layer to one of those, or to a picture"},
    {NULL, "info", "describe a grid"},
    {NULL, "verify", "check every byte of a grid"},
    {NULL, "diff", "compare two grids"},
    {NULL, "pick", "keep or rename layers"},
    {NULL, "join", "put several grids' layers in one"},
    {NULL, "crop", "cut out a window"},
    {NULL, "resample", "change the cell size"},
    {NULL, "calc", "make layers from expressions"},
    {"Mostly run by other tools", "admit", "refuse a job that cannot fit"},
    {NULL, "job", "run one recipe of a build, and record what it makes"},
    {NULL, "unused", "warn of authored work that lies outside the tiles"},
    {NULL, "steer", "an overlay's drawn rivers or pinned coasts"},
    {NULL, "split", "cut a map into landmasses"},
    {NULL, "composite", "put solved landmasses back"},
    {NULL, "tiles", "list the tiles, and what each depends on"},
    {NULL, "stake", "the roads and pads of one window"},
    {NULL, "drape", "lay the world's layers over a tile"},
    {NULL, "trim", "cut the apron off a tile"},
    {NULL, "publish", "make a built world the current one"},
    {NULL, "import-tiff", "import's reader of GeoTIFF"},
    {NULL, "export-tiff", "export's writer of GeoTIFF"},
};

static int print_help(void) {
    Text help = {0};
    text_add(&help, "graben: terrain from a painted map\n\nusage: graben TOOL [FLAG...]\n");
    for (int i = 0; i < COUNT_OF(tools); i++) {
        if (tools[i].heading)
            text_add(&help, "\n%s\n", tools[i].heading);
        text_add(&help, "  %-12s %s\n", tools[i].name, tools[i].summary);
    }
    text_add(&help, "\ngraben TOOL --help lists a tool's flags. The manual starts at graben(1).\n");
    output_text(NULL, &help);
    list_free(&help);
    return 0;
}

static const char *nearest_tool(const char *name) {
    const char *nearest = tools[0].name;
    for (int i = 1; i < COUNT_OF(tools); i++)
        if (edit_distance(name, tools[i].name) < edit_distance(name, nearest))
            nearest = tools[i].name;
    return nearest;
}

int main(int argc, char **argv) {
    system_start(argv[0]);
    if (argc < 2)
        die("name a tool to run; graben --help lists them");
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        if (argc == 2)
            return print_help();
        argv[1] = argv[2];
        argv[2] = "--help";
    } else if (!strcmp(argv[1], "--version")) {
        fprintf(output_open(NULL), "graben %s\n", GRABEN_VERSION);
        output_close(OK);
        return 0;
    }
    const char *name = argv[1];
    errno = ENOENT;
    if (!strchr(name, '/')) {
        argv[1] = tool_format("%s/graben-%s", program_folder(), name);
        if (access(argv[1], F_OK) != 0)
            argv[1] = tool_format("graben-%s", name);
        execvp(argv[1], argv + 1);
    }
    if (errno != ENOENT && strchr(argv[1], '/'))
        die("cannot run %s: %s", argv[1], strerror(errno));
    die("unknown tool \"%s\"; the nearest is %s (graben --help lists them)", name,
        nearest_tool(name));
}
