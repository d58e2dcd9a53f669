/* Remedies for tables that are neither a sheet of stops nor a matrix, but nearly. */
#include "base/number.h"
#include "io/cell_numbers.h"
#include "io/csv_table.h"

enum { MOST_GUESSED_COLUMNS = 12 };

/* The first of two numbers side by side, with decimals if any have them; -1 where the row has none,
 * or so many numbers that it may be a matrix's. */
static int32_t find_pair(const wf_csv *csv) {
    int32_t numbers = 0;
    int32_t pair = -1;
    bool settled = false;
    for (int32_t column = 0; column < csv->used; column++) {
        wf_cell cell = csv->cells[column];
        wf_cell next = wf_csv_cell(csv, column + 1);
        numbers += wf_cell_is_number(cell);
        if (!settled && wf_cell_is_number(cell) && wf_cell_is_number(next)) {
            pair = column;
            settled = wf_cell_has_decimals(cell) && wf_cell_has_decimals(next);
        }
    }
    bool narrow = csv->used > 2 && csv->used <= MOST_GUESSED_COLUMNS;
    return narrow && numbers <= (settled ? 4 : 3) ? pair : -1;
}

typedef struct {
    char text[MOST_GUESSED_COLUMNS * sizeof "column12,"];
} heading_line;

static heading_line guess_headings(const wf_csv *csv, int32_t pair, const char *first_axis,
                                   const char *second_axis) {
    heading_line line;
    size_t length = 0;
    bool named = false;
    for (int32_t column = 0; column < csv->used; column++) {
        bool is_name = !named && !wf_cell_is_number(csv->cells[column]);
        const char *word = column == pair       ? first_axis
                           : column == pair + 1 ? second_axis
                           : is_name            ? "name"
                           : column == 0        ? "id"
                                                : NULL;
        named |= is_name;
        length +=
            (size_t)snprintf(line.text + length, sizeof line.text - length, "%s%s%c",
                             word ? word : "column", word ? "" : wf_format_integer(column + 1).text,
                             column + 1 < csv->used ? csv->separator : '\0');
    }
    return line;
}

static wf_status ask_for_headings(const wf_text *text, const wf_csv *csv) {
    int32_t pair = find_pair(csv);
    if (pair < 0 || !csv->cells[0].length)
        return WF_OK;
    return wf_refuse(text, csv->row,
                     "these stops have no headings; above them add the line '%s' for degrees (in "
                     "the order of the columns), or '%s' for a plane",
                     guess_headings(csv, pair, "lat", "lon").text,
                     guess_headings(csv, pair, "x", "y").text);
}

/* As a map copies a place, "52.2, 0.1", or exports it, "POINT (0.1 52.2)". */
static bool holds_two_numbers(wf_cell cell) {
    const char *at = wf_skip_words(cell.text, "POINT");
    at = at ? at : cell.text;
    for (int32_t i = 0; i < 2; i++) {
        double value = 0;
        const char *begin = at + strspn(at, i ? ",; " : "([ ");
        at = wf_parse_number(begin, '.', &value);
        if (!at || at > cell.text + cell.length || !memchr(begin, '.', (size_t)(at - begin)))
            return false;
    }
    return true;
}

static wf_status ask_to_split(const wf_text *text, const wf_csv *csv) {
    for (int32_t column = 0; column < csv->used; column++)
        if (holds_two_numbers(csv->cells[column]))
            return wf_refuse(text, csv->row,
                             "'%s' has both coordinates in one cell; split the column in two, "
                             "headed lat and lon, or x and y",
                             wf_cell_excerpt(csv->cells[column]).text);
    return WF_OK;
}

static wf_status ask_to_pivot(const wf_text *text, const wf_csv *csv) {
    for (int32_t column = 0; column + 2 < csv->used; column++)
        if (wf_cell_is(csv->cells[column], "FROM|ORIGIN|SOURCE|") &&
            wf_cell_is(csv->cells[column + 1], "TO|DESTINATION|TARGET|"))
            return wf_refuse(text, csv->row,
                             "this is a list of legs; pivot it into a square matrix, with a row "
                             "and a column for each stop");
    return WF_OK;
}

static wf_status advise(const wf_text *text, wf_csv *csv) {
    const char *begin = wf_csv_dialects(text).begin;
    int32_t rows = 0;
    bool above_table = true; /* titles are narrower than three cells */
    while (wf_csv_next_sample(csv, begin, &rows)) {
        WF_TRY(ask_to_split(text, csv));
        if (!above_table || csv->used < 3)
            continue;
        above_table = false;
        WF_TRY(ask_to_pivot(text, csv));
        WF_TRY(ask_for_headings(text, csv));
    }
    return WF_OK;
}

wf_status wf_advise(const wf_text *text, char separator) {
    wf_csv csv = {.separator = separator};
    return wf_csv_close(&csv, text, advise(text, &csv));
}
