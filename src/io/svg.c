/* The picture of a plan. The route changes colour from start to finish, which shows its order
 * at any size; stops get numbers and names, then dots, then nothing, as they grow in number. */
#include "io/svg.h"

#include <math.h>

#define PAPER "#f6f4ef"
#define RULE "#dedad0"
#define START "#e8590c"

enum { MOST_NUMBERED = 60, MOST_DOTS = 3000, MOST_COSTS = 40, SHADES = 96, STEPS_IN_PIXEL = 20 };

typedef struct {
    char text[8];
} colour;

/* From teal through blue and violet to rose, as `share` goes from 0 to 1. */
static colour shade(double share) {
    static const double STOPS[][3] = {
        {12, 146, 136}, {28, 104, 201}, {112, 66, 193}, {201, 48, 112}};
    int32_t from = share < 1 ? (int32_t)(3 * share) : 2;
    double blend = 3 * share - from;
    unsigned rgb = 0;
    for (int32_t i = 0; i < 3; i++)
        rgb = rgb << 8 | (unsigned)(STOPS[from][i] + blend * (STOPS[from + 1][i] - STOPS[from][i]));
    colour out;
    (void)snprintf(out.text, sizeof out.text, "#%06x", rgb & 0xffffff);
    return out;
}

static int32_t leg_count(const wf_canvas *canvas) {
    int32_t count = canvas->result->plan->stop_count;
    return count - (canvas->result->problem->open || count == 1);
}

static colour shade_at(const wf_canvas *canvas, int32_t position) {
    return shade((double)position / canvas->result->plan->stop_count);
}

/* Paths are relative moves in whole steps, which is short and gathers no error. */
typedef struct {
    wf_writer *out;
    int64_t x, y;
} pen;

static void draw_to(pen *ink, char command, wf_pixel to) {
    int64_t x = (int64_t)floor(to.x * STEPS_IN_PIXEL + 0.5);
    int64_t y = (int64_t)floor(to.y * STEPS_IN_PIXEL + 0.5);
    wf_put_char(ink->out, command);
    wf_put_integer(ink->out, x - ink->x);
    wf_put_char(ink->out, ' ');
    wf_put_integer(ink->out, y - ink->y);
    ink->x = x;
    ink->y = y;
}

/* How far aside a leg's far end really lies, where the leg goes round the back of the globe. */
static double wrap_of(const wf_canvas *canvas, wf_pixel from, wf_pixel to) {
    double world = wf_is_on_globe(canvas->result->problem) ? 360 * canvas->scale[0] : 0;
    return fabs(to.x - from.x) > world / 2 ? copysign(world, from.x - to.x) : 0;
}

static void draw_legs(wf_writer *out, const wf_canvas *canvas, int32_t first, int32_t end) {
    enum { ARC_STEPS = 180 };
    int32_t count = canvas->result->plan->stop_count;
    int32_t parts = canvas->result->problem->coordinates ? 1 : 1 + ARC_STEPS / count;
    pen ink = {.out = out};
    wf_pixel from = wf_canvas_pixel(canvas, first);
    wf_print(out, "<path stroke=\"%s\" d=\"", shade_at(canvas, first).text);
    draw_to(&ink, 'm', from);
    for (int32_t leg = first; leg < end; leg++) {
        wf_pixel to = wf_canvas_pixel(canvas, leg + 1);
        double wrap = wrap_of(canvas, from, to);
        for (int32_t part = 1; part < parts; part++)
            draw_to(&ink, 'l', wf_ring_pixel(canvas, leg + (double)part / parts, 0));
        if (wrap != 0) {
            draw_to(&ink, 'l', (wf_pixel){to.x + wrap, to.y});
            draw_to(&ink, 'm', (wf_pixel){from.x - wrap, from.y});
        }
        draw_to(&ink, 'l', to);
        from = to;
    }
    wf_put(out, "\"/>\n");
}

static void draw_route(wf_writer *out, const wf_canvas *canvas, double width) {
    enum { MOST_LEGS_IN_PATH = 100000 }; /* XML readers limit an attribute's length */
    int32_t legs = leg_count(canvas);
    int32_t stride = legs / SHADES < MOST_LEGS_IN_PATH ? legs / SHADES + 1 : MOST_LEGS_IN_PATH;
    wf_print(out,
             "<g clip-path=\"url(#wayfare-%d)\"><g transform=\"scale(%s)\" fill=\"none\" "
             "stroke-width=\"%s\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
             (int)canvas->height, wf_format_number(1.0 / STEPS_IN_PIXEL, 6).text,
             wf_pixels(width * STEPS_IN_PIXEL).text);
    for (int32_t first = 0; first < legs; first += stride)
        draw_legs(out, canvas, first, first + stride < legs ? first + stride : legs);
    wf_put(out, "</g></g>\n");
}

