#include "tour/euler.h"

#include "graph/matching_stops.h"

enum { NONE = -1 };

/* ---- Degrees ---- */

/* Marks the nodes of odd degree, but the two given where theirs is even. */
static bool *wrong_degrees(const wf_course *course, const wf_edges *edges, int32_t first,
                           int32_t last, wf_arena *arena) {
    bool *wrong = WF_ZEROED(arena, bool, course->graph->count);
    if (!wrong)
        return NULL;
    for (int32_t i = 0; i < edges->count; i++) {
        wrong[edges->items[i].from] ^= true;
        wrong[edges->items[i].to] ^= true;
    }
    if (first != WF_NO_NODE)
        wrong[first] ^= true;
    if (last != WF_NO_NODE)
        wrong[last] ^= true;
    return wrong;
}

/* Plucks the leaves one by one. A leaf of the wrong degree needs its edge twice. */
bool wf_double_edges(const wf_course *course, wf_arena *scratch, wf_edges *edges) {
    if (course->last == WF_NO_NODE) {
        memcpy(edges->items + edges->count, edges->items, edges->count * sizeof *edges->items);
        edges->count *= 2;
        return true;
    }
    const wf_block *mark = scratch->newest;
    int32_t count = course->graph->count;
    bool *wrong = wrong_degrees(course, edges, course->first, course->last, scratch);
    int32_t *degrees = WF_ZEROED(scratch, int32_t, count);
    int32_t *remaining = WF_ZEROED(scratch, int32_t, count); /* its edges' numbers, by xor */
    if (!wrong || scratch->failed)
        return false;
    for (int32_t i = 0; i < edges->count; i++) {
        wf_edge edge = edges->items[i];
        degrees[edge.from]++;
        degrees[edge.to]++;
        remaining[edge.from] ^= i;
        remaining[edge.to] ^= i;
    }
    for (int32_t node = 0; node < count; node++)
        for (int32_t leaf = node, stem = 0; degrees[leaf] == 1; leaf = stem) {
            wf_edge edge = edges->items[remaining[leaf]];
            stem = edge.from ^ edge.to ^ leaf;
            degrees[leaf]--;
            degrees[stem]--;
            remaining[stem] ^= remaining[leaf];
            wrong[stem] ^= wrong[leaf];
            if (wrong[leaf])
                edges->items[edges->count++] = edge;
        }
    wf_arena_release(scratch, mark);
    return true;
}

bool wf_match_degrees(const wf_course *course, const wf_problem *problem, wf_budget *budget,
                      wf_team *team, wf_arena *scratch, wf_edges *edges, bool *finished) {
    const wf_graph *graph = course->graph;
    const wf_block *mark = scratch->newest;
    const bool *wrong = wrong_degrees(course, edges, course->first, course->last, scratch);
    int32_t *nodes = WF_NEW(scratch, int32_t, graph->count);
    int32_t *mates = WF_NEW(scratch, int32_t, graph->count);
    if (!wrong || scratch->failed)
        return false;
    int32_t count = 0;
    for (int32_t node = 0; node < graph->count; node++)
        if (wrong[node])
            nodes[count++] = node;
    wf_graph part;
    int32_t free_ends = (course->first == WF_NO_NODE) + (course->last == WF_NO_NODE);
    wf_pairing task = {problem, &part, graph->hub == WF_NO_NODE ? 0 : free_ends};
    if (!wf_subgraph(graph, nodes, count, scratch, &part) ||
        !wf_match_stops(&task, budget, team, scratch, mates, finished))
        return false;
    for (int32_t i = 0; *finished && i < count; i++)
        if (mates[i] > i)
            edges->items[edges->count++] =
                (wf_edge){nodes[i], nodes[mates[i]], wf_edge_cost(&part, i, mates[i])};
    wf_arena_release(scratch, mark);
    return true;
}

/* ---- The walk ---- */

/* Edge i is the half edges 2i and 2i + 1, each in the list of the node that it leaves. */
typedef struct {
    int32_t next;
    int32_t to; /* WF_NO_NODE once the edge is walked */
} half_edge;

