#include "tour/census.h"

enum { COUNTERS_PER_NODE = 16 };

/* The top four bits of a product with the golden ratio keep small differences apart. */
static size_t counter_of(int32_t a, int32_t b) {
    int32_t low = WF_MIN(a, b);
    uint32_t difference = (uint32_t)(a + b - 2 * low);
    return (size_t)low * COUNTERS_PER_NODE + (difference * 0x9e3779b1U >> 28);
}

bool wf_census_create(wf_census *census, const wf_tour *tours, int32_t tour_count,
                      wf_arena *arena) {
    int32_t size = tours->count * COUNTERS_PER_NODE;
    *census = (wf_census){.size = size,
                          .counts = WF_ZEROED(arena, uint16_t, size),
                          .fresh = WF_NEW(arena, _Atomic uint16_t, size),
                          .entropy_step = WF_NEW(arena, float, 2 * tour_count + 1)};
    if (arena->failed)
        return false;
    for (int32_t i = 0; i < tour_count; i++)
        for (int32_t node = 0; node < tours->count; node++)
            census->counts[counter_of(node, wf_next_node(&tours[i], node))]++;
    for (int32_t i = 0; i < size; i++)
        atomic_init(&census->fresh[i], census->counts[i]);
    for (int32_t count = 0; count <= 2 * tour_count; count++)
        census->entropy_step[count] =
            (float)((count ? count * log(count) : 0) - (count + 1) * log(count + 1));
    return true;
}

void wf_census_update(wf_census *census) {
    memcpy(census->counts, (const void *)census->fresh, (size_t)census->size * sizeof(uint16_t));
}

float wf_entropy_loss(const wf_census *census, int32_t node, int32_t old_link, int32_t new_link) {
    return census->entropy_step[WF_MAX(census->counts[counter_of(node, old_link)] - 1, 0)] -
           census->entropy_step[census->counts[counter_of(node, new_link)]];
}

/* Each edge appears in the journal at both of its ends, and is counted at the lower. */
void wf_census_record(wf_census *census, const wf_editor *editor) {
    for (int32_t i = 0; i < editor->journal_size; i++) {
        wf_change change = editor->journal[i];
        if (change.node < change.old_link)
            atomic_fetch_sub_explicit(&census->fresh[counter_of(change.node, change.old_link)], 1,
                                      memory_order_relaxed);
        if (change.node < change.new_link)
            atomic_fetch_add_explicit(&census->fresh[counter_of(change.node, change.new_link)], 1,
                                      memory_order_relaxed);
    }
}
