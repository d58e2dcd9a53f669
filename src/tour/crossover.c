#include "tour/crossover.h"

/* A tour takes one offer, and one more for this many cycles. Taking more wastes variety. */
enum { CYCLES_PER_EXTRA_OFFER = 60 };

/* Offers that lose no entropy all count as losing this much, and so go by their gain. */
#define LEAST_LOSS 1e-4F
/* A patched offer is taken at this share of the next one's unpatched worth. */
#define GOOD_ENOUGH 0.9F

/* AB-cycles that would shorten the taker, were it not for the subtours that they leave. */
struct wf_offer {
    int32_t cycles[WF_MAX_BUNDLE];
    int32_t count;
    wf_cost gain;
    float loss;  /* of entropy */
    float worth; /* gain for loss; an upper bound until the offer has been patched */
};

/* One direction of a crossover. */
typedef struct {
    wf_tour *taker;
    int side; /* 0 where the taker is the cycles' first tour */
    int32_t bundle;
    wf_census *census; /* NULL where only the gain counts */
} transfer;

bool wf_crossover_create(wf_crossover *crossover, const wf_graph *graph,
                         const wf_neighbours *neighbours, wf_arena *arena) {
    *crossover = (wf_crossover){.graph = graph,
                                .gains = WF_NEW(arena, wf_cost, graph->count / 2),
                                .offers = WF_NEW(arena, wf_offer, graph->count / 2)};
    return wf_ab_cycles_create(&crossover->cycles, graph->count, arena) &&
           wf_editor_create(&crossover->editor, graph->count, arena) &&
           wf_patcher_create(&crossover->patcher, graph, neighbours, arena);
}

static const int32_t *cycle_nodes(const wf_crossover *self, int32_t cycle, int side,
                                  int32_t *size) {
    const int32_t *starts = self->cycles.starts;
    *size = starts[cycle + 1] - starts[cycle] - 1;
    return self->cycles.nodes + starts[cycle] + side;
}

static wf_cost cycle_gain(const wf_crossover *self, int32_t cycle, int side) {
    return side ? -self->gains[cycle] : self->gains[cycle];
}

static void rate(wf_offer *offer, wf_cost gain) {
    offer->worth = (float)gain / WF_MAX(offer->loss, LEAST_LOSS);
}

static void add_cycle(const wf_crossover *self, const transfer *way, int32_t cycle,
                      wf_offer *offer) {
    const wf_census *census = way->census;
    int32_t size = 0;
    const int32_t *nodes = cycle_nodes(self, cycle, way->side, &size);
    for (int32_t i = 0, before = size - 1; census && i < size; before = i + 1, i += 2)
        offer->loss += wf_entropy_loss(census, nodes[i], nodes[i + 1], nodes[before]);
    offer->cycles[offer->count++] = cycle;
    offer->gain += cycle_gain(self, cycle, way->side);
    rate(offer, offer->gain);
}

/* Fails where an earlier offer, or its patch, has removed or added one of the edges. */
static bool apply_offer(wf_crossover *self, const transfer *way, const wf_offer *offer) {
    for (int32_t part = 0; part < offer->count; part++) {
        int32_t size = 0;
        const int32_t *nodes = cycle_nodes(self, offer->cycles[part], way->side, &size);
        for (int32_t i = 0, before = size - 1; i < size; before = i + 1, i += 2) {
            const wf_links *links = &way->taker->links[nodes[i]];
            if (!wf_linked(links, nodes[i + 1]) | wf_linked(links, nodes[before]))
                return false;
        }
        wf_exchange(&self->editor, nodes, size);
    }
    return true;
}

/* The giver is a tour, so some of its cycles lead out of the subtour that was too dear to patch.
 * Adds the best of those to the offer, as long as that still gains. */
