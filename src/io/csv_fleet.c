#include "io/csv_fleet.h"

#include "base/number.h"
#include "io/cell_numbers.h"

#include <stdlib.h>

#define BLANKS "|-|\u2013|\u2014|"
#define OTHER_UNITS "H|HR|HRS|HOUR|HOURS|S|SEC|SECS|SECONDS|"

enum { DEMAND, EARLIEST, LATEST, SERVICE, FIELD_COUNT };

static const char *const NAMES[FIELD_COUNT] = {"demand", "earliest time", "latest time",
                                               "service time"};

typedef struct {
    int32_t column; /* or -1 */
    wf_numbers numbers;
    bool filled;
    wf_cell clock, bare, small, word; /* the first of each kind of cell; `small` may be an hour */
} field;

typedef struct {
    const wf_text *text;
    const wf_headings *headings;
    wf_problem *problem;
    wf_csv csv, top;
    char mark;
    wf_cell depot; /* the first that a row names or is marked as */
    field fields[FIELD_COUNT];
    double **values[FIELD_COUNT];
} reader;

static wf_excerpt heading_of(const reader *in, int32_t column) {
    return wf_cell_excerpt(wf_csv_cell(&in->top, column));
}

static void note_first(wf_cell *first, wf_cell cell) {
    *first = first->length ? *first : cell;
}

static wf_status refuse_cell(const reader *in, int32_t kind, int32_t stop, wf_cell cell) {
    bool dated = kind != DEMAND && wf_is_digit(*cell.text) && cell.length >= 8 &&
                 strchr("-/.", cell.text[strspn(cell.text, "0123456789")]);
    return wf_refuse(
        in->text, cell.text,
        "%s has the %s '%s'; write %s%s, or rename the column to carry it along unread",
        wf_name_stop(in->problem, stop).text, NAMES[kind], wf_cell_excerpt(cell).text,
        kind == DEMAND ? "a number from 0" : "HH:MM or a number from 0",
        dated ? ", with no date" : "");
}

static wf_status read_cell(reader *in, int32_t kind, int32_t stop, wf_cell cell) {
    field *own = &in->fields[kind];
    double *value = *in->values[kind] + stop;
    if (wf_cell_is(cell, BLANKS) || (kind == LATEST && wf_cell_is_infinite(cell)))
        return WF_OK;
    /* A column called service may say Express, and is then not about time. */
    if (kind == SERVICE && !wf_is_digit(*cell.text) && !wf_cell_is_number(cell) &&
        !wf_cell_is_clock(cell, value)) {
        note_first(&own->word, cell);
        return WF_OK;
    }
    own->filled = true;
    bool plain = wf_parse_number(cell.text, in->mark, value) == cell.text + cell.length;
    if (!plain && kind != DEMAND && wf_cell_is_clock(cell, value)) {
        note_first(&own->clock, cell);
        in->problem->fleet.clock = true;
        return WF_OK;
    }
    if (!plain && !wf_cell_is_number(cell))
        return refuse_cell(in, kind, stop, cell);
    own->numbers.mark = in->mark;
    WF_TRY(wf_read_number(&own->numbers, cell, 0, value));
    in->mark = own->numbers.mark;
    if (*value > 0)
        note_first(&own->bare, cell);
    if (*value > 0 && *value <= 24)
        note_first(&own->small, cell);
    return *value < 0 ? refuse_cell(in, kind, stop, cell) : WF_OK;
}

static wf_cell trimmed(const char *begin, const char *end) {
    while (begin < end && *begin == ' ')
        begin++;
    while (end > begin && end[-1] == ' ')
        end--;
    return (wf_cell){begin, (uint32_t)(end - begin), false};
}

/* Both ends in one cell: 08:00-12:00. */
static wf_status read_window(reader *in, int32_t stop, wf_cell cell) {
    static const char *const DASHES[] = {"-", "\u2013", "\u2014", " to "};
    if (wf_cell_is(cell, BLANKS))
        return WF_OK;
    const char *end = cell.text + cell.length;
    for (size_t i = 0; i < WF_COUNT(DASHES); i++) {
        size_t length = strlen(DASHES[i]);
        const char *dash = memmem(cell.text, cell.length, DASHES[i], length);
        if (!dash || memmem(dash + length, (size_t)(end - dash) - length, DASHES[i], length))
            continue;
        /* "1:00-3:00 PM" leaves its first half to the reader's good sense. */
        wf_cell halves[] = {trimmed(cell.text, dash), trimmed(dash + length, end)};
        if (halves[0].length && wf_upper(end[-1]) == 'M' &&
            wf_is_digit(halves[0].text[halves[0].length - 1]))
            break;
        WF_TRY(read_cell(in, EARLIEST, stop, halves[0]));
        return read_cell(in, LATEST, stop, halves[1]);
    }
    return wf_refuse(in->text, cell.text,
                     "%s has the time window '%s'; write one window, as in 08:00-12:00",
                     wf_name_stop(in->problem, stop).text, wf_cell_excerpt(cell).text);
}

