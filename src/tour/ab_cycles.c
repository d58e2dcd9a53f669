#include "tour/ab_cycles.h"

struct wf_untraced {
    wf_links edges[2]; /* of each tour, that the other lacks; WF_NO_NODE once traced */
    int32_t visits[2]; /* where the node may be on the path, at an even and at an odd index */
};

bool wf_ab_cycles_create(wf_ab_cycles *cycles, int32_t node_count, wf_arena *arena) {
    /* There are at most 2n edges, and at least four to a cycle. */
    *cycles = (wf_ab_cycles){.starts = WF_NEW(arena, int32_t, node_count / 2 + 1),
                             .nodes = WF_NEW(arena, int32_t, 3 * (size_t)node_count),
                             .untraced = WF_NEW(arena, wf_untraced, node_count),
                             .differing = WF_NEW(arena, int32_t, node_count + 1),
                             .path = WF_NEW(arena, int32_t, 2 * (size_t)node_count + 1)};
    return !arena->failed;
}

static wf_links missing_from(wf_links links, const wf_links *other) {
    for (int side = 0; side < 2; side++)
        links.to[side] |= -(int32_t)wf_linked(other, links.to[side]);
    return links;
}

static int32_t find_differences(wf_ab_cycles *cycles, const wf_tour *a, const wf_tour *b) {
    int32_t count = 0;
    int32_t *restrict differing = cycles->differing;
    for (int32_t node = 0, size = a->count; node < size; node++) {
        uint64_t ours = 0;
        uint64_t theirs = 0;
        memcpy(&ours, &a->links[node], sizeof ours);
        memcpy(&theirs, &b->links[node], sizeof theirs);
        differing[count] = node;
        count += (ours != theirs) & (ours != (theirs << 32 | theirs >> 32));
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t node = differing[i];
        cycles->untraced[node] = (wf_untraced){{missing_from(a->links[node], &b->links[node]),
                                                missing_from(b->links[node], &a->links[node])},
                                               {0, 0}};
    }
    return count;
}

static int32_t follow_edge(wf_untraced *untraced, int32_t node, int tour, bool coin) {
    wf_links *edges = &untraced[node].edges[tour];
    int side = edges->to[coin] == WF_NO_NODE ? !coin : coin;
    int32_t next = edges->to[side];
    edges->to[side] = WF_NO_NODE;
    wf_replace_link(&untraced[next].edges[tour], node, WF_NO_NODE);
    return next;
}

/* Stores the part of the path from `first` to `last`, which are the same node. */
static void store_cycle(wf_ab_cycles *cycles, int32_t first, int32_t last) {
    int32_t *nodes = cycles->nodes + cycles->starts[cycles->count];
    int32_t size = last - first;
    const int32_t *from = cycles->path + first + first % 2;
    for (int32_t i = 0; i < size; i++)
        nodes[i] = from[i];
    nodes[size] = nodes[0];
    cycles->starts[cycles->count + 1] = cycles->starts[cycles->count] + size + 1;
    cycles->count++;
}

void wf_trace_ab_cycles(wf_ab_cycles *cycles, const wf_tour *a, const wf_tour *b,
                        wf_random *random) {
    wf_untraced *untraced = cycles->untraced;
    int32_t *path = cycles->path;
    int32_t differing = find_differences(cycles, a, b);
    uint64_t coins = wf_random_next(random);
    cycles->count = 0;
    cycles->starts[0] = 0;
    for (int32_t i = 0; i < differing; i++) {
        int32_t node = path[0] = cycles->differing[i];
        const int32_t *left = untraced[node].edges[0].to;
        untraced[node].visits[0] = 0;
        for (int32_t last = 0; last > 0 || (left[0] & left[1]) != WF_NO_NODE;) {
            coins = coins * 6364136223846793005U + 1;
            node = follow_edge(untraced, node, last % 2, coins >> 63);
            path[++last] = node;
            int32_t *visit = &untraced[node].visits[last % 2];
            if ((*visit < last) & ((last - *visit) % 2 == 0) && path[*visit] == node) {
                store_cycle(cycles, *visit, last);
                last = *visit;
            }
            *visit = last;
        }
    }
}
