/* Taking a lock's parts from a build's output folder. Each call dies on failure. */
#ifndef GRABEN_LOCK_CAPTURE_H
#define GRABEN_LOCK_CAPTURE_H

#include "cli/inputs/locks.h"
#include "cli/inputs/solved.h"
#include "grid/local.h"

typedef struct {
    const char *folder, *out; /* the world's, and the build's */
    const Grid *world;        /* its world.grid */
    const Lock *lock;         /* where the new lock lies */
    List parts;               /* of LockPart */
} Capture;

/* The bytes must last as long as the program. */
void capture_part(Capture *capture, const char *name, const Text *bytes);
void capture_grid(Capture *capture, const char *name, const Grid *grid);

/* Sets `lock` from the parts so far. */
void capture_place(Capture *capture);

/* A window of every layer of a grid of the whole world. */
Grid *capture_window(const Grid *grid, const Frame *window);

/* Of two files of the build. */
bool is_newer(const Capture *capture, const char *file, const char *other);

/* Whether a grid of the build is one that its world.grid was made from, by their histories. */
bool is_behind_world(const Capture *capture, const Grid *grid);

/* The build's ground before its coast was shaped; NULL if that has gone, or is of a later build. */
const Grid *capture_solve(const Capture *capture);

/* Each of these begins a lock. */
void capture_region(Capture *capture, const double *window_m, const char *mask_path); /* or NULL */
void capture_valleys(Capture *capture);

/* A window of a globe, whose size is true. It lies as that of the tiles would. */
typedef struct {
    const Frame *map;
    Local local;
    double m[4]; /* on that chart */
} GlobeWindow;
GlobeWindow globe_window(const Frame *map, const double window_m[4]);

/* How far east and south across it a point of the map's cells is. */
Vec2 globe_window_shares(const GlobeWindow *window, Vec3 point);

/* Dies unless a raster of that size has the window's shape. */
void refuse_stretch(const char *path, double width, double height, const double window_m[4]);

/* Gives a region its ground from a raster, and not from the build. */
void capture_heightmap(Capture *capture, const char *path, const double window_m[4],
                       double raise_m);

void capture_ground(Capture *capture);

/* Each adds what it has to a lock of either kind. */
void capture_rivers(Capture *capture);
void capture_marks(Capture *capture);
void capture_tiles(Capture *capture);

#endif