/* Beside loads, times under another name were very likely meant to be kept to. */
static wf_status refuse_stray_hours(const reader *in, wf_column kind, int32_t instead) {
    int32_t column = in->headings->columns[kind];
    wf_cell cell = wf_csv_cell(&in->csv, column);
    const char *dash = memchr(cell.text, '-', cell.length);
    double minutes = 0;
    if (in->fields[instead].column >= 0 ||
        !wf_cell_is_clock(dash ? trimmed(cell.text, dash) : cell, &minutes))
        return WF_OK;
    return wf_refuse(in->text, in->top.row,
                     "the column '%s' holds times that the plan would not keep to; name it %s, or "
                     "name it notes to carry it along unread",
                     heading_of(in, column).text,
                     dash                ? "time window"
                     : instead == LATEST ? "latest"
                                         : "earliest");
}

/* A column called depot may mark the depots' rows, or name the depot of each order. */
static wf_status refuse_second_depot(reader *in) {
    int32_t column = in->headings->columns[WF_COLUMN_DEPOT];
    wf_cell cell = wf_csv_cell(&in->csv, column);
    if (wf_cell_is(cell, BLANKS "0|FALSE|NO|N|"))
        return WF_OK;
    if (in->depot.length &&
        (wf_cell_is(cell, "1|TRUE|YES|Y|X|") || !wf_cells_match(cell, in->depot)))
        return wf_refuse(
            in->text, cell.text,
            "the column '%s' shows a second depot, and Wayfare does not model several; "
            "make a sheet for each, or rename the column to carry it along unread",
            heading_of(in, column).text);
    in->depot = cell;
    return WF_OK;
}

static wf_status read_row(reader *in, int32_t stop) {
    const wf_fleet *fleet = &in->problem->fleet;
    int32_t window = in->headings->columns[WF_COLUMN_WINDOW];
    wf_error cause;
    for (int32_t kind = 0; kind < FIELD_COUNT; kind++)
        if (in->fields[kind].column >= 0 && in->fields[kind].column != window)
            WF_TRY(read_cell(in, kind, stop, wf_csv_cell(&in->csv, in->fields[kind].column)));
    WF_TRY(read_window(in, stop, wf_csv_cell(&in->csv, window)));
    if (fleet->demands || fleet->latest) {
        WF_TRY(refuse_second_depot(in));
        WF_TRY(refuse_stray_hours(in, WF_COLUMN_OPENS, EARLIEST));
        WF_TRY(refuse_stray_hours(in, WF_COLUMN_CLOSES, LATEST));
    }
    if (fleet->latest &&
        wf_check_window(in->problem, stop, fleet->earliest[stop], fleet->latest[stop], &cause))
        return wf_refuse(in->text, in->csv.row, "%s", cause.message);
    return WF_OK;
}

static bool is_in_other_unit(const reader *in, const field *own) {
    wf_cell heading = wf_csv_cell(&in->top, own->column);
    const char *end = heading.text + heading.length;
    end -= end[-1] == ')' || end[-1] == ']';
    const char *word = end;
    while (word > heading.text && wf_is_letter(word[-1]))
        word--;
    return wf_is_one_of(word, (size_t)(end - word), OTHER_UNITS) ||
           wf_is_one_of(own->numbers.unit, strlen(own->numbers.unit), OTHER_UNITS);
}

/* Where bare times are minutes, refuses those that were plainly meant as something else. */
static wf_status check_times(const reader *in, int32_t kind) {
    const field *own = &in->fields[kind];
    if (own->filled && own->word.length)
        return wf_refuse(in->text, own->word.text,
                         "'%s' is not a service time, as other cells of its column are; write "
                         "HH:MM or a number, or leave it empty",
                         wf_cell_excerpt(own->word).text);
    if (own->bare.length && (in->problem->latlon || in->problem->fleet.clock) &&
        is_in_other_unit(in, own))
        return wf_refuse(in->text, own->bare.text,
                         "'%s' under '%s' is not in minutes; write minutes or HH:MM",
                         wf_cell_excerpt(own->bare).text, heading_of(in, own->column).text);
    bool clocked = in->fields[EARLIEST].clock.length || in->fields[LATEST].clock.length;
    if (kind != SERVICE && own->small.length && clocked)
        return wf_refuse(in->text, own->small.text,
                         "the %s '%s' could be hours or minutes; write HH:MM, as other cells do",
                         NAMES[kind], wf_cell_excerpt(own->small).text);
    return WF_OK;
}

