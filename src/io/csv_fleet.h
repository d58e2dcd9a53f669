/* A sheet's columns of loads and times. */
#ifndef WF_IO_CSV_FLEET_H
#define WF_IO_CSV_FLEET_H

#include "io/headings.h"
#include "model/problem.h"

/* Reads them from the rows that the problem's sheet lists. `mark` is the file's decimal mark so
 * far as it is known, and is brought up to date. */
wf_status wf_read_fleet_columns(const wf_text *text, const wf_headings *headings, char *mark,
                                wf_problem *problem);

#endif
