/* A limit on work, counted in steps so that runs repeat. */
#ifndef WF_EXACT_STEPS_H
#define WF_EXACT_STEPS_H

#include "base/budget.h"

typedef struct {
    wf_budget *budget;
    int64_t limit;
    int64_t taken; /* its owner adds to them */
    int64_t next_poll;
} wf_steps;

/* Whether the steps or the budget have run out. Once true, it stays so. */
static inline bool wf_steps_over(wf_steps *steps) {
    enum { STEPS_PER_POLL = 16384 };
    if (steps->taken >= steps->next_poll) {
        steps->next_poll = steps->taken + STEPS_PER_POLL;
        if (wf_budget_over(steps->budget))
            steps->limit = 0;
    }
    return steps->taken >= steps->limit;
}

#endif
