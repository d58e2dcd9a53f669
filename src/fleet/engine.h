/* The fleet engine: picks the search that suits a job's size and budget. Both calls go on from the
 * job's best routes, and return false only for want of memory. */
#ifndef WF_FLEET_ENGINE_H
#define WF_FLEET_ENGINE_H

#include "fleet/job.h"

/* A search that ends at the first feasible routes. Each of the `tries` before it makes it four
 * times as long. */
bool wf_seek_feasible_routes(wf_fleet_job *job, int32_t tries);

/* Improves feasible routes. Uses up the budget or, where that has no limit, a stint that depends on
 * the size. It leaves about `spare` iterations for other work, but never more than a quarter. */
bool wf_search_routes(wf_fleet_job *job, double spare);

#endif
