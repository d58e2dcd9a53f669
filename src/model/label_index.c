#include "model/label_index.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

uint64_t wf_text_hash(const char *text) {
    uint64_t hash = 0;
    for (const char *at = text; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3U; /* FNV's prime */
    return wf_hash(hash);
}

static int32_t *slot_of(const wf_label_index *index, const char *text) {
    for (uint64_t hash = wf_text_hash(text);; hash++) {
        int32_t *slot = &index->slots[hash & (index->size - 1)];
        if (!*slot || strcmp(wf_label(index->labels, *slot - 1), text) == 0)
            return slot;
    }
}

bool wf_label_index_update(wf_label_index *index) {
    size_t size = 4;
    while (size < 2 * (size_t)index->labels->count)
        size *= 2;
    if (size > index->size) {
        int32_t *slots = calloc(size, sizeof *slots);
        if (!slots)
            return false;
        free(index->slots);
        *index = (wf_label_index){index->labels, 0, size, slots};
    }
    for (; index->count < index->labels->count; index->count++) {
        int32_t *slot = slot_of(index, wf_label(index->labels, index->count));
        if (!*slot)
            *slot = index->count + 1;
    }
    return true;
}

int32_t wf_label_index_find(const wf_label_index *index, const char *text) {
    return index->slots ? *slot_of(index, text) - 1 : WF_NO_LABEL;
}

void wf_label_index_free(wf_label_index *index) {
    free(index->slots);
    *index = (wf_label_index){.labels = index->labels};
}

bool wf_find_repeated_label(const wf_labels *labels, int32_t places[2]) {
    wf_label_index index = {.labels = labels};
    bool indexed = wf_label_index_update(&index);
    places[0] = places[1] = WF_NO_LABEL;
    for (int32_t i = 0; indexed && i < labels->count && places[0] == WF_NO_LABEL; i++) {
        int32_t first = wf_label_index_find(&index, wf_label(labels, i));
        if (first != i) {
            places[0] = first;
            places[1] = i;
        }
    }
    wf_label_index_free(&index);
    return indexed;
}
