/* Where a georeferenced raster lies, and its cells as square ones in metres. Each call dies on
 * failure. */
#ifndef GRABEN_IMPORT_PLACE_H
#define GRABEN_IMPORT_PLACE_H

#include "formats/gdal/crs.h"
#include "import/import.h"

/* Reads --crs or else the file's, and gives the raster its text and what it says of heights. */
Crs place_read_crs(Imported *raster);

/* Puts the raster north up, and gives the frame that it should have. If that is the raster's own,
 * its cell_m is now set. */
Frame place_square_cells(Imported *raster, const Crs *crs);

/* Moves the values into that frame. */
void place_resample(Imported *raster, const Frame *square);

#endif
