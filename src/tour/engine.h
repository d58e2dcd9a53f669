/* The tour engine: decides which stage runs when. */
#ifndef WF_TOUR_ENGINE_H
#define WF_TOUR_ENGINE_H

#include "tour/intensify.h"
#include "tour/start.h"

/* A search, which may pause between its rounds. It lives in the job's arena, and must not move. */
typedef struct {
    wf_job *job;
    wf_candidates candidates; /* without a `graph` while the work goes by regions */
    wf_neighbours neighbours; /* for that work, */
    wf_cost *penalties;       /* and what it found */
    wf_rounds rounds;
    double kicks_per_node; /* in the next pass over the regions */
} wf_search;

/* All of these leave a whole tour in the job, however early the budget ends, and fail only for want
 * of memory. */
bool wf_build_tour(wf_job *job, wf_initial initial);

/* The first tour and its descents. */
bool wf_begin_search(wf_search *search, wf_job *job, wf_initial initial);

/* Goes on for at most so many rounds: until the job is over or, in an open-ended run, until
 * progress stalls. */
bool wf_search_on(wf_search *search, int32_t rounds);
enum { WF_ALL_ROUNDS = INT32_MAX };

#endif
