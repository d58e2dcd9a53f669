/* Plans as CSV: the user's own rows in visiting order, with the plan's columns added. */
#include "io/csv_writer.h"
#include "io/formats.h"
#include "io/headings.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    wf_csv_writer csv;
    const wf_problem *problem;
    int32_t kept; /* columns of the sheet */
    bool shown[WF_ADDED_COUNT];
    int32_t last; /* of those */
} sheet_writer;

/* Reads with the input's separator, which is ours too unless it was blanks. */
static void put_own_row(sheet_writer *sheet, uint32_t offset) {
    const wf_sheet *source = &sheet->problem->sheet;
    const char *at = source->text + offset;
    for (int32_t column = 0; column < sheet->kept; column++) {
        wf_cell cell;
        at = wf_read_cell(at, source->separator, &cell);
        at += !wf_ends_line(*at);
        wf_put_cell(&sheet->csv, cell, false);
    }
}

static void put_headings(sheet_writer *sheet) {
    const wf_problem *problem = sheet->problem;
    const wf_sheet *source = &problem->sheet;
    wf_csv headings = {.separator = source->separator};
    if (source->text) {
        if (!wf_csv_seek(&headings, source->text + source->header))
            sheet->csv.out->failure = ENOMEM;
        /* A sheet that is itself a plan gets new columns in place of its old ones. */
        int32_t first_added = wf_first_added_column(&headings);
        sheet->kept = first_added < 0 ? headings.count : first_added;
        wf_put(sheet->csv.out, source->byte_order_mark ? "\xef\xbb\xbf" : "");
        put_own_row(sheet, source->header);
    } else {
        wf_put(sheet->csv.out, problem->ids_repeat ? "name," : "id,");
        if (problem->coordinates)
            wf_put(sheet->csv.out, problem->latlon            ? "lat,lon,"
                                   : problem->dimensions == 3 ? "x,y,z,"
                                                              : "x,y,");
    }
    for (int32_t added = 0; added <= sheet->last; added++) {
        const char *heading = wf_added_heading((wf_added)added);
        bool taken = false;
        for (int32_t column = 0; column < sheet->kept; column++)
            taken |= wf_cells_match(wf_csv_cell(&headings, column), wf_cell_of(heading));
        if (sheet->shown[added])
            wf_print(sheet->csv.out, "%s%s%c", taken ? WF_ADDED_PREFIX : "", heading,
                     added < sheet->last ? sheet->csv.separator : '\n');
    }
    free(headings.cells);
}

static void put_stop(sheet_writer *sheet, int32_t stop) {
    const wf_problem *problem = sheet->problem;
    if (problem->sheet.text) {
        put_own_row(sheet, problem->sheet.rows[stop]);
        return;
    }
    wf_id_buffer buffer;
    wf_put_cell(&sheet->csv, wf_cell_of(wf_problem_id(problem, stop, &buffer)), false);
    for (int32_t axis = 0; problem->coordinates && axis < problem->dimensions; axis++)
        wf_put_figure(&sheet->csv, wf_format_number(wf_position(problem, stop)[axis], WF_EXACT),
                      false);
}

static wf_digits time_figure(const wf_problem *problem, double time) {
    if (!wf_knows_travel_times(problem))
        return (wf_digits){0};
    return problem->fleet.clock ? wf_format_clock(time, false)
                                : wf_format_number(time, WF_SUM_DIGITS);
}

static wf_digits added_figure(const wf_drive *drive, int32_t route, wf_added added) {
    wf_sum total = drive->cost;
    switch (added) {
    case WF_ADDED_ROUTE:
        return wf_format_integer(route + 1);
    case WF_ADDED_POSITION:
        return wf_format_integer(drive->position + 1);
    case WF_ADDED_LEG:
        return wf_format_number(drive->onward, WF_SUM_DIGITS);
    case WF_ADDED_TOTAL:
        return wf_format_number(wf_sum_add(&total, drive->onward), WF_SUM_DIGITS);
    case WF_ADDED_LOAD:
        return wf_format_number(drive->visit.load, WF_SUM_DIGITS);
    case WF_ADDED_ARRIVAL:
        return time_figure(drive->problem, drive->visit.arrival);
    case WF_ADDED_START:
        return time_figure(drive->problem, drive->visit.start);
    default:
        return wf_format_integer(drive->stop + 1);
    }
}

static void choose_columns(sheet_writer *sheet) {
    const wf_problem *problem = sheet->problem;
    bool vehicles = wf_has_vehicles(&problem->fleet);
    for (int32_t added = 0; added < WF_ADDED_LOAD; added++)
        sheet->shown[added] = true;
    sheet->shown[WF_ADDED_LOAD] = vehicles;
    sheet->shown[WF_ADDED_ARRIVAL] = vehicles || wf_has_times(problem);
    sheet->shown[WF_ADDED_START] = problem->fleet.earliest != NULL;
    /* Where nothing else tells the stops apart: orders at one place may differ in their loads. */
    sheet->shown[WF_ADDED_INPUT_ROW] =
        (problem->matrix || vehicles) &&
        (problem->ids_repeat || (problem->sheet.text && !wf_has_labels(problem)));
    for (int32_t added = 0; added < WF_ADDED_COUNT; added++)
        sheet->last = sheet->shown[added] ? added : sheet->last;
}

void wf_write_csv(wf_writer *out, const void *subject) {
    const wf_result *result = subject;
    const wf_sheet *source = &result->problem->sheet;
    char separator = (char)(source->text && source->separator != ' ' ? source->separator : ',');
    sheet_writer sheet = {.csv = {out, separator, source->decimal_comma},
                          .problem = result->problem};
    choose_columns(&sheet);
    put_headings(&sheet);
    for (int32_t route = 0; route < result->plan->route_count; route++) {
        wf_drive drive = wf_drive_route(result->problem, result->plan, route);
        while (wf_drive_on(&drive) && !wf_is_back(&drive)) {
            put_stop(&sheet,
                     wf_stop_at(result, result->plan->route_starts[route] + drive.position));
            for (int32_t added = 0; added <= sheet.last; added++)
                if (sheet.shown[added])
                    wf_put_figure(&sheet.csv, added_figure(&drive, route, (wf_added)added),
                                  added == sheet.last);
        }
    }
}
