/* A landmass, or any other set of a globe's cells, laid out in a chart of its own. */
#ifndef GRABEN_FIELD_CHARTED_H
#define GRABEN_FIELD_CHARTED_H

#include "field/chart_layers.h"

typedef struct {
    Chart chart;
    const Frame *map;
    const Landmass *mass;
    uint8_t *land; /* over the chart: 1 on its own cells, and 0 in the sea and on other land */
    Vec2f *places; /* over the chart: each cell's point in the whole globe */
    Frame box;     /* the window of the map that holds it, with a rim where there is room */
    uint8_t *own;  /* over the box, as `land` */
    Pool pool;
} Charted;

/* An isthmus, islet or inlet that would fall between the chart's cells is given one. The caller
 * frees the pool, even if this fails. `margin` is as for chart_fit. */
Status charted_open(Charted *charted, const Frame *map, const Landmass *mass, int64_t margin);

/* chart_take for the land alone. The nearest cell is always one of its own. With the map's land
 * as the mask, so are all that the other rules read. */
void charted_take(const Charted *charted, ChartLayers layers);

/* The chart's cell that is nearest to one of the map's; and making a cell land that takes that
 * one's values, before charted_take. */
int64_t charted_cell(const Charted *charted, int64_t map_cell);
void charted_pin(const Charted *charted, int64_t cell, int64_t map_cell);

/* The box's index of one of the map's cells that lies in it. */
int64_t charted_box_cell(const Charted *charted, int64_t cell);

/* Brings heights back to the landmass's cells of the map: by the cubic, with the chart's ways down
 * cut into it, since interpolation dams a narrow valley. The chart's sea is read too, and should be
 * at 0. Ground that is above it stays so. A few shallow pits are left: see flow/drain.h. */
Status charted_give_heights(const Charted *charted, const float *chart_m, float *map_m);

typedef struct {
    const float *chart_before_m, *chart_after_m;
    const float *before_m; /* on the map, as are the rest */
    float *after_m, *scratch;
} ChartedGround;

/* Likewise for ground that was taken from the map. The detail that a round trip loses is put back
 * where the ground has hardly changed, so what has not changed at all comes back as it was. */
Status charted_give_ground(const Charted *charted, ChartedGround ground);

#endif
