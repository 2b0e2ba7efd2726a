/* Power laws of drainage area. */
#include "measure/stats/tally.h"

enum { LEAST_CELLS = 8, LEAST_POINTS = 3 };

bool reach_point(const AreaBin *reach, ReachValue value, double *log_area, double *log_value) {
    if (value == OF_SLOPE ? reach->sloped_cells < LEAST_CELLS || reach->slope <= 0
                          : reach->cells < LEAST_CELLS)
        return false;
    *log_area = LOG_UNIT * (double)reach->log_area / (double)reach->cells;
    /* Slopes are averaged before the logarithm, since a DEM in whole metres has many of 0. */
    *log_value =
        value == OF_SLOPE
            ? portable_log(SLOPE_UNIT * (double)reach->slope / (double)reach->sloped_cells) /
                  portable_log(2)
            : LOG_UNIT * (double)reach->log_length / (double)reach->cells;
    return true;
}

typedef struct {
    double weight, x, y, xx, xy;
    int points;
} Moments;

/* Weighing by cells would leave only the smallest streams, and not weighing would trust one trunk
 * river as much as a thousand of them. The square root lies between. */
static Moments moments_of(const Tally *tally, ReachValue value) {
    Moments m = {0};
    for (int i = 0; i < REACH_COUNT; i++) {
        double x, y;
        if (!reach_point(&tally->reaches[i], value, &x, &y))
            continue;
        const double w = sqrt((double)tally->reaches[i].cells);
        m = (Moments){m.weight + w,     m.x + w * x,      m.y + w * y,
                      m.xx + w * x * x, m.xy + w * x * y, m.points + 1};
    }
    return m;
}

PowerLaw fit_reaches(const Tally *tallies, int count, ReachValue value) {
    Moments all = {0};
    for (int i = 0; i < count; i++) {
        const Moments m = moments_of(&tallies[i], value);
        if (m.points < LEAST_POINTS)
            continue;
        all.weight += m.weight;
        all.x += m.x;
        all.y += m.y;
        all.xx += m.xx - m.x * m.x / m.weight;
        all.xy += m.xy - m.x * m.y / m.weight;
    }
    return all.weight > 0 ? (PowerLaw){all.xy / all.xx, all.x / all.weight, all.y / all.weight}
                          : (PowerLaw){NAN, NAN, NAN};
}