/* A ring has no lengths to see, so each leg shows its cost: as a figure, or as a bar. */
static void draw_ring_costs(wf_writer *out, const wf_canvas *canvas) {
    enum { LONGEST_BAR = 150, INSET = 18 };
    const wf_result *result = canvas->result;
    int32_t legs = leg_count(canvas);
    int32_t decimals = wf_leg_decimals(result);
    double highest = 0;
    for (int32_t leg = 0; leg < legs; leg++)
        highest = fmax(highest, fabs(wf_onward_cost(result->problem, result->plan, leg)));
    wf_print(out, "<g font-size=\"11\" text-anchor=\"middle\" fill=\"" WF_FAINT_INK "\">\n");
    for (int32_t leg = 0; leg < legs; leg++) {
        double cost = wf_onward_cost(result->problem, result->plan, leg);
        wf_digits figure = wf_format_fixed(cost, decimals);
        if (legs <= MOST_COSTS) {
            wf_pixel at = wf_ring_pixel(canvas, leg + 0.5, -(INSET + 2.0 * figure.length));
            wf_put_svg_text(out, (wf_pixel){at.x, at.y + 4}, "", figure.text);
        } else if (cost != 0) {
            wf_pixel from = wf_ring_pixel(canvas, leg + 0.5, -INSET);
            wf_pixel to =
                wf_ring_pixel(canvas, leg + 0.5, -INSET - LONGEST_BAR * fabs(cost) / highest);
            wf_print(
                out,
                "<path d=\"M%s %sL%s %s\" stroke=\"%s\" stroke-width=\"%s\" opacity=\".55\"/>\n",
                wf_pixels(from.x).text, wf_pixels(from.y).text, wf_pixels(to.x).text,
                wf_pixels(to.y).text, shade_at(canvas, leg).text,
                wf_pixels(fmax(0.3, fmin(6, 0.35 * canvas->spacing))).text);
        }
    }
    wf_put(out, "</g>\n");
}

static void draw_disc(wf_writer *out, wf_pixel at, double radius, const char *fill) {
    wf_print(out, "<circle cx=\"%s\" cy=\"%s\" r=\"%s\" fill=\"%s\"/>\n", wf_pixels(at.x).text,
             wf_pixels(at.y).text, wf_pixels(radius).text, fill);
}

/* Backward, so that the start lies on top. */
static void draw_stops(wf_writer *out, const wf_canvas *canvas, double radius) {
    int32_t count = canvas->result->plan->stop_count;
    bool numbered = count <= MOST_NUMBERED;
    wf_put(out, "<g font-size=\"10\" font-weight=\"700\" text-anchor=\"middle\" fill=\"" WF_PANEL
                "\">\n");
    for (int32_t position = count <= MOST_DOTS ? count - 1 : 0; position >= 0; position--) {
        wf_pixel at = wf_canvas_pixel(canvas, position);
        double size = position == 0 ? fmax(radius + 1, 5) : radius;
        if (numbered || position == 0)
            draw_disc(out, at, size + 1.5, WF_PANEL);
        draw_disc(out, at, size, position ? shade_at(canvas, position).text : START);
        if (numbered)
            wf_put_svg_text(out, (wf_pixel){at.x, at.y + 3.6}, "",
                            wf_format_integer(position + 1).text);
    }
    wf_put(out, "</g>\n");
}

