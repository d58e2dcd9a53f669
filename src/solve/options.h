/* Refusing options that are out of range, or do not go together. */
#ifndef WF_SOLVE_OPTIONS_H
#define WF_SOLVE_OPTIONS_H

#include "base/arena.h"
#include "wayfare.h"

/* Whether the struct may be read at all. */
wf_status wf_check_options_size(const wf_options *options, wf_error *error);

wf_status wf_check_options(const wf_options *options, wf_error *error);
wf_status wf_check_annealing(wf_annealing settings, wf_error *error);

/* Whether checked options, and their initial plan, suit the problem. */
wf_status wf_check_request(const wf_problem *problem, const wf_options *options, wf_arena *scratch,
                           wf_error *error);

#endif
