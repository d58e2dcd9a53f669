/* Where each stop of a plan falls in its picture. */
#ifndef WF_IO_CANVAS_H
#define WF_IO_CANVAS_H

#include "io/formats.h"

typedef struct {
    double x, y; /* pixels, y downward */
} wf_pixel;

typedef struct {
    double left, top, right, bottom;
} wf_rectangle;

typedef struct {
    const wf_result *result;
    double width, height;
    wf_rectangle frame; /* the panel that holds the drawing */
    double scale[2];    /* pixels for each unit of the map */
    double centre[2];   /* on the map */
    double west;        /* on a globe, the longitude at which it is cut open */
    double spacing;     /* pixels between neighbours, roughly */
} wf_canvas;

/* `margin` leaves room inside the frame for labels. */
wf_canvas wf_canvas_for(const wf_result *result, double margin);

/* For a problem with coordinates. The canvas's result then needs no plan. */
wf_pixel wf_stop_pixel(const wf_canvas *canvas, int32_t stop);

/* Without coordinates, the stops stand on a ring in visiting order. */
wf_pixel wf_canvas_pixel(const wf_canvas *canvas, int32_t position);

/* The point of that ring at `position`, which may lie between stops, `outward` pixels from it. */
wf_pixel wf_ring_pixel(const wf_canvas *canvas, double position, double outward);

#endif
