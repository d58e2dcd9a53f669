#include "tour/patch.h"

/* An alternating cycle for wf_exchange; its first two nodes are inside the subtour. */
typedef struct {
    int32_t nodes[4];
    wf_cost added;
} joint;

bool wf_patcher_create(wf_patcher *patcher, const wf_graph *graph, const wf_neighbours *neighbours,
                       wf_arena *arena) {
    *patcher = (wf_patcher){.graph = graph,
                            .neighbours = neighbours,
                            .cycle_sizes = WF_NEW(arena, int32_t, graph->count),
                            .stamps = WF_ZEROED(arena, uint32_t, graph->count)};
    return !arena->failed;
}

static int32_t label_cycles(wf_patcher *patcher, wf_editor *editor) {
    int32_t count = 0;
    for (int32_t i = 0; i < editor->piece_count; i++) {
        if (editor->pieces[i].cycle >= 0)
            continue;
        patcher->cycle_sizes[count] = 0;
        for (wf_walk walk = wf_walk_from(editor, &editor->pieces[i]); walk.piece->cycle < 0;
             wf_walk_on(editor, &walk)) {
            walk.piece->cycle = count;
            patcher->cycle_sizes[count] += walk.piece->size;
        }
        count++;
    }
    return count;
}

static int32_t cycle_of(const wf_editor *editor, int32_t node) {
    int32_t position = editor->tour->positions[node];
    int32_t low = 0;
    for (int32_t high = editor->piece_count; low < high;) {
        int32_t middle = (low + high) / 2;
        if (editor->pieces[middle].last < position)
            low = middle + 1;
        else
            high = middle;
    }
    return editor->pieces[low < editor->piece_count ? low : 0].cycle;
}

/* Lists the cycle's nodes in the editor's buffer, and stamps them. */
static void gather_cycle(wf_patcher *patcher, wf_editor *editor, int32_t cycle) {
    const wf_tour *tour = editor->tour;
    if (++patcher->stamp == 0) {
        memset(patcher->stamps, 0, (size_t)tour->count * sizeof *patcher->stamps);
        patcher->stamp = 1;
    }
    uint32_t stamp = patcher->stamp;
    int32_t size = 0;
    for (int32_t i = 0; i < editor->piece_count; i++) {
        wf_piece piece = editor->pieces[i];
        for (int32_t step = 0, at = piece.first; piece.cycle == cycle && step < piece.size;
             step++) {
            patcher->stamps[editor->moved[size++] = tour->order[at]] = stamp;
            at = wf_position_after(tour, at);
        }
    }
    patcher->work += size;
}

static wf_cost saving(const wf_graph *graph, int32_t a, int32_t b) {
    return wf_is_fixed(graph, a, b) ? -WF_NO_EDGE : wf_edge_cost(graph, a, b);
}

/* Tries the four joints that add the edge from `inside` to `outside`. */
static void try_joints(const wf_graph *graph, const wf_links *links, int32_t inside,
                       int32_t outside, joint *best) {
    wf_cost across = wf_edge_cost(graph, inside, outside);
    const int32_t *near = links[inside].to;
    const int32_t *far = links[outside].to;
    wf_cost near_saving[2] = {saving(graph, inside, near[0]), saving(graph, inside, near[1])};
    wf_cost far_saving[2] = {saving(graph, outside, far[0]), saving(graph, outside, far[1])};
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) {
            wf_cost added = across - near_saving[i] - far_saving[j];
            /* A better joint whose other new edge is the shorter is found from that edge. */
            if (added + across >= best->added)
                continue;
            added += wf_edge_cost(graph, near[i], far[j]);
            if (added < best->added)
                *best = (joint){{inside, near[i], far[j], outside}, added};
        }
}

static joint cheapest_joint(const wf_patcher *patcher, const wf_editor *editor, int32_t cycle,
                            wf_cost limit) {
    const wf_tour *tour = editor->tour;
    joint best = {.added = limit};
    int32_t width = patcher->neighbours->width;
    bool enclosed = true;
    for (int32_t i = 0; i < patcher->cycle_sizes[cycle]; i++) {
        int32_t node = editor->moved[i];
        const int32_t *row = wf_neighbours_of(patcher->neighbours, node);
        for (int32_t slot = 0; slot < width; slot++)
            if (patcher->stamps[row[slot]] != patcher->stamp) {
                try_joints(patcher->graph, tour->links, node, row[slot], &best);
                enclosed = false;
            }
    }
    /* A subtour may have no neighbour outside, but some edge of the old order left it. */
    for (int32_t i = 0; enclosed && i < editor->piece_count; i++) {
        int32_t node = tour->order[editor->pieces[i].last];
        int32_t next = wf_next_node(tour, node);
        if (editor->pieces[i].cycle == cycle && patcher->stamps[next] != patcher->stamp)
            try_joints(patcher->graph, tour->links, node, next, &best);
    }
    return best;
}

wf_cost wf_patch(wf_patcher *patcher, wf_editor *editor, wf_cost limit) {
    wf_cut_pieces(editor);
    int32_t *sizes = patcher->cycle_sizes;
    int32_t count = label_cycles(patcher, editor);
    wf_cost added = 0;
    for (int32_t left = count; left > 1; left--) {
        int32_t smallest = 0;
        for (int32_t cycle = 1; cycle < count; cycle++)
            smallest = sizes[cycle] < sizes[smallest] ? cycle : smallest;
        gather_cycle(patcher, editor, smallest);
        joint best = cheapest_joint(patcher, editor, smallest, limit - added);
        added += best.added;
        if (added >= limit)
            return WF_NO_EDGE;
        wf_exchange(editor, best.nodes, 4);

        int32_t joined = cycle_of(editor, best.nodes[3]);
        for (int32_t i = 0; i < editor->piece_count; i++)
            if (editor->pieces[i].cycle == smallest)
                editor->pieces[i].cycle = joined;
        sizes[joined] += sizes[smallest];
        sizes[smallest] = INT32_MAX;
    }
    return added;
}
