#include "io/chart.h"

#include "io/svg.h"

#include <math.h>

enum { WIDTH = 960, EDGE = 24, HEADER = 92, CELL = (WIDTH - 2 * EDGE) / 2 };
/* Round the plotting area in a cell. */
enum { LEFT = 84, RIGHT = 28, ABOVE = 48, PLOT_HEIGHT = 250, BELOW = 64, LEGEND_ROW = 18 };
enum { MOST_DOTS = 40, LETTER = 6, LEGEND_WIDTH = CELL - LEFT - RIGHT };

#define TICK_STYLE "font-size=\"11\" fill=\"" WF_FAINT_INK "\" text-anchor="
#define INK_STYLE "font-size=\"12\" fill=\"" WF_INK "\""

typedef struct {
    wf_axis axis;
    double low, high; /* values */
    double from, to;  /* their pixels */
} scale;

static bool is_shown(wf_chart_point point) {
    return isfinite(point.x) && isfinite(point.y);
}

static scale fit_scale(const wf_chart *chart, bool upright, double from, double to) {
    scale self = {upright ? chart->y : chart->x, INFINITY, -INFINITY, from, to};
    double least = INFINITY;
    for (const wf_series *line = chart->series; line < chart->series + chart->series_count; line++)
        for (const wf_chart_point *at = line->points; at < line->points + line->count; at++) {
            if (!is_shown(*at))
                continue;
            double value = upright ? at->y : at->x;
            double reach = upright ? fmax(at->error, 0) : 0;
            least = fmin(least, value);
            self.low = fmin(self.low, value - reach);
            self.high = fmax(self.high, value + reach);
        }
    if (isinf(least))
        self.low = self.high = least = 0;
    self.axis.logarithmic &= least > 0 && self.high >= 8 * least;
    if (self.axis.logarithmic) {
        self.low = fmax(self.low, least / 2);
        double margin = pow(self.high / self.low, 0.05);
        return (scale){self.axis, self.low / margin, self.high * margin, from, to};
    }
    if (upright && self.axis.unit == WF_UNIT_SECONDS)
        self.low = 0;
    double span = self.high - self.low;
    double margin = 0.05 * (span > 1e-6 * fabs(self.high) ? span : fmax(fabs(self.high), 1e-3));
    return (scale){self.axis, self.low - margin, self.high + margin, from, to};
}

static double pixel_of(scale along, double value) {
    value = fmax(value, along.low);
    double share = along.axis.logarithmic ? log(value / along.low) / log(along.high / along.low)
                                          : (value - along.low) / (along.high - along.low);
    return along.from + (along.to - along.from) * share;
}

static wf_phrase describe_tick(double value, wf_unit unit) {
    const char *suffix = "";
    if (unit == WF_UNIT_SHARE) {
        value *= 100;
        suffix = "%";
    } else if (unit == WF_UNIT_SECONDS) {
        suffix = value < 1 ? " ms" : " s";
        value *= value < 1 ? 1000 : 1;
    } else if (fabs(value) >= 1e3) {
        suffix = fabs(value) < 1e6 ? "k" : "M";
        value /= fabs(value) < 1e6 ? 1e3 : 1e6;
    }
    wf_phrase out;
    (void)snprintf(out.text, sizeof out.text, "%s%s", wf_format_number(value, 8).text, suffix);
    return out;
}

/* The round values on an axis, counted from one at or below its low end. */
static double tick_of(scale along, int32_t index) {
    static const double THIRDS[] = {1, 2, 5};
    if (!along.axis.logarithmic) {
        double step = wf_round_figure((along.high - along.low) / 3);
        return step * (floor(along.low / step) + index);
    }
    double first = floor(log10(along.low));
    double decades = log10(along.high / along.low);
    return decades < 2.3 ? THIRDS[index % 3] * pow(10, first + floor(index / 3.0))
                         : pow(10, first + index * ceil(decades / 6));
}

static void draw_ticks(wf_writer *out, scale along, scale across, bool upright) {
    for (int32_t index = 0; tick_of(along, index) <= along.high; index++) {
        double value = tick_of(along, index);
        if (value < along.low)
            continue;
        double at = pixel_of(along, value);
        wf_print(out, "<path d=\"M%s %s%c%s\" stroke=\"" WF_RULE "\"/>\n",
                 wf_pixels(upright ? across.from : at).text,
                 wf_pixels(upright ? at : across.from).text, upright ? 'H' : 'V',
                 wf_pixels(across.to).text);
        wf_put_svg_text(
            out, upright ? (wf_pixel){across.from - 6, at + 4} : (wf_pixel){at, across.from + 16},
            upright ? TICK_STYLE "\"end\"" : TICK_STYLE "\"middle\"",
            describe_tick(value, along.axis.unit).text);
    }
}

