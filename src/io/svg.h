/* What the picture's files share. */
#ifndef WF_IO_SVG_H
#define WF_IO_SVG_H

#include "io/canvas.h"
#include "io/colours.h"

#define WF_INK "#1f2933"
#define WF_FAINT_INK "#6b7480"
#define WF_PANEL "#ffffff"
#define WF_RULE "#dedad0"
#define WF_NOTE_STYLE "font-size=\"12\" fill=\"" WF_FAINT_INK "\""
#define WF_START "#e8590c"

enum { WF_MOST_NUMBERED = 60, WF_MOST_LABELS = 100 };

/* A pixel count as an attribute's value. */
static inline wf_digits wf_pixels(double value) {
    return wf_format_fixed(value, 1);
}

/* Whether this is the depot again, which a map shows only once. */
static inline bool wf_is_drawn_already(const wf_canvas *canvas, int32_t position) {
    const int32_t *stops = canvas->result->plan->stops;
    return position > 0 && stops[position] == stops[0] && canvas->result->problem->coordinates;
}

/* The greatest of 1, 2 and 5 times a power of ten that is at most `value`. */
double wf_round_figure(double value);

typedef struct {
    double width, height;
    wf_rectangle frame;
} wf_page;

/* Opens a picture: its paper, panel and headings. `title` is not escaped: no user's text. */
void wf_put_svg_page(wf_writer *out, wf_page page, const char *title, const char *heading,
                     const char *subheading);

void wf_put_svg_routes(wf_writer *out, const wf_canvas *canvas, double width);
void wf_put_svg_stops(wf_writer *out, const wf_canvas *canvas, double radius);

/* A ring has no lengths to see, so each leg shows its cost: as a figure, or as a bar. */
void wf_put_svg_ring_costs(wf_writer *out, const wf_canvas *canvas);

void wf_put_svg_disc(wf_writer *out, wf_pixel at, double radius, const char *fill);
void wf_put_svg_depot(wf_writer *out, wf_pixel at, double radius);

/* Writes a <text> element. `style` holds its other attributes. */
void wf_put_svg_text(wf_writer *out, wf_pixel at, const char *style, const char *text);

/* Names the stops, of which there are at most WF_MOST_LABELS, beside markers of this radius. */
void wf_put_svg_labels(wf_writer *out, const wf_canvas *canvas, double radius);

#endif
