/* The best cost within one run, as its attempts go by. */
#ifndef WF_EVAL_HISTORY_H
#define WF_EVAL_HISTORY_H

#include "wayfare.h"

typedef struct {
    wf_progress *gains; /* each with a lower cost than the last; the owner frees them */
    size_t count, room;
} wf_history;

/* Fails only for want of memory. */
bool wf_note_progress(wf_history *history, const wf_progress *progress);

/* NAN before the first plan. */
double wf_cost_after(const wf_history *history, int64_t attempts);

#endif
