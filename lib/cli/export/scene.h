/* What gltf, web and atlas share: their ground, their manifests, and how they check a folder. Each
 * call dies on trouble. */
#ifndef GRABEN_CLI_EXPORT_SCENE_H
#define GRABEN_CLI_EXPORT_SCENE_H

#include "base/json_write.h"
#include "cli/inputs/mosaic.h"
#include "export/engines/layout.h"
#include "formats/picture.h"
#include "mosaic/mosaic.h"

#define SCENE_MANIFEST "manifest.json"

typedef struct {
    Mosaic *ground;
    const char *source; /* for messages */
    double window_m[4]; /* west, south, width and height */
    bool is_given;      /* the window was asked for, so it is wanted where there are no tiles too */
} Scene;

/* Opens the command's source. Without a window (NaN), it is all that the tiles or the grid cover.
 */
Scene scene_open(const Command *command, const double window_m[4]);

/* The same ground in another window, unless that is NaN. */
Scene scene_within(Scene scene, const double window_m[4]);

/* `given_m`, unless that is NaN; then a high percentile of the land. */
double scene_land_top_m(const Scene *scene, double given_m);

/* Dies, with a range that would fit, if the heights leave `range_m`. NaN allows any. */
void scene_refuse_outside(const double range_m[2], double low_m, double high_m);

/* JSON for the rows that take a position, east and north or else glTF's x and z, to the window. */
const char *scene_world_to_map(const Scene *scene, bool from_x_z);

/* Opens a manifest, with the keys that all have. */
void scene_begin_manifest(const Scene *scene, const char *kind, const char *world_to_map,
                          Json *json);

/* What pipelines/manifests.jq makes of some JSON, for a `question`: lines of "TAG words". */
const char *scene_ask(const char *question, const char *json, const char *name);
const char *scene_ask_file(const char *question, const char *path);

/* The source of a folder that is being checked; NULL for a NULL path. Of a build's folder, it is
 * world.grid if that has the cells that the export was made from. */
Mosaic *scene_open_ground(const char *path, double cell_m);

/* A file of the folder, to be freed by the caller. If it cannot be read, that is a fault. */
bool scene_read(const char *folder, const char *name, Text *file);

/* The same, decoded to RGBA, and a fault unless it has the size. */
bool scene_read_picture(const char *folder, const char *name, int64_t width, int64_t height,
                        Pool *pool, Picture *picture);

/* Threads may call it. Only the first few are printed. */
void scene_fault(const char *format, ...) PRINTF_LIKE(1, 2);

/* Says how it went, and gives the exit status. */
int scene_verdict(const char *folder, const char *checked, bool has_source);

#endif
