/* Writing cells. Each is followed by the separator or, if it is the `last`, by a line end. */
#ifndef WF_IO_CSV_WRITER_H
#define WF_IO_CSV_WRITER_H

#include "io/csv.h"
#include "io/writer.h"

typedef struct {
    wf_writer *out;
    char separator;
    bool decimal_comma;
} wf_csv_writer;

/* A leading apostrophe keeps a formula as text. */
void wf_put_cell(const wf_csv_writer *sheet, wf_cell cell, bool last);

void wf_put_figure(const wf_csv_writer *sheet, wf_digits digits, bool last);

/* The id of a row or column of an assignment; empty for WF_UNMATCHED. */
void wf_put_id(const wf_csv_writer *sheet, const wf_costs *costs, wf_side side, int32_t index,
               bool last);

#endif
