/* Choosing a matching's writer. */
#include "io/matching_files.h"

#include <stdlib.h>

static wf_write_fn *const WRITERS[] = {[WF_FORMAT_REPORT] = wf_write_matching_report,
                                       [WF_FORMAT_JSON_LINE] = wf_write_matching_line,
                                       [WF_FORMAT_JSON] = wf_write_matching_json,
                                       [WF_FORMAT_CSV] = wf_write_matching_csv};

wf_status wf_format_holds_matching(wf_format format, wf_error *error) {
    if ((unsigned)format < WF_COUNT(WRITERS))
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT, "a matching is written as .csv, .json or .txt");
}

wf_status wf_matching_write(const wf_costs *costs, const wf_matching *matching, wf_format format,
                            wf_output *output, wf_error *error) {
    /* As in the checker, only `column_of` counts, so a caller's own matching needs no more. */
    wf_matching whole = *matching;
    wf_assignment result = {.costs = costs, .matching = &whole};
    WF_TRY(wf_format_holds_matching(format, error));
    WF_TRY(wf_check_matching(costs, matching, &result.verdict, error));
    whole.row_of = malloc(((size_t)whole.columns + 1) * sizeof *whole.row_of);
    if (!whole.row_of)
        return wf_out_of_memory(error);
    memset(whole.row_of, WF_UNMATCHED, (size_t)whole.columns * sizeof *whole.row_of);
    for (int32_t row = 0; row < whole.rows; row++)
        if (whole.column_of[row] != WF_UNMATCHED)
            whole.row_of[whole.column_of[row]] = row;
    wf_status status = wf_write_output(output, WRITERS[format], &result, error);
    free(whole.row_of);
    return status;
}
