#include "io/csv_writer.h"

#include "io/cell_numbers.h"

void wf_put_cell(const wf_csv_writer *sheet, wf_cell cell, bool last) {
    wf_writer *out = sheet->out;
    char separator = sheet->separator;
    char first = (char)(cell.length ? *cell.text : ' ');
    bool formula = first == '=' || first == '@' ||
                   ((first == '-' || first == '+') && cell.length > 1 && !wf_cell_is_number(cell));
    /* A spreadsheet may split at a separator other than ours, which would bare a formula. */
    bool quoted = cell.quoted;
    for (uint32_t i = 0; i < cell.length && !quoted; i++) {
        char c = cell.text[i];
        quoted = c == separator || c == '"' || c == ';' || (unsigned char)c < ' ' ||
                 (c == ',' && !wf_is_digit(cell.text[i + 1]));
    }
    if (quoted)
        wf_put_char(out, '"');
    if (formula)
        wf_put_char(out, '\'');
    if (!quoted || cell.quoted)
        wf_put_bytes(out, cell.text, cell.length);
    else
        for (uint32_t i = 0; i < cell.length; i++)
            wf_put_bytes(out, cell.text[i] == '"' ? "\"\"" : &cell.text[i],
                         1 + (cell.text[i] == '"'));
    if (quoted)
        wf_put_char(out, '"');
    wf_put_char(out, (char)(last ? '\n' : separator));
}

void wf_put_figure(const wf_csv_writer *sheet, wf_digits digits, bool last) {
    char *point = sheet->decimal_comma ? strchr(digits.text, '.') : NULL;
    bool quoted = point && sheet->separator == ',';
    if (point)
        *point = ',';
    if (quoted)
        wf_put_char(sheet->out, '"');
    wf_put_digits(sheet->out, digits);
    if (quoted)
        wf_put_char(sheet->out, '"');
    wf_put_char(sheet->out, (char)(last ? '\n' : sheet->separator));
}

void wf_put_id(const wf_csv_writer *sheet, const wf_costs *costs, wf_side side, int32_t index,
               bool last) {
    wf_id_buffer buffer;
    const char *id = wf_costs_id(costs, side, index, &buffer);
    wf_put_cell(sheet, wf_cell_of(id ? id : ""), last);
}
