/* The cosines and sines by which `rotate` turns a pair of channels. */
#ifndef WF_NN_TURNS_H
#define WF_NN_TURNS_H

#include "nn/operands.h"

#include <math.h>

static inline void wf_find_turn(wf_matrix turns, wf_wave wave, wf_matrix points, int32_t node,
                                int32_t pair) {
    const wf_real *point = wf_row(points, node);
    wf_real *cosines = wf_row(turns, node) + 2 * pair, *sines = cosines + turns.columns / 2;
    float angle = (float)(wave.across * (point[0] - 0.5) + wave.up * (point[1] - 0.5));
    cosines[0] = cosines[1] = cosf(angle);
    sines[1] = sinf(angle);
    sines[0] = -sines[1];
}

/* All of them, on the host. It is compiled once, so that every processor rounds alike. */
void wf_find_turns(wf_matrix turns, const wf_wave *waves, wf_matrix points);

#endif
