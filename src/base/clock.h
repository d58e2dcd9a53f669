/* Wall-clock time. */
#ifndef WF_BASE_CLOCK_H
#define WF_BASE_CLOCK_H

#include <time.h>

/* Seconds since some fixed moment; never runs backward. */
static inline double wf_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
