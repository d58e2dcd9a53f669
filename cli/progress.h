/* The progress line and Ctrl-C. */
#ifndef WF_CLI_PROGRESS_H
#define WF_CLI_PROGRESS_H

#include "wayfare.h"

typedef struct {
    const char *unit;
    int32_t instances; /* where those are counted, and no plan is shown */
    bool on_terminal, drawn;
    double next_drawing;
} progress_line;

/* From now on Ctrl-C ends the search, not the process. */
progress_line begin_progress(const wf_problem *problem);
progress_line begin_counting(int32_t instances);

/* From now on SIGTERM counts as Ctrl-C too. */
progress_line begin_training(void);

/* These take a progress_line as `user`. */
wf_progress_fn show_progress;
wf_training_fn show_training;

void end_progress(const progress_line *line);

bool was_interrupted(void);

#endif
