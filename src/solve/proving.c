#include "solve/proving.h"

#include "base/status.h"
#include "exact/branch_and_cut.h"
#include "exact/lp.h"

/* Of the limits, for a proof that was not asked for. The 1-tree's ascent is short by comparison. */
#define SHARE 0.07
/* Work is in about nanoseconds. */
#define WORK_WITHOUT_LIMITS 2.5e8
#define WORK_TO_LOAD 5e6
#define WORK_PER_NODE 3e5 /* for a usual proof's first steps */

enum {
    MOST_STOPS_WITHOUT_LIMITS = 200,
    MOST_NODES_UNASKED = 1000,
    /* Up to here the cuts lead to the best tour sooner than a round of search does. */
    MOST_NODES_UNSEARCHED = 120,
    NODES_PER_FIRST_ROUND = 400
};

static int32_t stops_of(const wf_graph *graph) {
    return graph->count / (graph->space == WF_SPACE_DIRECTED ? 2 : 1) - (graph->hub != WF_NO_NODE);
}

wf_status wf_check_provable(const wf_graph *graph, const wf_options *options, wf_error *error) {
    if (!options->exact)
        return WF_OK;
    if (graph->count > WF_MOST_PROOF_NODES && options->time == 0 && options->iterations == 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "a proof is limited to %d stops, or half as many with asymmetric costs, and "
                       "this problem has %d; add a time limit to get the best tour and bound",
                       WF_MOST_PROOF_NODES - 1, stops_of(graph));
    return WF_OK;
}

static double work_unasked(const wf_job *job) {
    const wf_options *options = job->budget->options;
    if (wf_budget_open_ended(job->budget))
        return stops_of(job->graph) <= MOST_STOPS_WITHOUT_LIMITS ? WORK_WITHOUT_LIMITS : 0;
    double work =
        SHARE * (options->iterations > 0 ? (double)options->iterations * WF_PROOF_WORK_PER_ITERATION
                                         : options->time * 1e9);
    bool promising = job->graph->count <= MOST_NODES_UNASKED &&
                     work >= WORK_TO_LOAD + WORK_PER_NODE * job->graph->count;
    return promising ? work - WORK_TO_LOAD : 0;
}

/* A shorter tour rules out more edges, and that matters more the larger the graph. */
static bool search_first(wf_search *search) {
    const wf_job *job = search->job;
    int32_t count = job->graph->count;
    bool has_tour = job->best.length < job->graph->forbidden;
    return wf_search_on(
        search, count <= MOST_NODES_UNSEARCHED && has_tour ? 0 : 1 + count / NODES_PER_FIRST_ROUND);
}

/* Spells of proof take turns with rounds of search, and grow faster once those find nothing. */
static bool alternate(wf_search *search, wf_proof *proof, double work_left) {
    wf_job *job = search->job;
    double spell = WORK_PER_NODE * job->graph->count;
    while (work_left > 0 && !wf_job_over(job, 0)) {
        if (!wf_prove_on(proof, fmin(spell, work_left)) || !wf_search_on(search, 1))
            return false;
        work_left -= spell;
        spell *= search->rounds.quiet_rounds > 1 ? 4 : 2;
    }
    return true;
}

bool wf_try_proof(wf_search *search, const wf_cost *penalties, bool *lacks_solver) {
    wf_job *job = search->job;
    bool exact = job->budget->options->exact;
    /* Whoever names a target waits for that, and a part of a larger problem needs no proof. */
    double work = exact ? INFINITY : job->goal < 0 ? work_unasked(job) : 0;
    if (work == 0 || job->budget->whole || job->graph->count > WF_MOST_PROOF_NODES)
        return true;
    wf_proof *proof = NULL;
    bool done = search_first(search) &&
                (wf_job_over(job, 0) || wf_begin_proof(job, penalties, &proof)) &&
                (!proof || alternate(search, proof, work));
    *lacks_solver = exact && !proof && !wf_job_over(job, 0) && !wf_lp_is_installed();
    wf_proof_free(proof);
    return done;
}
