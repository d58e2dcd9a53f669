/* The picture of a plan: its page, heading and legend. */
#include "io/svg.h"

#include <math.h>

#define PAPER "#f6f4ef"

/* The list of routes below the picture. */
enum { MOST_LISTED = 30, LIST_COLUMNS = 2, LIST_LINE = 20 };

double wf_round_figure(double value) {
    double power = pow(10, floor(log10(value)));
    return power * (value / power >= 5 ? 5 : value / power >= 2 ? 2 : 1);
}

/* A round distance near 110 pixels. A map of continents has no one scale. */
static void draw_scale(wf_writer *out, const wf_canvas *canvas) {
    double metres_in_pixel = WF_EARTH_RADIUS * M_PI / 180 / fabs(canvas->scale[1]);
    if (!wf_is_on_globe(canvas->result->problem) || !(metres_in_pixel < 5000))
        return;
    double metres = wf_round_figure(110 * metres_in_pixel);
    double length = metres / metres_in_pixel;
    wf_pixel at = {canvas->frame.right - length, canvas->frame.top - 16};
    wf_phrase label;
    (void)snprintf(label.text, sizeof label.text, "%s %s",
                   wf_format_number(metres >= 1000 ? metres / 1000 : metres, 3).text,
                   metres >= 1000 ? "km" : "m");
    wf_print(out, "<path d=\"M%s %sv-5m0 5h%sv-5\" fill=\"none\" stroke=\"" WF_FAINT_INK "\"/>\n",
             wf_pixels(at.x).text, wf_pixels(at.y).text, wf_pixels(length).text);
    wf_put_svg_text(out, (wf_pixel){at.x + length / 2, at.y - 7},
                    "font-size=\"11\" text-anchor=\"middle\" fill=\"" WF_FAINT_INK "\"",
                    label.text);
}

static void draw_shades(wf_writer *out, wf_pixel right) {
    enum { SWATCHES = 24, SWATCH = 4 };
    double x = right.x - 36 - SWATCHES * SWATCH;
    double y = right.y;
    wf_put_svg_text(out, (wf_pixel){x - 48, y}, WF_NOTE_STYLE, "start");
    wf_put_svg_text(out, (wf_pixel){x + SWATCHES * SWATCH + 6, y}, WF_NOTE_STYLE, "end");
    for (int32_t i = 0; i < SWATCHES; i++)
        wf_print(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"4\" fill=\"%s\"/>\n",
                 (int)x + i * SWATCH, (int)y - 6, SWATCH + 1, wf_shade((double)i / SWATCHES).text);
    wf_put_svg_disc(out, (wf_pixel){x - 8, y - 4}, 5, WF_START);
}

static int32_t list_lines(const wf_result *result) {
    int32_t routes = result->plan->route_count;
    bool listed = wf_has_vehicles(&result->problem->fleet) && routes <= MOST_LISTED;
    return listed ? (routes + LIST_COLUMNS - 1) / LIST_COLUMNS : 0;
}

static void list_route(wf_writer *out, const wf_result *result, int32_t route, wf_pixel at) {
    const wf_problem *problem = result->problem;
    wf_route_summary whole = wf_summarise_route(problem, result->plan, route);
    int32_t count = 0;
    wf_plan_route(result->plan, route, &count);
    wf_print(out,
             "<rect x=\"%d\" y=\"%d\" width=\"18\" height=\"5\" rx=\"2\" fill=\"%s\"/>\n"
             "<text x=\"%d\" y=\"%d\" font-size=\"12\" fill=\"" WF_INK
             "\">Route %d: %d stop%s, %s%s%s",
             (int)at.x, (int)at.y - 7, wf_route_colour(route).text, (int)at.x + 26, (int)at.y,
             route + 1, count - 1, count == 2 ? "" : "s", wf_problem_unit(problem) ? "" : "cost ",
             wf_problem_unit(problem) ? wf_format_fixed(whole.cost / 1000, 1).text
                                      : wf_format_number(whole.cost, 6).text,
             wf_problem_unit(problem) ? " km" : "");
    if (problem->fleet.demands)
        wf_print(out, ", load %s", wf_format_number(whole.load, 8).text);
    if (wf_has_times(problem))
        wf_print(out, ", from %s to %s", wf_describe_time(problem, whole.departure).text,
                 wf_describe_time(problem, whole.departure + whole.duration).text);
    wf_put(out, "</text>\n");
}

