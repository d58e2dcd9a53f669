/* A beam search over alternating paths.
 *
 * Removing an edge at the anchor leaves a path with a loose end. A step joins that end to a
 * candidate and removes one of the candidate's edges, which gives a new loose end. One of the two
 * choices reverses the head of the path. The other splits the head off as a ring, which the next
 * step must take in again. A path without a ring closes to a tour.
 *
 * The tour is never touched. A node's place is its distance from the head's end, and each step is
 * a small formula that maps old places to new. Of the paths that reach one loose end, only those
 * that gain more than all before them go on.
 *
 * Most decisions here are coin tosses to the branch predictor, so results are always written, and
 * counted only where they are kept. */
#include "tour/k_opt.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/select.h"

enum { MAX_STEPS = WF_MAX_BREADTH * 2 * WF_MAX_CANDIDATES + WF_LANES };

/* A depth takes as long as this many steps, even where it has none. */
enum { STEPS_PER_DEPTH = 6 };

/* Smaller rings are taken in by the next step wherever a patch would pay. */
enum { SMALLEST_PATCHED_RING = 7 };

/* The share of the way back to the anchor that counts against a path. Without it, the two ends
 * of a long edge never find each other. */
#define PULL 0.19F

#define NO_RECORD ((wf_records){{-WF_NO_EDGE / 2, -WF_NO_EDGE / 2}})

/* The best gain so far of a path that ends at a node, without and with a ring. */
typedef struct {
    wf_cost of[2];
} wf_records;

/* Moves each place below `size`: complements it by `flip`, adds `shift` and wraps it around. */
typedef struct {
    int32_t size, flip, shift;
} shuffle;

typedef struct {
    wf_cost gain;
    int32_t joined, loose; /* the edge that the last step removed */
    int32_t parent;
    int32_t ring; /* how many nodes it has; 0 without one */
} path;

struct wf_k_opt_memory {
    wf_records *records;
    path beam[WF_MAX_K * WF_MAX_BREADTH];            /* depth after depth */
    shuffle histories[2][WF_MAX_BREADTH * WF_MAX_K]; /* of this depth's paths and of the next's */
    int32_t step_ends[WF_MAX_BREADTH];               /* of each of this depth's paths */
    path steps[MAX_STEPS];
    int32_t positions[2 * MAX_STEPS], places[2 * MAX_STEPS]; /* of each step's two nodes */
    wf_keyed ratings[MAX_STEPS];
};

typedef struct {
    path last;
    int32_t k;
    wf_cost gain;
} closing;

typedef struct {
    int32_t anchor;
    int32_t depth, first, end; /* the paths in the beam */
    int32_t step_count;
    closing best[2]; /* to a tour, and to two rings */
} frontier;

bool wf_k_opt_create(wf_k_opt *search, wf_arena *arena) {
    int32_t count = search->candidates->graph->count;
    wf_records *records = WF_NEW(arena, wf_records, count);
    search->memory = WF_NEW(arena, wf_k_opt_memory, 1);
    if (arena->failed)
        return false;
    for (int32_t node = 0; node < count; node++)
        records[node] = NO_RECORD;
    search->memory->records = records;
    memset(search->memory->positions, 0, sizeof search->memory->positions);
    return true;
}

static void list_steps(const wf_k_opt *search, frontier *front) {
    wf_k_opt_memory *restrict memory = search->memory;
    const wf_links *links = search->tour->links;
    const int32_t *positions = search->tour->positions;
    const wf_savings *savings = search->savings;
    const wf_records *records = memory->records;
    size_t count = 0;
    for (int32_t parent = front->first; parent < front->end; parent++) {
        path from = memory->beam[parent];
        wf_links taken = links[from.loose];
        for (const wf_candidate *next = wf_candidates_of(search->candidates, from.loose);
             next->cost < from.gain; next++) {
            int32_t joined = next->node;
            wf_cost left = from.gain - next->cost;
            int32_t position = positions[joined];
            bool fresh = !wf_linked(&taken, joined);
            for (int side = 0; side < 2; side++) {
                wf_cost gain = left + savings[joined].of[side];
                int32_t loose = links[joined].to[side];
                path *step = &memory->steps[count];
                step->gain = gain;
                step->joined = joined;
                step->loose = loose;
                step->parent = parent;
                memory->positions[2 * count] = position;
                memory->positions[2 * count + 1] = positions[loose];
                count += fresh & (gain > records[loose].of[0]);
            }
        }
        memory->step_ends[parent - front->first] = (int32_t)count;
    }
    front->step_count = (int32_t)count;
}