static wf_status refuse_pair(const reader *in, int32_t first, int32_t second, const char *name) {
    return wf_refuse(in->text, in->top.row,
                     "columns %d ('%s') and %d ('%s') could each be the %s, and a stop has only "
                     "one; rename the one that is not meant",
                     first + 1, heading_of(in, first).text, second + 1, heading_of(in, second).text,
                     name);
}

static wf_status choose_columns(reader *in) {
    const int32_t *columns = in->headings->columns;
    if (columns[WF_COLUMN_UNMODELLED] >= 0)
        return wf_refuse(in->text, in->top.row,
                         "the column '%s' is not supported; Wayfare models one depot, deliveries "
                         "of one kind, and one window for each stop. Rename the column to carry it "
                         "along unread",
                         heading_of(in, columns[WF_COLUMN_UNMODELLED]).text);
    int32_t window = columns[WF_COLUMN_WINDOW];
    if (in->headings->rivals[WF_COLUMN_WINDOW] >= 0)
        return refuse_pair(in, window, in->headings->rivals[WF_COLUMN_WINDOW], "time window");
    for (int32_t kind = 0; kind < FIELD_COUNT; kind++) {
        int32_t column = columns[WF_COLUMN_DEMAND + kind];
        int32_t rival = in->headings->rivals[WF_COLUMN_DEMAND + kind];
        bool shared = window >= 0 && (kind == EARLIEST || kind == LATEST);
        if (column >= 0 && (rival >= 0 || shared))
            return refuse_pair(in, column, shared ? window : rival, NAMES[kind]);
        in->fields[kind].column = shared ? window : column;
    }
    if (in->fields[LATEST].column < 0 && in->fields[EARLIEST].column >= 0)
        in->fields[LATEST].column = columns[WF_COLUMN_DUE];
    return WF_OK;
}

/* Earliest and latest times come as a pair. */
static bool concerns(const reader *in, int32_t kind, bool must_be_filled) {
    bool paired = kind == EARLIEST || kind == LATEST;
    const field *own = &in->fields[kind];
    const field *twin = &in->fields[paired ? EARLIEST + LATEST - kind : kind];
    return must_be_filled ? own->filled || twin->filled : own->column >= 0 || twin->column >= 0;
}

static wf_status read_columns(reader *in) {
    const wf_problem *problem = in->problem;
    bool any = false;
    WF_TRY(choose_columns(in));
    for (int32_t kind = 0; kind < FIELD_COUNT; kind++) {
        int32_t column = in->fields[kind].column;
        in->fields[kind].numbers = wf_numbers_begin(in->text, &in->top, column, column);
        in->fields[kind].numbers.witnesses[0] = in->fields[SERVICE].column;
        if (!concerns(in, kind, false))
            continue;
        any = true;
        *in->values[kind] = wf_filled((size_t)problem->count, kind == LATEST ? INFINITY : 0);
        if (!*in->values[kind])
            return wf_out_of_memory(in->text->error);
    }
    for (int32_t stop = 0; any && stop < problem->count; stop++) {
        wf_csv_seek(&in->csv, in->text->bytes + problem->sheet.rows[stop]);
        WF_TRY(read_row(in, stop));
    }
    WF_TRY(wf_numbers_end(&in->fields[DEMAND].numbers));
    for (int32_t kind = EARLIEST; kind < FIELD_COUNT; kind++) {
        WF_TRY(check_times(in, kind));
        if (!concerns(in, kind, true)) {
            free(*in->values[kind]);
            *in->values[kind] = NULL;
        }
    }
    return WF_OK;
}

wf_status wf_read_fleet_columns(const wf_text *text, const wf_headings *headings, char *mark,
                                wf_problem *problem) {
    wf_fleet *fleet = &problem->fleet;
    reader in = {.text = text,
                 .headings = headings,
                 .problem = problem,
                 .csv = {.separator = headings->separator},
                 .top = {.separator = headings->separator},
                 .mark = *mark,
                 .values = {&fleet->demands, &fleet->earliest, &fleet->latest, &fleet->service}};
    wf_csv_seek(&in.top, headings->row);
    wf_status status = read_columns(&in);
    *mark = in.mark;
    return wf_csv_close(&in.top, text, wf_csv_close(&in.csv, text, status));
}
