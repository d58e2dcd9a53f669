#include "base/select.h"

#include "base/random.h"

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
