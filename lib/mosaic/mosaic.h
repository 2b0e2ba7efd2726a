/* Finished ground, read in world metres: one grid, or tiles with coarser grids behind them.
 *
 *     Mosaic *ground;
 *     float height_m;
 *     TRY(mosaic_open("out", &ground));
 *     TRY(mosaic_values(ground, "height", posts_at(east_m, north_m), &height_m));
 *     mosaic_close(ground);
 *
 * Every call follows grid/bilinear.h. Where no tile lies, the tiles' lattice is filled from the
 * coarse grid by the same rule, so the ground has no step at a tile's edge. At most
 * MOSAIC_OPEN_TILES files are mapped at a time, and a block's checksum is verified when it is first
 * read. Once it is open, threads may share a mosaic; a call from outside a parallel loop uses them
 * all itself. */
#ifndef GRABEN_MOSAIC_MOSAIC_H
#define GRABEN_MOSAIC_MOSAIC_H

#include "grid/grid.h"
#include "mosaic/mix.h"

enum { MOSAIC_OPEN_TILES = 9, MOSAIC_MAX_TILES = 1 << 20 };

/* In a sphere's output folder, the flat world that its tiles are cut from. */
#define MOSAIC_CHART "chart/ground.grid"

typedef struct Mosaic Mosaic;

/* `path` is a grid, or a list of tiles whose name ends in .txt, or a build's output folder. A
 * folder stands for its tiles/tiles.txt, world.grid and surface.grid, as far as they exist. Tiles
 * of an earlier world are refused, and a stale surface.grid is left out. If the folder has a
 * chart, that stands in for the globe, and positions are the chart's own true metres. */
Status mosaic_open(const char *path, Mosaic **mosaic);

/* Between the metres of a sphere's map and those of its chart. On other ground they do nothing. */
void mosaic_from_map(const Mosaic *mosaic, double *east_m, double *north_m);
void mosaic_to_map(const Mosaic *mosaic, double *east_m, double *north_m);

/* What mosaic_open left out as stale, and the target to run; NULL if nothing. */
const char *mosaic_omission(const Mosaic *mosaic);

/* Over a grid in memory, which must outlive it. */
Status mosaic_of_grid(const Grid *grid, Mosaic **mosaic);

/* Adds a grid that serves wherever, and for whichever layer, all before it have nothing. It fails
 * if the tiles were cut from other heights on that grid's cells. */
Status mosaic_add_fallback(Mosaic *mosaic, const char *path);

void mosaic_close(Mosaic *mosaic);

/* Gives back the memory of what has been read so far, which stays readable. Any thread may. */
void mosaic_release(Mosaic *mosaic);

/* The finest lattice. Its window is a lone grid's own, or else the whole world. */
const Frame *mosaic_frame(const Mosaic *mosaic);

/* For a layer's type, unit and labels, and not its samples. NULL if nothing has it. */
const Layer *mosaic_layer(const Mosaic *mosaic, const char *name);

/* Whether the tiles have a layer that the ground beyond them lacks. */
bool mosaic_is_partial(const Mosaic *mosaic, const char *layer);

/* The spacing of the samples that the heights at a point come from. */
double mosaic_cell_m(const Mosaic *mosaic, double east_m, double north_m);

/* The tiles in the order of their list. A lone grid is one tile. */
int64_t mosaic_tile_count(const Mosaic *mosaic);
Frame mosaic_tile_frame(const Mosaic *mosaic, int64_t tile);
const char *mosaic_tile_path(const Mosaic *mosaic, int64_t tile);

/* A window of a square lattice, north row first. Post (x, y) of the window lies at
 *     east_m + (column + x) * step_m,   north_m - (row + y) * step_m,
 * so windows that differ only in `column` and `row` agree exactly on the posts that they share. */
typedef struct {
    double east_m, north_m, step_m;
    int64_t column, row, width, height;
} Posts;

static inline Posts posts_at(double east_m, double north_m) {
    return (Posts){east_m, north_m, 0, 0, 0, 1, 1};
}

/* The centres of a frame's cells. */
static inline Posts posts_of_frame(const Frame *frame) {
    return (Posts){frame->cell_m / 2, ((double)frame->world_height - 0.5) * frame->cell_m,
                   frame->cell_m,     frame->column,
                   frame->row,        frame->width,
                   frame->height};
}

/* A float for each post; NaN for no data. Labels and masks (a u8 layer with labels, and `land`,
 * `class`, `mark`, `biome`, `lake`) take the nearest sample. */
Status mosaic_values(Mosaic *mosaic, const char *layer, Posts posts, float *values);

/* The nearest sample of a u8 layer; 0 for no data. */
Status mosaic_labels(Mosaic *mosaic, const char *layer, Posts posts, uint8_t *labels);

/* Three bytes for each post, from an rgb8 layer such as `color`; black for no data. */
Status mosaic_colors(Mosaic *mosaic, const char *layer, Posts posts, uint8_t *rgb);

/* The same, but what `rgb` holds shows through where there is no data. */
Status mosaic_colors_over(Mosaic *mosaic, const char *layer, Posts posts, uint8_t *rgb);

/* The labels of the layer `material0` name and colour the materials. */
Status mosaic_materials(Mosaic *mosaic, Posts posts, Mix *mixes);

/* Three floats for each post: a unit vector east, north and up. It comes from the heights at
 * `reach_m` to either side; 0 stands for one cell, and a coarse mesh wants its own step. */
Status mosaic_normals(Mosaic *mosaic, Posts posts, double reach_m, float *normals);

/* A program may name a function to hear the path of each grid that is found damaged. */
void mosaic_on_damage(void (*handler)(const char *path));

#endif
