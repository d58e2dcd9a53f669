/* The forms in which a comparison of methods is written. */
#ifndef WF_IO_EVALUATION_FILES_H
#define WF_IO_EVALUATION_FILES_H

#include "io/formats.h"

wf_write_fn wf_write_evaluation_report, wf_write_evaluation_json, wf_write_evaluation_svg;

wf_status wf_format_holds_evaluation(wf_format format, wf_error *error);

static inline bool wf_is_against_optimum(const wf_evaluation *evaluation) {
    return evaluation->proven > 0 && evaluation->proven == evaluation->answered;
}

/* Writes line charts, where there are traces, or several sizes, limits or models; else nothing. */
bool wf_put_evaluation_charts(wf_writer *out, const wf_evaluation *evaluation);

/* Of its own size, or of `all` from there on. */
wf_phrase wf_describe_test_set(const wf_evaluation *evaluation, bool all);
wf_phrase wf_describe_reference(const wf_evaluation *evaluation);

/* Such as 1.25%, and 4.1 ms; a dash for NAN. */
wf_phrase wf_describe_share(double share);
wf_phrase wf_describe_seconds(double seconds);

#endif
