/* The coordinate system that other programs are told a frame lies in.
 *
 * PROJ will not carry places from one planet to another, and GeoJSON knows only the Earth. So a
 * sphere of any size is given as WGS 84, with its own radius beside that. */
#ifndef GRABEN_FORMATS_CRS_H
#define GRABEN_FORMATS_CRS_H

#include "grid/frame.h"

/* A plane in metres that is nowhere on the Earth. */
#define CRS_WORLD_METRES                                                                           \
    "LOCAL_CS[\"world metres\",UNIT[\"metre\",1,AUTHORITY[\"EPSG\",\"9001\"]],"                    \
    "AXIS[\"Easting\",EAST],AXIS[\"Northing\",NORTH]]"

#define CRS_EARTH_RADIUS_M 6378137.0
#define CRS_RADIUS_ITEM "GRABEN_RADIUS_M" /* in GDAL's metadata */

typedef struct {
    char text[200];
} CrsRoom;

/* The result may lie in `room`. A sphere's chart is scaled, so that its metres stay its own. */
const char *crs_of_frame(const Frame *frame, CrsRoom *room);

/* That of a sphere, or of the sphere that a chart is of; else 0. */
double crs_radius_m(const Frame *frame);

#endif
