#include "solve/crowding.h"

#include "base/status.h"

#include <math.h>

#define PROVEN "no matching exists (proven): "

typedef struct {
    char text[200];
} name_list;

/* "'Ann', 'Bo' and 7 more", in the order of the input. */
static name_list list_names(const wf_costs *costs, wf_side side, const bool *member,
                            int32_t count) {
    name_list list = {""};
    const char *quote = costs->labels[side].count > 0 ? "'" : "";
    size_t length = 0;
    int32_t named = 0;
    for (int32_t i = 0; named < count && named < 12 && length < 60; i++) {
        if (!member[i])
            continue;
        wf_id_buffer buffer;
        named++;
        const char *joint = named == 1 ? "" : named == count ? " and " : ", ";
        length += (size_t)snprintf(
            list.text + length, sizeof list.text - length, "%s%s%s%s", joint, quote,
            wf_label_excerpt(wf_costs_id(costs, side, i, &buffer)).text, quote);
    }
    if (named < count)
        snprintf(list.text + length, sizeof list.text - length, " and %d more", count - named);
    return list;
}

static wf_status describe(const wf_costs *costs, const wf_view *view, const bool *rows,
                          const bool *columns, int32_t count, wf_error *error) {
    const char *own = wf_side_word(view->rows);
    const char *other = wf_side_word(view->columns);
    const char *remedy = "allow more pairs, or give a threshold to make matching optional";
    name_list crowd = list_names(costs, view->rows, rows, count);
    if (count == 1)
        return wf_fail(error, WF_ERR_INFEASIBLE, PROVEN "every %s is forbidden to %s %s; %s", other,
                       own, crowd.text, remedy);
    /* Where all but one are in the set, that one is the news. */
    char hint[128] = "";
    for (int32_t i = 0; count == view->table.columns && i < count; i++)
        if (!columns[i])
            snprintf(hint, sizeof hint, ", as none may take %s",
                     wf_name_side(costs, view->columns, i).text);
    return wf_fail(error, WF_ERR_INFEASIBLE,
                   PROVEN "%d %ss (%s) compete for only %d %s%s (%s)%s; %s", count, own, crowd.text,
                   count - 1, other, count > 2 ? "s" : "",
                   list_names(costs, view->columns, columns, count - 1).text, hint, remedy);
}

/* Every column that these rows may take is held by one of them (Hall's condition). */
wf_status wf_name_crowd(const wf_costs *costs, const wf_view *view, const wf_solution *solution,
                        wf_arena *scratch, wf_error *error) {
    const wf_table *table = &view->table;
    int32_t *queue = WF_NEW(scratch, int32_t, table->rows);
    bool *rows = WF_ZEROED(scratch, bool, table->rows);
    bool *columns = WF_ZEROED(scratch, bool, table->columns);
    if (scratch->failed)
        return wf_out_of_memory(error);
    int32_t count = 0;
    queue[count++] = solution->stuck;
    for (int32_t next = 0; next < count; next++) {
        rows[queue[next]] = true;
        wf_row row = wf_table_row(table, queue[next]);
        for (int32_t i = 0; i < row.count; i++) {
            int32_t column = row.columns ? row.columns[i] : i;
            if (row.costs[i] == INFINITY || columns[column])
                continue;
            if (solution->row_of[column] == WF_UNMATCHED)
                return wf_fail(error, WF_ERR_INTERNAL, "the solver gave up on a path that exists");
            columns[column] = true;
            queue[count++] = solution->row_of[column];
        }
    }
    return describe(costs, view, rows, columns, count, error);
}
