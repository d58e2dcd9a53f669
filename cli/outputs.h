/* Where the answer goes: the files of -o, and standard output. */
#ifndef WF_CLI_OUTPUTS_H
#define WF_CLI_OUTPUTS_H

#include "options.h"

typedef struct {
    wf_output output;
    wf_format format;
} destination;

/* Standard output comes last, so that a closed pipe cannot cost a file. */
typedef struct {
    destination items[MOST_OUTPUTS + 1];
    int count;
} destinations;

/* Refuses, before any work is done, names that cannot or should not be written. */
wf_status choose_destinations(const request *asked, destinations *out, wf_error *error);

wf_status check_formats(const destinations *to, const wf_problem *problem, wf_error *error);

/* About how long deliver() will take, to be kept back from the search. */
double seconds_to_deliver(const destinations *to, const wf_problem *problem);

/* Writes to every destination, even after one has failed. */
wf_status deliver(destinations *to, const wf_problem *problem, const wf_plan *plan,
                  wf_error *error);

#endif
