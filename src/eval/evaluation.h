/* The results of a comparison, and their statistics. */
#ifndef WF_EVAL_EVALUATION_H
#define WF_EVAL_EVALUATION_H

#include "eval/history.h"
#include "eval/lineup.h"

typedef struct {
    wf_evaluation result;      /* first, so that the caller's pointer leads back here */
    wf_eval_outcome *outcomes; /* method by method */
    bool *finished;            /* of each instance: whether every method had its turn */
    wf_arena arena;
    wf_history *histories;  /* beside the outcomes; NULL without a trace */
    wf_trace_point *traces; /* room for each method's */
} wf_evaluation_store;

/* Without any outcome yet; NULL without memory. */
wf_evaluation_store *wf_evaluation_create(const wf_comparison *comparison, const wf_lineup *lineup);

static inline wf_eval_outcome *wf_outcome_of(const wf_evaluation_store *store, int32_t method,
                                             int32_t instance) {
    return store->outcomes + (size_t)method * (size_t)store->result.set.count + (size_t)instance;
}

/* Drops the instances that were not finished, and derives the references and means. */
void wf_score_evaluation(wf_evaluation_store *store, const wf_lineup *lineup);

#endif
