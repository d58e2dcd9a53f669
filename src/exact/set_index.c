#include "exact/set_index.h"

enum { FIRST_BITS = 6 };

int32_t wf_add_set(wf_set_index *index, wf_set set, int32_t tag, wf_arena *arena) {
    int32_t room = index->slots ? 1 << index->bits : 0;
    if (!index->slots || 2 * index->count >= room) {
        wf_set_index larger = {.count = index->count, .bits = room ? index->bits + 2 : FIRST_BITS};
        larger.slots = WF_ZEROED(arena, wf_set_slot, 1 << larger.bits);
        if (!larger.slots)
            return -1;
        for (int32_t at = 0; at < room; at++) {
            wf_set_slot old = index->slots[at];
            if (old.number)
                *wf_slot_of(&larger, old.set, old.tag) = old;
        }
        *index = larger;
    }
    *wf_slot_of(index, set, tag) = (wf_set_slot){set, tag, index->count + 1};
    return index->count++;
}
