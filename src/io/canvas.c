#include "io/canvas.h"

#include <math.h>

enum { WIDTH = 960, EDGE = 24, HEADER = 92, FOOTER = 48, LOWEST = 240, TALLEST = 860, RING = 520 };

/* The far end of the widest run of whole degrees without a stop, so that the cut spares them. */
static double western_edge(const wf_problem *problem) {
    bool occupied[360] = {false};
    for (int32_t stop = 0; stop < problem->count; stop++) {
        double place[2];
        wf_map_position(problem, stop, place);
        occupied[(int32_t)(place[0] + 180) % 360] = true;
    }
    int32_t west = 0;
    int32_t widest = 0;
    for (int32_t degree = 0, run = 0; degree < 720; degree++) {
        if (occupied[degree % 360] && run > widest) {
            widest = run;
            west = degree % 360;
        }
        run = occupied[degree % 360] ? 0 : run + 1;
    }
    return west - 180;
}

static void place_of(const wf_canvas *canvas, int32_t stop, double place[2]) {
    const wf_problem *problem = canvas->result->problem;
    wf_map_position(problem, stop, place);
    if (wf_is_on_globe(problem)) {
        place[0] -= place[0] == 180 ? 360 : 0;
        place[0] += place[0] < canvas->west ? 360 : 0;
    }
}

/* Returns the height of the drawing. */
static double fit_map(wf_canvas *canvas, double room) {
    const wf_problem *problem = canvas->result->problem;
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    canvas->west = wf_is_on_globe(problem) ? western_edge(problem) : 0;
    for (int32_t stop = 0; stop < problem->count; stop++) {
        double place[2];
        place_of(canvas, stop, place);
        for (int32_t axis = 0; axis < 2; axis++) {
            low[axis] = place[axis] < low[axis] ? place[axis] : low[axis];
            high[axis] = place[axis] > high[axis] ? place[axis] : high[axis];
            canvas->centre[axis] = (low[axis] + high[axis]) / 2;
        }
    }
    /* An equirectangular map, true to scale at its middle latitude. */
    double squeeze = wf_is_on_globe(problem) ? fmax(0.02, cos(canvas->centre[1] * M_PI / 180)) : 1;
    double width = (high[0] - low[0]) * squeeze;
    double height = high[1] - low[1];
    double units = fmax(width / room, height / (TALLEST - (WIDTH - 2 * EDGE - room)));
    double scale = units > 1e-300 ? 1 / units : 0;
    canvas->scale[0] = scale * squeeze;
    canvas->scale[1] = -scale;
    canvas->spacing = fmax(sqrt(width * scale * height * scale / problem->count),
                           (width + height) * scale / problem->count);
    return height * scale;
}

wf_canvas wf_canvas_for(const wf_result *result, double margin) {
    wf_canvas canvas = {
        .result = result, .width = WIDTH, .spacing = M_PI * RING / result->problem->count};
    double drawn =
        result->problem->coordinates ? fit_map(&canvas, WIDTH - 2 * EDGE - 2 * margin) : RING;
    double height = fmax(LOWEST, round(drawn + 2 * margin));
    canvas.frame = (wf_rectangle){EDGE, HEADER, WIDTH - EDGE, HEADER + height};
    canvas.height = HEADER + height + FOOTER;
    return canvas;
}

static wf_pixel from_middle(const wf_canvas *canvas, double x, double y) {
    return (wf_pixel){(canvas->frame.left + canvas->frame.right) / 2 + x,
                      (canvas->frame.top + canvas->frame.bottom) / 2 + y};
}

wf_pixel wf_ring_pixel(const wf_canvas *canvas, double position, double outward) {
    int32_t count = canvas->result->plan->stop_count;
    double angle = 2 * M_PI * position / count - (count == 2 ? M_PI / 2 : 0);
    double radius = count > 1 ? RING / 2.0 + outward : 0;
    return from_middle(canvas, radius * sin(angle), -radius * cos(angle));
}

wf_pixel wf_stop_pixel(const wf_canvas *canvas, int32_t stop) {
    double place[2];
    place_of(canvas, stop, place);
    return from_middle(canvas, (place[0] - canvas->centre[0]) * canvas->scale[0],
                       (place[1] - canvas->centre[1]) * canvas->scale[1]);
}

wf_pixel wf_canvas_pixel(const wf_canvas *canvas, int32_t position) {
    const wf_result *result = canvas->result;
    return result->problem->coordinates
               ? wf_stop_pixel(canvas, wf_stop_at(result, position % result->plan->stop_count))
               : wf_ring_pixel(canvas, position, 0);
}
