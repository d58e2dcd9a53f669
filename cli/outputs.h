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
wf_status check_each_format(const destinations *to, wf_status (*holds)(wf_format, wf_error *),
                            wf_error *error);

/* About how long deliver() will take, to be kept back from the search. */
double seconds_to_deliver(const destinations *to, const wf_problem *problem);

typedef wf_status send_fn(destination *to, const void *problem, const void *answer,
                          wf_error *error);

send_fn send_plan, send_matching;

/* Writes to every destination, even after one has failed. */
wf_status deliver(destinations *to, send_fn *send, const void *problem, const void *answer,
                  wf_error *error);

#endif