static const shuffle *history_of(const wf_k_opt_memory *memory, const frontier *front,
                                 int32_t parent) {
    return memory->histories[front->depth & 1] + (parent - front->first) * front->depth;
}

static void apply_shuffle(wf_int_lanes *places, shuffle by) {
    wf_int_lanes moved = (*places ^ by.flip) + by.shift;
    moved += by.size & (moved >> 31);
    *places += (moved - *places) & ((*places - by.size) >> 31);
}

/* Lanes past a path's last step are overwritten by those of the next path. */
static void find_places(wf_k_opt_memory *restrict memory, const frontier *front) {
    int32_t depth = front->depth;
    for (int32_t parent = front->first, start = 0; parent < front->end; parent++) {
        const shuffle *history = history_of(memory, front, parent);
        int32_t end = 2 * memory->step_ends[parent - front->first];
        for (int32_t i = start; i < end; i += 2 * WF_LANES) {
            const wf_int_lanes *positions = (const wf_int_lanes *)&memory->positions[i];
            wf_int_lanes *places = (wf_int_lanes *)&memory->places[i];
            wf_int_lanes low = positions[0];
            wf_int_lanes high = positions[1];
            for (int32_t step = 0; step < depth; step++) {
                apply_shuffle(&low, history[step]);
                apply_shuffle(&high, history[step]);
            }
            places[0] = low;
            places[1] = high;
        }
        start = end;
    }
}

/* Where the places of a step's nodes are not adjacent, an earlier step has removed its edge. */
static int32_t list_legal_steps(wf_k_opt_memory *restrict memory, const frontier *front) {
    int32_t count = 0;
    for (int32_t i = 0, end = front->step_count; i < end; i++) {
        int32_t ring = memory->beam[memory->steps[i].parent].ring;
        int32_t joined = memory->places[2 * i];
        int32_t loose = memory->places[2 * i + 1];
        bool splits = (loose == joined + 1) & (ring == 0);
        memory->steps[i].ring = loose & -(int32_t)splits;
        memory->ratings[count] = wf_key(0, i);
        count += (abs(loose - joined) == 1) & ((ring == 0) | (joined < ring));
    }
    return count;
}

/* Notes the steps that close with a gain, and rates each by its gain after the cheapest edge that
 * could follow. Returns how many can go on. */
static int32_t rate_steps(const wf_k_opt *search, frontier *front, int32_t count) {
    wf_k_opt_memory *restrict memory = search->memory;
    const wf_candidates *candidates = search->candidates;
    const wf_links *links = search->tour->links;
    int32_t nodes = search->tour->count;
    int32_t anchor = front->anchor;
    int32_t rated = 0;
    for (int32_t legal = 0; legal < count; legal++) {
        int32_t i = wf_index_of(memory->ratings[legal]);
        const path *step = &memory->steps[i];
        int32_t loose = step->loose;
        bool has_ring = step->ring > 0;
        wf_cost way_back = wf_penalised_cost(candidates, loose, anchor);
        bool closes = !has_ring | (WF_MIN(step->ring, nodes - step->ring) >= SMALLEST_PATCHED_RING);
        if (closes & (step->gain - way_back > front->best[has_ring].gain) &&
            !wf_linked(&links[anchor], loose))
            front->best[has_ring] = (closing){*step, front->depth + 1, step->gain - way_back};

        const wf_candidate *row = wf_candidates_of(candidates, loose);
        int slot = wf_linked(&links[loose], row[0].node);
        slot += slot & wf_linked(&links[loose], row[1].node);
        wf_cost left = step->gain - row[slot].cost;
        memory->ratings[rated] = wf_float_key(PULL * (float)way_back - (float)left, i);
        rated += (left > 0) & (step->gain > memory->records[loose].of[has_ring]);
    }
    return rated;
}

