/* Finding blossoms, combs and other mod-2 cuts that a fractional tour violates. */
#ifndef WF_EXACT_PARITY_CUTS_H
#define WF_EXACT_PARITY_CUTS_H

#include "exact/cuts.h"
#include "exact/tight_sets.h"

/* Teeth are single edges, and any of `sets` unless that is NULL. False without memory. */
bool wf_find_parity_cuts(const wf_support *support, const wf_tight_sets *sets, wf_random *random,
                         wf_budget *budget, wf_arena *scratch, wf_cuts *cuts);

#endif
