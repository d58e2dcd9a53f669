#include "fleet/nearest.h"

#include "base/cpu.h"

#include <math.h>

enum { MOST_RANKED = 128, GUESSES = 4 };

bool wf_shortlist_create(wf_shortlist *shortlist, int32_t longest_row, wf_arena *arena) {
    *shortlist = (wf_shortlist){WF_NEW(arena, wf_keyed, longest_row + 1),
                                WF_NEW(arena, wf_keyed, longest_row + 1), INFINITY};
    return !arena->failed;
}

static int32_t take_within(const float *costs, int32_t first, int32_t end, float reach,
                           wf_keyed *items) {
    int32_t count = 0;
    for (int32_t column = first; column < end; column++) {
        items[count] = (wf_keyed)column;
        count += costs[column] <= reach;
    }
    return count;
}

WF_FOR_EACH_CPU static int32_t find_nearest(wf_shortlist *shortlist, const float *costs,
                                            int32_t first, int32_t end, int32_t own, int32_t wanted,
                                            int32_t *found) {
    wanted = WF_MIN(wanted, end - first - 1);
    wf_keyed *items = shortlist->items;
    int32_t count = 0;
    for (int32_t guess = 1; count < wanted; guess++) {
        float reach = guess < GUESSES ? shortlist->reach * (0.85F + 0.35F * (float)(guess * guess))
                                      : INFINITY;
        count = take_within(costs, own + 1, end, reach, items);
        count += take_within(costs, first, own, reach, items + count);
    }
    if (count <= MOST_RANKED) {
        /* The last bits of a cost give way to its place in the list. */
        int32_t keys[MOST_RANKED + 2 * WF_LANES];
        int32_t sorted[MOST_RANKED] = {0};
        for (int32_t i = 0; i < count; i++)
            keys[i] = (int32_t)(wf_key_of(wf_float_key(costs[items[i]], 0)) >> 8 << 7) | i;
        wf_sort_few(keys, count, sorted);
        for (int32_t i = 0; i < wanted; i++)
            found[i] = (int32_t)items[sorted[i] % MOST_RANKED];
    } else {
        for (int32_t i = 0; i < count; i++)
            items[i] = wf_float_key(costs[items[i]], (int32_t)items[i]);
        wf_sort(items, shortlist->spare, count);
        for (int32_t i = 0; i < wanted; i++)
            found[i] = wf_index_of(items[i]);
    }
    if (wanted > 0)
        shortlist->reach = costs[found[wanted - 1]];
    return wanted;
}

int32_t wf_find_nearest(wf_shortlist *shortlist, const float *costs, int32_t first, int32_t end,
                        int32_t own, int32_t wanted, int32_t *found) {
    return find_nearest(shortlist, costs, first, end, own, wanted, found);
}
