/* The picture of a predicted figure, beside the exact one. */
#include "io/figure_files.h"
#include "io/svg.h"

#include <math.h>

#define RIGHT "#1c7ed6"
#define WRONG WF_START
enum { MARGIN = 36, CAPTION = 28, MOST_NAMED = 20 };

typedef struct {
    const wf_predicted *subject;
    wf_canvas canvas;
    double middle; /* of this half of the page */
} half;

/* Each half shows the whole map at half its size. */
static wf_pixel pixel_of(const half *self, int32_t stop) {
    wf_rectangle frame = self->canvas.frame;
    wf_pixel whole = wf_stop_pixel(&self->canvas, stop);
    return (wf_pixel){self->middle + (whole.x - (frame.left + frame.right) / 2) / 2,
                      frame.top + CAPTION + (whole.y - frame.top) / 2};
}

/* Whether the exact figure has this side, or this triangle. */
static bool is_exact(wf_figure exact, const int32_t *corners, int32_t count) {
    for (int32_t first = 0; first < exact.count; first += count == 2 ? 1 : 3) {
        int32_t found = 0;
        for (int32_t i = 0; i < count; i++)
            for (int32_t j = 0; j < count; j++)
                if (exact.stops[(first + i) % exact.count] == corners[j])
                    found |= 1 << i;
        if (found == (1 << count) - 1)
            return true;
    }
    return false;
}

static void draw_shape(wf_writer *out, const half *self, wf_figure shape, const char *colour,
                       const char *style) {
    wf_print(out, "<polygon fill=\"%s\" stroke=\"%s\" %s points=\"", colour, colour, style);
    for (int32_t i = 0; i < shape.count; i++) {
        wf_pixel at = pixel_of(self, shape.stops[i]);
        wf_print(out, "%s%s,%s", i ? " " : "", wf_pixels(at.x).text, wf_pixels(at.y).text);
    }
    wf_put(out, "\"/>\n");
}

/* What is wrong goes on top. */
static void draw_figure(wf_writer *out, const half *self, wf_figure figure) {
    const wf_prediction *prediction = self->subject->prediction;
    bool hull = prediction->task == WF_TASK_HULL;
    wf_print(out, "<g fill-opacity=\"0.1\" stroke-linejoin=\"round\" stroke-width=\"%s\">\n",
             hull ? "2.5" : "1.2");
    if (hull)
        draw_shape(out, self, figure, RIGHT, "stroke-width=\"0\"");
    for (int wrong = 0; wrong <= 1; wrong++)
        for (int32_t i = 0; i < figure.count; i += hull ? 1 : 3) {
            int32_t side[] = {figure.stops[i], figure.stops[(i + 1) % figure.count]};
            wf_figure piece = hull ? (wf_figure){side, 2} : (wf_figure){figure.stops + i, 3};
            if (is_exact(prediction->exact, piece.stops, piece.count) != wrong)
                draw_shape(out, self, piece, wrong ? WRONG : RIGHT, wrong ? "class=\"wrong\"" : "");
        }
    wf_put(out, "</g>\n");
}

static void draw_half(wf_writer *out, const half *self, const char *caption, wf_figure figure) {
    const wf_problem *problem = self->subject->problem;
    wf_put_svg_text(
        out, (wf_pixel){self->middle, self->canvas.frame.top + CAPTION},
        "font-size=\"15\" font-weight=\"600\" text-anchor=\"middle\" fill=\"" WF_INK "\"", caption);
    draw_figure(out, self, figure);
    for (int32_t stop = 0; stop < problem->count; stop++) {
        wf_id_buffer buffer;
        wf_pixel at = pixel_of(self, stop);
        wf_put_svg_disc(out, at, fmax(1, fmin(3.5, self->canvas.spacing / 20)), WF_INK);
        if (problem->count <= MOST_NAMED)
            wf_put_svg_text(out, (wf_pixel){at.x, at.y - 7},
                            "text-anchor=\"middle\" " WF_NOTE_STYLE,
                            wf_label_excerpt(wf_stop_title(problem, stop, &buffer)).text);
    }
}

void wf_write_prediction_svg(wf_writer *out, const void *given) {
    const wf_predicted *subject = given;
    wf_result points = {.problem = subject->problem};
    half self = {subject, wf_canvas_for(&points, 2 * MARGIN), 0};
    wf_page page = {self.canvas.width, self.canvas.height, self.canvas.frame};
    double saved = round((page.frame.bottom - page.frame.top) / 2) - CAPTION;
    page.frame.bottom -= saved;
    page.height -= saved;
    wf_phrase heading = wf_describe_figure(subject);
    wf_put_svg_page(out, page, heading.text, heading.text,
                    wf_describe_verdict(subject->prediction).text);
    self.middle = (3 * page.frame.left + page.frame.right) / 4;
    draw_half(out, &self, "Predicted", subject->prediction->predicted);
    self.middle = (page.frame.left + 3 * page.frame.right) / 4;
    draw_half(out, &self, "Exact", subject->prediction->exact);
    wf_put_svg_text(out, (wf_pixel){page.frame.left, page.frame.bottom + 28}, WF_NOTE_STYLE,
                    "Orange marks what the exact figure does not have");
    wf_put(out, "</svg>\n");
}
