/* Any multipliers of the rows, not negative for cuts, give a lower bound: their sum against the
 * right sides, with each edge at whichever limit its reduced cost prefers. Rounding the multipliers
 * to fixed point makes all of that exact (Neumaier and Shcherbina 2004). */
#include "exact/relaxation.h"

/* The highest price is about 2 to this power in fixed point, and multipliers are held near that. */
enum { PRICE_BITS = 48, MOST_EXTRA_BITS = 6 };
#define MOST_MULTIPLIER 4.0 /* times the highest price */
#define MOST_SHARPNESS 256.0
/* The program's own rounding can leave a bound this share of the cost short of a tour that is
 * optimal. That is below one unit wherever whole costs add up to less than 10^10 in size. */
#define TOLERANCE 1e-10

double wf_sharpness(const wf_job *job) {
    double length = (double)job->best.length;
    double size = fabs(length + job->offset * job->scale);
    if (job->best.length >= job->graph->forbidden || size >= length)
        return 1;
    return size * MOST_SHARPNESS > length ? length / size : MOST_SHARPNESS;
}

wf_cost wf_cutoff(const wf_job *job) {
    const wf_graph *graph = job->graph;
    if (job->best.length >= graph->forbidden)
        return graph->forbidden;
    wf_cost margin = (wf_cost)(TOLERANCE * (double)job->best.length / wf_sharpness(job));
    return job->best.length - WF_MAX(graph->unit - 1, margin);
}

static int64_t fixed_point(const wf_relaxation *self, double multiplier, double least,
                           double most) {
    double fine = multiplier * self->lp_unit * self->fineness;
    return fine > least ? (int64_t)WF_MIN(fine, most) : (int64_t)least;
}

/* Lengths and bounds are converted by shifts, which round down. */
static int64_t shifted(int64_t value, int bits) {
    return bits >= 0 ? value * ((int64_t)1 << bits) : value >> -bits;
}

static wf_cost length_of(const wf_relaxation *self, __int128 fine) {
    int bits = ilogb(self->fineness);
    int64_t most = shifted(wf_highest_price(self->job), bits);
    return shifted((int64_t)WF_MAX(WF_MIN(fine, most), 0), -bits);
}

void wf_bound_safely(wf_relaxation *self, const double *multipliers) {
    const wf_survivors *graph = &self->graph;
    wf_cost highest = wf_highest_price(self->job);
    int extra_bits = WF_MIN(ilogb(wf_sharpness(self->job)), MOST_EXTRA_BITS);
    int bits = PRICE_BITS + extra_bits - ilogb((double)highest);
    self->fineness = ldexp(1, bits);
    double most = MOST_MULTIPLIER * (double)highest * self->fineness;
    int64_t *reduced = self->reduced_costs;
    __int128 bound = 0;
    for (int32_t edge = 0; edge < graph->count; edge++)
        reduced[edge] = shifted(WF_MIN(graph->edges[edge].cost, highest), bits);
    for (int32_t node = 0; node < graph->node_count; node++) {
        int64_t multiplier = fixed_point(self, multipliers[node], -most, most);
        bound += 2 * multiplier;
        for (int32_t k = graph->starts[node]; k < graph->starts[node + 1]; k++)
            reduced[graph->incident[k]] -= multiplier;
    }
    int64_t room = INT64_MAX / 2; /* that no reduced cost has used up */
    for (size_t row = 0; row < self->row_count; row++) {
        const wf_cut *cut = self->rows[row];
        int64_t multiplier =
            fixed_point(self, multipliers[(size_t)graph->node_count + row], 0, most);
        if (multiplier == 0 || multiplier > room / cut->largest)
            continue;
        room -= multiplier * cut->largest;
        bound += (__int128)multiplier * cut->least;
        for (const wf_term *term = cut->terms; term < cut->terms + cut->count; term++)
            reduced[term->edge] -= multiplier * term->factor;
        self->work += cut->count;
    }
    for (int32_t edge = 0; edge < graph->count; edge++)
        if (self->states[edge] != WF_EDGE_OUT)
            bound += self->states[edge] == WF_EDGE_IN ? reduced[edge] : WF_MIN(reduced[edge], 0);
    self->fine_bound = (int64_t)WF_MAX(WF_MIN(bound, INT64_MAX / 2), -INT64_MAX / 2);
    self->bound = length_of(self, bound);
    self->work += 5.0 * graph->count;
}

wf_cost wf_bound_with_edge(const wf_relaxation *self, int32_t edge) {
    if (self->fine_bound < 0)
        return 0;
    return length_of(self, (__int128)self->fine_bound + WF_MAX(self->reduced_costs[edge], 0));
}