static int32_t start_of_walk(const wf_course *course, const bool *odd) {
    for (int32_t node = 0; course->first == WF_NO_NODE && node < course->graph->count; node++)
        if (odd[node])
            return node;
    return WF_MAX(course->first, 0);
}

bool wf_euler_walk(const wf_course *course, const wf_edges *edges, wf_arena *scratch,
                   int32_t *walk) {
    const wf_block *mark = scratch->newest;
    const bool *odd = wrong_degrees(course, edges, WF_NO_NODE, WF_NO_NODE, scratch);
    int32_t *firsts = WF_NEW(scratch, int32_t, course->graph->count);
    half_edge *halves = WF_NEW(scratch, half_edge, 2 * edges->count);
    if (!odd || scratch->failed)
        return false;
    for (int32_t node = 0; node < course->graph->count; node++)
        firsts[node] = NONE;
    for (int32_t i = 0; i < edges->count; i++) {
        wf_edge edge = edges->items[i];
        halves[2 * i] = (half_edge){firsts[edge.from], edge.to};
        halves[2 * i + 1] = (half_edge){firsts[edge.to], edge.from};
        firsts[edge.from] = 2 * i;
        firsts[edge.to] = 2 * i + 1;
    }
    /* The trail so far fills `walk` from the front. Where it is stuck, it moves to the back. */
    walk[0] = start_of_walk(course, odd);
    for (int32_t trail = 1, back = edges->count; trail > 0;) {
        int32_t node = walk[trail - 1];
        int32_t half = firsts[node];
        if (half == NONE) {
            walk[back--] = walk[--trail];
            continue;
        }
        firsts[node] = halves[half].next;
        if (halves[half].to != WF_NO_NODE)
            walk[trail++] = halves[half].to;
        halves[half ^ 1].to = WF_NO_NODE;
    }
    wf_arena_release(scratch, mark);
    return true;
}

/* ---- Shortcuts ---- */

typedef struct {
    int32_t node, previous, next;
} visit;

static wf_cost detour(const wf_graph *graph, const visit *visits, int32_t place) {
    int32_t before = visits[visits[place].previous].node;
    int32_t after = visits[visits[place].next].node;
    return wf_edge_cost(graph, before, visits[place].node) +
           wf_edge_cost(graph, visits[place].node, after) - wf_edge_cost(graph, before, after);
}

bool wf_shortcut(const wf_course *course, const int32_t *walk, int32_t length, wf_arena *scratch,
                 int32_t *order) {
    const wf_graph *graph = course->graph;
    const wf_block *mark = scratch->newest;
    /* The visits form a ring. The hub closes a path, and a loop's last visit is its first. */
    int32_t size = graph->hub != WF_NO_NODE ? length + 1 : WF_MAX(length - 1, 1);
    visit *visits = WF_NEW(scratch, visit, size);
    int32_t *kept = WF_NEW(scratch, int32_t, graph->count);
    if (scratch->failed)
        return false;
    for (int32_t node = 0; node < graph->count; node++)
        kept[node] = NONE;
    for (int32_t place = 0; place < size; place++)
        visits[place] = (visit){place < length ? walk[place] : graph->hub,
                                (place > 0 ? place : size) - 1, place + 1 < size ? place + 1 : 0};
    for (int32_t place = 0; place < size; place++) {
        int32_t node = visits[place].node;
        int32_t earlier = kept[node];
        bool replaces = earlier == NONE || node == course->last ||
                        (node != course->first &&
                         detour(graph, visits, place) < detour(graph, visits, earlier));
        kept[node] = replaces ? place : earlier;
        if (earlier != NONE) {
            visit skipped = visits[replaces ? earlier : place];
            visits[skipped.previous].next = skipped.next;
            visits[skipped.next].previous = skipped.previous;
        }
    }
    for (int32_t place = 0, count = 0; place < size; place++)
        if (kept[visits[place].node] == place)
            order[count++] = visits[place].node;
    wf_arena_release(scratch, mark);
    return true;
}
