/* A comparison of methods as a plot: a row for each, with its gap as a bar and its time as a dot.
 */
#include "io/evaluation_files.h"
#include "io/svg.h"

enum { WIDTH = 960, EDGE = 24, HEADER = 92, HEADING = 44, ROW = 34, AXIS = 40, FOOTER = 44 };
enum { PADDING = 20, FIGURE = 130, LETTER = 8, MOST_NAME_WIDTH = 330 };

#define FIGURE_STYLE "font-size=\"12\" fill=\"" WF_INK "\""
#define NAME_STYLE "font-size=\"14\" fill=\"" WF_INK "\""

typedef struct {
    double left, right;     /* pixels */
    double low, high, step; /* values; for times, their logarithms */
} axis;

typedef struct {
    wf_writer *out;
    const wf_evaluation *evaluation;
    double top, bottom; /* of the rows */
    double name_width;
    axis gaps, times;
} plot;

static double pixel_of(axis along, double value) {
    return along.left + (along.right - along.left) * (value - along.low) / (along.high - along.low);
}

static double error_or_zero(wf_estimate estimate) {
    return isnan(estimate.error) ? 0 : estimate.error;
}

static double time_value(const wf_score *score) {
    return isnan(score->seconds.mean) ? NAN : log10(fmax(score->seconds.mean, 1e-6));
}

static void fit_axes(plot *self) {
    double widest = 1e-5;
    double lowest = 0; /* a method may beat a named reference */
    double quickest = NAN;
    double slowest = NAN;
    for (int32_t method = 0; method < self->evaluation->method_count; method++) {
        const wf_score *score = &self->evaluation->methods[method];
        double reach = score->gap.mean + error_or_zero(score->gap);
        widest = isfinite(reach) ? fmax(widest, reach) : widest;
        lowest = isfinite(reach) ? fmin(lowest, score->gap.mean) : lowest;
        quickest = fmin(quickest, time_value(score));
        slowest = fmax(slowest, time_value(score));
        double letters = (double)strlen(wf_label_excerpt(score->name).text);
        self->name_width = fmin(fmax(self->name_width, LETTER * letters), MOST_NAME_WIDTH);
    }
    double left = EDGE + 2 * PADDING + self->name_width;
    double room = WIDTH - EDGE - left - FIGURE - FIGURE / 2.0 - 2 * PADDING;
    double step = wf_round_figure((widest - lowest) / 2);
    self->gaps = (axis){left, left + 0.55 * room, step * floor(lowest / step),
                        step * ceil(widest / step), step};
    left = self->gaps.right + FIGURE + PADDING;
    double low = isnan(quickest) ? 0 : floor(quickest);
    double high = fmax(ceil(slowest), low + 1);
    step = ceil((high - low) / 4);
    self->times =
        (axis){left, left + 0.45 * room, low, low + step * ceil((high - low) / step), step};
}

static void draw_axis(const plot *self, axis along, bool times, const char *heading) {
    wf_put_svg_text(self->out, (wf_pixel){along.left, self->top - 14},
                    "font-size=\"13\" font-weight=\"700\" fill=\"" WF_INK "\"", heading);
    for (int32_t tick = 0; tick <= lround((along.high - along.low) / along.step); tick++) {
        double value = along.low + tick * along.step;
        double x = pixel_of(along, value);
        wf_phrase label = wf_describe_seconds(times ? pow(10, value) : NAN);
        if (!times)
            (void)snprintf(label.text, sizeof label.text, "%s%%",
                           wf_format_number(100 * value, 3).text);
        wf_print(self->out, "<path d=\"M%s %sV%s\" stroke=\"" WF_RULE "\"/>\n", wf_pixels(x).text,
                 wf_pixels(self->top).text, wf_pixels(self->bottom).text);
        wf_put_svg_text(self->out, (wf_pixel){x, self->bottom + 18},
                        "font-size=\"11\" text-anchor=\"middle\" fill=\"" WF_FAINT_INK "\"",
                        label.text);
    }
}

