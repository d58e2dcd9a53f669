/* Arrays that grow as they are filled. */
#ifndef WF_BASE_GROW_H
#define WF_BASE_GROW_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Returns `items`, moved if need be, with room for `needed` items. Where there is no memory it
 * returns `items` as they were and leaves `room` short. */
static inline void *wf_grow(void *items, size_t *room, size_t needed, size_t size) {
    size_t larger = needed + needed / 2 + 16;
    void *moved =
        larger > needed && larger < SIZE_MAX / size ? realloc(items, larger * size) : NULL;
    if (!moved)
        return items;
    *room = larger;
    return moved;
}

/* True once the array `items`, which holds `room`, can hold `needed`. */
#define WF_RESERVE(items, room, needed)                                                            \
    ((size_t)(needed) <= (room) ||                                                                 \
     ((items) = wf_grow((items), &(room), (size_t)(needed), sizeof(__typeof__(*(items)))),         \
      (size_t)(needed) <= (room)))

#endif
