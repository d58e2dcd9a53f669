/* The routes and stops of the picture. A single route changes colour from start to finish, which
 * shows its order at any size; vehicles have a colour each. Stops get numbers, then dots, then
 * nothing, as they grow in number. */
#include "io/svg.h"

#include <math.h>

enum { MOST_DOTS = 3000, MOST_COSTS = 40, SHADES = 96, STEPS_IN_PIXEL = 20 };

/* Beyond this many routes, the legs to and from the depot would hide the rest. */
enum { MOST_BOLD_SPOKES = 12 };

static bool has_vehicles(const wf_canvas *canvas) {
    return wf_has_vehicles(&canvas->result->problem->fleet);
}

static int32_t route_at(const wf_plan *plan, int32_t position) {
    int32_t low = 0;
    for (int32_t high = plan->route_count; high - low > 1;) {
        int32_t middle = low + (high - low) / 2;
        *(plan->route_starts[middle] <= position ? &low : &high) = middle;
    }
    return low;
}

static wf_colour colour_at(const wf_canvas *canvas, int32_t position) {
    const wf_plan *plan = canvas->result->plan;
    return has_vehicles(canvas) ? wf_route_colour(route_at(plan, position))
                                : wf_shade((double)position / plan->stop_count);
}

/* A leg is known by the position that it leaves, and a route's return leads to the next route's
 * depot. Returns the end of the route's legs. */