static void draw_axis(wf_writer *out, scale along, scale across, bool upright) {
    draw_ticks(out, along, across, upright);
    wf_phrase label;
    (void)snprintf(label.text, sizeof label.text, "%s%s", along.axis.label,
                   along.axis.logarithmic ? " (log scale)" : "");
    double middle = (along.from + along.to) / 2;
    if (upright)
        wf_put_svg_text(out, (wf_pixel){-middle, across.from - 60},
                        INK_STYLE " text-anchor=\"middle\" transform=\"rotate(-90)\"", label.text);
    else
        wf_put_svg_text(out, (wf_pixel){middle, across.from + 36},
                        INK_STYLE " text-anchor=\"middle\"", label.text);
}

static void draw_series(wf_writer *out, const wf_series *line, scale x, scale y) {
    wf_colour colour = wf_route_colour(line->colour);
    const wf_chart_point *end = line->points + line->count;
    wf_print(out, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2\" points=\"",
             colour.text);
    for (const wf_chart_point *at = line->points; at < end; at++)
        if (is_shown(*at))
            wf_print(out, "%s,%s ", wf_pixels(pixel_of(x, at->x)).text,
                     wf_pixels(pixel_of(y, at->y)).text);
    wf_put(out, "\"/>\n");
    for (const wf_chart_point *at = line->points; at < end && line->count <= MOST_DOTS; at++) {
        if (!is_shown(*at))
            continue;
        wf_pixel dot = {pixel_of(x, at->x), pixel_of(y, at->y)};
        wf_put_svg_disc(out, dot, 3, colour.text);
        if (at->error > 0)
            wf_print(out, "<path d=\"M%s %sh6m-3 0V%sm-3 0h6\" fill=\"none\" stroke=\"%s\"/>\n",
                     wf_pixels(dot.x - 3).text, wf_pixels(pixel_of(y, at->y - at->error)).text,
                     wf_pixels(pixel_of(y, at->y + at->error)).text, colour.text);
    }
}

/* Two, where the names are short enough. */
static int32_t legend_columns(const wf_chart *chart) {
    for (int32_t i = 0; i < chart->series_count; i++)
        if (LETTER * strlen(chart->series[i].name) > LEGEND_WIDTH / 2 - 20)
            return 1;
    return 2;
}

static double height_of(const wf_chart *chart) {
    double rows = ceil((double)chart->series_count / legend_columns(chart));
    return ABOVE + PLOT_HEIGHT + BELOW + LEGEND_ROW * rows;
}

static void draw_chart(wf_writer *out, const wf_chart *chart, wf_pixel corner) {
    scale x = fit_scale(chart, false, corner.x + LEFT, corner.x + CELL - RIGHT);
    scale y = fit_scale(chart, true, corner.y + ABOVE + PLOT_HEIGHT, corner.y + ABOVE);
    wf_put_svg_text(out, (wf_pixel){x.from, y.to - 14},
                    "font-size=\"14\" font-weight=\"700\" fill=\"" WF_INK "\"", chart->title.text);
    draw_axis(out, x, y, false);
    draw_axis(out, y, x, true);
    for (int32_t i = 0; i < chart->mark_count; i++)
        wf_print(out,
                 "<path d=\"M%s %sV%s\" stroke=\"" WF_FAINT_INK "\" stroke-dasharray=\"4 3\"/>\n",
                 wf_pixels(pixel_of(x, chart->marks[i])).text, wf_pixels(y.from).text,
                 wf_pixels(y.to).text);
    int32_t columns = legend_columns(chart);
    for (int32_t i = 0; i < chart->series_count; i++) {
        const wf_series *line = &chart->series[i];
        draw_series(out, line, x, y);
        wf_pixel key = {x.from + 4 + i % columns * LEGEND_WIDTH / 2.0,
                        y.from + BELOW - 6 + LEGEND_ROW * floor((double)i / columns)};
        wf_put_svg_disc(out, key, 4, wf_route_colour(line->colour).text);
        wf_put_svg_text(out, (wf_pixel){key.x + 10, key.y + 4},
                        "font-size=\"11\" fill=\"" WF_INK "\"", wf_label_excerpt(line->name).text);
    }
}

/* Of the row that begins with this chart. */
static double row_height(const wf_chart *charts, int32_t first, int32_t count) {
    return fmax(height_of(&charts[first]), first + 1 < count ? height_of(&charts[first + 1]) : 0);
}

void wf_put_charts(wf_writer *out, const char *heading, const char *subheading,
                   const wf_chart *charts, int32_t count) {
    double bottom = HEADER;
    for (int32_t i = 0; i < count; i += 2)
        bottom += row_height(charts, i, count);
    wf_put_svg_page(out, (wf_page){WIDTH, bottom + EDGE, {EDGE, HEADER, WIDTH - EDGE, bottom}},
                    heading, heading, subheading);
    double top = HEADER;
    for (int32_t i = 0; i < count; i++) {
        draw_chart(out, &charts[i], (wf_pixel){EDGE + i % 2 * CELL, top});
        top += i % 2 ? row_height(charts, i - 1, count) : 0;
    }
    wf_put(out, "</svg>\n");
}
