#include "tour/job.h"

bool wf_job_offer(wf_job *job, const wf_tour *tour) {
    bool shorter = tour->length < job->best.length;
    if (shorter)
        wf_tour_copy(&job->best, tour);
    return shorter;
}

void wf_job_raise_bound(wf_job *job, wf_cost length) {
    const wf_graph *graph = job->graph;
    /* Every allowed edge is a whole number of units long. */
    length = (length + graph->unit - 1) / graph->unit * graph->unit;
    job->bound = WF_MAX(job->bound, WF_MIN(length, graph->forbidden));
}

bool wf_job_over(wf_job *job, int64_t iterations) {
    wf_cost length = job->best.length;
    if (length < job->graph->forbidden)
        job->budget->best_cost = (double)length / job->scale + job->offset;
    if (length <= job->bound || job->bound >= job->graph->forbidden)
        wf_budget_stop(job->budget, WF_STOP_OPTIMAL);
    if (length <= job->goal)
        wf_budget_stop(job->budget, WF_STOP_TARGET);
    wf_budget_spend(job->budget, iterations);
    return wf_budget_over(job->budget);
}
