/* The bits and the runs of each window of a walk, in the open bundle. Each call dies on failure. */
#ifndef GRABEN_WALK_OUTPUT_H
#define GRABEN_WALK_OUTPUT_H

#include "tile/walk/regions.h"

/* Reads one window, adds it to the regions, and writes its bits and its runs. */
void walk_output_add(Mosaic *ground, const Frame *window, bool blockers, Regions *regions);

/* After regions_finish: gives the window's runs their regions in place of their patches. */
void walk_output_finish(const Frame *window, const Regions *regions);

/* Whether the runs of a finished folder cover exactly its bits. It warns of each that does not. */
bool walk_output_check(const char *folder);

#endif
