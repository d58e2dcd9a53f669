/* Every term is doubled, since a slack is half of the set's crossings, less one. */
#include "exact/cuts.h"

#include "base/grow.h"

enum { TOUCHED = 1, ODD = 2, MOST_TERMS_IN_BATCH = 2000000 };

bool wf_cuts_create(wf_cuts *cuts, const wf_survivors *graph, wf_arena *arena) {
    *cuts = (wf_cuts){.graph = graph,
                      .factors = WF_ZEROED(arena, int32_t, graph->count),
                      .states = WF_ZEROED(arena, uint8_t, graph->count),
                      .touched = WF_NEW(arena, int32_t, graph->count + 1),
                      .members = WF_ZEROED(arena, bool, graph->node_count)};
    return !arena->failed;
}

void wf_cuts_free(wf_cuts *cuts) {
    for (size_t i = 0; i < cuts->count; i++)
        free(cuts->items[i]);
    free(cuts->items);
}

/* What a set does to the edges inside it, or to those across it. */
typedef struct {
    int32_t factor;
    uint8_t flip;
} effect;

static void mark(wf_cuts *cuts, const int32_t *nodes, int32_t count, bool member) {
    for (int32_t i = 0; i < count; i++)
        cuts->members[nodes[i]] = member;
}

static void apply(wf_cuts *cuts, const int32_t *nodes, int32_t count, effect inside,
                  effect across) {
    const wf_survivors *graph = cuts->graph;
    mark(cuts, nodes, count, true);
    for (int32_t i = 0; i < count; i++)
        for (int32_t k = graph->starts[nodes[i]]; k < graph->starts[nodes[i] + 1]; k++) {
            int32_t edge = graph->incident[k];
            int32_t other = wf_far_end(&graph->edges[edge], nodes[i]);
            effect done = !cuts->members[other] ? across : other < nodes[i] ? inside : (effect){0};
            cuts->touched[cuts->touched_count] = edge;
            cuts->touched_count += !cuts->states[edge];
            cuts->states[edge] = (cuts->states[edge] | TOUCHED) ^ done.flip;
            cuts->factors[edge] += done.factor;
        }
    mark(cuts, nodes, count, false);
}

/* A small set has fewer edges inside than across, so its slack is written by those. */
static void write_slack(wf_cuts *cuts, const int32_t *nodes, int32_t count, uint8_t flip) {
    bool small = count <= 5;
    apply(cuts, nodes, count, (effect){small ? -2 : 0, flip}, (effect){small ? 0 : 1, 0});
    cuts->least += small ? -2 * (count - 1) : 2;
    cuts->spoiled |= count == 0 || count == cuts->graph->node_count;
}

static bool is_known(const wf_cuts *cuts, uint64_t hash) {
    for (size_t i = 0; i < cuts->count; i++)
        if (cuts->items[i]->hash == hash)
            return true;
    return false;
}

static uint64_t hash_of(const wf_cut *cut) {
    uint64_t hash = (uint32_t)cut->least;
    for (const wf_term *term = cut->terms; term < cut->terms + cut->count; term++)
        hash += wf_hash((uint64_t)term->edge << 32 | (uint32_t)term->factor);
    return hash;
}

static void finish(wf_cuts *cuts, bool valid) {
    int32_t count = 0;
    for (int32_t i = 0; i < cuts->touched_count; i++) {
        int32_t edge = cuts->touched[i];
        cuts->factors[edge] += cuts->states[edge] & ODD ? 2 : 0;
        cuts->states[edge] = 0;
        cuts->touched[count] = edge;
        count += cuts->factors[edge] != 0;
    }
    wf_cut *cut = malloc(sizeof *cut + (size_t)count * sizeof(wf_term));
    if (cut)
        *cut = (wf_cut){.least = cuts->least, .count = count, .largest = 1};
    for (int32_t i = 0; i < count; i++) {
        if (cut) {
            cut->terms[i] = (wf_term){cuts->touched[i], cuts->factors[cuts->touched[i]]};
            cut->largest = WF_MAX(cut->largest, abs(cut->terms[i].factor));
        }
        cuts->factors[cuts->touched[i]] = 0;
    }
    valid &= !cuts->spoiled;
    cuts->touched_count = cuts->least = cuts->parity = 0;
    cuts->spoiled = false;
    cuts->failed |= !cut || !WF_RESERVE(cuts->items, cuts->room, cuts->count + 1);
    if (cuts->failed || !valid || is_known(cuts, cut->hash = hash_of(cut))) {
        free(cut);
        return;
    }
    cuts->items[cuts->count++] = cut;
    cuts->term_count += (size_t)count;
}

void wf_add_subtour_cut(wf_cuts *cuts, const int32_t *nodes, int32_t count) {
    write_slack(cuts, nodes, count, 0);
    finish(cuts, true);
}

void wf_write_handle(wf_cuts *cuts, const int32_t *nodes, int32_t count) {
    apply(cuts, nodes, count, (effect){0}, (effect){0, ODD});
}

void wf_write_tooth(wf_cuts *cuts, const int32_t *nodes, int32_t count) {
    write_slack(cuts, nodes, count, ODD);
    cuts->parity += count - 1;
}

bool wf_is_odd_edge(const wf_cuts *cuts, int32_t edge) {
    return cuts->states[edge] & ODD;
}

void wf_finish_parity_cut(wf_cuts *cuts) {
    cuts->least += 2;
    finish(cuts, cuts->parity % 2 == 1);
}

bool wf_batch_is_full(const wf_cuts *cuts, size_t terms_before, wf_budget *budget) {
    return cuts->term_count - terms_before > MOST_TERMS_IN_BATCH || wf_budget_over(budget);
}

void wf_renumber_cuts(wf_cuts *cuts, const int32_t *numbers) {
    cuts->term_count = 0;
    for (size_t i = 0; i < cuts->count; i++) {
        wf_cut *cut = cuts->items[i];
        int32_t kept = 0;
        for (int32_t k = 0; k < cut->count; k++) {
            wf_term term = {numbers[cut->terms[k].edge], cut->terms[k].factor};
            cut->terms[kept] = term;
            kept += term.edge >= 0;
        }
        cut->count = kept;
        cut->hash = hash_of(cut);
        cuts->term_count += (size_t)kept;
    }
}

void wf_forget_cuts(wf_cuts *cuts, int32_t most_idle) {
    size_t kept = 0;
    for (size_t i = 0; i < cuts->count; i++) {
        wf_cut *cut = cuts->items[i];
        if (cut->active || cut->idle <= most_idle) {
            cuts->items[kept++] = cut;
        } else {
            cuts->term_count -= (size_t)cut->count;
            free(cut);
        }
    }
    cuts->count = kept;
}
