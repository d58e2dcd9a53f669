/* Joining a sheet of stops to the matrix of costs between them. */
#ifndef WF_IO_ALIGN_H
#define WF_IO_ALIGN_H

#include "wayfare.h"

/* Gives `stops` its rows and columns of `costs`, whose matrix it may take over. */
wf_status wf_align_matrix(wf_problem *stops, wf_problem *costs, wf_error *error);

/* The same for travel times, which are also the costs where the stops have none. */
wf_status wf_align_durations(wf_problem *stops, wf_problem *times, wf_error *error);

#endif
