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

/* Takes a progress_line as `user`. */
wf_progress_fn show_progress;

void end_progress(const progress_line *line);

bool was_interrupted(void);

#endif
