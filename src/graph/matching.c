/* Edmonds' primal-dual algorithm (1965), run as a simulation of events.
 *
 * Every exposed blossom is the root of an alternating tree, and all trees grow at once: as time
 * passes, even blossoms' duals rise and odd ones' fall. An event is an edge becoming tight, or an
 * odd blossom's dual reaching 0. As in Mehlhorn and Schaefer (2002) no dual is touched until its
 * rate changes, and an augmentation undoes only the two trees that it joins.
 *
 * Each node has one alarm, and of an edge's two ends at least one rings no later than the edge
 * becomes tight. So a node need only look at its edges when its alarm rings or its sign rises.
 * Nothing is tested for equality, so rounding errors cannot derail the search. */
#include "graph/matching.h"

#include "base/heap.h"
#include "base/sort.h"

enum { NOT_QUEUED = -1 };

typedef struct {
    wf_blossoms nest;
    int64_t *starts; /* of each node's edges, in the next two */
    int32_t *heads;
    double *costs;

    double now;
    wf_heap alarms; /* of nodes and odd blossoms; some ring early, or for nothing */
    int32_t *due;   /* a ring of the nodes and blossoms to visit before time moves on */
    bool *is_due;
    int32_t due_first, due_count, room;

    int32_t tree_count;
    uint32_t mark;
    bool fractional; /* an odd cycle counts as matched, by halves of its edges */
} search;

/* ---- Time ---- */

static inline void make_due(search *self, int32_t item) {
    if (self->is_due[item])
        return;
    self->is_due[item] = true;
    int32_t place = self->due_first + self->due_count++;
    self->due[place < self->room ? place : place - self->room] = item;
}

static void set_alarm(search *self, int32_t item, double time) {
    int32_t place = self->alarms.places[item];
    if (place == NOT_QUEUED)
        wf_heap_push(&self->alarms, item, time);
    else if (time < self->alarms.keys[place])
        wf_heap_lower(&self->alarms, item, time);
}

/* The next node or blossom to visit, or WF_NO_BLOSSOM where nothing more will happen. */
static int32_t advance(search *self) {
    if (self->due_count > 0) {
        int32_t item = self->due[self->due_first];
        self->due_first = self->due_first + 1 < self->room ? self->due_first + 1 : 0;
        self->due_count--;
        self->is_due[item] = false;
        return item;
    }
    if (self->alarms.count == 0)
        return WF_NO_BLOSSOM;
    self->now = self->alarms.keys[0];
    int32_t item = wf_heap_pop(&self->alarms);
    self->alarms.places[item] = NOT_QUEUED;
    return item;
}

static void set_own_sign(const search *self, wf_blossom *blossom, int32_t sign) {
    blossom->dual += (blossom->sign - sign) * self->now;
    blossom->sign = sign;
}

static void set_sign(search *self, int32_t blossom, int32_t sign) {
    wf_blossom *own = &self->nest.blossoms[blossom];
    set_own_sign(self, own, sign);
    if (sign == WF_ODD && own->size > 1)
        make_due(self, blossom);
    int32_t rise = sign - self->nest.nodes[own->first_node].sign;
    double shift = rise * self->now;
    for (int32_t left = rise ? own->size : 0, node = own->first_node; left > 0;
         left--, node = self->nest.next_nodes[node]) {
        self->nest.nodes[node].potential -= shift;
        self->nest.nodes[node].sign = sign;
        if (rise > 0)
            make_due(self, node);
    }
}

/* ---- Trees, each a ring of its outermost blossoms ---- */

static void join_tree(search *self, int32_t blossom, int32_t member, int32_t sign) {
    wf_blossom *all = self->nest.blossoms;
    all[blossom].tree = all[member].tree;
    all[blossom].tree_next = all[member].tree_next;
    all[blossom].tree_previous = member;
    all[all[member].tree_next].tree_previous = blossom;
    all[member].tree_next = blossom;
    set_sign(self, blossom, sign);
}

