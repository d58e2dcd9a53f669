/* Reading a plan from a sheet: its rows in their order, gathered by route. */
#include "io/csv_stops.h"
#include "io/matcher.h"

#include <stdlib.h>

typedef struct {
    wf_matcher *matcher;
    const wf_problem *rows;
    wf_csv csv;
    int32_t row_column, route_column; /* or -1 */
} reader;

static const char *text_of_row(const reader *in, int32_t row) {
    return in->matcher->text->bytes + in->rows->sheet.rows[row];
}

static wf_status match_row(reader *in, int32_t row) {
    wf_mention mention = {.id = wf_stop_label(in->rows, row),
                          .placed = in->rows->coordinates != NULL,
                          .at = text_of_row(in, row)};
    if (mention.placed)
        memcpy(mention.position, wf_position(in->rows, row), sizeof mention.position);
    if (in->row_column >= 0 && wf_csv_seek(&in->csv, mention.at))
        mention.row = strtoll(wf_csv_cell(&in->csv, in->row_column).text, NULL, 10);
    return wf_match_stop(in->matcher, &mention);
}

static wf_status match_groups(reader *in, const wf_index *routes) {
    for (int32_t first = 0; first < in->rows->count; first++) {
        if (wf_index_find_id(routes, wf_label(&routes->problem->names, first)) != first)
            continue;
        WF_TRY(wf_match_new_route(in->matcher));
        for (int32_t row = first; row != WF_NO_STOP; row = routes->next[row])
            WF_TRY(match_row(in, row));
    }
    return WF_OK;
}

/* A dispatcher moves an order by changing its route cell, so a route's rows may lie apart. */
static wf_status match_routes(reader *in) {
    wf_error *error = in->matcher->text->error;
    wf_problem cells = {.count = in->rows->count};
    wf_index routes = {0};
    bool listed = true;
    for (int32_t row = 0; listed && row < cells.count; row++)
        listed = wf_csv_seek(&in->csv, text_of_row(in, row)) &&
                 wf_labels_add_cell(&cells.names, wf_csv_cell(&in->csv, in->route_column));
    wf_status status =
        listed ? wf_index_build(&routes, &cells, WF_BY_NAME, error) : wf_out_of_memory(error);
    if (status == WF_OK)
        status = match_groups(in, &routes);
    wf_index_free(&routes);
    wf_labels_free(&cells.names);
    return status;
}

static wf_status match_rows(reader *in, const wf_headings *headings) {
    wf_csv_seek(&in->csv, headings->row);
    int32_t added = wf_first_added_column(&in->csv);
    in->row_column = headings->columns[WF_COLUMN_INPUT_ROW];
    in->route_column = added >= 0 ? added + WF_ADDED_ROUTE : headings->columns[WF_COLUMN_ROUTE];
    if (in->route_column >= 0 && in->matcher->depot != WF_NO_STOP)
        return match_routes(in);
    for (int32_t row = 0; row < in->rows->count; row++)
        WF_TRY(match_row(in, row));
    return WF_OK;
}

/* In a bare list of ids, ID may be Idaho and no heading at all. */
static wf_status is_heading(wf_matcher *matcher, const wf_headings *headings, bool *heading) {
    *heading = headings->row != NULL;
    if (!headings->row || headings->has_coordinates)
        return WF_OK;
    wf_csv csv = {.at = headings->row, .separator = headings->separator};
    int32_t id = headings->columns[WF_COLUMN_ID];
    bool known = false;
    wf_csv_next(&csv);
    wf_excerpt word =
        wf_cell_excerpt(wf_csv_cell(&csv, id < 0 ? headings->columns[WF_COLUMN_NAME] : id));
    wf_status status = wf_matcher_knows(matcher, word.text, &known);
    *heading = !known || wf_first_added_column(&csv) >= 0;
    return wf_csv_close(&csv, matcher->text, status);
}

wf_status wf_read_csv_plan(wf_matcher *matcher, bool *found) {
    wf_headings headings;
    WF_TRY(wf_find_headings(matcher->text, &headings));
    WF_TRY(is_heading(matcher, &headings, found));
    if (!*found)
        return WF_OK;
    wf_problem *rows = wf_problem_create();
    if (!rows)
        return wf_out_of_memory(matcher->text->error);
    reader in = {.matcher = matcher, .rows = rows, .csv = {.separator = headings.separator}};
    wf_status status = wf_read_stops(matcher->text, &headings, WF_SHEET_PLAN, rows);
    if (status == WF_OK)
        status = match_rows(&in, &headings);
    wf_problem_free(rows);
    return wf_csv_close(&in.csv, matcher->text, status);
}
