/* Splitting items at a rank without sorting them. */
#ifndef WF_BASE_SELECT_H
#define WF_BASE_SELECT_H

#include "base/sort.h"

/* Moves the `rank` least items, which must all differ, to the front. */
void wf_select(wf_keyed *items, int32_t count, int32_t rank);

#endif
