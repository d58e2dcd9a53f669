/* What the searches share: one instance's encodings, crews that each roll out from some of the
 * starts, and the best path so far. */
#ifndef WF_POLICY_SEARCH_H
#define WF_POLICY_SEARCH_H

#include "base/parallel.h"
#include "policy/sketch.h"
#include "policy/squad.h"

typedef struct {
    int32_t first, count; /* of the starts */
    wf_squad squad;
    wf_decoder *decoders[WF_IMAGES];
    wf_memory memory; /* without rings in a search that has none */
    bool finished;    /* its last task, within the budget */
} wf_crew;

typedef struct {
    int16_t *nodes;
    int32_t count;
    double length;
} wf_path;

typedef struct {
    /* Set by the caller. */
    wf_policy policy;
    size_t weight_count;
    const wf_memory_network *memory_network;
    wf_policy_options options; /* with the search, the temperature and the starts filled in */
    wf_sketch sketch;
    uint64_t seed;
    wf_budget *budget; /* its iterations are attempts */
    wf_team *team;

    wf_workspace workspaces[WF_IMAGES]; /* the first serves the whole search too */
    int32_t images;
    wf_instances instances[WF_IMAGES];
    wf_encoding *encodings[WF_IMAGES];
    int32_t *starts;
    wf_crew *crews;
    int32_t crew_count;

    wf_path best; /* of INFINITY until there is one */
    int64_t rollouts;
} wf_policy_search;

/* Runs the search that the options name, and leaves a best path whatever the budget. These all fail
 * only for want of memory. */
bool wf_run_search(wf_policy_search *search);
bool wf_search_sgbs(wf_policy_search *search);
bool wf_search_eas(wf_policy_search *search);
bool wf_search_actively(wf_policy_search *search);
bool wf_search_compass(wf_policy_search *search);

void wf_policy_search_free(wf_policy_search *search);

typedef struct {
    int32_t image;
    double temperature;
    const wf_real *latent; /* may be NULL */
    bool recall, remember;
    double best_length; /* set by the attempt */
} wf_attempt;

/* The next in turn, with neither latent nor memory. */
wf_attempt wf_next_attempt(const wf_policy_search *search);

/* One rollout from each start. It is counted, but not yet spent from the budget. Fails where the
 * budget ran out on the way. */
bool wf_make_attempt(wf_policy_search *search, wf_attempt *attempt);

/* Each attempt and start has its own random stream, so it changes nothing which squad runs it. */
void wf_order_rollout(const wf_policy_search *search, wf_squad *squad, int32_t index,
                      int64_t attempt, int32_t start);

/* Counts some of a squad's rollouts, and lowers `*least` and the best length by them. Returns the
 * one whose path the caller must read as the best, or -1. */
int32_t wf_tally_rollouts(wf_policy_search *search, const wf_squad *squad, int32_t first,
                          int32_t count, double *least);

/* Counts the finished rollouts of each crew, and keeps the best. Returns its length, or NAN where a
 * crew was cut short. */
double wf_gather_rollouts(wf_policy_search *search);

/* Of the last attempt's rollouts. */
double wf_mean_length(const wf_policy_search *search);

#endif