static void draw_legend(wf_writer *out, const wf_canvas *canvas) {
    const wf_problem *problem = canvas->result->problem;
    wf_rectangle frame = canvas->frame;
    double y = frame.bottom + 28;
    wf_put_svg_text(out, (wf_pixel){frame.left, y}, WF_NOTE_STYLE,
                    problem->coordinates
                        ? wf_describe_metric(problem)
                        : "Not a map: stops in visiting order, with the cost of each leg");
    if (!wf_has_vehicles(&problem->fleet)) {
        draw_shades(out, (wf_pixel){frame.right, y});
        return;
    }
    wf_put_svg_depot(out, (wf_pixel){frame.right - 48, y - 4}, 6);
    wf_put_svg_text(out, (wf_pixel){frame.right - 36, y}, WF_NOTE_STYLE, "depot");
    int32_t lines = list_lines(canvas->result);
    for (int32_t route = 0; lines && route < canvas->result->plan->route_count; route++) {
        int32_t column = route / lines;
        list_route(out, canvas->result, route,
                   (wf_pixel){frame.left + column * (frame.right - frame.left) / LIST_COLUMNS,
                              y + 6 + LIST_LINE * (1 + route % lines)});
    }
}

void wf_put_svg_page(wf_writer *out, wf_page page, const char *title, const char *heading,
                     const char *subheading) {
    wf_rectangle frame = page.frame;
    int width = (int)page.width;
    int height = (int)page.height;
    char panel[120];
    wf_print(out,
             "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 "
             "%d %d\" "
             "role=\"img\" font-family=\"Inter, 'Segoe UI', Helvetica, Arial, sans-serif\">\n"
             "<title>%s</title>\n<rect width=\"%d\" height=\"%d\" fill=\"" PAPER "\"/>\n",
             width, height, width, height, title, width, height);
    (void)snprintf(panel, sizeof panel, "x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"10\"",
                   (int)frame.left, (int)frame.top, (int)(frame.right - frame.left),
                   (int)(frame.bottom - frame.top));
    /* Pictures on one web page share their ids, so equal ids must mean equal panels. */
    wf_print(out,
             "<clipPath id=\"wayfare-%d\"><rect %s/></clipPath>\n"
             "<rect %s fill=\"" WF_PANEL "\" stroke=\"" WF_RULE "\"/>\n",
             (int)frame.bottom, panel, panel);
    wf_put_svg_text(out, (wf_pixel){frame.left, 46},
                    "font-size=\"24\" font-weight=\"700\" fill=\"" WF_INK "\"", heading);
    wf_put_svg_text(out, (wf_pixel){frame.left, 72}, "font-size=\"15\" fill=\"" WF_FAINT_INK "\"",
                    subheading);
}

static void draw_page(wf_writer *out, const wf_canvas *canvas) {
    const wf_result *result = canvas->result;
    const char *source = wf_source_name(result->problem->source);
    wf_phrase shape = wf_describe_shape(result);
    char title[2 * sizeof shape + 2];
    char total[320];
    (void)snprintf(title, sizeof title, "%s: %s", shape.text, wf_describe_cost(result).text);
    (void)snprintf(total, sizeof total, "Total %s%s%s%s", wf_describe_cost(result).text,
                   result->plan->summary.stop == WF_STOP_OPTIMAL ? ", proven optimal" : "",
                   *source ? " \u00b7 " : "", wf_label_excerpt(source).text);
    wf_put_svg_page(out, (wf_page){canvas->width, canvas->height, canvas->frame}, title, shape.text,
                    total);
}

void wf_write_svg(wf_writer *out, const void *subject) {
    const wf_result *result = subject;
    const wf_problem *problem = result->problem;
    bool numbered = problem->count <= WF_MOST_NUMBERED;
    bool named = problem->names.count || wf_has_labels(problem);
    /* On a map, a bare row number beside the position's number would only confuse. */
    bool labeled = result->plan->stop_count <= WF_MOST_LABELS && (named || !problem->coordinates);
    wf_canvas canvas = wf_canvas_for(result, labeled ? 64 : 32);
    double line = numbered ? 2.5 : fmax(0.1, fmin(2, 0.3 * pow(canvas.spacing, 0.6)));
    double radius = numbered ? 9 : fmin(3.5, 1.1 * line + 0.02 * canvas.spacing);
    canvas.height += LIST_LINE * list_lines(result);
    draw_page(out, &canvas);
    wf_put_svg_routes(out, &canvas, problem->coordinates ? line : fmax(line, 2));
    if (!problem->coordinates)
        wf_put_svg_ring_costs(out, &canvas);
    wf_put_svg_stops(out, &canvas, radius);
    if (labeled)
        wf_put_svg_labels(out, &canvas, radius);
    draw_scale(out, &canvas);
    draw_legend(out, &canvas);
    wf_put(out, "</svg>\n");
}