/* A ring is turned to begin at the new loose end, a head is reversed, and a split moves nothing. */
static shuffle shuffle_of(int32_t ring, int32_t joined, int32_t loose) {
    int32_t flip = (loose - joined) >> 31;
    return (shuffle){WF_MAX(ring, joined & flip), flip, (joined & flip) | (-loose & ~flip)};
}

static void advance_beam(wf_k_opt_memory *restrict memory, frontier *front, int32_t count) {
    int32_t depth = front->depth;
    int32_t end = front->end;
    shuffle *history = memory->histories[!(depth & 1)];
    for (int32_t chosen = 0; chosen < count; chosen++) {
        int32_t i = wf_index_of(memory->ratings[chosen]);
        const path *step = &memory->steps[i];
        wf_cost *record = &memory->records[step->loose].of[step->ring > 0];
        bool leads = step->gain > *record;
        *record = WF_MAX(*record, step->gain);
        memcpy(history, history_of(memory, front, step->parent), (size_t)depth * sizeof *history);
        history[depth] = shuffle_of(memory->beam[step->parent].ring, memory->places[2 * i],
                                    memory->places[2 * i + 1]);
        memory->beam[end] = *step;
        end += leads;
        history += leads * (depth + 1);
    }
    front->first = front->end;
    front->end = end;
    front->depth++;
}

static frontier open_tour(const wf_k_opt *search, int32_t anchor, int side) {
    const wf_tour *tour = search->tour;
    int32_t loose = tour->links[anchor].to[side];
    search->memory->beam[0] =
        (path){.gain = search->savings[anchor].of[side], .joined = anchor, .loose = loose};
    /* The first shuffle turns positions into places. */
    int32_t start = tour->positions[loose];
    search->memory->histories[1][0] = wf_next_node(tour, anchor) == loose
                                          ? (shuffle){tour->count, 0, -start}
                                          : (shuffle){tour->count, -1, start + 1};
    return (frontier){.anchor = anchor, .depth = 1, .end = 1};
}

static void trace_move(const wf_k_opt_memory *memory, const closing *best, wf_move *move) {
    move->size = 2 * best->k;
    move->gain = best->gain;
    move->splits = best->last.ring > 0;
    const path *step = &best->last;
    for (int32_t i = move->size; i > 0; i -= 2, step = &memory->beam[step->parent]) {
        move->nodes[i - 2] = step->joined;
        move->nodes[i - 1] = step->loose;
    }
}

WF_FOR_EACH_CPU static void find_move(wf_k_opt *search, int32_t anchor, int side, wf_move *move) {
    wf_k_opt_memory *memory = search->memory;
    wf_reach reach = search->reach;
    frontier front = open_tour(search, anchor, side);
    while (front.first < front.end && front.depth < reach.k) {
        list_steps(search, &front);
        search->work += front.step_count + STEPS_PER_DEPTH;
        find_places(memory, &front);
        int32_t count = rate_steps(search, &front, list_legal_steps(memory, &front));
        if (front.best[0].gain > 0)
            break;
        if (count > reach.breadth)
            wf_select(memory->ratings, count, reach.breadth);
        advance_beam(memory, &front, WF_MIN(count, reach.breadth));
    }
    for (int32_t i = 1; i < front.end; i++)
        memory->records[memory->beam[i].loose] = NO_RECORD;
    trace_move(memory, &front.best[front.best[0].gain == 0], move);
}

bool wf_find_move(wf_k_opt *search, int32_t anchor, int side, wf_move *move) {
    find_move(search, anchor, side, move);
    return move->gain > 0;
}
