/* What the readers and writers of matchings share. */
#ifndef WF_IO_MATCHING_FILES_H
#define WF_IO_MATCHING_FILES_H

#include "io/text.h"
#include "io/writer.h"
#include "model/costs.h"
#include "model/label_index.h"

/* The subject of each writer: a matching that has passed the checker, with `row_of` filled in. */
typedef struct {
    const wf_costs *costs;
    const wf_matching *matching;
    wf_verdict verdict;
} wf_assignment;

wf_write_fn wf_write_matching_report, wf_write_matching_line, wf_write_matching_json,
    wf_write_matching_csv;

static inline const int32_t *wf_partners(const wf_matching *matching, wf_side side) {
    return side == WF_ROWS ? matching->column_of : matching->row_of;
}

/* Says ahead of a solve whether a format can hold a matching. */
wf_status wf_format_holds_matching(wf_format format, wf_error *error);

/* A matching as it is read. */
typedef struct {
    const wf_text *text;
    const wf_costs *costs;
    wf_matching *matching; /* its cost is the one stated, or NAN */
    wf_label_index indexes[2];
} wf_pairing;

/* Finds a row or column by its id. `at` is the place in the text, or NULL, here and below. */
wf_status wf_find_id(const wf_pairing *pairing, wf_side side, const char *id, const char *at,
                     int32_t *index);

/* Adds a pair. Its cost is the one stated, or NAN. */
wf_status wf_add_pair(wf_pairing *pairing, wf_pair pair, const char *at);

wf_status wf_read_matching_json(wf_pairing *pairing);
wf_status wf_read_matching_csv(wf_pairing *pairing);

typedef enum {
    WF_HOLDS_ROUTES,
    WF_HOLDS_MATCHING,
    WF_HOLDS_PAIRS /* bare pairs of ids, which could be either */
} wf_plan_kind;

/* What a plan's text holds, by its look alone. */
wf_status wf_kind_of_plan(const wf_text *text, wf_plan_kind *kind);
wf_status wf_kind_of_json(const wf_text *text, wf_plan_kind *kind);
wf_status wf_kind_of_csv(const wf_text *text, wf_plan_kind *kind);

#endif
