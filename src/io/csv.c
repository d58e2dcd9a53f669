#include "io/csv.h"

#include "base/grow.h"

#include <string.h>

enum { SAMPLE_ROWS = 100, SAMPLE_BYTES = 1 << 14, FEWEST_SAMPLE_ROWS = 4 };

/* The bytes in a space of any kind at `at`, or 0. */
static size_t space_length(const char *at) {
    static const char *const WIDE[] = {"\u00a0", "\u202f", "\u2009", "\u200b",
                                       "\u200e", "\u200f", "\u3000", "\ufeff"};
    if ((unsigned char)*at < 0x80)
        return (unsigned char)*at <= ' ';
    for (size_t i = 0; i < WF_COUNT(WIDE); i++)
        if (*at == *WIDE[i] && strncmp(at, WIDE[i], strlen(WIDE[i])) == 0)
            return strlen(WIDE[i]);
    return 0;
}

static wf_cell trimmed(const char *begin, const char *end, bool quoted) {
    for (size_t space; begin < end && (space = space_length(begin)) != 0;)
        begin += space;
    while (begin < end) {
        const char *last = end - 1;
        while (last > begin && (*last & 0xc0) == 0x80)
            last--;
        if (!space_length(last))
            break;
        end = last;
    }
    return (wf_cell){begin, (uint32_t)(end - begin), quoted};
}

static bool ends_cell(char c, char separator) {
    return c == separator ||
           ((unsigned char)c <= '\r' && (wf_ends_line(c) || (c == '\t' && separator == ' ')));
}

/* Returns the end of the cell, or NULL where the quote is only part of its text: "Old" Mill. */
static const char *read_quoted(const char *opening, char separator, wf_cell *cell) {
    const char *closing = strchr(opening + 1, '"');
    while (closing && closing[1] == '"')
        closing = strchr(closing + 2, '"');
    if (!closing)
        return NULL;
    const char *end = closing + 1;
    while (!ends_cell(*end, separator) && space_length(end))
        end += space_length(end);
    *cell = trimmed(opening + 1, closing, true);
    return ends_cell(*end, separator) ? end : NULL;
}

const char *wf_read_cell(const char *at, char separator, wf_cell *cell) {
    while (*at == ' ' || (*at == '\t' && separator != '\t'))
        at++;
    const char *end = *at == '"' ? read_quoted(at, separator, cell) : NULL;
    if (end)
        return end;
    for (end = at; !ends_cell(*end, separator);)
        end++;
    bool tidy = end > at && (signed char)*at > ' ' && (signed char)end[-1] > ' ';
    *cell = tidy ? (wf_cell){at, (uint32_t)(end - at), false} : trimmed(at, end, false);
    return end;
}

static void read_row(wf_csv *csv) {
    const char *at = csv->row = csv->at;
    int32_t count = 0;
    int32_t used = 0;
    for (int32_t column = 0;; at++, column++) {
        if (column == WF_MAX_COLUMNS || !WF_RESERVE(csv->cells, csv->room, count + 1)) {
            csv->status = column == WF_MAX_COLUMNS ? WF_ERR_INPUT : WF_ERR_MEMORY;
            return;
        }
        at = wf_read_cell(at, csv->separator, &csv->cells[count]);
        if ((!csv->kept || csv->kept[column]) && csv->cells[count++].length)
            used = count;
        if (wf_ends_line(*at))
            break;
    }
    at += *at == '\r';
    csv->at = at + (*at == '\n');
    csv->count = count;
    csv->used = used;
}

bool wf_csv_next(wf_csv *csv) {
    csv->after_blank = false;
    for (; csv->status == WF_OK && *csv->at; csv->after_blank = true) {
        read_row(csv);
        if (csv->status == WF_OK && csv->used)
            return true;
    }
    csv->count = csv->used = 0;
    return false;
}

bool wf_csv_seek(wf_csv *csv, const char *row) {
    csv->at = row;
    return wf_csv_next(csv);
}

wf_status wf_csv_close(wf_csv *csv, const wf_text *text, wf_status status) {
    free(csv->cells);
    csv->cells = NULL;
    csv->room = 0;
    if (csv->status == WF_ERR_INPUT)
        return wf_refuse(text, csv->row, "this row is beyond the limit of %d columns",
                         WF_MAX_COLUMNS);
    return csv->status == WF_ERR_MEMORY ? wf_out_of_memory(text->error) : status;
}

wf_dialects wf_csv_dialects(const wf_text *text) {
    wf_dialects dialects = {.begin = text->begin};
    const char *stated = wf_skip_words(text->begin + (*text->begin == '"'), "SEP");
    if (stated && stated[0] == '=' && stated[1] && strchr("\t;|,: ", stated[1])) {
        dialects.begin = wf_next_line(stated);
        dialects.separators[0] = stated[1];
        return dialects;
    }
    size_t length = strnlen(text->begin, SAMPLE_BYTES);
    size_t count = 0;
    for (const char *separator = "\t;|, "; *separator; separator++)
        if (*separator == ',' || memchr(text->begin, *separator, length))
            dialects.separators[count++] = *separator;
    return dialects;
}

bool wf_csv_next_sample(wf_csv *csv, const char *begin, int32_t *rows_read) {
    if (*rows_read == 0)
        csv->at = begin;
    bool enough = *rows_read >= SAMPLE_ROWS ||
                  (*rows_read >= FEWEST_SAMPLE_ROWS && csv->at - begin > SAMPLE_BYTES);
    ++*rows_read;
    return !enough && wf_csv_next(csv);
}

bool wf_cells_match(wf_cell a, wf_cell b) {
    uint32_t same = 0;
    while (a.length == b.length && same < a.length &&
           wf_upper(a.text[same]) == wf_upper(b.text[same]))
        same++;
    return a.length == b.length && same == a.length;
}

bool wf_labels_add_cell(wf_labels *labels, wf_cell cell) {
    if (!wf_labels_add(labels, cell.text, cell.length))
        return false;
    if (cell.quoted) {
        char *kept = labels->text + labels->starts[labels->count - 1];
        for (const char *at = kept; *at; at += *at == '"' && at[1] == '"' ? 2 : 1)
            *kept++ = *at;
        *kept = '\0';
    }
    return true;
}

const char *wf_cell_text(wf_labels *scratch, wf_cell cell) {
    scratch->count = 0;
    scratch->length = 0;
    return wf_labels_add_cell(scratch, cell) ? scratch->text : NULL;
}
