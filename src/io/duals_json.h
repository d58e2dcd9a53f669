/* The members that stored duals and stored matchings have in common. */
#ifndef WF_IO_DUALS_JSON_H
#define WF_IO_DUALS_JSON_H

#include "io/json.h"
#include "model/duals.h"

/* "row_duals" or "col_duals", after a comma; null for no `values`. */
void wf_put_json_duals(wf_writer *out, wf_side side, const double *values, int32_t count);

/* "row_ids" or "col_ids", after a comma; null for no labels. */
void wf_put_json_labels(wf_writer *out, wf_side side, const wf_labels *labels);

/* Fills an empty side from those members. Its values stay NULL where there are none. */
wf_status wf_read_json_duals(const struct json_t *root, wf_side side, wf_dual_side *duals,
                             wf_error *error);

#endif
