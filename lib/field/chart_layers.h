/* Layers carried from a map of a globe to a chart, and back, on several threads. */
#ifndef GRABEN_FIELD_CHART_LAYERS_H
#define GRABEN_FIELD_CHART_LAYERS_H

#include "field/chart.h"

/* The last two are for floats. Beside NaN, or a cell that is masked out, the cubic falls back on
 * the bilinear, and that leaves such cells out. */
typedef enum { CHART_NEAREST, CHART_BILINEAR, CHART_CUBIC } ChartRule;

typedef struct {
    const void *from; /* or NULL, and then the layer is passed over */
    void *to;
    int64_t bytes; /* to a cell */
    ChartRule rule;
} ChartLayer;

#define CHART_LAYER(from, to, rule) ((ChartLayer){from, to, (int64_t)sizeof *(to), rule})

typedef struct {
    const ChartLayer *items;
    int count;
    const uint8_t *mask; /* or NULL: only cells where this is not 0 are read */
} ChartLayers;

/* Fills the cells of a chart, over the seam and the poles. Beyond a window its edge holds. A cell
 * with nothing to read among the four round it is left as it is. */
void chart_take(const Chart *chart, const Frame *map, ChartLayers layers);

/* Likewise from a chart, into some cells of a map. */
Status chart_give(const Chart *chart, const Frame *map, const Landmass *cells, ChartLayers layers);

/* Sets one cell of each layer from a point of `from`, which is a chart's frame or a map. The point
 * of a map is in its whole globe. */
void chart_carry(const Frame *from, Vec2 point, ChartLayers layers, int64_t cell);

/* The cell of a map that stands for one of its whole globe, which may be past the seam or a pole.
 */
int64_t chart_map_cell(const Frame *map, int64_t column, int64_t row);

#endif
