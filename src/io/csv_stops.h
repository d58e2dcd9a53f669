/* A sheet with a heading row and a stop in each row. */
#ifndef WF_IO_CSV_STOPS_H
#define WF_IO_CSV_STOPS_H

#include "io/headings.h"

typedef enum {
    WF_SHEET_PROBLEM,     /* every stop needs coordinates */
    WF_SHEET_WITH_MATRIX, /* they only draw the plan, and are dropped unless all are there */
    WF_SHEET_PLAN         /* likewise, and any column and repeated ids are let through */
} wf_sheet_use;

/* Fills a problem fresh from wf_problem_create. Its sheet's offsets count from `text->bytes`. */
wf_status wf_read_stops(const wf_text *text, const wf_headings *headings, wf_sheet_use use,
                        wf_problem *problem);

#endif