static void draw_gap(const plot *self, const wf_score *score, double y, const char *colour) {
    wf_estimate gap = score->gap;
    char figure[2 * sizeof(wf_phrase) + 8] = "no gap known";
    double end = self->gaps.left;
    if (isfinite(gap.mean + error_or_zero(gap))) {
        double start = pixel_of(self->gaps, fmax(gap.mean - error_or_zero(gap), self->gaps.low));
        double zero = pixel_of(self->gaps, 0);
        double mean = pixel_of(self->gaps, gap.mean);
        end = pixel_of(self->gaps, gap.mean + error_or_zero(gap));
        wf_print(self->out,
                 "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"16\" fill=\"%s\"/>\n"
                 "<path d=\"M%s %sv8m0-4H%sm0-4v8\" fill=\"none\" stroke=\"" WF_INK "\"/>\n",
                 wf_pixels(fmin(zero, mean)).text, wf_pixels(y - 8).text,
                 wf_pixels(fabs(mean - zero)).text, colour, wf_pixels(start).text,
                 wf_pixels(y - 4).text, wf_pixels(end).text);
        end = fmax(end, zero);
        (void)snprintf(figure, sizeof figure, "%s%s%s", wf_describe_share(gap.mean).text,
                       gap.error > 0 ? " \u00b1 " : "",
                       gap.error > 0 ? wf_describe_share(gap.error).text : "");
    }
    wf_put_svg_text(self->out, (wf_pixel){end + 8, y + 4}, FIGURE_STYLE, figure);
}

static void draw_row(const plot *self, int32_t method) {
    const wf_score *score = &self->evaluation->methods[method];
    double y = self->top + ROW * (method + 0.5);
    wf_colour colour = wf_route_colour(method);
    wf_excerpt name = wf_label_excerpt(score->name);
    char squeezed[160];
    (void)snprintf(squeezed, sizeof squeezed,
                   NAME_STYLE " textLength=\"%d\" lengthAdjust=\"spacingAndGlyphs\"",
                   MOST_NAME_WIDTH);
    wf_put_svg_text(self->out, (wf_pixel){EDGE + PADDING, y + 5},
                    LETTER * strlen(name.text) > MOST_NAME_WIDTH ? squeezed : NAME_STYLE,
                    name.text);
    draw_gap(self, score, y, colour.text);
    if (isnan(time_value(score)))
        return;
    double x = pixel_of(self->times, time_value(score));
    wf_put_svg_disc(self->out, (wf_pixel){x, y}, 6, colour.text);
    wf_put_svg_text(self->out, (wf_pixel){x + 12, y + 4}, FIGURE_STYLE,
                    wf_describe_seconds(score->seconds.mean).text);
}

static bool covers_all(const wf_evaluation *evaluation) {
    bool all = true;
    for (int32_t method = 0; method < evaluation->method_count; method++)
        all &= evaluation->methods[method].solved == evaluation->set.count;
    return all;
}

void wf_write_evaluation_svg(wf_writer *out, const void *subject) {
    const wf_evaluation *evaluation = subject;
    if (wf_put_evaluation_charts(out, evaluation))
        return;
    plot self = {.out = out, .evaluation = evaluation, .top = HEADER + HEADING};
    self.bottom = self.top + (double)ROW * evaluation->method_count;
    fit_axes(&self);
    wf_page page = {.width = WIDTH,
                    .height = self.bottom + AXIS + FOOTER,
                    .frame = {EDGE, HEADER, WIDTH - EDGE, self.bottom + AXIS}};
    wf_phrase set = wf_describe_test_set(evaluation, false);
    wf_put_svg_page(out, page, set.text, set.text, wf_describe_reference(evaluation).text);
    draw_axis(&self, self.gaps, false, "Mean gap");
    draw_axis(&self, self.times, true, "Mean time (log scale)");
    for (int32_t method = 0; method < evaluation->method_count; method++)
        draw_row(&self, method);
    wf_put_svg_text(out, (wf_pixel){EDGE, page.frame.bottom + 28}, WF_NOTE_STYLE,
                    covers_all(evaluation)
                        ? "Whiskers span one standard error each way."
                        : "Whiskers span one standard error each way. Some instances were not "
                          "solved: each gap covers those that its method solved.");
    wf_put(out, "</svg>\n");
}