static void leave_tree(wf_blossom *all, int32_t blossom) {
    all[all[blossom].tree_previous].tree_next = all[blossom].tree_next;
    all[all[blossom].tree_next].tree_previous = all[blossom].tree_previous;
}

static void plant_trees(search *self) {
    for (int32_t node = 0; node < self->nest.count; node++) {
        int32_t root = wf_outermost(&self->nest, node);
        wf_blossom *own = &self->nest.blossoms[root];
        if (own->match.to != WF_NO_BLOSSOM || own->sign == WF_EVEN)
            continue;
        own->tree = node;
        own->tree_next = own->tree_previous = root;
        set_sign(self, root, WF_EVEN);
        self->tree_count++;
    }
}

static wf_leg edge_to_parent(const wf_blossom *blossom) {
    return blossom->sign == WF_EVEN ? blossom->match : blossom->entry;
}

static int32_t parent_in_tree(const search *self, int32_t blossom) {
    int32_t node = edge_to_parent(&self->nest.blossoms[blossom]).to;
    return node == WF_NO_BLOSSOM ? WF_NO_BLOSSOM : wf_outermost(&self->nest, node);
}

/* Climbs from both in turn, so that the work is in proportion to the cycle that they close. */
static int32_t common_ancestor(search *self, int32_t one, int32_t other) {
    wf_blossom *all = self->nest.blossoms;
    self->mark++;
    while (all[one].mark != self->mark) {
        all[one].mark = self->mark;
        one = parent_in_tree(self, one);
        if (other != WF_NO_BLOSSOM) {
            int32_t waiting = one;
            one = other;
            other = waiting;
        }
    }
    return one;
}

/* ---- The four steps ---- */

/* Gives an even blossom a new match, flips the path from there to the root, and undoes the tree. */
static void augment(search *self, int32_t even, wf_leg match) {
    wf_blossom *all = self->nest.blossoms;
    for (int32_t odd = 0; (odd = parent_in_tree(self, even)) != WF_NO_BLOSSOM;) {
        all[even].match = match;
        all[odd].match = all[odd].entry;
        match = wf_reversed(all[odd].entry);
        even = parent_in_tree(self, odd);
    }
    all[even].match = match;
    for (int32_t member = even; all[member].sign != WF_IDLE; member = all[member].tree_next)
        set_sign(self, member, WF_IDLE);
    self->tree_count--;
}

static void grow(search *self, int32_t even, int32_t reached, wf_leg edge) {
    wf_blossom *own = &self->nest.blossoms[reached];
    own->entry = wf_reversed(edge);
    join_tree(self, reached, even, WF_ODD);
    join_tree(self, wf_outermost(&self->nest, own->match.to), even, WF_EVEN);
}

/* Returns the blossom of the cycle that an edge closes within a tree. */
static int32_t shrink(search *self, int32_t from, int32_t to, wf_leg edge) {
    wf_blossom *all = self->nest.blossoms;
    int32_t base = common_ancestor(self, from, to);
    for (int32_t child = to; child != base; child = all[child].sibling) {
        all[child].sibling = parent_in_tree(self, child);
        all[child].to_sibling = edge_to_parent(&all[child]);
    }
    for (int32_t child = from, below = to;; below = child, child = parent_in_tree(self, child)) {
        all[child].sibling = below;
        all[child].to_sibling = edge;
        if (child == base)
            break;
        edge = wf_reversed(edge_to_parent(&all[child]));
    }
    set_own_sign(self, &all[base], WF_IDLE);
    for (int32_t child = all[base].sibling; child != base; child = all[child].sibling) {
        leave_tree(all, child);
        set_sign(self, child, WF_EVEN);
        set_own_sign(self, &all[child], WF_IDLE);
    }
    int32_t blossom = wf_close_blossom(&self->nest, base);
    join_tree(self, blossom, base, WF_EVEN);
    leave_tree(all, base);
    return blossom;
}

/* Of the two ways around an odd blossom from its entry to its base, the one of even length stays
 * in the tree. */
