#include "eval/history.h"

#include "base/grow.h"

#include <math.h>

bool wf_note_progress(wf_history *history, const wf_progress *progress) {
    double best = history->count ? history->gains[history->count - 1].cost : INFINITY;
    if (!(progress->cost < best))
        return true;
    if (!WF_RESERVE(history->gains, history->room, history->count + 1))
        return false;
    history->gains[history->count++] = *progress;
    return true;
}

double wf_cost_after(const wf_history *history, int64_t attempts) {
    double cost = NAN;
    for (size_t i = 0; i < history->count && history->gains[i].iterations <= attempts; i++)
        cost = history->gains[i].cost;
    return cost;
}
