/* The GeoTIFFs of a GIS export: one for each layer of a grid, and of each detail tile. */
#ifndef GRABEN_GIS_SHEETS_H
#define GRABEN_GIS_SHEETS_H

#include "cli/pass.h"
#include "mosaic/mosaic.h"

typedef struct {
    const char *path;
    const Grid *grid;
    Mosaic *tiles; /* or NULL */
} GisGround;

typedef struct {
    const char *name;
    const Frame *frame;
    const Layer *layer;
} GisSheet;

/* A grid, or a build's folder. */
GisGround gis_open(const char *path, bool with_tiles);

/* Dies if a layer is in neither the grid nor the tiles. */
void gis_need_layers(const GisGround *ground, const List *layers);

/* With no `layers`: all of the grid's, and the tiles' height and color. With NULL: all of both. A
 * sheet lasts until `visit` returns. */
void gis_each_sheet(const GisGround *ground, const List *layers,
                    void (*visit)(const GisSheet *sheet, void *context), void *context);

/* Adds to the open bundle a VRT for each layer of the tiles. */
void gis_put_mosaics(const GisGround *ground, const List *layers);

/* Decodes an export's GeoTIFFs, and compares them with `source` if that is given. */
bool gis_check(const Command *command, const char *folder, const char *source);

#endif
