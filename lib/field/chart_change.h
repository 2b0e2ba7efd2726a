/* What a kernel has changed in a chart, brought back to the map with no blur of the rest. */
#ifndef GRABEN_FIELD_CHART_CHANGE_H
#define GRABEN_FIELD_CHART_CHANGE_H

#include "field/chart_layers.h"

/* The map's cells that are within `radius_cells` of a direction, by the great circle. There may be
 * none. Its box is the whole map. */
Status chart_disc(const Frame *map, Vec3 centre, double radius_cells, Pool *pool, Landmass *disc);

typedef struct {
    const Frame *frame; /* the chart's */
    const float *before, *after;
    const uint8_t *mask; /* as ChartLayers has it */
} ChartChange;

/* The new value of a cell of the map that lies at `point` and had `own`. Where nothing changed, it
 * is that to the bit. Detail that the chart missed is kept where the change is smaller than it, and
 * gone where the change is greater, so that no ghost of it shows on a crater's floor. */
float chart_changed(const ChartChange *change, Vec2 point, float own);

#endif
