/* A tour, and the editor through which every part of the engine changes one.
 *
 * An edit changes links only, and is noted in a journal. The order of the nodes lags behind until
 * the edit is settled, so trying and undoing an edit costs nothing for the tour's length. */
#ifndef WF_TOUR_TOUR_H
#define WF_TOUR_TOUR_H

#include "graph/graph.h"

typedef struct {
    int32_t count;
    wf_links *links;
    int32_t *order;     /* the node at each position */
    int32_t *positions; /* the position of each node */
    wf_cost length;     /* of the edges that are not fixed; whoever edits keeps it */
} wf_tour;

bool wf_tour_create(wf_tour *tour, int32_t count, wf_arena *arena);

/* Derives the links, positions and length from `order`. */
void wf_tour_follow_order(wf_tour *tour, const wf_graph *graph);

void wf_tour_copy(wf_tour *to, const wf_tour *from);

static inline int32_t wf_position_after(const wf_tour *tour, int32_t position) {
    return position + 1 < tour->count ? position + 1 : 0;
}

static inline int32_t wf_next_node(const wf_tour *tour, int32_t node) {
    return tour->order[wf_position_after(tour, tour->positions[node])];
}

typedef struct {
    int32_t node, old_link, new_link;
} wf_change;

/* A stretch of the old order that an edit left whole. It may wrap around the order's end. */
typedef struct {
    int32_t first, last; /* positions */
    int32_t size;
    int32_t cycle; /* for the user of wf_cut_pieces */
} wf_piece;

typedef struct {
    wf_tour *tour;
    wf_change *journal;
    int32_t journal_size, journal_room;
    int32_t settled; /* the order reflects this many changes */

    wf_piece *pieces; /* by rising position of their last node */
    int32_t piece_count;
    int32_t *piece_at; /* by position; valid at the ends of pieces */
    wf_keyed *cuts, *spare_cuts;
    int32_t *moved;
} wf_editor;

/* For tours of `count` nodes, with room to change every edge twice. */
bool wf_editor_create(wf_editor *editor, int32_t count, wf_arena *arena);

/* Starts an empty journal on a settled tour. */
static inline void wf_edit(wf_editor *editor, wf_tour *tour) {
    editor->tour = tour;
    editor->journal_size = editor->settled = 0;
}

static inline void wf_relink(wf_editor *editor, int32_t node, int32_t old_link, int32_t new_link) {
    wf_replace_link(&editor->tour->links[node], old_link, new_link);
    editor->journal[editor->journal_size++] = (wf_change){node, old_link, new_link};
}

/* Exchanges edges around an alternating cycle: the edge from each even entry to the next leaves
 * the tour, and the edge from each odd entry to the next, or to the first, joins it. */
void wf_exchange(wf_editor *editor, const int32_t *cycle, int32_t size);

/* Brings the order in line with the links, which must form one cycle. */
void wf_settle(wf_editor *editor);

/* Takes back all but the first `kept` changes, after which the tour must have been settled. */
void wf_undo(wf_editor *editor, int32_t kept);

/* Cuts the order into pieces wherever the unsettled changes broke it. */
void wf_cut_pieces(wf_editor *editor);

/* A walk along the links that takes a whole piece at each step. */
typedef struct {
    wf_piece *piece;
    bool forward;
    int32_t came_from; /* the node before the piece */
} wf_walk;

wf_walk wf_walk_from(const wf_editor *editor, wf_piece *piece);
void wf_walk_on(const wf_editor *editor, wf_walk *walk);

#endif
