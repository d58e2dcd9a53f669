/* The time-window files of Solomon (1987), and of Gehring and Homberger. */
#ifndef WF_IO_SOLOMON_H
#define WF_IO_SOLOMON_H

#include "io/text.h"

bool wf_is_solomon(const wf_text *text);

/* Fills a problem fresh from wf_problem_create. */
wf_status wf_read_solomon(wf_text *text, wf_problem *problem);

#endif
