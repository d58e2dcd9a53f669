/* What the picture's two files share. */
#ifndef WF_IO_SVG_H
#define WF_IO_SVG_H

#include "io/canvas.h"

#define WF_INK "#1f2933"
#define WF_FAINT_INK "#6b7480"
#define WF_PANEL "#ffffff"

enum { WF_MOST_LABELS = 100 };

/* A pixel count as an attribute's value. */
static inline wf_digits wf_pixels(double value) {
    return wf_format_fixed(value, 1);
}

/* Writes a <text> element. `style` holds its other attributes. */
void wf_put_svg_text(wf_writer *out, wf_pixel at, const char *style, const char *text);

/* Names the stops, of which there are at most WF_MOST_LABELS, beside markers of this radius. */
void wf_put_svg_labels(wf_writer *out, const wf_canvas *canvas, double radius);

#endif
