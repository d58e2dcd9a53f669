/* Memory with one owner, given back all at once or down to a mark. Not for sharing between
 * threads. A zeroed arena is empty and ready. */
#ifndef WF_BASE_ARENA_H
#define WF_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct wf_block wf_block;

typedef struct {
    wf_block *newest; /* doubles as the mark for wf_arena_release */
    bool failed;      /* stays set, so that one test serves a run of allocations */
    /* Memory that the owner may lend, aligned as malloc's is at both ends. It is used first, and
     * only once. */
    char *lent;
    size_t lent_size;
} wf_arena;

/* Room for `count` items, not cleared; NULL, with `failed` set, where there is none. */
void *wf_arena_allocate(wf_arena *arena, size_t count, size_t size);
void *wf_arena_zeroed(wf_arena *arena, size_t count, size_t size);

#define WF_NEW(arena, type, count) ((type *)wf_arena_allocate(arena, (size_t)(count), sizeof(type)))
#define WF_ZEROED(arena, type, count)                                                              \
    ((type *)wf_arena_zeroed(arena, (size_t)(count), sizeof(type)))

/* Frees what was allocated since `newest` was `mark`. */
void wf_arena_release(wf_arena *arena, const wf_block *mark);
void wf_arena_free(wf_arena *arena);

#endif
