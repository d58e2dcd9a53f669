/* Numbers sets from 0 in the order they come, by hashing. A tag tells equal sets apart. */
#ifndef WF_EXACT_SET_INDEX_H
#define WF_EXACT_SET_INDEX_H

#include "base/arena.h"

#include <stdint.h>

typedef uint64_t wf_set;

typedef struct {
    wf_set set;
    int32_t tag;
    int32_t number; /* from 1; 0 in a free slot */
} wf_set_slot;

/* A zeroed index is empty and ready. */
typedef struct {
    wf_set_slot *slots;
    int32_t count, bits;
} wf_set_index;

static inline wf_set_slot *wf_slot_of(const wf_set_index *index, wf_set set, int32_t tag) {
    uint64_t at = (set + ((uint64_t)tag << 24)) * 0x9e3779b97f4a7c15U >> (64 - index->bits);
    while (index->slots[at].number && (index->slots[at].set != set || index->slots[at].tag != tag))
        at = (at + 1) & (((uint64_t)1 << index->bits) - 1);
    return index->slots + at;
}

/* -1 where the set has no number. */
static inline int32_t wf_find_set(const wf_set_index *index, wf_set set, int32_t tag) {
    return index->slots ? wf_slot_of(index, set, tag)->number - 1 : -1;
}

/* Numbers a set that is new; -1 without memory. */
int32_t wf_add_set(wf_set_index *index, wf_set set, int32_t tag, wf_arena *arena);

#endif
