#include "base/budget.h"

#include <math.h>

#include "base/clock.h"

#define REPORT_INTERVAL 0.02
/* Leaves a run without limits time to read and write a large file within its minute. */
#define OPEN_ENDED_SECONDS 54.0
#define OPEN_ENDED_ITERATIONS 150000.0

void wf_budget_begin(wf_budget *budget, const wf_options *options) {
    double now = wf_now();
    *budget =
        (wf_budget){.options = options,
                    .caller = pthread_self(),
                    .began = now,
                    .deadline = INFINITY,
                    .next_report = now + REPORT_INTERVAL,
                    .best_cost = INFINITY,
                    .iteration_limit = options->iterations > 0 ? options->iterations : INT64_MAX};
    if (options->time > 0)
        budget->deadline = now + options->time;
    else if (wf_budget_open_ended(budget) && !options->exact)
        budget->deadline = now + OPEN_ENDED_SECONDS;
}

void wf_budget_share(wf_budget *share, wf_budget *whole, int64_t iterations) {
    *share = (wf_budget){.options = whole->options, .whole = whole, .iteration_limit = iterations};
}

bool wf_budget_open_ended(const wf_budget *budget) {
    return budget->options->time == 0 && budget->options->iterations == 0;
}

void wf_budget_reserve(wf_budget *budget, double seconds) {
    budget->deadline -= seconds;
}

void wf_budget_stop(wf_budget *budget, wf_stop reason) {
    int running = WF_STOP_FINISHED;
    atomic_compare_exchange_strong(&budget->stop, &running, (int)reason);
}

static void report_progress(wf_budget *budget, double now) {
    const wf_options *options = budget->options;
    if (!pthread_equal(pthread_self(), budget->caller) || now < budget->next_report)
        return;
    budget->next_report = now + REPORT_INTERVAL;
    wf_progress progress = {now - budget->began, budget->best_cost, budget->iterations};
    if (options->on_progress(&progress, options->user))
        wf_budget_stop(budget, WF_STOP_CANCELLED);
}

bool wf_budget_over(wf_budget *budget) {
    if (atomic_load(&budget->stop) != WF_STOP_FINISHED)
        return true;
    if (budget->whole)
        return wf_budget_over(budget->whole);
    double now = wf_now();
    if (now >= budget->deadline)
        wf_budget_stop(budget, WF_STOP_TIME);
    else if (budget->options->on_progress)
        report_progress(budget, now);
    return atomic_load(&budget->stop) != WF_STOP_FINISHED;
}

int64_t wf_budget_allow(const wf_budget *budget, int64_t wanted) {
    int64_t left = budget->iteration_limit - budget->iterations;
    return left < wanted ? left : wanted;
}

void wf_budget_spend(wf_budget *budget, int64_t iterations) {
    budget->iterations += iterations;
    const wf_options *options = budget->options;
    if (options->report_attempts && options->on_progress && options->method == WF_METHOD_POLICY) {
        budget->next_report = 0;
        report_progress(budget, wf_now());
    }
    if (budget->iterations >= budget->iteration_limit)
        wf_budget_stop(budget, WF_STOP_ITERATIONS);
}

double wf_budget_used(const wf_budget *budget) {
    double time = (wf_now() - budget->began) / fmax(budget->deadline - budget->began, 1e-9);
    if (budget->options->time > 0 && budget->options->iterations == 0)
        return fmin(time, 1);
    double work = budget->options->iterations > 0
                      ? (double)budget->iterations / (double)budget->iteration_limit
                      : 0;
    return fmin(fmax(work, 2 * time - 1), 1);
}

double wf_budget_outlook(const wf_budget *budget) {
    double done = (double)budget->iterations;
    if (budget->iteration_limit < INT64_MAX)
        return (double)budget->iteration_limit - done;
    if (wf_budget_open_ended(budget))
        return OPEN_ENDED_ITERATIONS - done;
    if (budget->deadline == INFINITY)
        return INFINITY;
    double now = wf_now();
    return done * (budget->deadline - now) / (now - budget->began);
}
