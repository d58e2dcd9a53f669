/* Disjoint sets as an array of parents, in which a root is its own. */
#ifndef WF_BASE_UNION_FIND_H
#define WF_BASE_UNION_FIND_H

#include <stdbool.h>
#include <stdint.h>

static inline void wf_separate_all(int32_t *parents, int32_t count) {
    for (int32_t item = 0; item < count; item++)
        parents[item] = item;
}

static inline int32_t wf_find_root(int32_t *parents, int32_t item) {
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

/* Numbers the sets of `parents` from 0 in `renamed`, and returns how many there are. */
static inline int32_t wf_number_sets(int32_t *parents, int32_t count, int32_t *renamed) {
    int32_t sets = 0;
    for (int32_t item = 0; item < count; item++) {
        renamed[item] = sets;
        sets += parents[item] == item;
    }
    for (int32_t item = 0; item < count; item++)
        renamed[item] = renamed[wf_find_root(parents, item)];
    return sets;
}

/* Returns whether the two were apart. The lower root stays one. */
static inline bool wf_unite(int32_t *parents, int32_t a, int32_t b) {
    a = wf_find_root(parents, a);
    b = wf_find_root(parents, b);
    parents[a < b ? b : a] = a < b ? a : b;
    return a != b;
}

#endif
