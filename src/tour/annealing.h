/* Simulated annealing (Kirkpatrick, Gelatt and Vecchi 1983): its schedule. */
#ifndef WF_TOUR_ANNEALING_H
#define WF_TOUR_ANNEALING_H

#include "tour/metropolis.h"

/* Fills in what the settings leave open, for a run without limits. A cost of 1 has `scale` units.
 */
wf_annealing wf_complete_annealing(wf_annealing settings, const wf_ring *ring, double scale);

/* One generation of moves, and the cooling after it. The settings are complete. */
void wf_anneal_generation(wf_ring *ring, wf_annealing *settings, double scale);

/* Anneals the job's tour as the budget's options say, with one iteration for each generation. */
bool wf_anneal_tour(wf_job *job);

#endif
