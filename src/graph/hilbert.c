#include "graph/hilbert.h"

#include "graph/box.h"

enum { MAX_BITS = 16 };

/* How far along the curve a cell lies, on a grid of 2^bits by 2^bits. */
static uint32_t curve_position(uint32_t x, uint32_t y, int bits) {
    uint32_t position = 0;
    for (int bit = bits - 1; bit >= 0; bit--) {
        uint32_t right = (x >> bit) & 1;
        uint32_t up = (y >> bit) & 1;
        position = position << 2 | ((3 * right) ^ up);
        /* The lower quarters are transposed, and the lower right one is also turned around. */
        uint32_t lower = up - 1;
        uint32_t change = ((x ^ y) ^ (0 - right)) & lower;
        x ^= change;
        y ^= change;
    }
    return position;
}

static void sort_range(const wf_point *points, wf_keyed *items, wf_keyed *spare, int32_t count) {
    wf_box box = wf_empty_box();
    for (int32_t i = 0; i < count; i++)
        wf_box_include(&box, &points[wf_index_of(items[i])]);
    int across = wf_widest_axis(&box, -1);
    int up = wf_widest_axis(&box, across);
    double width = wf_box_width(&box, across);
    if (width == 0)
        return;

    int bits = count < 4096 ? MAX_BITS / 2 : MAX_BITS;
    double last_cell = (1 << bits) - 1;
    for (int32_t i = 0; i < count; i++) {
        int32_t index = wf_index_of(items[i]);
        double x = (points[index].at[across] - box.low.at[across]) / width * last_cell;
        double y = (points[index].at[up] - box.low.at[up]) / width * last_cell;
        items[i] = wf_key(curve_position((uint32_t)x, (uint32_t)y, bits), index);
    }
    wf_sort(items, spare, count);

    /* Points that share a cell get a finer grid of their own. */
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && wf_key_of(items[end]) == wf_key_of(items[first]))
            end++;
        if (end - first > 2)
            sort_range(points, items + first, spare, end - first);
    }
}

bool wf_hilbert_order(const wf_point *points, int32_t count, int32_t *order, wf_arena *scratch) {
    const wf_block *mark = scratch->newest;
    wf_keyed *items = WF_NEW(scratch, wf_keyed, count);
    wf_keyed *spare = WF_NEW(scratch, wf_keyed, count);
    if (scratch->failed)
        return false;
    for (int32_t i = 0; i < count; i++)
        items[i] = wf_key(0, i);
    sort_range(points, items, spare, count);
    for (int32_t i = 0; i < count; i++)
        order[i] = wf_index_of(items[i]);
    wf_arena_release(scratch, mark);
    return true;
}
