#include "io/align.h"

#include "io/csv_table.h"
#include "io/index.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int32_t paired;
    int32_t first_unpaired;
} pairing;

/* Finds each stop's row by its id or by its name. Two orders at one place may share a row. */
static pairing pair_by(const wf_problem *stops, const wf_index *labels, wf_key key, int32_t *rows) {
    wf_id_buffer buffer;
    bool in_order = stops->count == labels->problem->count;
    pairing found = {0, WF_NO_STOP};
    for (int32_t stop = 0; stop < stops->count; stop++) {
        const char *text =
            key == WF_BY_NAME ? wf_label(&stops->names, stop) : wf_problem_id(stops, stop, &buffer);
        in_order &= strcmp(text, wf_label(&labels->problem->names, stop)) == 0;
        rows[stop] = wf_index_find_id(labels, text);
        if (rows[stop] != WF_NO_STOP && labels->next[rows[stop]] == WF_NO_STOP)
            found.paired++;
        else if (found.first_unpaired == WF_NO_STOP)
            found.first_unpaired = stop;
    }
    /* Repeated labels are no trouble where both files list them in the same order. */
    for (int32_t stop = 0; in_order && stop < stops->count; stop++)
        rows[stop] = stop;
    return in_order ? (pairing){stops->count, WF_NO_STOP} : found;
}

/* Leaves `paired` false where the labels say nothing, and only order can align the two. */
static wf_status pair_by_labels(const wf_problem *stops, const wf_problem *costs, int32_t *rows,
                                bool *paired, wf_error *error) {
    bool counting = wf_labels_count_up(&costs->names);
    if (!costs->names.count || (counting && !wf_has_labels(stops)))
        return WF_OK;
    wf_index labels;
    WF_TRY(wf_index_build(&labels, costs, WF_BY_NAME, error));
    pairing best = pair_by(stops, &labels, WF_BY_ID, rows);
    if (best.paired < stops->count) {
        pairing by_name = pair_by(stops, &labels, WF_BY_NAME, rows);
        best = by_name.paired > best.paired ? by_name : best;
    }
    wf_index_free(&labels);
    *paired = best.paired == stops->count;
    bool both_count = counting && stops->ids.count && wf_labels_count_up(&stops->ids);
    if (*paired || both_count || (best.paired == 0 && (counting || !wf_has_labels(stops))))
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT,
                   "%s needs exactly one row and column here, labelled with its id or name",
                   wf_name_stop(stops, best.first_unpaired).text);
}

static wf_status pair_rows(const wf_problem *stops, const wf_problem *costs, int32_t *rows,
                           wf_error *error) {
    bool paired = false;
    WF_TRY(pair_by_labels(stops, costs, rows, &paired, error));
    if (paired)
        return WF_OK;
    if (stops->count != costs->count)
        return wf_fail(error, WF_ERR_INPUT,
                       "the matrix is for %d stops but the sheet has %d; make them the same, or "
                       "label the matrix with the stops' ids",
                       costs->count, stops->count);
    for (int32_t stop = 0; stop < stops->count; stop++)
        rows[stop] = stop;
    return WF_OK;
}

static wf_status arrange(const wf_problem *stops, wf_problem *costs, int32_t *rows, double **out,
                         wf_error *error) {
    WF_TRY(pair_rows(stops, costs, rows, error));
    size_t count = (size_t)stops->count;
    bool same = stops->count == costs->count;
    for (int32_t stop = 0; stop < stops->count; stop++)
        same &= rows[stop] == stop;
    double *matrix = same ? costs->matrix : calloc(count * count, sizeof *matrix);
    if (!matrix)
        return wf_out_of_memory(error);
    if (same)
        costs->matrix = NULL;
    for (size_t from = 0; !same && from < count; from++)
        for (size_t to = 0; to < count; to++)
            matrix[from * count + to] = costs->matrix[rows[from] * costs->count + rows[to]];
    *out = matrix;
    return WF_OK;
}

static wf_status align(const wf_problem *stops, wf_problem *costs, double **out, wf_error *error) {
    if (!costs->matrix)
        return wf_fail(error, WF_ERR_INPUT, "this file holds coordinates, not a matrix of costs");
    if (costs->fixed_count)
        return wf_fail(error, WF_ERR_INPUT,
                       "its fixed edges are not supported beside a sheet; solve it by itself");
    WF_TRY(wf_check_size(stops->count, true, error));
    int32_t *rows = calloc((size_t)stops->count, sizeof *rows);
    wf_status status = rows ? arrange(stops, costs, rows, out, error) : wf_out_of_memory(error);
    free(rows);
    return status;
}

wf_status wf_align_matrix(wf_problem *stops, wf_problem *costs, wf_error *error) {
    double *matrix = NULL;
    WF_TRY(align(stops, costs, &matrix, error));
    wf_problem_adopt_matrix(stops, matrix);
    return WF_OK;
}

static wf_status refuse_negative(const wf_problem *times, wf_error *error) {
    int32_t leg = 0;
    while (times->matrix[leg] >= 0)
        leg++;
    return wf_fail(error, WF_ERR_INPUT,
                   "the time from %s to %s is negative; correct it, or leave the cell empty to "
                   "forbid the leg",
                   wf_name_stop(times, leg / times->count).text,
                   wf_name_stop(times, leg % times->count).text);
}

wf_status wf_align_durations(wf_problem *stops, wf_problem *times, wf_error *error) {
    double *matrix = NULL;
    if (times->negative_costs)
        return refuse_negative(times, error);
    WF_TRY(align(stops, times, &matrix, error));
    stops->fleet.clock |= times->fleet.clock;
    if (stops->coordinates || stops->matrix) {
        wf_problem_adopt_durations(stops, matrix);
        return WF_OK;
    }
    wf_problem_adopt_matrix(stops, matrix);
    return wf_problem_set_durations(stops, matrix, error);
}
