/* A priority queue of numbered items, whose keys may be lowered. */
#ifndef WF_BASE_HEAP_H
#define WF_BASE_HEAP_H

#include <math.h>
#include <stdint.h>

typedef struct {
    double *keys;    /* in heap order, with room for four more than there are items */
    int32_t *items;  /* in the same order */
    int32_t *places; /* of each item that is queued */
    int32_t count;
} wf_heap;

static inline void wf_heap_put(wf_heap *heap, int32_t place, int32_t item, double key) {
    heap->keys[place] = key;
    heap->items[place] = item;
    heap->places[item] = place;
}

static inline void wf_heap_rise(wf_heap *heap, int32_t place, int32_t item, double key) {
    for (int32_t parent = 0; place > 0 && key < heap->keys[parent = (place - 1) >> 2];
         place = parent)
        wf_heap_put(heap, place, heap->items[parent], heap->keys[parent]);
    wf_heap_put(heap, place, item, key);
}

static inline void wf_heap_push(wf_heap *heap, int32_t item, double key) {
    wf_heap_rise(heap, heap->count++, item, key);
}

static inline void wf_heap_lower(wf_heap *heap, int32_t item, double key) {
    wf_heap_rise(heap, heap->places[item], item, key);
}

/* Each node has four children, and the least of them is found without a branch. */
static inline int32_t wf_heap_pop(wf_heap *heap) {
    double *keys = heap->keys;
    int32_t top = heap->items[0];
    int32_t count = --heap->count;
    double last_key = keys[count];
    keys[count] = keys[count + 1] = keys[count + 2] = INFINITY;
    int32_t place = 0;
    for (int32_t child = 1; child < count; child = 4 * place + 1) {
        int32_t left = child + (keys[child + 1] < keys[child]);
        int32_t right = child + 2 + (keys[child + 3] < keys[child + 2]);
        int32_t least = left + ((right - left) & -(keys[right] < keys[left]));
        wf_heap_put(heap, place, heap->items[least], keys[least]);
        place = least;
    }
    if (count > 0)
        wf_heap_rise(heap, place, heap->items[count], last_key);
    return top;
}

#endif
