/* Sorting for hot paths, where qsort's call for each comparison costs several times as much. */
#ifndef WF_BASE_SORT_H
#define WF_BASE_SORT_H

#include "base/cpu.h"

#include <stdint.h>
#include <string.h>

#define WF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WF_MAX(a, b) ((a) > (b) ? (a) : (b))

/* A key in the upper half of a word, with an index in the lower. */
typedef uint64_t wf_keyed;

static inline wf_keyed wf_key(uint32_t key, int32_t index) {
    return (uint64_t)key << 32 | (uint32_t)index;
}

/* A key that sorts as `value` does. */
static inline wf_keyed wf_float_key(float value, int32_t index) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return wf_key(bits ^ (bits >> 31 ? 0xffffffffU : 0x80000000U), index);
}

static inline uint32_t wf_key_of(wf_keyed item) {
    return (uint32_t)(item >> 32);
}

static inline int32_t wf_index_of(wf_keyed item) {
    return (int32_t)(uint32_t)item;
}

/* Sorts by key, keeping the order of equals. `spare` has room for `count` items. */
void wf_sort(wf_keyed *items, wf_keyed *spare, int32_t count);

/* Fills `order` with the indices of `keys`, which are not negative, the least key first. */
void wf_sort_wide(const int64_t *keys, wf_keyed *order, wf_keyed *spare, int32_t count);

/* A key for that, since numbers that are not negative sort as their bits do. */
static inline int64_t wf_wide_key(double value) {
    int64_t bits = 0;
    if (value > 0)
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A key that sorts as `value` does, whatever its sign. */
static inline int64_t wf_signed_key(double value) {
    return value < 0 ? -wf_wide_key(-value) : wf_wide_key(value);
}

/* A key that sorts as the first six digits of a number that is not negative. */
static inline wf_keyed wf_coarse_key(double value, int32_t index) {
    return wf_key((uint32_t)(wf_wide_key(value) >> 31), index);
}

/* Sorts a few dozen keys that all differ, with no branch on them: each goes to the place that the
 * smaller ones leave. `keys` has two vectors' room to spare. */
static inline void wf_sort_few(const int32_t *keys, int32_t count, int32_t *sorted) {
    for (int32_t first = 0; first < count; first += 2 * WF_LANES) {
        const wf_int_lanes *own = (const wf_int_lanes *)(keys + first);
        wf_int_lanes places[2] = {{0}};
        for (int32_t i = 0; i < count; i++) {
            places[0] -= own[0] > keys[i];
            places[1] -= own[1] > keys[i];
        }
        for (int32_t i = first; i < WF_MIN(count, first + 2 * WF_LANES); i++)
            sorted[((const int32_t *)places)[i - first]] = keys[i];
    }
}

#endif
