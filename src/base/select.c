#include "base/select.h"

#include "base/random.h"

#include <math.h>

#define OUTLIER 1e4F

void wf_select(wf_keyed *items, int32_t count, int32_t rank) {
    wf_random random = {0};
    while (rank > 0 && rank < count) {
        wf_keyed *chosen = &items[wf_random_below(&random, count)];
        wf_keyed pivot = *chosen;
        *chosen = items[count - 1];
        /* Always swapping is faster than a branch that is wrong half of the time. */
        int32_t below = 0;
        for (int32_t i = 0; i < count - 1; i++) {
            wf_keyed item = items[i];
            items[i] = items[below];
            items[below] = item;
            below += item < pivot;
        }
        items[count - 1] = items[below];
        items[below] = pivot;
        if (rank <= below) {
            count = below;
        } else {
            items += below + 1;
            count -= below + 1;
            rank -= below + 1;
        }
    }
}

double wf_typical_size(const float *values, int32_t count, wf_arena *scratch) {
    const wf_block *mark = scratch->newest;
    wf_keyed *sizes = WF_NEW(scratch, wf_keyed, count + 1);
    int32_t listed = 0;
    for (int32_t i = 0; sizes && i < count; i++) {
        sizes[listed] = wf_float_key(fabsf(values[i]), i);
        listed += values[i] != 0;
    }
    float most = 0;
    if (listed > 0) {
        wf_select(sizes, listed, (listed + 1) / 2);
        for (int32_t i = 0; i < (listed + 1) / 2; i++)
            most = WF_MAX(most, OUTLIER * fabsf(values[wf_index_of(sizes[i])]));
    }
    wf_arena_release(scratch, mark);
    double sum = 0;
    int32_t counted = 0;
    for (int32_t i = 0; i < count; i++) {
        sum += fabsf(values[i]) <= most ? fabsf(values[i]) : 0;
        counted += fabsf(values[i]) <= most;
    }
    return sum / WF_MAX(counted, 1);
}
