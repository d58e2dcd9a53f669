/* How often a model gets a figure right. */
#ifndef WF_EVAL_ACCURACY_H
#define WF_EVAL_ACCURACY_H

#include "base/parallel.h"
#include "io/figure_files.h"

/* On a generated set, for options that have a model. Leaves `out`'s model as it is. */
wf_status wf_measure_accuracy(wf_task task, const wf_predict_options *options,
                              const wf_test_set *set, wf_team *team, wf_accuracy *out,
                              wf_error *error);

#endif
