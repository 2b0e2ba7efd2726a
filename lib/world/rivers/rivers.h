/* Rivers and lakes, from a drainage. */
#ifndef GRABEN_WORLD_RIVERS_RIVERS_H
#define GRABEN_WORLD_RIVERS_RIVERS_H

#include "world/rivers/channels.h"

/* Fills in those of the areas and the tolerance that are NaN, to suit the cell size. */
void water_options_settle(WaterOptions *options, double cell_m);

/* Adds the reaches, numbered by where their heads lie. */
Status reaches_trace(const Drainage *d, Channels *channels, Waters *waters);

/* Adds a lake for each pond, and then the other pans. The reaches come first. */
Status lakes_trace(Drainage *d, const Channels *channels, Waters *waters);

/* Counts the drawn cells with no river or lake within two cells, and gives the first. */
int64_t drawn_cells_left_dry(const Drainage *d, Vec3 *first);

/* Writes the depth of sea, lakes and rivers, and the share of each cell, out of 255, that rivers
 * and lakes cover. Only a lake gives 255. Both start as zeros. */
void water_paint(const Drainage *d, const Waters *waters, float *depth_m, uint8_t *cover);

/* Appends a table of every cell with the area of a channel, stream by stream from the mouth up. */
Status profiles_add_csv(Text *text, const Drainage *d, double concavity);

/* Each appends a FeatureCollection, in the frame's CRS if it is georeferenced. */
Status reaches_add_geojson(Text *text, const Frame *frame, const Waters *waters,
                           double tolerance_m);
Status lakes_add_geojson(Text *text, const Frame *frame, const Waters *waters);

#endif
