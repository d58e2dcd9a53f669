/* The forms in which predicted figures are written, and models' accuracy on them. */
#ifndef WF_IO_FIGURE_FILES_H
#define WF_IO_FIGURE_FILES_H

#include "io/formats.h"

typedef struct {
    const wf_problem *problem;
    const wf_prediction *prediction;
} wf_predicted;

wf_write_fn wf_write_prediction_svg;

/* "Convex hull of 30 points", and "Exactly right" or what it lacks. */
wf_phrase wf_describe_figure(const wf_predicted *subject);
wf_phrase wf_describe_verdict(const wf_prediction *prediction);

wf_status wf_format_holds_prediction(wf_format format, wf_error *error);

/* One model at one size. `count` is 0 where it cannot take that size. */
typedef struct {
    const char *model;
    int32_t stops, count;
    wf_estimate exact, coverage; /* the second is over the simple polygons, for hulls */
    double not_simple, seconds;  /* a share, and a mean */
} wf_accuracy;

/* Each model has a row for each size. */
typedef struct {
    wf_task task;
    int32_t beam;
    uint64_t seed;
    bool clustered;
    wf_accuracy *rows;
    int32_t model_count, size_count;
} wf_accuracy_table;

/* In the formats that wf_format_holds_prediction allows. */
wf_status wf_accuracy_write(const wf_accuracy_table *table, wf_format format, wf_output *output,
                            wf_error *error);

#endif
