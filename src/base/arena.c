#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>

/* Each allocation is a block of its own, so that sanitizers see every array's bounds. */
struct wf_block {
    wf_block *older;
    max_align_t items[];
};

static void *add_block(wf_arena *arena, size_t count, size_t size, bool zeroed) {
    size_t bytes = 0;
    wf_block *block = NULL;
    bool fits = !__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX - sizeof *block;
#ifndef __SANITIZE_ADDRESS__
    if (fits && !zeroed && bytes < arena->lent_size) {
        size_t taken = (bytes + sizeof *block - 1) / sizeof *block * sizeof *block;
        arena->lent += taken;
        arena->lent_size -= taken;
        return arena->lent - taken;
    }
#endif
    if (fits)
        block = zeroed ? calloc(1, sizeof *block + bytes) : malloc(sizeof *block + bytes);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->older = arena->newest;
    arena->newest = block;
    return block->items;
}

void *wf_arena_allocate(wf_arena *arena, size_t count, size_t size) {
    return add_block(arena, count, size, false);
}

void *wf_arena_zeroed(wf_arena *arena, size_t count, size_t size) {
    return add_block(arena, count, size, true);
}

void wf_arena_release(wf_arena *arena, const wf_block *mark) {
    while (arena->newest != mark) {
        wf_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

void wf_arena_free(wf_arena *arena) {
    wf_arena_release(arena, NULL);
}