static void expand(search *self, int32_t blossom) {
    wf_blossom *all = self->nest.blossoms;
    wf_leg entry = all[blossom].entry;
    int32_t member = parent_in_tree(self, blossom);
    leave_tree(all, blossom);
    int32_t base = wf_open_blossom(&self->nest, blossom);
    int32_t entered = wf_outermost(&self->nest, entry.from);
    int32_t entered_place = 0;
    for (int32_t child = base; child != entered; child = all[child].sibling)
        entered_place++;
    bool forward = entered_place % 2;
    /* Going forward, the base comes last. */
    int32_t first = forward ? all[base].sibling : base;
    for (int32_t place = forward, before = base, child = first; place == forward || child != first;
         place++, before = child, child = all[child].sibling) {
        all[child].entry = child == entered ? entry
                           : forward        ? wf_reversed(all[before].to_sibling)
                                            : all[child].to_sibling;
        if (forward ? place < entered_place : place > entered_place)
            set_sign(self, child, WF_IDLE);
        else
            join_tree(self, child, member, (place - entered_place) % 2 ? WF_EVEN : WF_ODD);
    }
}

/* The edge leaves an even blossom, for one that is not odd. */
static void use_tight_edge(search *self, wf_leg edge) {
    wf_blossom *all = self->nest.blossoms;
    int32_t from = wf_outermost(&self->nest, edge.from);
    int32_t to = wf_outermost(&self->nest, edge.to);
    if (all[to].sign == WF_IDLE && all[to].match.to != WF_NO_BLOSSOM) {
        grow(self, from, to, edge);
    } else if (all[to].sign == WF_IDLE) {
        /* A cycle of half edges, which can now be matched in whole ones. */
        augment(self, from, edge);
        all[to].match = wf_reversed(edge);
        wf_open_blossom(&self->nest, to);
    } else if (all[to].tree != all[from].tree) {
        augment(self, from, edge);
        augment(self, to, wf_reversed(edge));
    } else {
        int32_t blossom = shrink(self, from, to, edge);
        if (self->fractional)
            augment(self, blossom, (wf_leg){WF_NO_BLOSSOM, WF_NO_BLOSSOM});
    }
}

/* ---- The search ---- */

/* Uses the node's tight edges, and sets its alarm for the next. */
static void visit_node(search *self, int32_t node) {
    /* By the sum of the ends' signs, from -2: tables, since branches here are a coin's toss. */
    static const double TIME_PER_SLACK[] = {0, 0, 0, 1, 0.5};
    static const double NEVER[] = {INFINITY, INFINITY, INFINITY, 0, 0};
    const wf_matching_node *nodes = self->nest.nodes;
    wf_matching_node own = nodes[node];
    double now = self->now;
    double next = INFINITY;
    for (int64_t i = self->starts[node], end = self->starts[node + 1];
         i < end && own.sign != WF_ODD; i++) {
        int32_t head = self->heads[i];
        const wf_matching_node *other = &nodes[head];
        int32_t rate = (own.sign + other->sign + 2) * (own.group != other->group);
        double slack = self->costs[i] - (own.potential + other->potential);
        double time = slack * TIME_PER_SLACK[rate] + NEVER[rate];
        if (time > now) {
            next = WF_MIN(next, time);
            continue;
        }
        use_tight_edge(self, own.sign == WF_EVEN ? (wf_leg){node, head} : (wf_leg){head, node});
        own = nodes[node];
    }
    if (next < INFINITY && own.sign != WF_ODD)
        set_alarm(self, node, next);
}

static void visit_blossom(search *self, int32_t blossom) {
    const wf_blossom *own = &self->nest.blossoms[blossom];
    if (own->sign == WF_ODD && own->dual <= self->now)
        expand(self, blossom);
    else if (own->sign == WF_ODD)
        set_alarm(self, blossom, own->dual);
}

