/* The losses. Each is −Σ weight × log probability over some rollouts, and they differ in which
 * rollouts those are and how they are weighed. */
#ifndef WF_TRAIN_LOSSES_H
#define WF_TRAIN_LOSSES_H

#include "policy/squad.h"
#include "solve/answers.h"
#include "train/configuration.h"

/* One pass over some instances of one size. */
typedef struct {
    const wf_stage *stage;
    const wf_model *model;
    wf_real *gradient; /* gains the sum over the instances */
    wf_workspace *workspace;
    wf_instances instances;
    const int16_t *const *labels; /* for imitation */
    const wf_answer *answers;     /* for the supervised loss, which needs no costs */
    wf_random random;
    /* Gains a figure for each instance: the cross-entropy of a move for imitation and of an answer
     * for the supervised loss, the mean length for POMO and the critic, and the mean of the starts'
     * best lengths for the other two. */
    double loss;
} wf_lesson;

/* Fails only for want of memory. */
bool wf_take_lesson(wf_lesson *lesson);

/* Its part for the supervised loss, which has answers in place of rollouts. */
bool wf_supervise(wf_lesson *lesson);

#endif
