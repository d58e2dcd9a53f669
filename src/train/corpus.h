/* The instances that a run learns from or is measured on, and the classical solver's labels. */
#ifndef WF_TRAIN_CORPUS_H
#define WF_TRAIN_CORPUS_H

#include "base/parallel.h"
#include "policy/sketch.h"
#include "train/ranks.h"

/* A user's problems, in the order of their file names. */
typedef struct {
    wf_problem **problems;
    int32_t count;
} wf_shelf;

/* Free it whatever the outcome. */
wf_status wf_shelf_read(wf_shelf *shelf, const char *folder, bool vehicles, double capacity,
                        wf_error *error);
void wf_shelf_free(wf_shelf *shelf);

/* Tells one shelf from another. */
uint64_t wf_shelf_fingerprint(const wf_shelf *shelf);

/* Numbered instances: those of a shelf, or generated ones, which no evaluation's seed gives. */
typedef struct {
    wf_shelf shelf; /* borrowed; empty for generated ones */
    bool vehicles, held_out;
    int32_t stops;
    int32_t count;   /* that have labels or are to get them; 0 for an endless supply */
    int32_t longest; /* of a label */
    int16_t *labels; /* a closed path for each, and then -1 */
} wf_corpus;

/* `*made` is the caller's to free, and NULL for a shelf's problem. NULL without memory. */
const wf_problem *wf_corpus_problem(const wf_corpus *corpus, int64_t number, wf_problem **made);

static inline const int16_t *wf_label_of(const wf_corpus *corpus, int64_t number) {
    return corpus->labels + number * corpus->longest;
}

int32_t wf_label_size(const int16_t *label);

typedef struct {
    const char *folder; /* keeps the labels between runs */
    int64_t iterations;
    wf_ranks *ranks;
    wf_team *team;
    wf_status (*report)(void *context, int32_t done, int32_t total, wf_error *error);
    void *context;
    const bool *cancelled; /* which a report may set, on all ranks alike */
} wf_labelling_job;

/* Ends early, without failing, where the job is cancelled. */
wf_status wf_label_corpus(wf_corpus *corpus, const wf_labelling_job *job, wf_error *error);

#endif
