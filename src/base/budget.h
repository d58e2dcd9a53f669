/* The limits of one solve: time, iterations and cancelling, with its progress reports. */
#ifndef WF_BASE_BUDGET_H
#define WF_BASE_BUDGET_H

#include <pthread.h>
#include <stdatomic.h>

#include "wayfare.h"

typedef struct wf_budget {
    const wf_options *options;
    struct wf_budget *whole; /* set in a share */
    pthread_t caller;
    double began, deadline, next_report;
    double best_cost;
    int64_t iterations, iteration_limit;
    atomic_int stop; /* a wf_stop; WF_STOP_FINISHED while the search may go on */
} wf_budget;

void wf_budget_begin(wf_budget *budget, const wf_options *options);

/* A budget for one task of a parallel loop: it has iterations of its own, and ends with `whole`. */
void wf_budget_share(wf_budget *share, wf_budget *whole, int64_t iterations);

/* Whether the search decides when to end, since no limit was given. Such a run also has a deadline,
 * unless it seeks a proof. */
bool wf_budget_open_ended(const wf_budget *budget);

/* Whether to stop now. Any thread may ask; on the caller's it also reports progress. */
bool wf_budget_over(wf_budget *budget);

/* The same, for a long loop of short steps: it looks at the clock only now and then. */
static inline bool wf_budget_over_at(wf_budget *budget, int32_t step) {
    return step % 16384 == 16383 && wf_budget_over(budget);
}

/* The rest are for the budget's own thread, outside parallel loops. */

/* Keeps some of the time back, for work that follows the search. */
void wf_budget_reserve(wf_budget *budget, double seconds);

/* Ends the search; the first reason given stands. */
void wf_budget_stop(wf_budget *budget, wf_stop reason);

/* `wanted`, or the iterations left where those are fewer. */
int64_t wf_budget_allow(const wf_budget *budget, int64_t wanted);
void wf_budget_spend(wf_budget *budget, int64_t iterations);

/* How much of the limits is used up, from 0 to 1; 0 in an open-ended run until half of its time
 * is gone. Iterations decide where they are limited, unless time threatens to run out first. */
double wf_budget_used(const wf_budget *budget);

/* The iterations that are left. Where only time is limited, they are estimated from the pace so
 * far; an open-ended run has a number of them that takes well under its minute. */
double wf_budget_outlook(const wf_budget *budget);

#endif
