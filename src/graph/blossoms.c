#include "graph/blossoms.h"

static const wf_leg NO_EDGE = {WF_NO_BLOSSOM, WF_NO_BLOSSOM};

static void retire(wf_blossoms *self, int32_t blossom) {
    self->blossoms[blossom] = (wf_blossom){.parent = WF_NO_BLOSSOM, .sibling = self->unused};
    self->unused = blossom;
}

bool wf_blossoms_create(wf_blossoms *self, int32_t count, wf_arena *arena) {
    *self = (wf_blossoms){.count = count,
                          .nodes = WF_NEW(arena, wf_matching_node, count),
                          .blossoms = WF_NEW(arena, wf_blossom, wf_blossom_room(count)),
                          .owners = WF_NEW(arena, int32_t, count),
                          .next_nodes = WF_ZEROED(arena, int32_t, count),
                          .unused = WF_NO_BLOSSOM};
    if (arena->failed)
        return false;
    for (int32_t node = 0; node < count; node++) {
        self->nodes[node] = (wf_matching_node){.group = node};
        self->owners[node] = node;
        self->blossoms[node] = (wf_blossom){.group = node,
                                            .first_node = node,
                                            .last_node = node,
                                            .size = 1,
                                            .match = NO_EDGE,
                                            .parent = WF_NO_BLOSSOM};
    }
    for (int32_t blossom = wf_blossom_room(count) - 1; blossom >= count; blossom--)
        retire(self, blossom);
    return true;
}

/* The largest child has its parent's group, so a deep nest does not rename its core each time. */
static void regroup(wf_blossoms *self, const wf_blossom *child, int32_t group) {
    if (self->nodes[child->first_node].group == group)
        return;
    for (int32_t i = 0, node = child->first_node; i < child->size;
         i++, node = self->next_nodes[node])
        self->nodes[node].group = group;
}

int32_t wf_close_blossom(wf_blossoms *self, int32_t base) {
    wf_blossom *all = self->blossoms;
    int32_t blossom = self->unused;
    wf_blossom *whole = &all[blossom];
    self->unused = whole->sibling;
    *whole = all[base];
    whole->dual = 0;
    whole->child = base;
    int32_t largest = base;
    for (int32_t child = all[base].sibling; child != base; child = all[child].sibling) {
        self->next_nodes[whole->last_node] = all[child].first_node;
        whole->last_node = all[child].last_node;
        whole->size += all[child].size;
        largest = all[child].size > all[largest].size ? child : largest;
    }
    whole->group = all[largest].group;
    self->owners[whole->group] = blossom;
    for (int32_t child = base; all[child].parent != blossom; child = all[child].sibling) {
        all[child].parent = blossom;
        regroup(self, &all[child], whole->group);
    }
    return blossom;
}

/* Gives the base its parent's match, and pairs the others around the cycle. */
static void match_children(wf_blossom *all, int32_t base, wf_leg match) {
    all[base].match = match;
    for (int32_t child = all[base].sibling; child != base;) {
        wf_blossom *partner = &all[all[child].sibling];
        all[child].match = all[child].to_sibling;
        partner->match = wf_reversed(all[child].to_sibling);
        child = partner->sibling;
    }
}

int32_t wf_open_blossom(wf_blossoms *self, int32_t blossom) {
    wf_blossom *all = self->blossoms;
    for (int32_t child = all[blossom].child; all[child].parent == blossom;
         child = all[child].sibling) {
        all[child].parent = WF_NO_BLOSSOM;
        self->owners[all[child].group] = child;
        regroup(self, &all[child], all[child].group);
    }
    int32_t base = wf_outermost(self, all[blossom].match.from);
    match_children(all, base, all[blossom].match);
    retire(self, blossom);
    return base;
}

bool wf_list_mates(wf_blossoms *self, int32_t *mates, wf_arena *scratch) {
    wf_blossom *all = self->blossoms;
    int32_t *matched = WF_NEW(scratch, int32_t, self->count);
    if (!matched)
        return false;
    int32_t count = 0;
    for (int32_t node = 0; node < self->count; node++)
        if (self->nodes[node].group == node)
            matched[count++] = self->owners[node];
    while (count > 0) {
        int32_t blossom = matched[--count];
        wf_leg match = all[blossom].match;
        mates[match.from] = match.to;
        /* Everything between the matched node and the blossom is a base. */
        for (int32_t base = match.from; base != blossom; base = all[base].parent) {
            match_children(all, base, match);
            for (int32_t child = all[base].sibling; child != base; child = all[child].sibling)
                matched[count++] = child;
        }
    }
    return true;
}
