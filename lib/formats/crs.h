/* The coordinate system that other programs are told a frame lies in. */
#ifndef GRABEN_FORMATS_CRS_H
#define GRABEN_FORMATS_CRS_H

#include "grid/frame.h"

/* A plane in metres that is nowhere on the Earth. */
#define CRS_WORLD_METRES                                                                           \
    "LOCAL_CS[\"world metres\",UNIT[\"metre\",1,AUTHORITY[\"EPSG\",\"9001\"]],"                    \
    "AXIS[\"Easting\",EAST],AXIS[\"Northing\",NORTH]]"

static inline const char *crs_of_frame(const Frame *frame) {
    return frame->crs ? frame->crs : CRS_WORLD_METRES;
}

#endif
