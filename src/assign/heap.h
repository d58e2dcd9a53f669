/* A binary heap of items numbered from 0, by keys that the caller holds and may lower. */
#ifndef WF_ASSIGN_HEAP_H
#define WF_ASSIGN_HEAP_H

#include <stdint.h>

typedef struct {
    const double *keys; /* of each item */
    int32_t *items;     /* the least first */
    int32_t *places;    /* of each item, plus 1; 0 where it is not in the heap */
    int32_t count;
} wf_heap;

static inline void wf_heap_put(wf_heap *heap, int32_t item, int32_t place) {
    heap->items[place] = item;
    heap->places[item] = place + 1;
}

/* Adds an item, or moves it after its key has fallen. */
static inline void wf_heap_lower(wf_heap *heap, int32_t item) {
    int32_t place = heap->places[item] ? heap->places[item] - 1 : heap->count++;
    while (place > 0 && heap->keys[item] < heap->keys[heap->items[(place - 1) / 2]]) {
        wf_heap_put(heap, heap->items[(place - 1) / 2], place);
        place = (place - 1) / 2;
    }
    wf_heap_put(heap, item, place);
}

static inline int32_t wf_heap_pop(wf_heap *heap) {
    int32_t least = heap->items[0];
    int32_t last = heap->items[--heap->count];
    int32_t place = 0;
    for (int32_t child = 1; child < heap->count; child = 2 * place + 1) {
        child += heap->keys[heap->items[child + 1]] < heap->keys[heap->items[child]];
        if (!(heap->keys[heap->items[child]] < heap->keys[last]))
            break;
        wf_heap_put(heap, heap->items[child], place);
        place = child;
    }
    wf_heap_put(heap, last, place);
    heap->places[least] = 0;
    return least;
}

static inline void wf_heap_clear(wf_heap *heap) {
    while (heap->count > 0)
        heap->places[heap->items[--heap->count]] = 0;
}

#endif