static bool extend_offer(const wf_crossover *self, const transfer *way, wf_offer *offer) {
    int32_t best = -1;
    wf_cost best_gain = -offer->gain;
    for (int32_t cycle = 0; cycle < self->cycles.count; cycle++) {
        if (cycle_gain(self, cycle, way->side) <= best_gain)
            continue;
        int32_t size = 0;
        const int32_t *nodes = cycle_nodes(self, cycle, way->side, &size);
        int32_t inside = 0;
        for (int32_t i = 0; i < size; i += 2)
            inside += wf_in_last_subtour(&self->patcher, nodes[i]);
        bool helps = inside > 0 && 2 * inside < size;
        for (int32_t part = 0; helps && part < offer->count; part++)
            helps = offer->cycles[part] != cycle;
        if (helps) {
            best = cycle;
            best_gain = cycle_gain(self, cycle, way->side);
        }
    }
    if (best >= 0)
        add_cycle(self, way, best, offer);
    return best >= 0;
}

typedef enum { TAKEN, RATED_ANEW, DROPPED } verdict;

static verdict try_offer(wf_crossover *self, const transfer *way, wf_offer *offer, float rival) {
    wf_editor *editor = &self->editor;
    wf_edit(editor, way->taker);
    bool fits = apply_offer(self, way, offer);
    wf_cost gain = fits ? offer->gain - wf_patch(&self->patcher, editor, offer->gain) : 0;
    rate(offer, gain);
    if (gain > 0 && offer->worth >= GOOD_ENOUGH * rival) {
        wf_settle(editor);
        way->taker->length -= gain;
        if (way->census)
            wf_census_record(way->census, editor);
        return TAKEN;
    }
    wf_undo(editor, 0);
    return gain > 0 || (fits && offer->count < way->bundle && extend_offer(self, way, offer))
               ? RATED_ANEW
               : DROPPED;
}

/* Patching seldom gains, so only the few offers that come to the top need to be patched. */
static void take_offers(wf_crossover *self, const transfer *way) {
    wf_offer *offers = self->offers;
    int32_t count = 0;
    for (int32_t cycle = 0; cycle < self->cycles.count; cycle++)
        if (cycle_gain(self, cycle, way->side) > 0) {
            offers[count] = (wf_offer){0};
            add_cycle(self, way, cycle, &offers[count++]);
        }
    int32_t wanted = way->census ? 1 + self->cycles.count / CYCLES_PER_EXTRA_OFFER : count;
    while (count > 0 && wanted > 0) {
        wf_offer *best = offers;
        float rival = 0;
        for (int32_t i = 1; i < count; i++) {
            rival = WF_MAX(rival, WF_MIN(best->worth, offers[i].worth));
            best = offers[i].worth > best->worth ? &offers[i] : best;
        }
        verdict outcome = try_offer(self, way, best, rival);
        wanted -= outcome == TAKEN;
        if (outcome != RATED_ANEW)
            *best = offers[--count];
    }
}

static void compare(wf_crossover *crossover, const wf_tour *a, const wf_tour *b,
                    wf_random *random) {
    const wf_ab_cycles *cycles = &crossover->cycles;
    wf_trace_ab_cycles(&crossover->cycles, a, b, random);
    for (int32_t cycle = 0; cycle < cycles->count; cycle++) {
        int32_t size = 0;
        const int32_t *nodes = cycle_nodes(crossover, cycle, 0, &size);
        wf_cost gain = 0;
        for (int32_t i = 0; i < size; i += 2)
            gain += wf_edge_cost(crossover->graph, nodes[i], nodes[i + 1]) -
                    wf_edge_cost(crossover->graph, nodes[i + 1], nodes[i + 2]);
        crossover->gains[cycle] = gain;
    }
}

void wf_cross(wf_crossover *crossover, wf_tour *a, wf_tour *b, int32_t bundle, wf_census *census,
              wf_random *random) {
    compare(crossover, a, b, random);
    take_offers(crossover, &(transfer){a, 0, bundle, census});
    take_offers(crossover, &(transfer){b, 1, bundle, census});
}

void wf_absorb(wf_crossover *crossover, wf_tour *taker, const wf_tour *giver, wf_random *random) {
    compare(crossover, taker, giver, random);
    take_offers(crossover, &(transfer){taker, 0, WF_MAX_BUNDLE, NULL});
}
