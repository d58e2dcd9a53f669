/* Splitting items at a rank without sorting them. */
#ifndef WF_BASE_SELECT_H
#define WF_BASE_SELECT_H

#include "base/arena.h"
#include "base/sort.h"

/* Moves the `rank` least items, which must all differ, to the front. */
void wf_select(wf_keyed *items, int32_t count, int32_t rank);

/* The mean of the values' sizes, leaving out any that dwarf the median of those that are not 0,
 * as a stand-in for "forbidden" does. 0 where all are 0, or memory runs out. */
double wf_typical_size(const float *values, int32_t count, wf_arena *scratch);

#endif
