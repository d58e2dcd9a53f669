#include "tour/crossover.h"

enum { COUNTERS_PER_NODE = 16 };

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
    const wf_census *census;
} transfer;

static size_t counter_of(int32_t a, int32_t b) {
    int32_t low = WF_MIN(a, b);
    uint32_t difference = (uint32_t)(a + b - 2 * low);
    return (size_t)low * COUNTERS_PER_NODE + (difference * 0x9e3779b1U >> 28);
}

bool wf_census_create(wf_census *census, const wf_tour *tours, int32_t tour_count,
                      wf_arena *arena) {
    int32_t size = tours->count * COUNTERS_PER_NODE;
    *census = (wf_census){.size = size,
                          .counts = WF_ZEROED(arena, uint16_t, size),
                          .fresh = WF_NEW(arena, _Atomic uint16_t, size),
                          .entropy_step = WF_NEW(arena, float, 2 * tour_count + 1)};
    if (arena->failed)
        return false;
    for (int32_t i = 0; i < tour_count; i++)
        for (int32_t node = 0; node < tours->count; node++)
            census->counts[counter_of(node, wf_next_node(&tours[i], node))]++;
    for (int32_t i = 0; i < size; i++)
        atomic_init(&census->fresh[i], census->counts[i]);
    for (int32_t count = 0; count <= 2 * tour_count; count++)
        census->entropy_step[count] =
            (float)((count ? count * log(count) : 0) - (count + 1) * log(count + 1));
    return true;
}

void wf_census_update(wf_census *census) {
    memcpy(census->counts, (const void *)census->fresh, (size_t)census->size * sizeof(uint16_t));
}

static float entropy_loss(const wf_census *census, int32_t node, int32_t old_link,
                          int32_t new_link) {
    return census->entropy_step[WF_MAX(census->counts[counter_of(node, old_link)] - 1, 0)] -
           census->entropy_step[census->counts[counter_of(node, new_link)]];
}

/* Each edge appears in the journal at both of its ends, and is counted at the lower. */
static void record_changes(wf_census *census, const wf_editor *editor) {
    for (int32_t i = 0; i < editor->journal_size; i++) {
        wf_change change = editor->journal[i];
        if (change.node < change.old_link)
            atomic_fetch_sub_explicit(&census->fresh[counter_of(change.node, change.old_link)], 1,
                                      memory_order_relaxed);
        if (change.node < change.new_link)
            atomic_fetch_add_explicit(&census->fresh[counter_of(change.node, change.new_link)], 1,
                                      memory_order_relaxed);
    }
}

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
    offer->worth = (float)gain / WF_MAX(offer->loss, (float)1e-4);
}

static void add_cycle(const wf_crossover *self, const transfer *way, int32_t cycle,
                      wf_offer *offer) {
    const wf_census *census = way->census;
    int32_t size = 0;
    const int32_t *nodes = cycle_nodes(self, cycle, way->side, &size);
    for (int32_t i = 0, before = size - 1; census && i < size; before = i + 1, i += 2)
        offer->loss += entropy_loss(census, nodes[i], nodes[i + 1], nodes[before]);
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
    wf_cost best_gain = -offer->gain * 1;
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

/* Patching seldom gains, so only the few offers that come to the top need to be patched. */
static void take_offers(wf_crossover *self, const transfer *way, int32_t bundle,
                        wf_census *census) {
    wf_editor *editor = &self->editor;
    wf_offer *offers = self->offers;
    int32_t count = 0;
    for (int32_t cycle = 0; cycle < self->cycles.count; cycle++)
        if (cycle_gain(self, cycle, way->side) > 0) {
            offers[count] = (wf_offer){0};
            add_cycle(self, way, cycle, &offers[count++]);
        }
    for (int32_t wanted = !census ? count : 1 + self->cycles.count / 60; count > 0 && wanted > 0;) {
        wf_offer *best = offers;
        float rival = 0;
        for (int32_t i = 1; i < count; i++) {
            rival = WF_MAX(rival, WF_MIN(best->worth, offers[i].worth));
            best = offers[i].worth > best->worth ? &offers[i] : best;
        }
        wf_edit(editor, way->taker);
        bool fits = apply_offer(self, way, best);
        wf_cost gain = fits ? best->gain - wf_patch(&self->patcher, editor, best->gain) : 0;
        rate(best, gain);
        if (gain > 0 && best->worth >= rival * 0.9) {
            wf_settle(editor);
            if (census)
                record_changes(census, editor);
            way->taker->length -= gain;
            wanted--;
        } else {
            wf_undo(editor, 0);
            if (gain > 0 || (fits && editor->piece_count && gain < -WF_NO_EDGE / 2 &&
                             best->count < bundle && extend_offer(self, way, best)))
                continue;
        }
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
    take_offers(crossover, &(transfer){a, 0, census}, bundle, census);
    take_offers(crossover, &(transfer){b, 1, census}, bundle, census);
}

void wf_absorb(wf_crossover *crossover, wf_tour *taker, const wf_tour *giver, wf_random *random) {
    compare(crossover, taker, giver, random);
    take_offers(crossover, &(transfer){taker, 0, NULL}, WF_MAX_BUNDLE, NULL);
}
