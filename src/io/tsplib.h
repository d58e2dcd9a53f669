/* TSPLIB problems (Reinelt, TSPLIB95), and VRPLIB's, which add vehicles. */
#ifndef WF_IO_TSPLIB_H
#define WF_IO_TSPLIB_H

#include "io/text.h"

bool wf_is_tsplib(const wf_text *text);

/* Fills a problem fresh from wf_problem_create. */
wf_status wf_read_tsplib(const wf_text *text, wf_problem *problem);

#endif
