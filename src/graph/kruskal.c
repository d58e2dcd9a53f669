#include "graph/kruskal.h"

#include "base/sort.h"
#include "base/union_find.h"

bool wf_kruskal(const wf_link *links, int32_t link_count, int32_t count, wf_arena *scratch,
                wf_link *forest, int32_t *parents) {
    int64_t *keys = WF_ZEROED(scratch, int64_t, link_count);
    wf_keyed *order = WF_NEW(scratch, wf_keyed, link_count);
    wf_keyed *spare = WF_NEW(scratch, wf_keyed, link_count);
    if (scratch->failed)
        return false;
    /* The sort takes no signs: negative costs go by their sizes, and are read from the back. */
    for (int32_t i = 0; i < link_count; i++)
        keys[i] = wf_wide_key(links[i].cost < 0 ? -links[i].cost : links[i].cost);
    wf_sort_wide(keys, order, spare, link_count);

    wf_separate_all(parents, count);
    for (int64_t i = -link_count, size = 0; i < link_count && size < count - 1; i++) {
        wf_link link = links[wf_index_of(order[i < 0 ? -1 - i : i])];
        if ((link.cost < 0) == (i < 0) && wf_unite(parents, link.from, link.to))
            forest[size++] = link;
    }
    return true;
}