/* Returns whether no tree is left. */
static bool grow_trees(search *self, wf_budget *budget) {
    self->now = 0;
    self->alarms.count = 0;
    for (int32_t item = 0; item < self->room; item++)
        self->alarms.places[item] = NOT_QUEUED;
    plant_trees(self);
    for (int32_t step = 0; self->tree_count > 0; step = (step + 1) & (INT32_MAX >> 1)) {
        int32_t item = advance(self);
        if (item == WF_NO_BLOSSOM || wf_budget_over_at(budget, step))
            return false;
        if (item < self->nest.count)
            visit_node(self, item);
        else
            visit_blossom(self, item);
    }
    return true;
}

/* Gives each node half of its cheapest edge. Then each that is exposed takes what slack it has
 * left, and a partner at the end of a tight edge if there is one. */
static void match_greedily(search *self) {
    wf_matching_node *nodes = self->nest.nodes;
    wf_blossom *all = self->nest.blossoms;
    for (int32_t node = 0; node < self->nest.count; node++) {
        double least = INFINITY;
        for (int64_t i = self->starts[node]; i < self->starts[node + 1]; i++)
            least = WF_MIN(least, self->costs[i]);
        nodes[node].potential = least / 2;
    }
    for (int32_t node = 0; node < self->nest.count; node++) {
        if (all[node].match.to != WF_NO_BLOSSOM)
            continue;
        double most = INFINITY;
        for (int64_t i = self->starts[node]; i < self->starts[node + 1]; i++)
            most = WF_MIN(most, self->costs[i] - nodes[self->heads[i]].potential);
        nodes[node].potential = most;
        for (int64_t i = self->starts[node]; i < self->starts[node + 1]; i++) {
            int32_t head = self->heads[i];
            if (self->costs[i] - nodes[head].potential <= most &&
                all[head].match.to == WF_NO_BLOSSOM) {
                all[node].match = (wf_leg){node, head};
                all[head].match = (wf_leg){head, node};
                break;
            }
        }
    }
}

static void list_edges(search *self, const wf_link_graph *graph) {
    int64_t *starts = self->starts;
    for (int64_t i = 0; i < graph->link_count; i++) {
        wf_link link = graph->links[i];
        starts[link.from] += link.from != link.to;
        starts[link.to] += link.from != link.to;
    }
    for (int32_t node = 0; node < graph->count; node++)
        starts[node + 1] += starts[node];
    for (int64_t i = graph->link_count - 1; i >= 0; i--) {
        wf_link link = graph->links[i];
        if (link.from == link.to)
            continue;
        self->heads[--starts[link.from]] = link.to;
        self->heads[--starts[link.to]] = link.from;
        self->costs[starts[link.from]] = self->costs[starts[link.to]] = link.cost;
    }
}

bool wf_match_links(const wf_link_graph *graph, wf_budget *budget, wf_arena *arena,
                    wf_blossoms *out, bool *perfect) {
    if (!wf_blossoms_create(out, graph->count, arena))
        return false;
    const wf_block *mark = arena->newest;
    int32_t room = wf_blossom_room(graph->count);
    search self = {.nest = *out,
                   .starts = WF_ZEROED(arena, int64_t, graph->count + 1),
                   .heads = WF_NEW(arena, int32_t, 2 * graph->link_count),
                   .costs = WF_NEW(arena, double, 2 * graph->link_count),
                   .alarms = {WF_NEW(arena, double, room + 4), WF_NEW(arena, int32_t, room),
                              WF_NEW(arena, int32_t, room), 0},
                   .due = WF_NEW(arena, int32_t, room),
                   .is_due = WF_ZEROED(arena, bool, room),
                   .room = room};
    if (arena->failed)
        return false;
    list_edges(&self, graph);
    *perfect = graph->count % 2 == 0;
    for (int32_t node = 0; node < graph->count; node++)
        *perfect &= self.starts[node] < self.starts[node + 1];
    if (*perfect) {
        match_greedily(&self);
        /* The fractional matching needs no nested blossoms, and leaves few trees to grow. */
        self.fractional = true;
        *perfect = grow_trees(&self, budget);
        self.fractional = false;
        *perfect = *perfect && grow_trees(&self, budget);
    }
    *out = self.nest;
    wf_arena_release(arena, mark);
    return true;
}
