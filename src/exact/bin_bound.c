/* Lower bounds on bins: L2 (Martello and Toth 1990) under dual feasible functions (Fekete and
 * Schepers 2001), and a count of how many large items share a bin. */
#include "exact/bins.h"

#include "base/sort.h"

enum { MOST_STAIRS = 12 };

/* A measure of size under which what fits a bin still does: with k stairs, a size is rounded down
 * to a (k + 1)th of a bin, which then counts as a kth. No stairs leave it as it is. */
static int64_t measure(const wf_items *items, int64_t size, int64_t stairs) {
    if (stairs == 0)
        return size;
    int64_t parts = size * (stairs + 1) / items->capacity;
    return parts * (size * (stairs + 1) % items->capacity == 0 ? stairs : stairs + 1);
}

static int64_t measure_kind(const wf_items *items, int32_t kind, int64_t stairs) {
    int32_t first = items->firsts[kind];
    return measure(items, items->sizes[first], stairs) * (items->firsts[kind + 1] - first);
}

/* Drops the items below a threshold, and gives a whole bin to each that leaves less room. */
static int64_t bound_by_thresholds(const wf_items *items, int64_t stairs) {
    int64_t bin = measure(items, items->capacity, stairs);
    int64_t shared = 0;
    for (int32_t kind = 0; kind < items->kinds; kind++)
        shared += measure_kind(items, kind, stairs);
    int64_t bound = 0;
    for (int32_t large = 0, small = items->kinds - 1; large <= small; small--) {
        int64_t threshold = items->sizes[items->firsts[small]];
        while (large <= small && items->sizes[items->firsts[large]] > items->capacity - threshold)
            shared -= measure_kind(items, large++, stairs);
        bound = WF_MAX(bound, items->firsts[large] + (shared + bin - 1) / bin);
        shared -= measure_kind(items, small, stairs);
    }
    return bound;
}

/* Of the largest few items, no more share a bin than the smallest of them that fit together. */
static int64_t bound_by_counting(const wf_items *items) {
    int64_t bound = 0;
    int64_t load = 0;
    for (int32_t first = 0, last = 0; last < items->count; last++) {
        load += items->sizes[last];
        while (load > items->capacity)
            load -= items->sizes[first++];
        bound = WF_MAX(bound, last / WF_MAX(1, last + 1 - first) + 1);
    }
    return bound;
}

int32_t wf_bound_bins(const wf_items *items) {
    int64_t bound = bound_by_counting(items);
    for (int64_t stairs = 0; stairs <= MOST_STAIRS && items->count > 0; stairs++) {
        if (stairs > 0 && items->sizes[0] * (stairs + 1) < items->capacity)
            continue;
        int64_t found = bound_by_thresholds(items, stairs);
        bound = WF_MAX(bound, found);
    }
    return (int32_t)bound;
}
