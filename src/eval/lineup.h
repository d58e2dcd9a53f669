/* A comparison's entrants, with each policy once for each number of starts and limit on attempts.
 */
#ifndef WF_EVAL_LINEUP_H
#define WF_EVAL_LINEUP_H

#include "base/arena.h"
#include "policy/default_model.h"

enum { WF_NO_RUNNER = -1 };

typedef struct {
    const wf_entrant *entrant;
    const char *name, *family; /* its family is the runners that differ only in attempts */
    wf_options options;
    int64_t parameters; /* of its model; 0 without one, or where the instances need several */
    int32_t baseline;   /* the runner that its differences are from */
} wf_runner;

typedef struct {
    wf_runner *runners;
    int32_t count, reference;
    wf_model_cache shipped;
    wf_arena arena;
} wf_lineup;

/* Free it whatever the outcome. */
wf_status wf_line_up(wf_lineup *lineup, const wf_comparison *asked, wf_error *error);

void wf_lineup_free(wf_lineup *lineup);

#endif
