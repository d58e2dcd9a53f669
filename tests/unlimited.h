/* A budget and an arena, for tests that call a part of the solver by itself. */
#ifndef WF_TESTS_UNLIMITED_H
#define WF_TESTS_UNLIMITED_H

#include "base/arena.h"
#include "base/budget.h"

typedef struct {
    wf_options options;
    wf_budget budget;
    wf_arena arena;
} means;

static inline void begin_means(means *self) {
    *self = (means){.options = {.iterations = INT64_MAX}};
    wf_budget_begin(&self->budget, &self->options);
}

#endif
