/* Seeded random numbers, the same on every platform: SplitMix64 (Steele, Lea and Flood 2014). */
#ifndef WF_BASE_RANDOM_H
#define WF_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} wf_random;

/* Spreads every bit of `value` over the whole word. */
static inline uint64_t wf_hash(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

static inline wf_random wf_random_seeded(uint64_t seed) {
    return (wf_random){wf_hash(seed)};
}

static inline uint64_t wf_random_next(wf_random *random) {
    random->state += 0x9e3779b97f4a7c15U;
    return wf_hash(random->state);
}

/* From 0 to `limit` - 1. */
static inline int32_t wf_random_below(wf_random *random, int32_t limit) {
    return (int32_t)(((wf_random_next(random) >> 32) * (uint64_t)limit) >> 32);
}

/* From 0 up to, but never, 1. */
static inline double wf_random_unit(wf_random *random) {
    return (double)(wf_random_next(random) >> 11) * 0x1p-53;
}

/* Fills `items` with 0 to `count` - 1 in random order. */
static inline void wf_random_permutation(wf_random *random, int32_t *items, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        int32_t other = wf_random_below(random, i + 1);
        items[i] = i;
        items[i] = items[other];
        items[other] = i;
    }
}

#endif
