/* Means and their standard errors. */
#ifndef WF_EVAL_SAMPLE_H
#define WF_EVAL_SAMPLE_H

#include "wayfare.h"

#include <math.h>

/* A running mean and sum of squared deviations (Welford 1962). */
typedef struct {
    int32_t count;
    double mean, squares;
} wf_sample;

/* Passes over NAN. */
static inline void wf_observe(wf_sample *self, double value) {
    if (isnan(value))
        return;
    double deviation = value - self->mean;
    self->mean += deviation / ++self->count;
    self->squares += deviation * (value - self->mean);
}

static inline wf_estimate wf_estimate_of(wf_sample self) {
    return (wf_estimate){self.count > 0 ? self.mean : NAN,
                         self.count > 1 ? sqrt(self.squares / (self.count - 1) / self.count) : NAN};
}

#endif
