#include "base/sort.h"

enum { FEW = 40, DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS };

static void insertion_sort(wf_keyed *items, int32_t count) {
    for (int32_t i = 1; i < count; i++) {
        wf_keyed item = items[i];
        int32_t slot = i;
        for (; slot > 0 && wf_key_of(items[slot - 1]) > wf_key_of(item); slot--)
            items[slot] = items[slot - 1];
        items[slot] = item;
    }
}

static void distribute(const wf_keyed *from, wf_keyed *to, int32_t count, int shift) {
    int32_t next[DIGIT_VALUES] = {0};
    for (int32_t i = 0; i < count; i++)
        next[(from[i] >> shift) % DIGIT_VALUES]++;
    for (int32_t digit = 0, start = 0; digit < DIGIT_VALUES; digit++) {
        int32_t size = next[digit];
        next[digit] = start;
        start += size;
    }
    for (int32_t i = 0; i < count; i++)
        to[next[(from[i] >> shift) % DIGIT_VALUES]++] = from[i];
}

void wf_sort(wf_keyed *items, wf_keyed *spare, int32_t count) {
    if (count <= FEW) {
        insertion_sort(items, count);
        return;
    }
    uint64_t varying = 0;
    for (int32_t i = 0; i < count; i++)
        varying |= items[i] ^ items[0];
    wf_keyed *from = items;
    for (int shift = 32; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGIT_VALUES == 0)
            continue;
        wf_keyed *to = from == items ? spare : items;
        distribute(from, to, count, shift);
        from = to;
    }
    if (from != items)
        memcpy(items, from, (size_t)count * sizeof *items);
}

void wf_sort_wide(const int64_t *keys, wf_keyed *order, wf_keyed *spare, int32_t count) {
    int64_t bits = 0;
    for (int32_t i = 0; i < count; i++) {
        order[i] = wf_key((uint32_t)keys[i], i);
        bits |= keys[i];
    }
    wf_sort(order, spare, count);
    if (bits >> 32 == 0)
        return;
    for (int32_t i = 0; i < count; i++) {
        int32_t index = wf_index_of(order[i]);
        order[i] = wf_key((uint32_t)(keys[index] >> 32), index);
    }
    wf_sort(order, spare, count);
}
