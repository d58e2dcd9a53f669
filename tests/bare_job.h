/* A trial as a job without a tour or a limit, for tests that call the bound or the proof by itself.
 */
#ifndef WF_TESTS_BARE_JOB_H
#define WF_TESTS_BARE_JOB_H

#include "solve/reduce.h"
#include "tour/job.h"
#include "trials.h"
#include "unlimited.h"

typedef struct {
    means means;
    wf_reduction reduction;
    wf_job job;
} bench;

typedef wf_status reducer(const wf_problem *, wf_arena *, wf_reduction *, wf_error *);

static inline void set_up_with(bench *self, const trial *problem, reducer *reduce) {
    begin_means(&self->means);
    wf_arena *arena = &self->means.arena;
    assert_int_equal(reduce(problem->problem, arena, &self->reduction, NULL), WF_OK);
    self->job = (wf_job){.graph = &self->reduction.graph,
                         .budget = &self->means.budget,
                         .arena = arena,
                         .scale = 1,
                         .goal = -1,
                         .best = {.length = WF_NO_EDGE}};
}

static inline void tear_down(bench *self, trial *problem) {
    wf_arena_free(&self->means.arena);
    end_trial(problem);
}

#endif
