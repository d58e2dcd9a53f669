/* The colours of routes, for pictures and maps. */
#ifndef WF_IO_COLOURS_H
#define WF_IO_COLOURS_H

#include <stdint.h>

typedef struct {
    char text[8];
} wf_colour;

/* From teal through blue and violet to rose, as `share` goes from 0 to 1. */
wf_colour wf_shade(double share);

/* Dark enough for white figures, and far from the colours of the routes before and after it. */
wf_colour wf_route_colour(int32_t route);

#endif
