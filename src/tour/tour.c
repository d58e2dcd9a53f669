#include "tour/tour.h"

enum { SPARE_CHANGES = 4096 };

bool wf_tour_create(wf_tour *tour, int32_t count, wf_arena *arena) {
    *tour = (wf_tour){.count = count,
                      .links = WF_NEW(arena, wf_links, count),
                      .order = WF_NEW(arena, int32_t, count),
                      .positions = WF_NEW(arena, int32_t, count)};
    return !arena->failed;
}

void wf_tour_follow_order(wf_tour *tour, const wf_graph *graph) {
    int32_t previous = tour->order[tour->count - 1];
    tour->length = 0;
    for (int32_t position = 0; position < tour->count; position++) {
        int32_t node = tour->order[position];
        tour->positions[node] = position;
        tour->links[node].to[0] = previous;
        tour->links[previous].to[1] = node;
        if (!wf_is_fixed(graph, previous, node))
            tour->length += wf_edge_cost(graph, previous, node);
        previous = node;
    }
}

void wf_tour_copy(wf_tour *to, const wf_tour *from) {
    size_t count = (size_t)from->count;
    memcpy(to->links, from->links, count * sizeof *to->links);
    memcpy(to->order, from->order, count * sizeof *to->order);
    memcpy(to->positions, from->positions, count * sizeof *to->positions);
    to->length = from->length;
}

bool wf_editor_create(wf_editor *editor, int32_t count, wf_arena *arena) {
    int32_t room = 4 * count + SPARE_CHANGES;
    *editor = (wf_editor){.journal = WF_NEW(arena, wf_change, room),
                          .journal_room = room,
                          .pieces = WF_NEW(arena, wf_piece, count),
                          .piece_at = WF_NEW(arena, int32_t, count),
                          .cuts = WF_NEW(arena, wf_keyed, room),
                          .spare_cuts = WF_NEW(arena, wf_keyed, room),
                          .moved = WF_NEW(arena, int32_t, count)};
    return !arena->failed;
}

void wf_exchange(wf_editor *editor, const int32_t *cycle, int32_t size) {
    for (int32_t i = 0, before = size - 1; i < size; before = i + 1, i += 2) {
        wf_relink(editor, cycle[i], cycle[i + 1], cycle[before]);
        wf_relink(editor, cycle[before], cycle[before - 1], cycle[i]);
    }
}

static void cut_at_changes(wf_editor *editor, int32_t first, int32_t end) {
    const wf_tour *tour = editor->tour;
    int32_t cut_count = 0;
    for (int32_t i = first; i < end; i++) {
        int32_t node = editor->journal[i].node;
        editor->cuts[cut_count] = wf_key((uint32_t)tour->positions[node], 0);
        cut_count += !wf_linked(&tour->links[node], wf_next_node(tour, node));
    }
    wf_sort(editor->cuts, editor->spare_cuts, cut_count);

    editor->piece_count = 0;
    for (int32_t i = 0; i < cut_count; i++) {
        if (i > 0 && editor->cuts[i] == editor->cuts[i - 1])
            continue;
        int32_t before = (int32_t)wf_key_of(editor->cuts[i > 0 ? i - 1 : cut_count - 1]);
        int32_t last = (int32_t)wf_key_of(editor->cuts[i]);
        wf_piece piece = {.first = wf_position_after(tour, before),
                          .last = last,
                          .size = last - before + (i > 0 ? 0 : tour->count),
                          .cycle = -1};
        editor->piece_at[piece.first] = editor->piece_at[last] = editor->piece_count;
        editor->pieces[editor->piece_count++] = piece;
    }
}

void wf_cut_pieces(wf_editor *editor) {
    cut_at_changes(editor, editor->settled, editor->journal_size);
}

wf_walk wf_walk_from(const wf_editor *editor, wf_piece *piece) {
    const wf_tour *tour = editor->tour;
    return (wf_walk){piece, true, tour->links[tour->order[piece->first]].to[0]};
}

void wf_walk_on(const wf_editor *editor, wf_walk *walk) {
    const wf_tour *tour = editor->tour;
    int32_t leaving = walk->forward ? walk->piece->last : walk->piece->first;
    int32_t inward = walk->forward ? (leaving > 0 ? leaving : tour->count) - 1
                                   : wf_position_after(tour, leaving);
    int32_t node = tour->order[leaving];
    int32_t behind = walk->piece->size > 1 ? tour->order[inward] : walk->came_from;
    int32_t entering = tour->positions[wf_other_link(&tour->links[node], behind)];
    walk->piece = &editor->pieces[editor->piece_at[entering]];
    walk->forward = entering == walk->piece->first;
    walk->came_from = node;
}

static void copy_run(int32_t *restrict to, const int32_t *restrict from, int32_t size,
                     bool forward) {
    if (forward)
        memcpy(to, from, (size_t)size * sizeof *to);
    else
        for (int32_t i = 0; i < size; i++)
            to[i] = from[size - 1 - i];
}

static void copy_piece(const wf_tour *tour, const wf_walk *walk, int32_t *to) {
    const wf_piece *piece = walk->piece;
    int32_t head = WF_MIN(piece->size, tour->count - piece->first);
    int32_t wrapped = piece->size - head;
    copy_run(to + (walk->forward ? 0 : wrapped), tour->order + piece->first, head, walk->forward);
    if (wrapped)
        copy_run(to + (walk->forward ? head : 0), tour->order, wrapped, walk->forward);
}

static void place_nodes(wf_tour *tour, const int32_t *nodes, int32_t size, int32_t start) {
    int32_t *positions = tour->positions;
    memcpy(tour->order + start, nodes, (size_t)size * sizeof *nodes);
#pragma GCC unroll 4
    for (int32_t i = 0; i < size; i++)
        positions[nodes[i]] = start + i;
}

/* The longest piece stays where it is, and the others are laid out after it. */
static void reorder_pieces(wf_editor *editor) {
    wf_tour *tour = editor->tour;
    if (editor->piece_count == 0)
        return;
    wf_piece *longest = editor->pieces;
    for (int32_t i = 1; i < editor->piece_count; i++)
        longest = editor->pieces[i].size > longest->size ? &editor->pieces[i] : longest;

    int32_t size = 0;
    wf_walk walk = wf_walk_from(editor, longest);
    for (wf_walk_on(editor, &walk); walk.piece != longest; wf_walk_on(editor, &walk)) {
        copy_piece(tour, &walk, editor->moved + size);
        size += walk.piece->size;
    }
    int32_t start = wf_position_after(tour, longest->last);
    int32_t head = WF_MIN(size, tour->count - start);
    place_nodes(tour, editor->moved, head, start);
    place_nodes(tour, editor->moved + head, size - head, 0);
}

void wf_settle(wf_editor *editor) {
    wf_cut_pieces(editor);
    reorder_pieces(editor);
    editor->settled = editor->journal_size;
}

void wf_undo(wf_editor *editor, int32_t kept) {
    for (int32_t i = editor->journal_size - 1; i >= kept; i--) {
        wf_change change = editor->journal[i];
        wf_replace_link(&editor->tour->links[change.node], change.new_link, change.old_link);
    }
    if (editor->settled > kept) {
        cut_at_changes(editor, kept, editor->settled);
        reorder_pieces(editor);
    }
    editor->journal_size = kept;
    editor->settled = WF_MIN(editor->settled, kept);
}
