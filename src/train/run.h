/* A training run, and its parts. */
#ifndef WF_TRAIN_RUN_H
#define WF_TRAIN_RUN_H

#include "train/configuration.h"
#include "train/corpus.h"

/* A row of the learning curve. All are doubles, so that a checkpoint holds them as a matrix. */
typedef struct {
    double stage, step; /* from 1 */
    double instances, seconds;
    double loss, gap;
} wf_measurement;

/* A thread's share of each batch. */
typedef struct {
    wf_workspace workspace;
    wf_real *gradient;
    double loss;
    bool failed;
} wf_shard;

/* The weights and the optimiser's state where the back end works on them: a device's copies, or on
 * the host's own processor the run's own. */
typedef struct {
    wf_model model;
    wf_real *means, *squares;
    wf_real *norms;   /* room for the square of each tensor's gradient */
    wf_real *staging; /* on the host, for a device's gradient on its way to other ranks */
    wf_workspace memory;
} wf_resident;

typedef struct {
    wf_configuration configuration;
    wf_training training;
    wf_backend backend;
    wf_ranks ranks;
    wf_team *team;
    wf_shelf shelf;
    wf_corpus held_out;

    /* What a checkpoint holds. */
    wf_model *model;
    wf_real *means, *squares; /* the optimiser's, which each stage begins afresh */
    int32_t stage;
    int64_t step; /* of that stage, which has not begun while this is 0 */
    double instances, seconds;
    double loss_sum, loss_count; /* since the last measurement */
    wf_measurement *history;
    size_t history_count, history_room;

    /* The stage's own. */
    wf_corpus corpora[WF_MOST_SIZES]; /* one for each size that it lists */
    wf_resident resident;
    wf_shard shards[WF_MAX_THREADS];
    int32_t shard_count;
    wf_training_progress progress;
    bool cancelled;
} wf_run;

static inline const wf_stage *wf_stage_of(const wf_run *run) {
    return &run->configuration.stages[run->stage];
}

/* Zeros, laid out as the model's weights, for free(); NULL without memory. */
wf_real *wf_new_block(const wf_model *model);

/* Gives the back end what a stage works on, and frees it again. */
wf_status wf_move_in(wf_run *run, wf_error *error);
void wf_move_out(wf_run *run);

/* Brings the run's weights and the optimiser's state up to date with a device's. */
wf_status wf_bring_home(wf_run *run, wf_error *error);

/* As wf_sum_parts for the first shard's gradient, and wf_share for the resident weights. */
wf_status wf_sum_gradient(wf_run *run, const wf_parts *parts, wf_error *error);
wf_status wf_share_weights(wf_run *run, const wf_parts *parts, wf_error *error);

/* One batch, and one update of the weights. */
wf_status wf_take_step(wf_run *run, wf_error *error);

/* A rank updates only its own part of the weights, and so holds only that part of the optimiser's
 * state until this is called. */
wf_status wf_share_optimiser(wf_run *run, wf_error *error);

/* The mean gap to the classical solver on the held-out instances, by the stage's own search. */
wf_status wf_measure_gap(wf_run *run, double *gap, wf_error *error);

/* Writes the checkpoint, then the model and the learning curve. */
wf_status wf_save_run(wf_run *run, wf_error *error);

/* Takes up the folder's checkpoint. The model stays NULL where there is none. */
wf_status wf_resume_run(wf_run *run, wf_error *error);

/* As curve.csv and curve.svg in the run's folder. */
wf_status wf_write_curve(const wf_run *run, wf_error *error);

#endif
