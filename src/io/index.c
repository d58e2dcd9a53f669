#include "io/index.h"

#include "base/random.h"
#include "base/status.h"
#include "model/label_index.h"

#include <stdlib.h>
#include <string.h>

static const char *text_of(const wf_index *index, int32_t stop, wf_id_buffer *buffer) {
    return index->key == WF_BY_NAME ? wf_label(&index->problem->names, stop)
                                    : wf_problem_id(index->problem, stop, buffer);
}

static int32_t *slot_of_id(const wf_index *index, const char *id) {
    wf_id_buffer buffer;
    for (uint64_t hash = wf_text_hash(id);; hash++) {
        int32_t *slot = &index->slots[hash & index->mask];
        if (!*slot || strcmp(text_of(index, *slot - 1, &buffer), id) == 0)
            return slot;
    }
}

static int32_t *slot_of_position(const wf_index *index, const double *position) {
    uint64_t hash = 0;
    for (int32_t axis = 0; axis < 2; axis++) {
        double value = position[axis] + 0.0; /* -0 becomes 0 */
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        hash = wf_hash(hash ^ bits);
    }
    for (;; hash++) {
        int32_t *slot = &index->slots[hash & index->mask];
        const double *held = *slot ? wf_position(index->problem, *slot - 1) : NULL;
        if (!held || (held[0] == position[0] && held[1] == position[1]))
            return slot;
    }
}

wf_status wf_index_build(wf_index *index, const wf_problem *problem, wf_key key, wf_error *error) {
    uint32_t size = 4;
    while (size < 2 * (uint32_t)problem->count)
        size *= 2;
    int32_t *block = calloc(size + (size_t)problem->count, sizeof *block);
    if (!block)
        return wf_out_of_memory(error);
    *index = (wf_index){problem, key, size - 1, block, block + size};
    wf_id_buffer buffer;
    for (int32_t stop = problem->count - 1; stop >= 0; stop--) {
        int32_t *slot = key == WF_BY_POSITION ? slot_of_position(index, wf_position(problem, stop))
                                              : slot_of_id(index, text_of(index, stop, &buffer));
        index->next[stop] = *slot - 1;
        *slot = stop + 1;
    }
    return WF_OK;
}

int32_t wf_index_find_id(const wf_index *index, const char *id) {
    return *slot_of_id(index, id) - 1;
}

int32_t wf_index_find_position(const wf_index *index, const double *position) {
    return *slot_of_position(index, position) - 1;
}

void wf_index_free(wf_index *index) {
    free(index->slots);
    *index = (wf_index){0};
}

/* Large sheets mostly count their ids upward, which proves them distinct without a table. */
static bool ids_ascend(const wf_problem *problem) {
    const char *previous = "";
    size_t previous_length = 0;
    for (int32_t stop = 0; stop < problem->count; stop++) {
        const char *label = wf_stop_label(problem, stop);
        size_t length = strlen(label);
        if (length < previous_length || (length == previous_length && strcmp(label, previous) <= 0))
            return false;
        previous = label;
        previous_length = length;
    }
    return true;
}

wf_status wf_find_repeated_id(wf_problem *problem, int32_t pair[2], wf_error *error) {
    pair[0] = pair[1] = WF_NO_STOP;
    if (!wf_has_labels(problem) || ids_ascend(problem))
        return WF_OK;
    wf_index index;
    WF_TRY(wf_index_build(&index, problem, WF_BY_ID, error));
    for (int32_t stop = 0; stop < problem->count && pair[0] == WF_NO_STOP; stop++) {
        int32_t other = index.next[stop];
        problem->ids_repeat |= other != WF_NO_STOP;
        if (!*wf_label(&problem->ids, stop))
            continue;
        while (other != WF_NO_STOP && !*wf_label(&problem->ids, other))
            other = index.next[other];
        if (other != WF_NO_STOP) {
            pair[0] = stop;
            pair[1] = other;
        }
    }
    wf_index_free(&index);
    return WF_OK;
}