/* A round distance near 110 pixels. A map of continents has no one scale. */
static void draw_scale(wf_writer *out, const wf_canvas *canvas) {
    double metres_in_pixel = WF_EARTH_RADIUS * M_PI / 180 / fabs(canvas->scale[1]);
    if (!wf_is_on_globe(canvas->result->problem) || !(metres_in_pixel < 5000))
        return;
    double power = pow(10, floor(log10(110 * metres_in_pixel)));
    double multiple = 110 * metres_in_pixel / power;
    double metres = power * (multiple >= 5 ? 5 : multiple >= 2 ? 2 : 1);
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

static void draw_legend(wf_writer *out, const wf_canvas *canvas) {
    enum { SWATCHES = 24, SWATCH = 4 };
    static const char STYLE[] = "font-size=\"12\" fill=\"" WF_FAINT_INK "\"";
    const wf_problem *problem = canvas->result->problem;
    double y = canvas->frame.bottom + 28;
    double x = canvas->frame.right - 36 - SWATCHES * SWATCH;
    wf_put_svg_text(out, (wf_pixel){canvas->frame.left, y}, STYLE,
                    problem->coordinates
                        ? wf_describe_metric(problem)
                        : "Not a map: stops in visiting order, with the cost of each leg");
    wf_put_svg_text(out, (wf_pixel){x - 48, y}, STYLE, "start");
    wf_put_svg_text(out, (wf_pixel){x + SWATCHES * SWATCH + 6, y}, STYLE, "end");
    for (int32_t i = 0; i < SWATCHES; i++)
        wf_print(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"4\" fill=\"%s\"/>\n",
                 (int)x + i * SWATCH, (int)y - 6, SWATCH + 1, shade((double)i / SWATCHES).text);
    draw_disc(out, (wf_pixel){x - 8, y - 4}, 5, START);
}

static void draw_page(wf_writer *out, const wf_canvas *canvas) {
    const wf_result *result = canvas->result;
    const char *source = wf_source_name(result->problem);
    wf_rectangle frame = canvas->frame;
    int width = (int)canvas->width;
    int height = (int)canvas->height;
    char panel[120];
    char heading[320];
    wf_print(out,
             "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 "
             "%d %d\" "
             "role=\"img\" font-family=\"Inter, 'Segoe UI', Helvetica, Arial, sans-serif\">\n"
             "<title>%s: %s</title>\n<rect width=\"%d\" height=\"%d\" fill=\"" PAPER "\"/>\n",
             width, height, width, height, wf_describe_shape(result).text,
             wf_describe_cost(result).text, width, height);
    (void)snprintf(panel, sizeof panel, "x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"10\"",
                   (int)frame.left, (int)frame.top, (int)(frame.right - frame.left),
                   (int)(frame.bottom - frame.top));
    /* Pictures on one web page share their ids, so equal ids must mean equal panels. */
    wf_print(out,
             "<clipPath id=\"wayfare-%d\"><rect %s/></clipPath>\n"
             "<rect %s fill=\"" WF_PANEL "\" stroke=\"" RULE "\"/>\n",
             height, panel, panel);
    wf_put_svg_text(out, (wf_pixel){frame.left, 46},
                    "font-size=\"24\" font-weight=\"700\" fill=\"" WF_INK "\"",
                    wf_describe_shape(result).text);
    (void)snprintf(heading, sizeof heading, "Total %s%s%s%s", wf_describe_cost(result).text,
                   result->plan->summary.stop == WF_STOP_OPTIMAL ? ", proven optimal" : "",
                   *source ? " \u00b7 " : "", wf_label_excerpt(source).text);
    wf_put_svg_text(out, (wf_pixel){frame.left, 72}, "font-size=\"15\" fill=\"" WF_FAINT_INK "\"",
                    heading);
}

void wf_write_svg(wf_writer *out, const void *subject) {
    const wf_result *result = subject;
    const wf_problem *problem = result->problem;
    int32_t count = result->plan->stop_count;
    bool named = problem->names.count || wf_has_labels(problem);
    /* On a map, a bare row number beside the position's number would only confuse. */
    bool labeled = count <= WF_MOST_LABELS && (named || !problem->coordinates);
    wf_canvas canvas = wf_canvas_for(result, labeled ? 64 : 32);
    double line = count <= MOST_NUMBERED ? 2.5 : fmax(0.1, fmin(2, 0.3 * pow(canvas.spacing, 0.6)));
    double radius = count <= MOST_NUMBERED ? 9 : fmin(3.5, 1.1 * line + 0.02 * canvas.spacing);
    draw_page(out, &canvas);
    draw_route(out, &canvas, problem->coordinates ? line : fmax(line, 2));
    if (!problem->coordinates)
        draw_ring_costs(out, &canvas);
    draw_stops(out, &canvas, radius);
    if (labeled)
        wf_put_svg_labels(out, &canvas, radius);
    draw_scale(out, &canvas);
    draw_legend(out, &canvas);
    wf_put(out, "</svg>\n");
}