static int32_t end_of_legs(const wf_canvas *canvas, int32_t route) {
    const int32_t *bounds = canvas->result->plan->route_starts + route;
    return bounds[1] - (canvas->result->problem->open || bounds[1] - bounds[0] == 1);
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
    wf_print(out, "<path stroke=\"%s\" d=\"", colour_at(canvas, first).text);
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

static void draw_route(wf_writer *out, const wf_canvas *canvas, int32_t first, int32_t end) {
    enum { MOST_LEGS_IN_PATH = 100000 }; /* XML readers limit an attribute's length */
    int32_t stride = (end - first) / SHADES + 1;
    if (stride > MOST_LEGS_IN_PATH || has_vehicles(canvas))
        stride = MOST_LEGS_IN_PATH;
    for (; first < end; first += stride)
        draw_legs(out, canvas, first, first + stride < end ? first + stride : end);
}

static void draw_spokes(wf_writer *out, const wf_canvas *canvas, double width) {
    const wf_plan *plan = canvas->result->plan;
    wf_print(out, "<g stroke-width=\"%s\" stroke-opacity=\"%s\">\n",
             wf_pixels(0.6 * width * STEPS_IN_PIXEL).text,
             wf_format_fixed(fmax(0.06, 1.6 / sqrt(plan->route_count)), 2).text);
    for (int32_t route = 0; route < plan->route_count; route++) {
        int32_t first = plan->route_starts[route];
        int32_t end = end_of_legs(canvas, route);
        if (end > first)
            draw_legs(out, canvas, first, first + 1);
        if (end > first && !canvas->result->problem->open)
            draw_legs(out, canvas, end - 1, end);
    }
    wf_put(out, "</g>\n");
}

void wf_put_svg_routes(wf_writer *out, const wf_canvas *canvas, double width) {
    const wf_problem *problem = canvas->result->problem;
    const wf_plan *plan = canvas->result->plan;
    bool faint = problem->coordinates && plan->route_count > MOST_BOLD_SPOKES;
    wf_print(out,
             "<g clip-path=\"url(#wayfare-%d)\"><g transform=\"scale(%s)\" fill=\"none\" "
             "stroke-width=\"%s\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
             (int)canvas->frame.bottom, wf_format_number(1.0 / STEPS_IN_PIXEL, 6).text,
             wf_pixels(width * STEPS_IN_PIXEL).text);
    if (faint)
        draw_spokes(out, canvas, width);
    for (int32_t route = 0; route < plan->route_count; route++)
        draw_route(out, canvas, plan->route_starts[route] + faint,
                   end_of_legs(canvas, route) - (faint && !problem->open));
    wf_put(out, "</g></g>\n");
}

static void draw_cost(wf_writer *out, const wf_canvas *canvas, int32_t leg, double cost,
                      double highest, int32_t decimals) {
    enum { LONGEST_BAR = 150, INSET = 18 };
    if (canvas->result->plan->stop_count <= MOST_COSTS) {
        wf_digits figure = wf_format_fixed(cost, decimals);
        wf_pixel at = wf_ring_pixel(canvas, leg + 0.5, -(INSET + 2.0 * figure.length));
        wf_put_svg_text(out, (wf_pixel){at.x, at.y + 4}, "", figure.text);
    } else if (cost != 0) {
        wf_pixel from = wf_ring_pixel(canvas, leg + 0.5, -INSET);
        wf_pixel to = wf_ring_pixel(canvas, leg + 0.5, -INSET - LONGEST_BAR * fabs(cost) / highest);
        wf_print(out,
                 "<path d=\"M%s %sL%s %s\" stroke=\"%s\" stroke-width=\"%s\" opacity=\".55\"/>\n",
                 wf_pixels(from.x).text, wf_pixels(from.y).text, wf_pixels(to.x).text,
                 wf_pixels(to.y).text, colour_at(canvas, leg).text,
                 wf_pixels(fmax(0.3, fmin(6, 0.35 * canvas->spacing))).text);
    }
}

void wf_put_svg_ring_costs(wf_writer *out, const wf_canvas *canvas) {
    const wf_problem *problem = canvas->result->problem;
    const wf_plan *plan = canvas->result->plan;
    int32_t decimals = wf_leg_decimals(canvas->result);
    double highest = 0;
    for (int32_t route = 0; route < plan->route_count; route++)
        for (wf_drive drive = wf_drive_route(problem, plan, route); wf_drive_on(&drive);)
            highest = fmax(highest, fabs(drive.leg));
    wf_print(out, "<g font-size=\"11\" text-anchor=\"middle\" fill=\"" WF_FAINT_INK "\">\n");
    for (int32_t route = 0; route < plan->route_count; route++)
        for (wf_drive drive = wf_drive_route(problem, plan, route); wf_drive_on(&drive);)
            if (drive.position > 0)
                draw_cost(out, canvas, plan->route_starts[route] + drive.position - 1, drive.leg,
                          highest, decimals);
    wf_put(out, "</g>\n");
}

void wf_put_svg_disc(wf_writer *out, wf_pixel at, double radius, const char *fill) {
    wf_print(out, "<circle cx=\"%s\" cy=\"%s\" r=\"%s\" fill=\"%s\"/>\n", wf_pixels(at.x).text,
             wf_pixels(at.y).text, wf_pixels(radius).text, fill);
}

void wf_put_svg_depot(wf_writer *out, wf_pixel at, double radius) {
    wf_digits side = wf_pixels(2 * radius);
    wf_print(out,
             "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" rx=\"2\" fill=\"" WF_INK
             "\" stroke=\"" WF_PANEL "\" stroke-width=\"2\"/>\n",
             wf_pixels(at.x - radius).text, wf_pixels(at.y - radius).text, side.text, side.text);
}

/* Backward, so that the start lies on top. */
void wf_put_svg_stops(wf_writer *out, const wf_canvas *canvas, double radius) {
    const wf_plan *plan = canvas->result->plan;
    int32_t count = canvas->result->problem->count;
    bool numbered = count <= WF_MOST_NUMBERED;
    wf_put(out, "<g font-size=\"10\" font-weight=\"700\" text-anchor=\"middle\" fill=\"" WF_PANEL
                "\">\n");
    for (int32_t position = count <= MOST_DOTS ? plan->stop_count - 1 : 0; position >= 0;
         position--) {
        if (wf_is_drawn_already(canvas, position))
            continue;
        wf_pixel at = wf_canvas_pixel(canvas, position);
        int32_t rank = position - plan->route_starts[route_at(plan, position)];
        if (rank == 0 && has_vehicles(canvas)) {
            wf_put_svg_depot(out, at, fmax(radius, canvas->result->problem->coordinates ? 7 : 4));
            continue;
        }
        double size = rank == 0 ? fmax(radius + 1, 5) : radius;
        if (numbered || rank == 0)
            wf_put_svg_disc(out, at, size + 1.5, WF_PANEL);
        wf_put_svg_disc(out, at, size, rank ? colour_at(canvas, position).text : WF_START);
        if (numbered)
            wf_put_svg_text(out, (wf_pixel){at.x, at.y + 3.6}, "",
                            wf_format_integer(rank + 1).text);
    }
    wf_put(out, "</g>\n");
}
