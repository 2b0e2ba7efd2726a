#include "measure/report/plot.h"

#include "base/numeric.h"

enum { WIDTH = 480, HEIGHT = 320, LEFT = 62, RIGHT = 462, TOP = 12, BOTTOM = 272, TICKS = 6 };

typedef struct {
    double low, high, step;
    double from, to; /* in the picture */
} Axis;

static double round_step(double least) {
    double decade = 1;
    while (decade > least)
        decade /= 10;
    while (10 * decade <= least)
        decade *= 10;
    return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

static Axis fit_axis(const Series *series, int count, bool is_y, bool logarithmic) {
    Axis axis = {INFINITY, -INFINITY, 0, is_y ? BOTTOM : LEFT, is_y ? TOP : RIGHT};
    for (const Series *one = series; one < series + count; one++)
        for (const Vec2 *point = one->points; point < one->points + one->count; point++) {
            axis.low = fmin(axis.low, is_y ? point->y : point->x);
            axis.high = fmax(axis.high, is_y ? point->y : point->x);
        }
    if (axis.high - axis.low <= 1e-6 * fabs(axis.high))
        axis.high = axis.low + fmax(1, 1e-3 * fabs(axis.low));
    axis.step = round_step((axis.high - axis.low) / TICKS);
    if (logarithmic) {
        axis.step = fmax(axis.step, 1);
        axis.low = floor(axis.low);
        axis.high = ceil(axis.high);
    } else if (is_y) {
        axis.low = floor(axis.low / axis.step) * axis.step;
        axis.high = ceil(axis.high / axis.step) * axis.step;
    }
    return axis;
}

static double place(Axis axis, double value) {
    return axis.from + (axis.to - axis.from) * (value - axis.low) / (axis.high - axis.low);
}

static void add_ticks(Text *html, Axis axis, bool is_y, bool logarithmic) {
    const int64_t last = (int64_t)floor(axis.high / axis.step + 1e-6);
    for (int64_t tick = (int64_t)ceil(axis.low / axis.step - 1e-6); tick <= last; tick++) {
        const double value = (double)tick * axis.step, at = place(axis, value);
        if (is_y)
            text_add(html,
                     "<path class='rule' d='M%d %.1fH%d'/><text x='%d' y='%.1f' text-anchor='end'>",
                     LEFT, at, RIGHT, LEFT - 7, at + 4);
        else
            text_add(html, "<path class='rule' d='M%.1f %dV%d'/><text x='%.1f' y='%d'>", at, TOP,
                     BOTTOM, at, BOTTOM + 18);
        text_add(html, "%g</text>\n", logarithmic ? portable_pow(10, value) : value);
    }
}

static void add_series(Text *html, const Series *series, Axis x, Axis y) {
    const Vec2 *first = series->points, *end = first + series->count;
    text_add(html, "<g fill='#%06x' stroke='#%06x'>", series->rgb, series->rgb);
    if (series->name) {
        text_add(html, "<title>");
        text_add_xml(html, series->name);
        text_add(html, "</title>");
    }
    if (series->kind == MARK_DOTS) {
        for (const Vec2 *point = first; point < end; point++)
            text_add(html, "<circle cx='%.1f' cy='%.1f' r='3.2'/>", place(x, point->x),
                     place(y, point->y));
    } else {
        text_add(html, "<polyline class='%s' points='", series->kind == MARK_AREA ? "area" : "fit");
        if (series->kind == MARK_AREA)
            text_add(html, "%.1f,%d ", place(x, first->x), BOTTOM);
        for (const Vec2 *point = first; point < end; point++)
            text_add(html, "%.1f,%.1f ", place(x, point->x), place(y, point->y));
        if (series->kind == MARK_AREA)
            text_add(html, "%.1f,%d", place(x, end[-1].x), BOTTOM);
        text_add(html, "'/>");
    }
    text_add(html, "</g>\n");
}

static void add_picture(Text *html, Plot plot, const Series *series, int count) {
    const Axis x = fit_axis(series, count, false, plot.logarithmic);
    const Axis y = fit_axis(series, count, true, plot.logarithmic);
    text_add(html, "<svg viewBox='0 0 %d %d' role='img' text-anchor='middle'><title>%s</title>\n",
             WIDTH, HEIGHT, plot.title);
    add_ticks(html, x, false, plot.logarithmic);
    add_ticks(html, y, true, plot.logarithmic);
    text_add(html, "<text x='%d' y='%d'>%s</text>", (LEFT + RIGHT) / 2, HEIGHT - 8, plot.x_label);
    text_add(html, "<text transform='translate(12 %d) rotate(-90)'>%s</text>\n", (TOP + BOTTOM) / 2,
             plot.y_label);
    for (int i = 0; i < count; i++)
        if (series[i].count)
            add_series(html, &series[i], x, y);
    text_add(html, "</svg>");
}

void plot_add(Text *html, Plot plot, const Series *series, int count) {
    int points = 0;
    for (int i = 0; i < count; i++)
        points += series[i].count;
    text_add(html, "<figure><h3>%s</h3>", plot.title);
    if (points)
        add_picture(html, plot, series, count);
    text_add(html, "<figcaption>%s</figcaption></figure>\n",
             points ? plot.caption : "There is too little land to plot.");
}
